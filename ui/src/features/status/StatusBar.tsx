import "./status.css";

import { use } from "react";
import { call } from "../../api/backend";
import type { Connection } from "../../api/bindings";
import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { Select } from "../../parts/fields";
import { Icon } from "../../parts/Icon";
import { change, changeSettings, useOverview } from "../../state/overview";
import { openDialog } from "../frame/dialogs";
import { WorkspaceContext } from "../frame/workspace";
import { ModelPicker } from "./ModelPicker";
import { signIn, useProvider } from "./provider";

function SignInState() {
  const { value: status, failure } = useProvider();
  const state = status?.state ?? (failure && "broken");
  return (
    <>
      <span
        className={`provider-state ${state ?? ""}`}
        role="status"
        title={status?.advice ?? status?.version ?? failure?.message}
      >
        {state ? t.status.states[state] : t.status.checking}
      </span>
      {status?.state === "signed_out" && (
        <Button look="link" onClick={() => signIn(status.provider)}>
          {t.status.signIn}
        </Button>
      )}
    </>
  );
}

function Rules({ id, policy, sharing, sensitive }: Connection) {
  return (
    <>
      <span className="status-choice" title={t.status.policyHints[policy]}>
        <Icon name="shield" />
        <Select
          aria-label={t.status.policy}
          value={policy}
          options={t.status.policies}
          onChange={(policy) => change(call("set_policy", { id, policy }))}
        />
      </span>
      <span className={`status-choice sharing-${sharing}`} title={t.status.sharingHints[sharing]}>
        <Icon name={sharing === "none" ? "eyeOff" : "eye"} />
        <Select
          aria-label={t.status.sharing}
          value={sharing}
          options={t.status.sharings}
          onChange={(sharing) => change(call("set_sharing", { id, sharing }))}
        />
      </span>
      {sharing === "masked" && (
        <Button
          look="quiet"
          icon={sensitive.length === 0 ? "alert" : undefined}
          className={sensitive.length === 0 ? "unmasked" : undefined}
          onClick={() => openDialog({ kind: "sensitive" })}
        >
          <span className="clip">{t.masking.marked(sensitive.length)}</span>
        </Button>
      )}
    </>
  );
}

export function StatusBar() {
  const { settings, frozen } = useOverview();
  const connection = use(WorkspaceContext)?.connection;
  return (
    <section className="status-bar" aria-label={t.status.label}>
      <span className="status-choice" title={t.status.provider}>
        <Icon name="chat" />
        <Select
          aria-label={t.status.provider}
          value={settings.provider}
          options={t.status.providers}
          onChange={(provider) => changeSettings((old) => ({ ...old, provider }))}
        />
      </span>
      <ModelPicker key={settings.provider} provider={settings.provider} />
      <SignInState />
      <span className="grow" />
      {connection && <Rules {...connection} />}
      <Button
        look="quiet"
        className={frozen ? "frozen" : undefined}
        icon="freeze"
        title={frozen ? t.frame.frozenHint : t.status.freezeHint}
        onClick={() => change(call("set_frozen", { frozen: !frozen }))}
      >
        {frozen ? t.status.unfreeze : t.status.freeze}
      </Button>
    </section>
  );
}
