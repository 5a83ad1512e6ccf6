import type { Proposal } from "../../api/bindings";
import { Store } from "../../state/store";

export type Asking = { proposal: Proposal; answer: (ended: Proposal) => void };

/** Proposals for the dialog, which shows the first. */
export const queue = new Store<Asking[]>([]);
/** Ids of proposals that have had their dialog, and do not raise it again by themselves. */
export const seen = new Store<ReadonlySet<string>>(new Set());

/** Resolves with the proposal as it stands when its dialog closes. */
export function askPerson(proposal: Proposal): Promise<Proposal> {
  seen.update((ids) => new Set(ids).add(proposal.id));
  return new Promise((resolve) => {
    function answer(ended: Proposal) {
      queue.update((all) => all.filter((asking) => asking.proposal.id !== proposal.id));
      resolve(ended);
    }
    queue.update((all) => [...all, { proposal, answer }]);
  });
}

export function reviewAll() {
  seen.set(new Set());
}
