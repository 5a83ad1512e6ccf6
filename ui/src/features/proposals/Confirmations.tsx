import { useEffect } from "react";
import { useOverview } from "../../state/overview";
import { useStore } from "../../state/store";
import { askPerson, queue, seen } from "./asking";
import { ConfirmDialog } from "./ConfirmDialog";

/** Shows one proposal at a time: those asked for, then those that agents left waiting. */
export function Confirmations() {
  const [asking] = useStore(queue);
  const known = useStore(seen);
  const next = useOverview().waiting.find(({ id }) => !known.has(id));
  useEffect(() => {
    if (next && !asking) askPerson(next);
  }, [next, asking]);
  return asking && <ConfirmDialog key={asking.proposal.id} {...asking} />;
}
