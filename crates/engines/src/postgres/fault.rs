//! The server's errors and notices.

use fallible_iterator::FallibleIterator;
use postgres_protocol::message::backend::{ErrorFields, NoticeResponseBody};
use sluice_types::{Code, Error};

/// What was under way, which decides whether an error's text can hold row values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Prepare,
    Run,
    /// One of Sluice's own queries.
    Own,
}

#[derive(Default)]
pub(super) struct Fault {
    pub state: String,
    pub message: String,
    severity: String,
    detail: Option<String>,
    hint: Option<String>,
    position: Option<usize>,
}

impl Fault {
    pub fn new(mut fields: ErrorFields<'_>) -> Self {
        let mut fault = Self::default();
        while let Ok(Some(field)) = fields.next() {
            let text = String::from_utf8_lossy(field.value_bytes()).into_owned();
            match field.type_() {
                // `V` follows `S`, and is never translated.
                b'S' | b'V' => fault.severity = text,
                b'C' => fault.state = text,
                b'M' => fault.message = text,
                b'D' => fault.detail = Some(text),
                b'H' => fault.hint = Some(text),
                b'P' => fault.position = text.parse().ok().and_then(|at: usize| at.checked_sub(1)),
                _ => {}
            }
        }
        fault
    }

    /// The server closes the connection after it.
    pub fn is_fatal(&self) -> bool {
        matches!(self.severity.as_str(), "FATAL" | "PANIC")
    }

    /// Why the server hung up, in words that hold no row value.
    pub fn cause(&self) -> String {
        meaning(&self.state)
    }

    pub fn at(self, stage: Stage) -> Error {
        let code = match (self.state.as_str(), stage) {
            ("55P03", _) => {
                let message = "Another session holds a lock that this statement needs. \
                               Try again, or look at the blocking locks.";
                return Error::new(Code::SqlFailed, message).meaning(meaning(&self.state));
            }
            ("42501", Stage::Own) => Code::Privilege,
            ("57014" | "25P02", _) | (_, Stage::Run | Stage::Own) => Code::SqlFailed,
            (_, Stage::Prepare) => Code::SqlInvalid,
        };
        let error = Error::new(code, self.text()).at(self.position.filter(|_| stage != Stage::Own));
        if code == Code::SqlFailed { error.meaning(meaning(&self.state)) } else { error }
    }

    fn text(&self) -> String {
        let mut text = self.message.clone();
        for (label, more) in [("DETAIL", &self.detail), ("HINT", &self.hint)] {
            if let Some(more) = more {
                text += &format!("\n{label}: {more}");
            }
        }
        text
    }
}

pub(super) fn notice(body: &NoticeResponseBody) -> String {
    let notice = Fault::new(body.fields());
    format!("{}: {}", notice.severity, notice.text())
}

pub(super) fn refuses_a_transaction(error: &Error) -> bool {
    error.meaning.as_deref() == Some(&meaning("25001"))
}

/// Whether the server ended the statement on request or at a time limit.
pub(super) fn is_cancellation(error: &Error) -> bool {
    error.meaning.as_deref() == Some(&meaning("57014"))
}

/// By whole SQLSTATE, then by class.
const MEANINGS: &[(&str, &str)] = &[
    ("21000", "a subquery used as a value gave more than one row"),
    ("22001", "a value is too long for its column"),
    ("22003", "a number is out of range for its type"),
    ("22007", "a value is not a valid date or time"),
    ("22008", "a date or time is out of range"),
    ("22012", "division by zero"),
    ("22021", "a value is not valid in the character set"),
    ("22023", "a function was given a value that it does not accept"),
    ("2201B", "a regular expression is not valid"),
    ("22P02", "a value cannot be converted to the type asked for"),
    ("23502", "a NOT NULL column would be NULL"),
    ("23503", "a foreign key would be broken"),
    ("23505", "a unique key would be duplicated"),
    ("23514", "a check constraint would be broken"),
    ("23P01", "an exclusion constraint would be broken"),
    ("25001", "the statement cannot run inside a transaction"),
    ("25006", "the statement writes, and the transaction is read-only"),
    ("25P02", "an earlier error aborted the transaction; roll it back"),
    ("25P03", "the transaction was idle for too long"),
    ("2BP01", "other objects depend on this one"),
    ("40001", "it conflicted with another transaction"),
    ("40P01", "a deadlock with another transaction"),
    ("42501", "the login lacks a privilege"),
    ("42701", "the column already exists"),
    ("42703", "a column does not exist"),
    ("42704", "an object does not exist"),
    ("42710", "the object already exists"),
    ("42883", "a function or operator does not exist"),
    ("42P01", "a table does not exist"),
    ("42P07", "the table or index already exists"),
    ("55P03", "another session holds a lock that the statement needs"),
    ("57014", "the server cancelled the statement"),
    ("57P01", "the server is shutting down, or an administrator ended the session"),
    ("57P05", "the session was idle for too long"),
    ("08", "a fault in the connection or protocol"),
    ("0A", "the server does not support this"),
    ("22", "a value is not valid for the operation"),
    ("23", "a constraint would be broken"),
    ("25", "the transaction's state does not allow this"),
    ("3F", "a schema does not exist"),
    ("40", "the transaction was rolled back"),
    ("42", "a name, type or piece of syntax is not valid"),
    ("53", "the server ran out of disk, memory or connections"),
    ("54", "a limit of the server was exceeded"),
    ("55", "an object is not in the state that this needs"),
    ("57", "the server intervened"),
    ("58", "a fault in the server's system"),
    ("HV", "a foreign table failed"),
    ("P0", "a function raised an error"),
    ("XX", "an internal error in the server"),
];

fn meaning(state: &str) -> String {
    match MEANINGS.iter().find(|(known, _)| state.starts_with(known)) {
        Some((_, meaning)) => format!("SQLSTATE {state}: {meaning}"),
        // A function may raise any five characters.
        None => "an error with a code of its own".to_owned(),
    }
}
