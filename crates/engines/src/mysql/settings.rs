//! The session settings that Sluice pins, so that the server reads text as the proof does.

use std::time::Duration;

use mysql_async::{Conn, prelude::Queryable};

use super::Flavor;

/// These change how quotes and backslashes are read, or imply a mode or a parser that does.
pub(super) const FORBIDDEN_MODES: &[&str] = &[
    "ANSI_QUOTES",
    "NO_BACKSLASH_ESCAPES",
    "ANSI",
    "DB2",
    "MAXDB",
    "MSSQL",
    "MYSQL323",
    "MYSQL40",
    "ORACLE",
    "POSTGRESQL",
];

/// `DEFAULT` would be the server's own limit, which silently cuts results.
const NO_LIMIT: u64 = u64::MAX;
const READER_LOCK_SECONDS: u32 = 3;
/// Sluice's own KILL comes first, since MySQL reports a timed-out SLEEP as a success. The
/// server's limit is for when this process has died.
const BACKSTOP: Duration = Duration::from_secs(1);

pub(super) const ROLLBACK: &str = "ROLLBACK AND NO CHAIN NO RELEASE";

fn allowed_modes(modes: &str) -> String {
    let is_word =
        |mode: &str| mode.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let allowed = modes.split(',').filter(|mode| is_word(mode) && !FORBIDDEN_MODES.contains(mode));
    allowed.collect::<Vec<_>>().join(",")
}

fn pins(modes: &str) -> String {
    let modes = allowed_modes(modes);
    // Under MariaDB's EMPTY_STRING_IS_NULL, '' is NULL.
    let modes = if modes.is_empty() { "0".to_owned() } else { format!("'{modes}'") };
    format!("SET NAMES utf8mb4, sql_mode = {modes}, sql_select_limit = {NO_LIMIT}")
}

/// `modes` is the session's `sql_mode` as the server set it, here and below.
pub(super) fn for_writer(modes: &str) -> String {
    format!("{}, autocommit = 1", pins(modes))
}

/// Also run after each read, since a function that the person approved may have changed them.
pub(super) fn for_reader(modes: &str, flavor: Flavor) -> String {
    format!(
        "{}, lock_wait_timeout = {READER_LOCK_SECONDS}, \
         innodb_lock_wait_timeout = {READER_LOCK_SECONDS}, {}; \
         SET SESSION TRANSACTION READ ONLY; \
         DO 0 /*!50705 + RELEASE_ALL_LOCKS() */ /*M!100502 + RELEASE_ALL_LOCKS() */",
        for_writer(modes),
        time_limit(flavor, None)
    )
}

/// Over TLS, MySQL drops the connection attribute of this name, which the driver announces too late.
pub(super) fn naming(client: &str) -> String {
    format!("SET @program_name = _utf8mb4 x'{}'", hex::encode(client))
}

pub(super) fn open_wall(flavor: Flavor, timeout: Option<Duration>) -> String {
    format!("SET {}; START TRANSACTION READ ONLY", time_limit(flavor, timeout))
}

fn time_limit(flavor: Flavor, timeout: Option<Duration>) -> String {
    let limit = timeout.map(|timeout| timeout.saturating_add(BACKSTOP));
    let (variable, value) = match flavor {
        Flavor::MariaDb => ("max_statement_time", limit.map(|it| it.as_secs_f64().to_string())),
        Flavor::Mysql => ("max_execution_time", limit.map(|it| it.as_millis().to_string())),
    };
    format!("{variable} = {}", value.as_deref().unwrap_or("DEFAULT"))
}

/// Lets the server stop by itself, unless the query has a LIMIT of its own.
pub(super) fn row_limit(rows_wanted: usize) -> String {
    format!("SET sql_select_limit = {}", rows_wanted.saturating_add(1))
}

/// Puts back whatever a statement changed. Gives the current database, and whether it had to.
pub(super) async fn restore(conn: &mut Conn) -> mysql_async::Result<(Option<String>, bool)> {
    // As bytes, because the results may now be in any character set.
    let query = format!(
        "SELECT CAST(@@sql_mode AS BINARY), CAST(DATABASE() AS BINARY), \
         CAST(CONCAT_WS(',', @@character_set_client, @@character_set_connection, \
         @@character_set_results, @@sql_select_limit = {NO_LIMIT}) AS BINARY) LIMIT 1"
    );
    let found: Option<(String, Option<String>, Vec<u8>)> = conn.query_first(query).await?;
    let (modes, database, others) = found.unwrap_or_default();
    let changed = others != b"utf8mb4,utf8mb4,utf8mb4,1" || allowed_modes(&modes) != modes;
    if changed {
        conn.query_drop(pins(&modes)).await?;
    }
    Ok((database, changed))
}
