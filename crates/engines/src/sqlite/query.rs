//! Sluice's own queries. Old files hold definitions in other encodings, so no text is refused.

use rusqlite::{Connection, Params};
use sluice_types::{Engine, Result, Value};

use super::{fault, values};
use crate::quote_name;

pub(super) struct Row(Vec<Value>);

/// In `sql`, `{schema}` stands for the database's name.
pub(super) fn all(
    db: &Connection,
    schema: &str,
    sql: &str,
    params: impl Params,
) -> Result<Vec<Row>> {
    let sql = sql.replace("{schema}", &quote_name(Engine::Sqlite, schema));
    let mut statement = db.prepare_cached(&sql).map_err(fault::failed)?;
    let rows = statement.query_map(params, |row| values::row(row).map(Row));
    rows.and_then(Iterator::collect).map_err(fault::failed)
}

impl Row {
    /// Empty for NULL.
    pub fn text(&self, column: usize) -> String {
        self.optional(column).unwrap_or_default()
    }

    pub fn optional(&self, column: usize) -> Option<String> {
        match self.0.get(column)? {
            Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            other => other.text().map(Into::into),
        }
    }

    pub fn number<T: std::str::FromStr>(&self, column: usize) -> Option<T> {
        self.optional(column)?.parse().ok()
    }

    pub fn flag(&self, column: usize) -> bool {
        self.number(column) == Some(1)
    }
}

pub(super) fn firsts(rows: Vec<Row>) -> Vec<String> {
    rows.iter().map(|row| row.text(0)).collect()
}
