import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { Notice } from "../../parts/Notice";
import { openDialog } from "../frame/dialogs";
import { signIn, useProvider } from "./provider";

/** What to do when the provider cannot answer yet; nothing when it can. */
export function ProviderAdvice() {
  const { value: status, loading, reload } = useProvider();
  if (!status || status.state === "ready") return null;
  const actions = (
    <>
      {status.state === "signed_out" ? (
        <Button onClick={() => signIn(status.provider)}>{t.status.signIn}</Button>
      ) : (
        <Button onClick={() => openDialog({ kind: "settings" })}>{t.status.setPath}</Button>
      )}
      <Button disabled={loading} onClick={reload}>
        {t.status.checkAgain}
      </Button>
    </>
  );
  return (
    <Notice tone="warn" actions={actions}>
      {status.advice?.split("`").map((part, index) =>
        // biome-ignore lint/suspicious/noArrayIndexKey: the parts never move.
        index % 2 === 0 ? part : <code key={index}>{part}</code>,
      )}
      <p className="hint">{t.status.worksWithout}</p>
    </Notice>
  );
}
