//! One turn of a conversation, and what the model has been given during it.

use std::sync::{Arc, Mutex};

use serde_json::json;
use sluice_store::random_id;
use sluice_types::{
    Caller, Code, Conversation, Entry, EntryBody, Error, Exposure, Finding, Judged, Place, Result,
};
use tokio_util::sync::CancellationToken;

use crate::{
    Disclosed, Gate, Request, Said, lock, now_ms, replay::step_of, rights::Rights,
    statement::Statement,
};

const TITLE_CHARACTERS: usize = 80;

/// What starts a turn.
#[derive(Debug, Clone)]
pub enum Opening {
    Question(String),
    /// The id of the step whose rows the person shares, for this turn only.
    ShareOnce(i64),
}

/// Only one exists at a time for a conversation.
struct Occupancy {
    gate: Arc<Gate>,
    conversation: String,
}

impl Drop for Occupancy {
    fn drop(&mut self) {
        lock(&self.gate.conversations_in_turn).remove(&self.conversation);
    }
}

pub struct TurnGuard {
    occupancy: Occupancy,
    caller: Caller,
    place: Place,
    rights: Rights,
    opening_entry: Entry,
    briefing: serde_json::Value,
    history: Vec<Said>,
    shared_once: bool,
    /// The values that the model holds by the connection's sharing.
    exposure: Mutex<Exposure>,
}

impl Gate {
    pub fn start_conversation(&self, place: Place) -> Result<Conversation> {
        self.saved(&place.connection)?;
        let conversation =
            Conversation { id: random_id()?, place, title: String::new(), updated_ms: now_ms() };
        self.change(|change| change.save_conversation(&conversation))?;
        Ok(conversation)
    }

    pub fn delete_conversation(&self, id: &str) -> Result<()> {
        self.require_person("Deleting a conversation")?;
        let caller = Caller::Assistant { conversation: id.to_owned() };
        self.void_proposals("Its conversation was deleted.", |proposal| proposal.caller == caller)?;
        self.change(|change| change.delete_conversation(id))
    }

    pub fn is_in_turn(&self, conversation: &str) -> bool {
        lock(&self.conversations_in_turn).contains(conversation)
    }

    pub async fn begin_turn(
        self: &Arc<Self>,
        conversation: &str,
        opening: Opening,
    ) -> Result<Arc<TurnGuard>> {
        if !lock(&self.conversations_in_turn).insert(conversation.to_owned()) {
            return Err(Error::new(
                Code::Busy,
                "The assistant is still answering. Wait for it, or press Stop.",
            ));
        }
        let occupancy = Occupancy { gate: self.clone(), conversation: conversation.to_owned() };
        let mut saved = self.store.conversation(conversation)?;
        let caller = Caller::Assistant { conversation: conversation.to_owned() };
        let admitted = self.admit(&caller, &saved.place, &CancellationToken::new());
        let pass = self.logging_refusal(&caller, &saved.place, &[], admitted)?;
        let briefing = pass.introduction(Some(pass.server().await?));
        let mut entries = self.store.entries(conversation)?;
        let body = match opening {
            Opening::Question(text) if text.trim().is_empty() => {
                return Err(Error::new(Code::BadInput, "The question is empty."));
            }
            Opening::Question(text) => {
                self.void_proposals("The person sent another message instead.", |proposal| {
                    proposal.caller == caller
                })?;
                if saved.title.is_empty() {
                    saved.title = text
                        .split_whitespace()
                        .collect::<Vec<_>>()
                        .join(" ")
                        .chars()
                        .take(TITLE_CHARACTERS)
                        .collect();
                }
                EntryBody::Question { text }
            }
            Opening::ShareOnce(id) => {
                self.require_person("Sharing a result")?;
                let step = entries.iter().find(|entry| entry.id == id).and_then(step_of);
                let step = step.ok_or_else(|| {
                    Error::new(Code::NotFound, "This conversation has no such result.")
                })?;
                let sql = step.statements.iter().map(|statement| statement.sql.as_str());
                let record = crate::record::Record::new(&Caller::Person, "shared_once")
                    .on(&pass.rights.connection);
                self.record(
                    record
                        .sql(sql)
                        .detail(json!({ "rows": step.given.as_ref().map(|given| given.rows) })),
                )?;
                EntryBody::Shared { entry: id }
            }
        };
        let shared_once = matches!(body, EntryBody::Shared { .. });
        saved.updated_ms = now_ms();
        let opening_entry = self.change(|change| {
            change
                .save_conversation(&saved)
                .and_then(|()| change.add_entry(conversation, Exposure::default(), body))
        })?;
        entries.push(opening_entry.clone());
        let rights = self.rights(&caller, &saved.place)?;
        let replay = self.replay(&caller, &entries, &rights);
        Ok(Arc::new(TurnGuard {
            occupancy,
            caller,
            place: saved.place,
            rights,
            opening_entry,
            briefing,
            history: replay.history,
            shared_once,
            exposure: replay.exposure.into(),
        }))
    }
}

impl TurnGuard {
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    pub fn opening_entry(&self) -> &Entry {
        &self.opening_entry
    }

    /// The connection as `list_connections` gives it.
    pub fn briefing(&self) -> &serde_json::Value {
        &self.briefing
    }

    /// The whole transcript, the new message last. Nothing else of it may reach the model.
    pub fn history(&self) -> &[Said] {
        &self.history
    }

    /// A request's SQL with its text verdicts, for badges while it runs.
    pub fn judge_text(&self, request: &Request) -> Vec<Judged> {
        let dialect = self.rights.connection.target.engine.dialect();
        let within_limit = request.sql().iter().filter(|_| !request.is_too_long());
        within_limit.map(|sql| Statement::new(dialect, sql).judged()).collect()
    }

    pub fn add(&self, body: EntryBody) -> Result<Entry> {
        let Occupancy { gate, conversation } = &self.occupancy;
        gate.store.change(|change| change.add_entry(conversation, self.saw(), body))
    }

    /// An answer that grew after values arrived may repeat them, so it is marked afresh.
    pub fn update(&self, entry: &Entry) -> Result<()> {
        let mut entry = entry.clone();
        if matches!(entry.body, EntryBody::Answer { .. }) {
            entry.saw.merge(&self.saw());
        }
        self.occupancy.gate.store.change(|change| change.update_entry(&entry))
    }

    /// Discloses a finding to this turn's model, and remembers if that gave it values.
    pub fn disclose(&self, finding: &Finding) -> Disclosed {
        let disclosed = self.occupancy.gate.disclose(&self.caller, finding);
        lock(&self.exposure).merge(&disclosed.exposure);
        disclosed
    }

    /// An error once no further request may go to the model. Each request carries the whole turn,
    /// so that includes sharing being lowered, or a column marked, after values were given.
    pub fn check(&self) -> Result<()> {
        let rights = self.occupancy.gate.rights(&self.caller, &self.place)?;
        if rights.connection.revision != self.rights.connection.revision {
            return Err(Error::new(
                Code::Cancelled,
                "The connection was edited, so the turn was stopped.",
            ));
        }
        if !rights.allows(&lock(&self.exposure)) {
            return Err(Error::new(
                Code::SharingOff,
                "This turn had been given values that are no longer shared, so it was stopped. Ask again to go on without them.",
            ));
        }
        Ok(())
    }

    pub async fn interrupted(&self) -> Error {
        loop {
            if let Err(reason) = self.check() {
                return reason;
            }
            self.occupancy.gate.next_look().await;
        }
    }

    fn saw(&self) -> Exposure {
        if self.shared_once { Exposure::everything() } else { lock(&self.exposure).clone() }
    }
}
