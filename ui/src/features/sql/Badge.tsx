import "./sql.css";

import type { Verdict } from "../../api/bindings";
import { t } from "../../messages";

/** The verdict that Rust gave, with its reason on hover. */
export function Badge({ verdict }: { verdict: Verdict }) {
  return (
    <span className={`tag badge effect-${verdict.verdict}`} title={verdict.message}>
      {t.sql.effects[verdict.verdict]}
    </span>
  );
}
