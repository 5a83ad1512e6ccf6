import { useState } from "react";
import { call } from "../../api/backend";
import type { Client, ClientGrant, Connection, Grant, Sharing } from "../../api/bindings";
import { useAction } from "../../api/useAction";
import { t } from "../../messages";
import { Button, IconButton } from "../../parts/Button";
import { Check, Fold, Select } from "../../parts/fields";
import { Icon } from "../../parts/Icon";
import { Form } from "../../parts/Modal";
import { FailureNotice, Notice } from "../../parts/Notice";
import { refreshOverview } from "../../state/overview";
import { Revealed } from "../sql/Revealed";
import { GrantFolder, GrantTerms, NEW_GRANT } from "./GrantFields";

const CLIENTS = Object.keys(t.bridge.clients) as Client[];

function summaryOf({ bridge, grants }: Connection): string {
  const holders = bridge.map(({ client }) => t.bridge.clients[client]);
  if (grants.length > 0) holders.push(t.bridge.folders(grants.length));
  return holders.join(", ") || t.bridge.nothingGranted;
}

/** Where a grant gives other than what it says. */
function caveatsOf({ bridge, grants, policy, sensitive, ...rules }: Connection): string[] {
  const all = [...bridge, ...grants];
  if (policy === "off") return all.length > 0 ? [t.bridge.agentsOff] : [];
  const readsOnly = rules.production || rules.read_only || policy === "read-only";
  const masks = all.some(({ sharing }) => sharing === "masked");
  return [
    ...(masks && sensitive.length === 0 ? [t.bridge.nothingMasked] : []),
    ...(readsOnly && grants.some(({ access }) => access === "rw") ? [t.bridge.noProposals] : []),
  ];
}

export function ConnectionGrants({ connection, open }: { connection: Connection; open: boolean }) {
  const { id, name, production } = connection;
  const summary = [production && t.connection.production, summaryOf(connection)];
  return (
    <Fold title={name} summary={summary.filter(Boolean).join(" · ")} open={open}>
      <div className="client-grants">
        <p>
          <b>{t.bridge.toClients}</b> <span className="hint">{t.bridge.toClientsHint}</span>
        </p>
        {CLIENTS.map((client) => (
          <ClientGrantRow
            key={client}
            id={id}
            client={client}
            saved={connection.bridge.find((grant) => grant.client === client) ?? null}
          />
        ))}
      </div>
      <FolderGrants {...connection} />
      {caveatsOf(connection).map((caveat) => (
        <Notice key={caveat} tone="warn">
          {caveat}
        </Notice>
      ))}
    </Fold>
  );
}

/** Nothing is granted by the tick alone: it asks what to share first. */
function ClientGrantRow(props: { id: string; client: Client; saved: ClientGrant | null }) {
  const { id, client, saved } = props;
  const [asked, setAsked] = useState<Sharing>();
  const saving = useAction();
  const name = t.bridge.clients[client];
  const sharing = saved?.sharing ?? asked;

  const save = (sharing?: Sharing) =>
    saving.run(async () => {
      const grant = sharing ? { client, sharing } : null;
      await call("replace_client_grant", { id, old: saved, new: grant });
      await refreshOverview();
      setAsked(undefined);
    });

  return (
    <>
      <div className="row client-grant">
        <Check
          label={name}
          checked={sharing !== undefined}
          onChange={(ticked) => (saved ? save() : setAsked(ticked ? "none" : undefined))}
        />
        {sharing && (
          <Select
            aria-label={t.bridge.whatToShare(name)}
            value={sharing}
            options={t.form.shares}
            onChange={saved ? save : setAsked}
          />
        )}
      </div>
      {asked && !saved && (
        <div className="row grant-question">
          <span className="hint grow">
            <b>
              {t.bridge.notYet} {t.bridge.whatToShare(name)}
            </b>
            <br />
            {t.bridge.sharingHints[asked]}
          </span>
          <Button look="primary" disabled={saving.busy} onClick={() => save(asked)}>
            {t.bridge.grant}
          </Button>
        </div>
      )}
      <FailureNotice failure={saving.failure} />
    </>
  );
}

function FolderGrants({ id, grants }: Connection) {
  const [draft, setDraft] = useState<Grant>();
  const saving = useAction();

  const replace = (old: Grant | null, grant: Grant | null) =>
    saving.run(async () => {
      await call("replace_folder_grant", { id, old, new: grant });
      await refreshOverview();
      if (!old) setDraft(undefined);
    });

  function abandon() {
    setDraft(undefined);
    saving.clear();
  }

  return (
    <div className="folder-grants">
      <p>
        <b>{t.bridge.toFolders}</b> <span className="hint">{t.bridge.toFoldersHint}</span>
      </p>
      {grants.map((grant) => (
        <div className="grant" key={grant.folder}>
          <div className="row">
            <Icon name="folder" />
            <code>
              <Revealed text={grant.folder} />
            </code>
          </div>
          <GrantTerms grant={grant} onChange={(changed) => replace(grant, changed)}>
            <IconButton
              icon="trash"
              label={t.form.removeGrant}
              onClick={() => replace(grant, null)}
            />
          </GrantTerms>
        </div>
      ))}
      {draft ? (
        <Form className="grant" onSubmit={() => replace(null, draft)}>
          <GrantFolder grant={draft} onChange={setDraft} />
          <GrantTerms grant={draft} onChange={setDraft}>
            <Button onClick={abandon}>{t.common.cancel}</Button>
            <Button type="submit" look="primary" disabled={saving.busy}>
              {t.bridge.grant}
            </Button>
          </GrantTerms>
        </Form>
      ) : (
        <div>
          <Button icon="plus" onClick={() => setDraft(NEW_GRANT)}>
            {t.form.addGrant}
          </Button>
        </div>
      )}
      <FailureNotice failure={saving.failure} />
    </div>
  );
}
