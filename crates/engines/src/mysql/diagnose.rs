use mysql_async::{Conn, prelude::Queryable};
use sluice_types::{Code, Diagnostic, Error, Result, ResultSet};

use super::{Flavor, failure, stream};
use crate::errors;

const TABLE_DENIED: &[u16] = &[1044, 1142, 1143];
const PRIVILEGE_DENIED: u16 = 1227;

/// Without PROCESS, the process list would silently hold only the login's own sessions. Every
/// report on sessions also reads `innodb_trx`, which refuses instead.
pub(super) async fn run(
    conn: &mut Conn,
    flavor: Flavor,
    diagnostic: Diagnostic,
) -> Result<ResultSet> {
    let has_data_locks = flavor == Flavor::Mysql && conn.server_version() >= (8, 0, 0);
    let (doing, sql) = match diagnostic {
        Diagnostic::LargestTables => ("see table sizes", include_str!("sql/largest_tables.sql")),
        Diagnostic::Activity => ("see other sessions", include_str!("sql/activity.sql")),
        Diagnostic::BlockingLocks if has_data_locks => {
            ("see locks", include_str!("sql/blocking_locks_mysql.sql"))
        }
        Diagnostic::BlockingLocks => ("see locks", include_str!("sql/blocking_locks_innodb.sql")),
        Diagnostic::SlowStatements => {
            ("see statement statistics", include_str!("sql/slow_statements.sql"))
        }
        Diagnostic::UnusedIndexes => {
            ("see index statistics", include_str!("sql/unused_indexes.sql"))
        }
        Diagnostic::MissingIndexes => {
            ("see statement statistics", include_str!("sql/missing_indexes.sql"))
        }
    };
    let refused = |cause| match failure::number(&cause) {
        Some(PRIVILEGE_DENIED) => errors::privilege(doing, "the PROCESS privilege"),
        Some(number) if TABLE_DENIED.contains(&number) => {
            errors::privilege(doing, "SELECT on performance_schema.*")
        }
        _ => failure::running(cause),
    };
    if sql.contains("innodb_trx") {
        // Asked alone, since the optimizer may never get to it in a join.
        conn.query_drop("SELECT COUNT(*) FROM information_schema.innodb_trx")
            .await
            .map_err(refused)?;
    }
    if sql.contains("FROM performance_schema.") {
        let enabled = conn.query_first("SELECT @@performance_schema").await.map_err(refused)?;
        if enabled != Some(true) {
            let message = "This report needs the performance schema, which is off on this server. \
                           Set performance_schema = ON in its configuration and restart it.";
            return Err(Error::new(Code::Unsupported, message));
        }
    }
    stream::collect(conn, flavor, sql).await.map_err(refused)
}
