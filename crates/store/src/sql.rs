//! Rows whose content is one JSON column.

use rusqlite::{Connection, Params};
use serde::{Serialize, de::DeserializeOwned};
use sluice_types::{Code, Context, Result};

pub trait Stored<T> {
    fn stored(self) -> Result<T>;
}

impl<T, E: std::fmt::Display> Stored<T> for std::result::Result<T, E> {
    fn stored(self) -> Result<T> {
        self.context(Code::Store, "Cannot use state.db in Sluice's data folder")
    }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).stored()
}

pub fn run(db: &Connection, sql: &str, params: impl Params) -> Result<()> {
    db.prepare_cached(sql).and_then(|mut statement| statement.execute(params)).stored().map(drop)
}

pub fn all<T: DeserializeOwned>(db: &Connection, sql: &str, params: impl Params) -> Result<Vec<T>> {
    let mut statement = db.prepare_cached(sql).stored()?;
    let rows = statement.query_map(params, |row| row.get::<_, String>(0)).stored()?;
    rows.map(|text| serde_json::from_str(&text.stored()?).stored()).collect()
}

pub fn one<T: DeserializeOwned>(
    db: &Connection,
    sql: &str,
    params: impl Params,
) -> Result<Option<T>> {
    Ok(all(db, sql, params)?.pop())
}

pub fn setting<T: DeserializeOwned>(db: &Connection, key: &str) -> Result<Option<T>> {
    one(db, "SELECT value FROM settings WHERE key = ?", [key])
}

pub fn set_setting(db: &Connection, key: &str, value: &impl Serialize) -> Result<()> {
    run(db, "REPLACE INTO settings VALUES (?, ?)", (key, json(value)?))
}
