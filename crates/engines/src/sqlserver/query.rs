//! Sluice's own queries, whose whole results are small.

use sluice_types::{ResultSet, Value};
use tiberius::{QueryStream, ToSql};

use super::{Client, values};

/// Runs as a batch of its own, so that the settings and transactions that it starts outlast it.
pub(super) async fn batch(client: &mut Client, sql: &str) -> tiberius::Result<ResultSet> {
    first_result(client.simple_query(sql).await?).await
}

/// Runs with `@P1` and so on bound to `params`.
pub(super) async fn rows(
    client: &mut Client,
    sql: &str,
    params: &[&dyn ToSql],
) -> tiberius::Result<Vec<Row>> {
    Ok(first_result(client.query(sql, params).await?).await?.rows.into_iter().map(Row).collect())
}

async fn first_result(mut stream: QueryStream<'_>) -> tiberius::Result<ResultSet> {
    let columns = stream.columns().await?.unwrap_or_default().to_vec();
    let cells = |row: tiberius::Row| {
        let typed = row.into_iter().zip(&columns);
        typed.map(|(cell, column)| values::value(cell, column.column_type())).collect()
    };
    let rows = stream.into_first_result().await?.into_iter().map(cells).collect();
    Ok(ResultSet {
        columns: columns.iter().map(values::column).collect(),
        rows,
        ..ResultSet::default()
    })
}

pub(super) struct Row(pub Vec<Value>);

impl Row {
    pub fn optional(&self, index: usize) -> Option<String> {
        Some(self.0.get(index)?.text()?.into_owned())
    }

    pub fn text(&self, index: usize) -> String {
        self.optional(index).unwrap_or_default()
    }

    pub fn number(&self, index: usize) -> Option<i64> {
        self.optional(index)?.parse().ok()
    }

    pub fn flag(&self, index: usize) -> bool {
        self.number(index) == Some(1)
    }
}
