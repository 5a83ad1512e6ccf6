//! The confirm dialog, at a terminal, and `sluice approvals`.

use std::{process::ExitCode, time::Duration};

use sluice_gate::{Gate, Presence};
use sluice_types::{Caller, Code, Error, Manner, Proposal, Result, Status};
use tokio_util::sync::CancellationToken;

use crate::{
    exit_code, show,
    terminal::{confirms, discard_typed_ahead, interruption, say, say_json, tell, visible},
};

#[derive(clap::Args)]
pub struct Approvals {
    /// Only list them
    #[arg(long)]
    json: bool,
}

impl Approvals {
    pub async fn run(self, gate: &Gate) -> Result<ExitCode> {
        gate.require_person("Answering proposals")?;
        let mut waiting = gate.waiting_proposals()?;
        waiting.retain(|proposal| matches!(proposal.caller, Caller::Agent { .. }));
        if self.json {
            return say_json(&waiting).map(|()| ExitCode::SUCCESS);
        }
        if waiting.is_empty() {
            say!("No proposal is waiting.");
        }
        Ok(exit_code(review_each(gate, &waiting, &interruption()?).await))
    }
}

/// Whether all were confirmed and ran to their end. Those left after an interruption keep waiting.
pub async fn review_each(
    gate: &Gate,
    proposals: &[Proposal],
    interrupted: &CancellationToken,
) -> bool {
    let mut all_ran = true;
    for proposal in proposals.iter().take_while(|_| !interrupted.is_cancelled()) {
        if *gate.presence() == Presence::Person {
            discard_typed_ahead().await;
        }
        all_ran &= review(gate, proposal, interrupted)
            .await
            .inspect_err(|error| tell!("sluice: {error}"))
            .is_ok();
    }
    all_ran && !interrupted.is_cancelled()
}

/// Shows the proposal, asks, and runs it or rejects it. An error unless it ran to its end.
pub async fn review(
    gate: &Gate,
    proposal: &Proposal,
    interrupted: &CancellationToken,
) -> Result<()> {
    present(proposal);
    if let Err(absent) = gate.require_person("Confirming a proposal") {
        gate.reject(&proposal.id, None)?;
        return Err(absent);
    }
    let word = if proposal.production { &proposal.connection_name } else { "yes" };
    let confirmed = tokio::select! {
        confirmed = confirms(word) => confirmed,
        ended = gate.await_proposal(&proposal.id, Duration::MAX, interrupted) => match ended {
            Ok(ended) => return ended_elsewhere(&ended),
            Err(_) => false,
        },
    };
    if !confirmed {
        gate.reject(&proposal.id, None)?;
        return Err(Error::new(Code::Declined, "Not confirmed, so nothing was run."));
    }
    let cancel_on_interrupt = async {
        interrupted.cancelled().await;
        gate.cancel(&proposal.id);
        std::future::pending().await
    };
    let ended = tokio::select! {
        biased;
        ended = gate.confirm(&proposal.id, &proposal.seal, proposal.production) => ended?,
        never = cancel_on_interrupt => never,
    };
    report(&ended)
}

/// Waits for the person to answer in the window or in another terminal.
pub async fn await_answer(
    gate: &Gate,
    proposal: &Proposal,
    interrupted: &CancellationToken,
) -> Result<Proposal> {
    tell!(
        "Waiting for a person to answer, in the Sluice window or with `sluice approvals` in a terminal."
    );
    match gate.await_proposal(&proposal.id, Duration::MAX, interrupted).await {
        Err(error) if error.code == Code::Cancelled => gate.reject(&proposal.id, None),
        answered => answered,
    }
}

fn ended_elsewhere(ended: &Proposal) -> Result<()> {
    let said = format!(
        "This proposal is no longer waiting: it is {}. {}",
        ended.status,
        ended.note.as_deref().unwrap_or_default()
    );
    if ended.status != Status::Committed {
        return Err(Error::new(Code::ProposalClosed, said.trim_end()));
    }
    tell!("{}", said.trim_end());
    Ok(())
}

fn present(proposal: &Proposal) {
    let Proposal { caller, connection_name, engine, address, .. } = proposal;
    let production = if proposal.production { "PRODUCTION " } else { "" };
    let schema = proposal
        .place
        .scope
        .schema
        .as_ref()
        .map(|schema| format!(", schema {schema}"))
        .unwrap_or_default();
    let target = format!(
        "On {production}{connection_name} ({}, {address}{schema}), from the {caller}:",
        engine.title()
    );
    tell!("\n{}", show::indented(&target));
    if !proposal.reason.is_empty() {
        tell!("Its reason, not checked: {}", show::indented(&proposal.reason));
    }
    for (number, statement) in (1..).zip(&proposal.statements) {
        tell!("{number:3}. [{}] {}", show::badge(statement), show::indented(&statement.sql));
        if statement.verdict.doubtful {
            tell!("     {}", show::indented(&statement.verdict.message));
        }
    }
    for warning in &proposal.warnings {
        tell!("Warning: {}", visible(warning));
    }
    match proposal.manner {
        Manner::Read { .. } => tell!("It runs once, read-only."),
        _ if proposal.warnings.is_empty() => {
            tell!("It runs as one transaction: all of it or none.")
        }
        _ => {}
    }
}

fn report(ended: &Proposal) -> Result<()> {
    let note = ended.note.as_deref().unwrap_or_default();
    if ended.status != Status::Committed {
        let failed_at = ended.ran.iter().position(|ran| ran.error.is_some());
        let which =
            failed_at.map(|at| format!("Statement {} failed: ", at + 1)).unwrap_or_default();
        let error = ended.error.clone().unwrap_or_else(Error::cancelled);
        return Err(Error::new(error.code, format!("{which}{error}\n{note}").trim_end()));
    }
    let results = || ended.ran.iter().flat_map(|ran| &ran.results);
    ended.ran.iter().flat_map(|ran| &ran.notices).for_each(|notice| say!("{notice}"));
    results()
        .filter(|result| !result.columns.is_empty())
        .for_each(|result| say!("{}", show::rows(result)));
    if !matches!(ended.manner, Manner::Read { .. }) {
        let affected = sluice_gate::rows_affected(&ended.ran)
            .map(|rows| format!(": {} affected", show::count(rows, "row")));
        say!("{}", format!("Committed{}. {note}", affected.unwrap_or_default()).trim_end());
    }
    Ok(())
}
