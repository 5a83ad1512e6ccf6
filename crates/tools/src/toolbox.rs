//! Takes a tool call to the gate, and gives back only what disclosure allows.

use std::sync::Arc;

use rmcp::model::JsonObject;
use sluice_gate::{Answer, Call, Disclosed, Gate, TurnGuard};
use sluice_types::{Caller, Entry, Error, Finding, Result};
use tokio::sync::{RwLock, Semaphore};
use tokio_util::sync::CancellationToken;

use crate::{
    arguments::{self, Arguments},
    transcribe::Transcriber,
};

#[derive(Clone)]
pub struct Toolbox {
    gate: Arc<Gate>,
    user: User,
    stop: CancellationToken,
    /// Each call holds it for reading.
    calls: Arc<RwLock<()>>,
}

#[derive(Clone)]
enum User {
    Agent { project: String },
    Assistant(Transcriber),
}

impl Toolbox {
    /// For an outside agent that works in the folder `project`.
    pub fn for_project(gate: Arc<Gate>, project: String) -> Self {
        Self {
            gate,
            user: User::Agent { project },
            stop: CancellationToken::new(),
            calls: Arc::default(),
        }
    }

    /// For one turn of the assistant. Each call becomes a step of its transcript.
    pub fn for_turn(
        gate: Arc<Gate>,
        guard: Arc<TurnGuard>,
        stop: CancellationToken,
        on_entry: Arc<dyn Fn(&Entry) + Send + Sync>,
    ) -> Self {
        let transcriber = Transcriber { guard: Arc::downgrade(&guard), on_entry, announced: None };
        Self { gate, user: User::Assistant(transcriber), stop, calls: Arc::default() }
    }

    /// Makes each call of a turn wait briefly for a permit before it joins the transcript.
    pub fn paced(mut self, announced: Arc<Semaphore>) -> Self {
        if let User::Assistant(transcriber) = &mut self.user {
            transcriber.announced = Some(announced);
        }
        self
    }

    /// Cancels the running calls, and returns when each has been logged.
    pub async fn close(&self) {
        self.stop.cancel();
        drop(self.calls.write().await);
    }

    pub(crate) async fn call(
        &self,
        client: &str,
        tool: &str,
        given: JsonObject,
        abandoned: CancellationToken,
    ) -> Disclosed {
        let _running = self.calls.read().await;
        let cancel = self.stop.child_token();
        let mut work = std::pin::pin!(self.answer(client, tool, given, &cancel));
        let reply = match abandoned.run_until_cancelled(&mut work).await {
            Some(reply) => reply,
            None => {
                cancel.cancel();
                work.await
            }
        };
        reply.unwrap_or_else(|error| Disclosed::refusal(&error))
    }

    async fn answer(
        &self,
        client: &str,
        tool: &str,
        given: JsonObject,
        cancel: &CancellationToken,
    ) -> Result<Disclosed> {
        if cancel.is_cancelled() {
            return Err(Error::cancelled());
        }
        let arguments = arguments::read(tool, &given);
        match &self.user {
            User::Agent { project } => {
                let caller = Caller::Agent { client: client.to_owned(), project: project.clone() };
                let answer = self.serve(&caller, arguments, cancel).await;
                Ok(self.gate.disclose(&caller, &answer.finding))
            }
            User::Assistant(transcriber) => {
                let request = arguments.as_ref().ok().map(|arguments| &arguments.request);
                let step = transcriber.begin(tool, given, request).await?;
                let answer = self.serve(step.guard.caller(), arguments, cancel).await;
                step.finish(answer, &self.stop).await
            }
        }
    }

    async fn serve(
        &self,
        caller: &Caller,
        arguments: Result<Arguments>,
        cancel: &CancellationToken,
    ) -> Answer {
        match arguments {
            Ok(Arguments { connection, scope, request }) => {
                let call = Call {
                    caller: caller.clone(),
                    connection,
                    scope,
                    request,
                    cancel: cancel.clone(),
                };
                self.gate.serve(&call).await
            }
            Err(error) => Answer {
                statements: Vec::new(),
                finding: Finding::Failure { connection: None, error },
            },
        }
    }
}
