import { save } from "@tauri-apps/plugin-dialog";
import { useState } from "react";
import { call } from "../../api/backend";
import { useAction } from "../../api/useAction";
import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { TextField } from "../../parts/fields";
import { CloseFooter, Form, Modal } from "../../parts/Modal";
import { Busy, FailureNotice, Notice } from "../../parts/Notice";
import { closeDialog } from "../frame/dialogs";

const SHORTEST_PASSPHRASE = 8;

export function ExportDialog() {
  const [passphrase, setPassphrase] = useState("");
  const [again, setAgain] = useState("");
  const [done, setDone] = useState<string>();
  const action = useAction();
  const ready = [...passphrase].length >= SHORTEST_PASSPHRASE && again === passphrase;

  async function write() {
    const path = await save({ title: t.exchange.exportTitle, defaultPath: t.exchange.fileName });
    if (!path) return;
    setDone(t.exchange.exported(await call("export_connections", { path, passphrase }), path));
  }

  return (
    <Modal title={t.exchange.exportTitle} onClose={closeDialog}>
      {done ? (
        <>
          <div className="modal-body">
            <Notice tone="good">{done}</Notice>
          </div>
          <CloseFooter onClose={closeDialog} />
        </>
      ) : (
        <Form onSubmit={() => action.run(write)}>
          <div className="modal-body stack">
            <p>{t.exchange.exportHint}</p>
            <div className="fields">
              <TextField
                data-autofocus
                type="password"
                label={t.exchange.passphrase}
                hint={t.exchange.passphraseHint(SHORTEST_PASSPHRASE)}
                value={passphrase}
                onChange={setPassphrase}
              />
              <TextField
                type="password"
                label={t.exchange.again}
                hint={!passphrase.startsWith(again) && t.exchange.mismatch}
                value={again}
                onChange={setAgain}
              />
            </div>
            <FailureNotice failure={action.failure} />
          </div>
          <footer>
            {action.busy && <Busy>{t.common.working}</Busy>}
            <span className="grow" />
            <Button onClick={closeDialog}>{t.common.cancel}</Button>
            <Button type="submit" look="primary" disabled={!ready || action.busy}>
              {t.exchange.export}
            </Button>
          </footer>
        </Form>
      )}
    </Modal>
  );
}
