//! One connection, and how work on it is cut short.

use std::{pin::pin, time::Duration};

use sluice_types::{Code, Error, Result};
use tiberius::error::Error as Cause;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{
    Client, failure,
    query::{self, Row},
    tap::Tap,
};
use crate::{Bounds, bounds::GRACE, errors};

/// How long work gets to stop between two rows, where the driver can take up the reply again.
const PAUSE: Duration = Duration::from_millis(100);

/// The marker is Unicode, since the driver cannot read every database's code page.
const STATE: &str = "SELECT N'sluice', @@TRANCOUNT, @@OPTIONS, DB_NAME(), SCHEMA_NAME()";
/// Its bit in `@@OPTIONS`.
const XACT_ABORT: i64 = 16_384;

pub(super) struct Line {
    /// `None` once the link is given up. Closing it makes the server end the batch and roll back.
    client: Option<Client>,
    tap: Tap,
    /// A call was started and not awaited to its end.
    busy: bool,
}

/// What work under way shares with its line.
pub(super) struct Flow {
    /// The work is to return now.
    pub halt: CancellationToken,
    /// The work has left a reply unread, so the batch may still be running.
    pub unfinished: CancellationToken,
    pub tap: Tap,
}

#[derive(Default)]
pub(super) struct State {
    pub open_transactions: i64,
    /// An error or a cancel rolls an open transaction back.
    pub aborts_transactions: bool,
    pub database: Option<String>,
    pub schema: Option<String>,
}

impl Line {
    pub async fn new(mut client: Client, settings: &str) -> Result<Self> {
        let (tap, settings) = (Tap::new(), format!("{settings}; {}", Tap::greeting()));
        tap.listen(query::batch(&mut client, &settings)).await.map_err(failure::running)?;
        Ok(Self { client: Some(client), tap, busy: false })
    }

    pub fn is_closed(&self) -> bool {
        self.busy || self.client.is_none()
    }

    pub fn close(&mut self) {
        self.client = None;
    }

    /// Runs `work` to its end.
    pub async fn call<T>(&mut self, work: impl AsyncFnOnce(&mut Client) -> Result<T>) -> Result<T> {
        let client = self.start()?;
        let result = work(client).await;
        self.finish(result)
    }

    pub async fn send(&mut self, sql: &str) -> Result<()> {
        let sent = query::batch(self.start()?, sql).await;
        self.finish(sent.map(drop).map_err(failure::running))
    }

    /// Gives up the link if `sql` fails, since the session would be in a state that is not known.
    pub async fn insist(&mut self, sql: &str) {
        if self.send(sql).await.is_err() {
            self.close();
        }
    }

    /// `None` when the server gives another reply, as it does under NOEXEC or SHOWPLAN.
    pub async fn state(&mut self) -> Result<Option<State>> {
        let reply = query::batch(self.start()?, STATE).await;
        let row = self.finish(reply.map_err(failure::running))?.rows.pop().map(Row);
        Ok(row.filter(|row| row.text(0) == "sluice").map(|row| State {
            open_transactions: row.number(1).unwrap_or(0),
            aborts_transactions: row.number(2).unwrap_or(0) & XACT_ABORT != 0,
            database: row.optional(3),
            schema: row.optional(4),
        }))
    }

    /// Runs `work` within the bounds, and cancels on the server what it leaves unfinished.
    pub async fn bounded<T>(
        &mut self,
        bounds: &Bounds,
        work: impl AsyncFnOnce(&mut Client, &Flow) -> Result<T>,
    ) -> Result<T> {
        bounds.check()?;
        let (halt, unfinished) = Default::default();
        let flow = Flow { halt, unfinished, tap: self.tap.clone() };
        let client = self.start()?;
        let result = supervise(bounds, &flow, work(client, &flow)).await;
        let result = self.finish(result);
        if flow.unfinished.is_cancelled() && timeout(GRACE, self.interrupt()).await != Ok(true) {
            self.close();
        }
        result
    }

    /// Cancels the batch on the server. Gives whether the connection is in step again.
    async fn interrupt(&mut self) -> bool {
        let Ok(client) = self.start() else { return false };
        let reply_ended_first = match client.cancel_query().await {
            Err(Cause::Protocol(text)) => text.starts_with("Never got a DONE"),
            Err(Cause::Server(_)) => true,
            _ => false,
        };
        if reply_ended_first {
            // The acknowledgement then follows as a message of its own, which the driver has no
            // call to read. A request that cannot be encoded sends nothing, yet has the driver
            // discard one message before the next request.
            client.save_transaction("x".repeat(256)).await.ok();
        }
        self.busy = false;
        matches!(self.state().await, Ok(Some(_)))
    }

    fn start(&mut self) -> Result<&mut Client> {
        if std::mem::replace(&mut self.busy, true) {
            self.close();
        }
        self.client.as_mut().ok_or_else(|| errors::link_lost("the connection is closed"))
    }

    fn finish<T>(&mut self, result: Result<T>) -> Result<T> {
        self.busy = false;
        if result.as_ref().is_err_and(|error| error.code == Code::LinkLost) {
            self.close();
        }
        result
    }
}

async fn supervise<T>(
    bounds: &Bounds,
    flow: &Flow,
    work: impl Future<Output = Result<T>>,
) -> Result<T> {
    let mut work = pin!(work);
    let why: Error = tokio::select! {
        biased;
        why = bounds.reached() => why,
        result = &mut work => return result,
    };
    flow.halt.cancel();
    timeout(PAUSE, work).await.ok().and_then(Result::ok).ok_or_else(|| {
        flow.unfinished.cancel();
        why
    })
}
