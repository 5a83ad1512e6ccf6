import "./bridge.css";

import { use } from "react";
import { useCall } from "../../api/useCall";
import { t } from "../../messages";
import { Modal } from "../../parts/Modal";
import { FailureNotice } from "../../parts/Notice";
import { changes, useOverview } from "../../state/overview";
import { useStore } from "../../state/store";
import { closeDialog } from "../frame/dialogs";
import { WorkspaceContext } from "../frame/workspace";
import { ClientSetup } from "./ClientSetup";
import { ConnectionGrants } from "./ConnectionGrants";
import { HttpState } from "./HttpState";

export function BridgeDialog() {
  const { connections } = useOverview();
  const current = use(WorkspaceContext)?.connection.id;
  const status = useCall("bridge_status", {}, { version: useStore(changes) });
  return (
    <Modal title={t.bridge.title} className="bridge" onClose={closeDialog}>
      <div className="bridge-halves">
        <section className="modal-body stack bridge-grants">
          <Heading title={t.bridge.grants} hint={t.bridge.grantsHint} />
          <div>
            {connections.map((connection) => (
              <ConnectionGrants
                key={connection.id}
                connection={connection}
                open={connection.id === current}
              />
            ))}
          </div>
        </section>
        <section className="bridge-clients">
          <div className="modal-body stack grow">
            <Heading title={t.bridge.setUp} hint={t.bridge.setUpHint} />
            <FailureNotice failure={status.failure} />
            {status.value && <ClientSetup status={status.value} />}
          </div>
          {status.value && <HttpState key={status.value.http_port} {...status.value} />}
        </section>
      </div>
    </Modal>
  );
}

function Heading({ title, hint }: { title: string; hint: string }) {
  return (
    <div>
      <h3>{title}</h3>
      <p className="hint">{hint}</p>
    </div>
  );
}
