import { asFailure, call, newJob } from "../../api/backend";
import type { Failure, Place, Ran, RunOutcome } from "../../api/bindings";
import { report } from "../../state/problem";
import { Store } from "../../state/store";
import { askPerson } from "../proposals/asking";
import { refreshCatalog } from "../schema/catalog";

export type Run = {
  /** Differs for each run that has ended. */
  id: string;
  place: Place;
  /** The console tab on whose session it ran. */
  tab?: string;
  /** What was opened, when it was not typed. */
  title?: string;
  statements: Ran[];
  failure?: Failure;
};

/** One place that shows results: what runs there now, and what ran last. */
export class Runner {
  readonly state = new Store<{ job?: string; last?: Run }>({});

  /** The person's own script, on the session of a console tab. */
  runTyped(place: Place, tab: string, sql: string) {
    return this.#run({ place, tab }, tab, () => call("run_console", { place, tab, sql }));
  }

  /** SQL that the person did not type. */
  runSuggested(place: Place, sql: string | Promise<string>, title?: string) {
    const job = newJob();
    const start = async () =>
      call("run_suggested", { place, job, sql: await sql, all_rows: false });
    return this.#run({ place, title }, job, start);
  }

  /** Returns whether anything was running. */
  cancel() {
    const { job } = this.state.get();
    if (job) call("cancel", { job }).catch(report);
    return job !== undefined;
  }

  async #run(
    about: Pick<Run, "place" | "tab" | "title">,
    job: string,
    start: () => Promise<RunOutcome>,
  ) {
    const before = this.state.get();
    if (before.job) return;
    this.state.set({ ...before, job });
    const run = { id: newJob(), ...about };
    try {
      const ended = await settle(await start());
      if (ended?.statements.some(({ verdict }) => mayChangeSchema(verdict.verdict))) {
        refreshCatalog(run.place.connection);
      }
      this.state.set(ended ? { last: { ...run, ...ended } } : before);
    } catch (cause) {
      this.state.set({ last: { ...run, statements: [], failure: asFailure(cause) } });
    }
  }
}

const mayChangeSchema = (effect: string) => effect !== "read" && effect !== "write";

/** Asks the person if need be. Gives nothing when they declined. */
export async function settle(
  outcome: RunOutcome,
): Promise<Pick<Run, "statements" | "failure"> | undefined> {
  if (outcome.kind === "ran") return { statements: outcome.statements };
  const { ran, error, status } = await askPerson(outcome.proposal);
  if (status === "committed") return { statements: ran };
  // The dialog has told what became of a batch, whose counts would mislead after a rollback.
  if (outcome.proposal.manner.kind === "batch" || (ran.length === 0 && !error)) return undefined;
  const told = ran.some((statement) => statement.error);
  return { statements: ran, failure: told ? undefined : (error ?? undefined) };
}
