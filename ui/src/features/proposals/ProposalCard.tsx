import { useState } from "react";
import { call } from "../../api/backend";
import { t } from "../../messages";
import { Button } from "../../parts/Button";
import { FailureNotice } from "../../parts/Notice";
import { report } from "../../state/problem";
import { ResultTable } from "../console/ResultTable";
import { askPerson } from "./asking";
import { useProposal } from "./live";
import { Outcome, TimeLeft } from "./parts";

export function ProposalCard({ id }: { id: string }) {
  const [current, setCurrent] = useState(id);
  return <Card key={current} id={current} onReopened={setCurrent} />;
}

function Card({ id, onReopened }: { id: string; onReopened: (id: string) => void }) {
  const { value: proposal, failure } = useProposal(id);
  if (!proposal) return <FailureNotice failure={failure} />;

  async function reopen() {
    const fresh = await call("reopen", { id });
    onReopened(fresh.id);
    await askPerson(fresh);
  }

  const review = proposal.status === "waiting" && (
    <>
      <Button look="primary" onClick={() => askPerson(proposal)}>
        {t.proposal.review}
      </Button>
      <TimeLeft until={proposal.expires_ms} />
    </>
  );
  const again = proposal.status === "expired" && (
    <Button onClick={() => reopen().catch(report)}>{t.proposal.reopen}</Button>
  );
  const read = proposal.manner.kind === "read" ? proposal.ran[0] : undefined;

  return (
    <div className="proposal-card">
      {read?.results[0] && (
        <ResultTable place={proposal.place} statement={read} result={read.results[0]} />
      )}
      <Outcome proposal={proposal} actions={review || again} />
    </div>
  );
}
