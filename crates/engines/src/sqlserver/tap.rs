//! Row counts, PRINT output and every error after a batch's first.
//!
//! The driver's result stream leaves these out, but it reports each as a `tracing` event while it
//! reads them. A tap listens to those events for one connection.

use std::{
    fmt::{self, Write},
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use tracing::{
    Dispatch, Event, Level, Metadata, Subscriber,
    callsite::Identifier,
    field::Field,
    instrument::WithSubscriber,
    span,
    subscriber::{Interest, NoSubscriber},
};

const DRIVER: &str = "tiberius::tds::stream::token";
const DONE: &str = "Done with status";
/// A loop can print without end between two rows.
const MOST_KEPT: usize = 10_000;

/// A message from the server comes from the same place in the driver as the echo of this one,
/// which tells messages from the driver's own remarks.
const GREETING: &str = "Sluice is listening";

pub(super) enum Heard {
    /// A statement ended, with a count if it has one.
    Done(Option<u64>),
    Message(String),
    Error(String),
}

#[derive(Clone)]
pub(super) struct Tap {
    dispatch: Dispatch,
    record: Listener,
}

#[derive(Clone, Default)]
struct Listener(Arc<Mutex<Record>>);

#[derive(Default)]
struct Record {
    heard: Vec<Heard>,
    messages_from: Option<Identifier>,
}

impl Tap {
    pub fn new() -> Self {
        // With only one dispatcher alive, `tracing` silences for good any event that first fires
        // outside it.
        static SECOND: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(NoSubscriber::new()));
        LazyLock::force(&SECOND);
        let record = Listener::default();
        Self { dispatch: Dispatch::new(record.clone()), record }
    }

    /// To be run once under [`Self::listen`].
    pub fn greeting() -> String {
        format!("PRINT '{GREETING}'")
    }

    pub async fn listen<T>(&self, work: impl Future<Output = T>) -> T {
        self.take();
        work.with_subscriber(self.dispatch.clone()).await
    }

    /// What has been heard since the last call, in order.
    pub fn take(&self) -> Vec<Heard> {
        std::mem::take(&mut self.record.lock().heard)
    }
}

impl Listener {
    fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Listener {
    fn register_callsite(&self, metadata: &'static Metadata<'static>) -> Interest {
        if self.enabled(metadata) { Interest::sometimes() } else { Interest::never() }
    }

    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == DRIVER
    }

    fn event(&self, event: &Event<'_>) {
        let (level, place) = (*event.metadata().level(), event.metadata().callsite());
        // Each row is an event of the same level as a statement's end, and is not worth printing.
        let mut text =
            Text { said: String::new(), opening: if level == Level::TRACE { DONE } else { "" } };
        let mut wanted = false;
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            wanted |= field.name() == "message" && write!(text, "{value:?}").is_ok();
        });
        if !wanted {
            return;
        }
        let mut record = self.lock();
        let heard = match level {
            Level::TRACE if text.said.starts_with(DONE) => Heard::Done(count(&text.said)),
            Level::ERROR => Heard::Error(text.said),
            Level::DEBUG if record.messages_from.as_ref() == Some(&place) => {
                Heard::Message(text.said)
            }
            Level::DEBUG if text.said == GREETING => return record.messages_from = Some(place),
            _ => return,
        };
        match record.heard.len() {
            ..MOST_KEPT => record.heard.push(heard),
            MOST_KEPT => {
                record.heard.push(Heard::Message("More messages and counts were left out.".into()))
            }
            _ => {}
        }
    }

    fn new_span(&self, _: &span::Attributes<'_>) -> span::Id {
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record<'_>) {}

    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}

    fn enter(&self, _: &span::Id) {}

    fn exit(&self, _: &span::Id) {}
}

/// From `Done with status ...(0b10001, More | Count) (3 rows left)`.
fn count(done: &str) -> Option<u64> {
    let (_, after) = done.split_once("Count")?;
    let rows = after.rsplit_once('(').and_then(|(_, rows)| rows.split(' ').next()?.parse().ok());
    Some(rows.unwrap_or(0))
}

/// Refuses more as soon as the text does not have the opening.
struct Text {
    said: String,
    opening: &'static str,
}

impl Write for Text {
    fn write_str(&mut self, part: &str) -> fmt::Result {
        self.said.push_str(part);
        let fits = self.said.starts_with(self.opening) || self.opening.starts_with(&self.said);
        if fits { Ok(()) } else { Err(fmt::Error) }
    }
}
