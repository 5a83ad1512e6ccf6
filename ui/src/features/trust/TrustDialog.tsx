import "./trust.css";

import { type ReactNode, useState } from "react";
import { call } from "../../api/backend";
import type { Doubt, Place, Unready } from "../../api/bindings";
import { useAction } from "../../api/useAction";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { Modal } from "../../parts/Modal";
import { Busy, Empty, FailureNotice } from "../../parts/Notice";
import { closeDialog } from "../frame/dialogs";
import { useWorkspace } from "../frame/workspace";
import { refreshCatalog } from "../schema/catalog";
import { Definitions } from "./Definitions";

/** Everything in a database that the proof cannot follow. */
export function ReadinessDialog() {
  const { connection, place, version } = useWorkspace();
  const { value, failure, loading, reload } = useCall("readiness", { place }, { version });
  const refresh = (
    <IconButton icon="refresh" label={t.common.refresh} disabled={loading} onClick={reload} />
  );
  return (
    <Modal
      title={t.trust.readinessOf(connection.name)}
      className="trust"
      aside={refresh}
      onClose={closeDialog}
    >
      {value && value.length > 0 ? (
        <Choice place={place} items={value} ticked={[]}>
          {t.trust.held(new Set(value.flatMap((it) => (it.trusted ? [] : it.views))).size)}
        </Choice>
      ) : (
        <div className="modal-body trust-blank">
          <FailureNotice failure={failure} />
          {loading && !value && <Busy>{t.trust.surveying}</Busy>}
          {value && (
            <Empty icon="shield" title={t.trust.ready}>
              <p>{t.trust.readyHint}</p>
            </Empty>
          )}
        </div>
      )}
    </Modal>
  );
}

/** What holds one statement. */
export function TrustDialog({ place, doubts }: { place: Place; doubts: Doubt[] }) {
  const items = doubts.map((doubt) => ({ doubt, views: [], trusted: false }));
  // One that is not on screen is ticked only by the person.
  const shown = doubts.slice(0, 1).map(({ fingerprint }) => fingerprint);
  return (
    <Modal title={t.trust.title} className="trust" onClose={closeDialog}>
      <Choice place={place} items={items} ticked={shown} onTrusted={closeDialog}>
        {t.trust.holdsStatement(doubts.length)}
      </Choice>
    </Modal>
  );
}

type ChoiceProps = {
  place: Place;
  items: Unready[];
  /** Fingerprints. */
  ticked: string[];
  onTrusted?: () => void;
  children: ReactNode;
};

function Choice({ place: { connection }, items, onTrusted, children, ...props }: ChoiceProps) {
  const [ticked, setTicked] = useState(props.ticked);
  const saving = useAction();
  const chosen = (trusted: boolean) =>
    items.flatMap((it) =>
      it.trusted === trusted && ticked.includes(it.doubt.fingerprint) ? it.doubt : [],
    );
  const [toTrust, toWithdraw] = [chosen(false), chosen(true)];

  function save(doubts: Doubt[], trusted: boolean) {
    saving.run(async () => {
      await call("set_trusted", { connection, doubts, trusted });
      setTicked([]);
      refreshCatalog(connection);
      onTrusted?.();
    });
  }

  return (
    <>
      <p className="trust-intro">
        <b>{children}</b> {t.trust.meaning}
      </p>
      <Definitions items={items} ticked={ticked} onTicked={setTicked} />
      <div className="modal-outcome">
        <FailureNotice failure={saving.failure} />
      </div>
      <footer>
        <span className="hint grow">{t.trust.lapses}</span>
        {toWithdraw.length > 0 && (
          <Button disabled={saving.busy} onClick={() => save(toWithdraw, false)}>
            {t.trust.withdraw(toWithdraw.length)}
          </Button>
        )}
        <Button
          look="primary"
          disabled={saving.busy || toTrust.length === 0}
          onClick={() => save(toTrust, true)}
        >
          {t.trust.trust(toTrust.length)}
        </Button>
      </footer>
    </>
  );
}
