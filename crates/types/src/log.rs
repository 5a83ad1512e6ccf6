use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One line of the audit log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct LogRecord {
    /// RFC 3339, in UTC.
    pub time: String,
    pub caller: String,
    pub connection: Option<String>,
    pub event: String,
    pub sql: Option<String>,
    #[ts(type = "Record<string, unknown>")]
    pub detail: serde_json::Value,
    pub prev: String,
    pub hash: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct LogCheck {
    /// How many records verified.
    pub records: u64,
    /// The hash of the last of them.
    pub head: String,
    pub broken: Option<LogBreak>,
}

/// The first place where the log is not what was written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct LogBreak {
    pub file: String,
    pub line: u64,
    pub message: String,
}
