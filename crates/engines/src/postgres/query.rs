//! Sluice's own queries, whose parameters and answers are all text.

use std::str::FromStr;

use fallible_iterator::FallibleIterator;
use postgres_protocol::message::backend::DataRowBody;
use sluice_types::Result;

use crate::errors;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Query {
    pub sql: &'static str,
    pub params: Vec<Option<String>>,
}

impl Query {
    pub fn new(sql: &'static str, params: &[Option<&str>]) -> Self {
        Self { sql, params: params.iter().map(|param| param.map(str::to_owned)).collect() }
    }
}

/// The text of an array parameter.
pub(super) fn array(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |item: &str| format!("\"{}\"", item.replace('\\', "\\\\").replace('"', "\\\""));
    let items: Vec<String> = items.into_iter().map(|item| quote(item.as_ref())).collect();
    format!("{{{}}}", items.join(","))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Row(Vec<Option<String>>);

impl Row {
    pub fn new(body: &DataRowBody) -> Result<Self> {
        let text = |range| String::from_utf8_lossy(&body.buffer()[range]).into_owned();
        let cells = body.ranges().map(|range: Option<std::ops::Range<usize>>| Ok(range.map(text)));
        cells.collect().map(Self).map_err(errors::link_lost)
    }

    /// Empty for NULL.
    pub fn text(&self, column: usize) -> String {
        self.optional(column).unwrap_or_default()
    }

    pub fn optional(&self, column: usize) -> Option<String> {
        self.cell(column).map(str::to_owned)
    }

    pub fn flag(&self, column: usize) -> bool {
        self.cell(column) == Some("t")
    }

    pub fn number<T: FromStr>(&self, column: usize) -> Option<T> {
        self.cell(column)?.parse().ok()
    }

    /// A JSON array of strings; empty for NULL.
    pub fn list(&self, column: usize) -> Vec<String> {
        self.cell(column).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    fn cell(&self, column: usize) -> Option<&str> {
        self.0.get(column)?.as_deref()
    }
}
