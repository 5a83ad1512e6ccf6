//! Running the catalog's queries. Names travel as bound parameters.

use mysql_async::{Conn, Params, Value, prelude::Queryable};
use sluice_types::Result;

use crate::mysql::failure;

const SYSTEM_SCHEMAS: &str = "('information_schema', 'mysql', 'performance_schema', 'sys')";
/// An older server has no such catalog table.
const UNKNOWN_TABLE: u16 = 1109;

/// What a query is about. MariaDB opens every table unless it is given a plain `column = value`,
/// so the conditions are written into the query instead of being switched by parameters.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'a> {
    pub schema: Option<&'a str>,
    pub name: Option<&'a str>,
    /// Whether `name` matches in any letter case, and in the system's schemas too.
    pub loosely: bool,
    /// The value of `:text`.
    pub text: Option<&'a str>,
}

impl<'a> Subject<'a> {
    pub fn schema(schema: Option<&'a str>) -> Self {
        Self { schema, ..Self::default() }
    }

    pub fn object(schema: &'a str, name: &'a str) -> Self {
        Self { schema: Some(schema), name: Some(name), ..Self::default() }
    }

    /// Fills in each `{in_scope(column)}` and `{is_named(column)}`.
    fn expand(&self, sql: &str) -> String {
        let mut parts = sql.split(['{', '}']);
        let mut expanded = parts.next().unwrap_or_default().to_owned();
        while let (Some(call), Some(after)) = (parts.next(), parts.next()) {
            let (condition, column) =
                call.trim_end_matches(')').split_once('(').unwrap_or_default();
            expanded += &match (condition, self.schema, self.name) {
                ("in_scope", Some(_), _) => format!("{column} = :schema"),
                ("in_scope", None, _) if !self.loosely => {
                    format!("{column} NOT IN {SYSTEM_SCHEMAS}")
                }
                ("is_named", _, Some(_)) if self.loosely => {
                    format!("LOWER({column}) = LOWER(:name)")
                }
                ("is_named", _, Some(_)) => format!("{column} = :name"),
                _ => "TRUE".to_owned(),
            };
            expanded += after;
        }
        expanded
    }

    pub async fn rows(&self, conn: &mut Conn, sql: &str) -> Result<Vec<Row>> {
        // No name can hold such a character, and MySQL fails on comparing one with the catalog.
        let names = self.schema.iter().chain(&self.name);
        if names.flat_map(|name| name.chars()).any(|character| character > '\u{FFFF}') {
            return Ok(Vec::new());
        }
        let sql = self.expand(sql);
        let values = [("schema", self.schema), ("name", self.name), ("text", self.text)];
        let used = values.into_iter().filter(|(key, _)| sql.contains(&format!(":{key}")));
        let params: Vec<_> = used.collect();
        let params = if params.is_empty() { Params::Empty } else { params.into() };
        match conn.exec_map(&*sql, params, |row: mysql_async::Row| Row(row.unwrap())).await {
            Err(cause) if failure::number(&cause) == Some(UNKNOWN_TABLE) => Ok(Vec::new()),
            other => other.map_err(failure::running),
        }
    }

    pub async fn texts(&self, conn: &mut Conn, sql: &str) -> Result<Vec<String>> {
        Ok(self.rows(conn, sql).await?.iter().filter_map(|row| row.filled(0)).collect())
    }
}

pub(super) struct Row(pub Vec<Value>);

impl Row {
    pub fn optional(&self, index: usize) -> Option<String> {
        match self.0.get(index)? {
            Value::NULL => None,
            Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
            number => Some(number.as_sql(false)),
        }
    }

    /// The catalog often has empty text where it means NULL.
    pub fn filled(&self, index: usize) -> Option<String> {
        self.optional(index).filter(|text| !text.is_empty())
    }

    pub fn text(&self, index: usize) -> String {
        self.optional(index).unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<u64> {
        self.optional(index)?.parse().ok()
    }
}
