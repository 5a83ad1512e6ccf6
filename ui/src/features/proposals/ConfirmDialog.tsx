import "./proposals.css";

import { useState } from "react";
import { call } from "../../api/backend";
import type { Proposal } from "../../api/bindings";
import { useAction } from "../../api/useAction";
import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { Check, Input } from "../../parts/fields";
import { Modal } from "../../parts/Modal";
import { Busy, FailureNotice } from "../../parts/Notice";
import { report } from "../../state/problem";
import { refreshCatalog } from "../schema/catalog";
import { TrustOffer } from "../trust/TrustOffer";
import type { Asking } from "./asking";
import { isOpen, useProposal } from "./live";
import { ProposalFacts } from "./ProposalFacts";
import { Outcome, TimeLeft } from "./parts";
import { useArmed } from "./useArmed";

/** Text and seal are those of `proposal` as first shown; only the status follows the store. */
export function ConfirmDialog({ proposal, answer }: Asking) {
  const { id, seal, manner, production } = proposal;
  const [ended, setEnded] = useState<Proposal>();
  const [acknowledged, setAcknowledged] = useState(false);
  const [note, setNote] = useState("");
  const live = useProposal(id).value;
  const armed = useArmed();
  const executing = useAction();

  const now = ended ?? live ?? proposal;
  const own = proposal.caller.kind === "person";
  const waiting = now.status === "waiting" && !executing.busy;
  const over = !isOpen(now) && !executing.busy;
  const [first, ...others] = proposal.statements;
  const held =
    manner.kind !== "batch" && others.length === 0 && first?.verdict.verdict !== "read" && first;

  async function execute() {
    const outcome = await call("confirm", { id, seal, acknowledged });
    if (manner.kind !== "read") refreshCatalog(proposal.place.connection);
    // Rows and an editor's results are shown where they were asked for.
    const shownElsewhere =
      manner.kind === "read"
        ? outcome.status === "committed"
        : manner.kind === "console" && outcome.status !== "outcome_unknown";
    if (shownElsewhere) answer(outcome);
    else setEnded(outcome);
  }

  function cancel() {
    if (!armed && !own) return;
    call("reject", { id, note: note.trim() || null }).then(answer, (failure) => {
      report(failure);
      answer(now);
    });
  }

  function stop() {
    const jobs = manner.kind === "console" ? [id, manner.tab] : [id];
    for (const job of jobs) call("cancel", { job }).catch(report);
  }

  function close() {
    if (waiting && own) cancel();
    else if (!executing.busy) answer(now);
  }

  const { titles } = t.proposal;
  return (
    <Modal
      title={manner.kind === "read" ? titles.read : titles.batch(proposal.statements.length)}
      className={production ? "confirm on-production" : "confirm"}
      aside={production && <span className="tag production">{t.connection.production}</span>}
      closeLabel={waiting && !own ? t.proposal.later : undefined}
      onClose={close}
    >
      <div className="modal-body stack">
        <ProposalFacts proposal={proposal} outcome={over ? now : undefined} />
        {waiting && held && (
          <div className="row">
            <TrustOffer place={proposal.place} sql={held.sql} />
          </div>
        )}
      </div>
      <div className="modal-outcome stack">
        {over && <Outcome proposal={now} />}
        <FailureNotice failure={executing.failure} />
        {waiting && !own && (
          <Input
            aria-label={t.proposal.note}
            placeholder={t.proposal.note}
            value={note}
            onChange={setNote}
          />
        )}
        {waiting && production && (
          <Check
            className="acknowledge grave"
            label={t.proposal.acknowledge(proposal.connection_name)}
            checked={acknowledged}
            onChange={(checked) => armed && setAcknowledged(checked)}
          />
        )}
      </div>
      <footer data-armed={armed}>
        {waiting && (
          <>
            <TimeLeft until={proposal.expires_ms} />
            <span className="grow" />
            {!own && (
              <Button look="quiet" onClick={close}>
                {t.proposal.later}
              </Button>
            )}
            <Button data-autofocus className="default" onClick={cancel}>
              {t.common.cancel}
            </Button>
            <Button
              look={production ? "danger" : "primary"}
              disabled={!armed || (production && !acknowledged)}
              onClick={() => executing.run(execute)}
            >
              {manner.kind === "read" ? t.proposal.runRead : t.proposal.execute}
            </Button>
          </>
        )}
        {!waiting && !over && (
          <>
            <Busy>{t.proposal.statuses.confirmed}</Busy>
            <span className="grow" />
            <Button icon="stop" onClick={({ detail: clicks }) => clicks < 2 && stop()}>
              {t.proposal.stop}
            </Button>
          </>
        )}
        {over && (
          <>
            <span className="grow" />
            <Button autoFocus onClick={({ detail: clicks }) => clicks < 2 && close()}>
              {t.common.close}
            </Button>
          </>
        )}
      </footer>
    </Modal>
  );
}
