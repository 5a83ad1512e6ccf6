//! One turn: from the person's message until the model has finished, failed or been stopped.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use sluice_gate::{Gate, Opening, TurnGuard};
use sluice_tools::Toolbox;
use sluice_types::{Entry, EntryBody, Error, Provider, ProviderSettings, Result};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::answer::Answer;
use crate::prompt;
use crate::provider::{self, Event, Request};

const SHOW_EVERY: Duration = Duration::from_millis(50);

pub struct Turn {
    pub conversation: String,
    pub opening: Opening,
    pub provider: Provider,
    pub settings: ProviderSettings,
    /// The model server's base URL, in place of the provider's own.
    pub endpoint: Option<String>,
    pub stop: CancellationToken,
    /// Hears each entry when it is added and whenever it changes.
    pub on_entry: Arc<dyn Fn(&Entry) + Send + Sync>,
}

/// Fails if no turn started, or if the store failed under it. Any other early end is a `Halted`
/// entry. Dropping the future ends the provider and its running statement.
pub async fn run_turn(gate: &Arc<Gate>, turn: Turn) -> Result<()> {
    let guard = gate.begin_turn(&turn.conversation, turn.opening.clone()).await?;
    (turn.on_entry)(guard.opening_entry());
    if let Err(error) = with_tools(gate, &guard, &turn).await {
        (turn.on_entry)(&guard.add(EntryBody::Halted { error })?);
    }
    Ok(())
}

async fn with_tools(gate: &Arc<Gate>, guard: &Arc<TurnGuard>, turn: &Turn) -> Result<()> {
    let calls = turn.stop.child_token();
    let cancel_calls = calls.clone().drop_guard();
    let announced = Arc::new(Semaphore::new(0));
    let toolbox = Toolbox::for_turn(gate.clone(), guard.clone(), calls, turn.on_entry.clone());
    let (server, token) = sluice_tools::serve_turn(toolbox.paced(announced.clone())).await?;

    let url = server.url();
    let outcome = tokio::select! {
        biased;
        () = turn.stop.cancelled() => Err(Error::cancelled()),
        error = guard.interrupted() => Err(error),
        outcome = converse(guard, turn, &url, &token, &announced) => outcome,
    };
    drop(cancel_calls);
    announced.close();
    server.shutdown().await;
    outcome
}

/// A tool call can reach the server before the text that came ahead of it has been read, so the
/// toolbox waits for a permit in `announced` before it adds the call to the transcript.
async fn converse(
    guard: &TurnGuard,
    turn: &Turn,
    tools_url: &str,
    tools_token: &str,
    announced: &Semaphore,
) -> Result<()> {
    let replay = prompt::replay(guard.history());
    if replay.left_out > 0 {
        (turn.on_entry)(&guard.add(EntryBody::Trimmed { items: replay.left_out })?);
    }
    let request = Request {
        instructions: &prompt::instructions(guard.briefing()),
        prompt: &replay.text,
        settings: &turn.settings,
        endpoint: turn.endpoint.as_deref(),
        tools_url,
        tools_token,
    };

    let answer = Mutex::new(Answer::new(guard, &*turn.on_entry));
    let answer = || answer.lock().unwrap_or_else(PoisonError::into_inner);
    let mut listener = |event| match event {
        Event::Delta(text) => answer().append(&text),
        Event::Message(text) => {
            answer().replace(&text)?;
            answer().finish()
        }
        Event::ToolCall => answer().finish().inspect(|()| announced.add_permits(1)),
    };
    tokio::select! {
        outcome = provider::converse(turn.provider, &request, &mut listener) => outcome?,
        never = repeat(SHOW_EVERY, || answer().show()) => match never {},
    }
    answer().finish()
}

async fn repeat(period: Duration, action: impl Fn()) -> Infallible {
    loop {
        tokio::time::sleep(period).await;
        action();
    }
}
