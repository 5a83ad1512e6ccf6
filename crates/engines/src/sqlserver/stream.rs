//! Sending a batch, and passing its results to a sink.

use futures_util::TryStreamExt;
use sluice_types::{Error, Result};
use tiberius::{ColumnType, QueryItem};

use super::{
    Client, failure,
    line::Flow,
    tap::{Heard, Tap},
    values,
};
use crate::Sink;

#[derive(Clone, Copy)]
pub(super) enum Manner {
    /// Through `sp_executesql`, so that no setting, USE or temporary table outlasts it.
    Read,
    /// `may_stop` when cutting it short loses nothing but rows.
    Batch { may_stop: bool },
}

pub(super) async fn run(
    client: &mut Client,
    flow: &Flow,
    sql: &str,
    manner: Manner,
    sink: &mut dyn Sink,
) -> Result<()> {
    if flow.halt.is_cancelled() {
        return Err(Error::cancelled());
    }
    let mut output = Output { sink, result: None, reported: false, errors: 0, approximate: false };
    let passed = flow.tap.listen(pass_results(client, flow, sql, manner, &mut output)).await;
    output.relay(&flow.tap);
    output.end_result();
    match passed {
        Ok(true) => {
            if !output.reported {
                output.sink.done(None);
            }
            Ok(())
        }
        Ok(false) => Err(Error::cancelled()),
        Err(cause) if failure::is_undecodable(&cause) => {
            flow.unfinished.cancel();
            Err(failure::running(cause))
        }
        Err(cause) => Err(failure::of_statement(client, cause, sql).await),
    }
}

/// Gives whether the sink has been given all that it wants.
async fn pass_results(
    client: &mut Client,
    flow: &Flow,
    sql: &str,
    manner: Manner,
    output: &mut Output<'_>,
) -> tiberius::Result<bool> {
    let (mut stream, may_stop) = match manner {
        Manner::Read => (client.query(sql, &[]).await?, true),
        Manner::Batch { may_stop } => (client.simple_query(sql).await?, may_stop),
    };
    while let Some(item) = stream.try_next().await? {
        if flow.halt.is_cancelled() {
            return Ok(false);
        }
        output.relay(&flow.tap);
        match item {
            QueryItem::Metadata(metadata) => output.start_result(metadata.columns()),
            QueryItem::Row(row) => {
                if output.row(row) && may_stop {
                    flow.unfinished.cancel();
                    break;
                }
            }
        }
    }
    Ok(true)
}

struct Output<'a> {
    sink: &'a mut dyn Sink,
    result: Option<OpenResult>,
    /// The sink has been given a result or a count.
    reported: bool,
    errors: usize,
    approximate: bool,
}

struct OpenResult {
    types: Vec<ColumnType>,
    /// The sink wants no more of it, and has been told that it is done.
    cut: bool,
}

impl Output<'_> {
    fn start_result(&mut self, columns: &[tiberius::Column]) {
        self.end_result();
        self.sink.columns(columns.iter().map(values::column).collect());
        let types = columns.iter().map(tiberius::Column::column_type).collect();
        self.result = Some(OpenResult { types, cut: false });
        self.reported = true;
    }

    /// Gives whether this was the last row that the sink wants.
    fn row(&mut self, row: tiberius::Row) -> bool {
        let Some(result) = self.result.as_mut().filter(|result| !result.cut) else { return false };
        let cells = row.into_iter().zip(&result.types);
        let cells: Vec<_> = cells.map(|(cell, &declared)| values::value(cell, declared)).collect();
        let mut typed = cells.iter().zip(&result.types);
        if !self.approximate
            && typed.any(|(cell, &declared)| values::is_approximate(cell, declared))
        {
            self.approximate = true;
            self.sink.notice(values::INEXACT_MONEY.to_owned());
        }
        result.cut = self.sink.row(cells).is_break();
        if result.cut {
            self.sink.done(None);
        }
        result.cut
    }

    fn end_result(&mut self) {
        if self.result.take().is_some_and(|result| !result.cut) {
            self.sink.done(None);
        }
    }

    fn relay(&mut self, tap: &Tap) {
        for heard in tap.take() {
            match heard {
                Heard::Done(_) if self.result.is_some() => self.end_result(),
                Heard::Done(Some(count)) => {
                    self.sink.done(Some(count));
                    self.reported = true;
                }
                Heard::Done(None) => {}
                Heard::Message(text) => self.sink.notice(text),
                Heard::Error(text) => {
                    // The first is the batch's own failure.
                    self.errors += 1;
                    if self.errors > 1 {
                        self.sink.notice(format!("Error: {text}"));
                    }
                }
            }
        }
    }
}
