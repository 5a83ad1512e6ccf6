import { useEffect, useState } from "react";
import type { Proposal } from "../../api/bindings";
import { useCall } from "../../api/useCall";
import { changes } from "../../state/overview";
import { useStore } from "../../state/store";

export function isOpen({ status }: Proposal): boolean {
  return status === "waiting" || status === "confirmed";
}

/** A proposal, read again on each change and when its time is up, until it has ended. */
export function useProposal(id: string) {
  const change = useStore(changes);
  const [endedAt, setEndedAt] = useState<number>();
  const live = useCall("proposal", { id }, { version: endedAt ?? change });
  const { value, reload } = live;
  if (value && !isOpen(value) && endedAt === undefined) setEndedAt(change);

  useEffect(() => {
    if (value?.status !== "waiting") return;
    const timer = setTimeout(reload, Math.max(value.expires_ms - Date.now(), 0) + 250);
    return () => clearTimeout(timer);
  }, [value, reload]);
  return live;
}
