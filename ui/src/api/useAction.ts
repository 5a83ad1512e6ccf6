import { useState } from "react";
import { asFailure } from "./backend";
import type { Failure } from "./bindings";

/** Something that the person starts and waits for, with its failure kept for showing in place. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; failure?: Failure }>({ busy: false });

  async function run(work: () => Promise<unknown>) {
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (cause) {
      setState({ busy: false, failure: asFailure(cause) });
    }
  }

  return { ...state, run, clear: () => setState(({ busy }) => ({ busy })) };
}
