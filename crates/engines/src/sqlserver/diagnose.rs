use sluice_types::{Diagnostic, Result, ResultSet};

use super::{Client, failure, query};
use crate::errors;

const NEEDED: &str = "VIEW SERVER STATE, or on Azure SQL Database VIEW DATABASE STATE";

/// Without the permission, the views of sessions silently show only the login's own. This one
/// refuses instead.
const PERMISSION_CHECK: &str = "SELECT COUNT(*) FROM sys.dm_exec_connections";

pub(super) async fn run(client: &mut Client, diagnostic: Diagnostic) -> Result<ResultSet> {
    let (doing, sql) = match diagnostic {
        Diagnostic::LargestTables => ("see table sizes", include_str!("sql/largest_tables.sql")),
        Diagnostic::Activity => ("see other sessions", include_str!("sql/activity.sql")),
        Diagnostic::BlockingLocks => ("see locks", include_str!("sql/blocking_locks.sql")),
        Diagnostic::SlowStatements => {
            ("see statement statistics", include_str!("sql/slow_statements.sql"))
        }
        Diagnostic::UnusedIndexes => {
            ("see index statistics", include_str!("sql/unused_indexes.sql"))
        }
        Diagnostic::MissingIndexes => {
            ("see index statistics", include_str!("sql/missing_indexes.sql"))
        }
    };
    let refused = |cause| {
        if failure::is_denied(&cause) {
            errors::privilege(doing, NEEDED)
        } else {
            failure::running(cause)
        }
    };
    if matches!(diagnostic, Diagnostic::Activity | Diagnostic::BlockingLocks) {
        query::batch(client, PERMISSION_CHECK).await.map_err(refused)?;
    }
    query::batch(client, sql).await.map_err(refused)
}
