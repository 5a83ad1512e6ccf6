use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::word::words;

words! {
    /// What a statement is judged to do. Only `read` may run unconfirmed.
    Effect {
        Read = "read",
        Write = "write",
        Ddl = "ddl",
        Unknown = "unknown",
        /// Not exactly one statement, or past a limit.
        Refused = "refused",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Verdict {
    #[serde(rename = "verdict")]
    pub effect: Effect,
    /// A stable code, such as `function.unknown`.
    pub reason: String,
    /// A sentence for people that names the function or clause.
    pub message: String,
    /// Where in the statement, in characters from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub position: Option<usize>,
    /// A query held only for an unproven function, view or foreign table, or EXPLAIN ANALYZE of a
    /// read. The person may approve it to run once inside the read-only wall.
    #[serde(default)]
    pub doubtful: bool,
}

impl Verdict {
    pub fn is_read(&self) -> bool {
        self.effect == Effect::Read
    }
}

/// A statement's text with its verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Judged {
    pub sql: String,
    pub verdict: Verdict,
}
