//! A conversation's past, as a model may see it today.

use sluice_types::{Caller, Entry, EntryBody, Exposure, Finding, Step};

use crate::{Gate, rights::Rights};

/// Already disclosed, so it may be sent to a model as it is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Said {
    Person(String),
    Model(String),
    Tool {
        name: String,
        arguments: String,
        reply: String,
    },
    /// From Sluice itself.
    Note(String),
}

#[derive(Default)]
pub(crate) struct Replay {
    pub history: Vec<Said>,
    /// The values that it holds by the connection's sharing.
    pub exposure: Exposure,
}

const LEFT_OUT: &str = "Part of your earlier work is left out here, because it may repeat row values that are no longer shared.";

impl Gate {
    /// What a model wrote after seeing values may repeat them, in prose or in SQL, so it is
    /// replayed only while they are still shared.
    pub(crate) fn replay(&self, caller: &Caller, entries: &[Entry], rights: &Rights) -> Replay {
        let mut replay = Replay::default();
        for (at, entry) in entries.iter().enumerate() {
            let is_allowed = rights.allows(&entry.saw);
            let said = match &entry.body {
                EntryBody::Question { text } => Said::Person(text.clone()),
                EntryBody::Halted { error } => {
                    Said::Note(format!("That turn ended early ({}).", error.code))
                }
                EntryBody::Shared { entry: id } if at + 1 == entries.len() => {
                    let step = entries.iter().find(|earlier| earlier.id == *id).and_then(step_of);
                    replay.history.extend(step.map(|step| self.replay_step(caller, step, true).0));
                    Said::Person("I have shared the result above with you, this once. Use it to answer my last question.".into())
                }
                EntryBody::Shared { .. } | EntryBody::Trimmed { .. } => continue,
                _ if !is_allowed => Said::Note(self.left_out(entry)),
                EntryBody::Answer { text } => Said::Model(text.clone()),
                EntryBody::Step { step } => {
                    let (said, exposure) = self.replay_step(caller, step, false);
                    replay.exposure.merge(&exposure);
                    said
                }
            };
            if is_allowed {
                replay.exposure.merge(&entry.saw);
            }
            if !matches!(said, Said::Note(_)) || replay.history.last() != Some(&said) {
                replay.history.push(said);
            }
        }
        replay
    }

    fn replay_step(&self, caller: &Caller, step: &Step, shared_once: bool) -> (Said, Exposure) {
        let disclosed =
            step.finding.as_ref().map(|finding| self.disclose_with(caller, finding, shared_once));
        let (reply, exposure) = disclosed
            .map_or(("It did not finish.".into(), Exposure::default()), |disclosed| {
                (disclosed.text, disclosed.exposure)
            });
        (
            Said::Tool { name: step.tool.clone(), arguments: step.arguments.to_string(), reply },
            exposure,
        )
    }

    /// The model must still learn how its write ended, or it might propose it again.
    fn left_out(&self, entry: &Entry) -> String {
        let status = match step_of(entry).and_then(|step| step.finding.as_ref()) {
            Some(Finding::Proposal { id }) => {
                self.latest_proposal(id).ok().map(|proposal| proposal.status)
            }
            _ => None,
        };
        status.map_or(LEFT_OUT.into(), |status| {
            format!("{LEFT_OUT} It included a proposal, whose status is {status}.")
        })
    }
}

pub(crate) fn step_of(entry: &Entry) -> Option<&Step> {
    match &entry.body {
        EntryBody::Step { step } => Some(step),
        _ => None,
    }
}
