import type { Failure } from "../../api/bindings";
import { t } from "../../messages";
import { Empty, FailureNotice } from "../../parts/Notice";
import { useTheme } from "./theme";

export function StartFailure({ failure }: { failure: Failure }) {
  useTheme("system");
  return (
    <main className="app">
      <Empty icon="database" title={t.frame.cannotStart}>
        <FailureNotice failure={failure} />
      </Empty>
    </main>
  );
}
