use rusqlite::{Error as Cause, ErrorCode, ffi};
use sluice_types::{Code, Error};

/// An error from compiling a statement, which reads no row.
pub(super) fn invalid(cause: Cause) -> Error {
    let said = cause.to_string();
    match cause {
        // The authorizer allows every column, but the driver cannot hand it such a name.
        _ if said.starts_with("access to ") => Error::new(
            Code::Unsupported,
            "The statement uses a table or column whose name is not UTF-8. Leave that one out.",
        ),
        _ if said.starts_with("not authorized to use function") => not_a_read(),
        Cause::SqlInputError { error, .. } | Cause::SqliteFailure(error, _)
            if error.code == ErrorCode::AuthorizationForStatementDenied =>
        {
            not_a_read()
        }
        Cause::SqlInputError { msg, sql, offset, .. } => {
            let before = usize::try_from(offset).ok().and_then(|offset| sql.get(..offset));
            Error::new(Code::SqlInvalid, msg).at(before.map(|text| text.chars().count()))
        }
        Cause::SqliteFailure(error, Some(message)) if error.code == ErrorCode::Unknown => {
            Error::new(Code::SqlInvalid, message)
        }
        Cause::MultipleStatement => {
            Error::new(Code::SqlInvalid, "This is more than one statement. Send one at a time.")
        }
        other => failed(other),
    }
}

pub(super) fn failed(cause: Cause) -> Error {
    let meaning = match cause.sqlite_error() {
        Some(error) => format!("SQLite error {}: {}", error.extended_code, meaning(error)),
        None => "SQLite could not run the statement".to_owned(),
    };
    Error::new(Code::SqlFailed, cause.to_string()).meaning(meaning)
}

pub(super) fn not_a_read() -> Error {
    Error::new(Code::ReadOnly, "The statement does more than read, and this session is read-only.")
}

fn meaning(error: &ffi::Error) -> &'static str {
    match (error.extended_code.get(), error.code) {
        (ffi::SQLITE_CONSTRAINT_UNIQUE | ffi::SQLITE_CONSTRAINT_PRIMARYKEY, _) => {
            "a unique key would be duplicated"
        }
        (ffi::SQLITE_CONSTRAINT_FOREIGNKEY, _) => "a foreign key would be broken",
        (ffi::SQLITE_CONSTRAINT_NOTNULL, _) => "a NOT NULL column would be NULL",
        (ffi::SQLITE_CONSTRAINT_CHECK, _) => "a check constraint would be broken",
        (ffi::SQLITE_CONSTRAINT_TRIGGER, _) => "a trigger refused the change",
        (_, ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            "another connection has the file locked"
        }
        (_, ErrorCode::Unknown) => "an operation was given a value that it does not accept",
        (code, _) => ffi::code_to_str(code),
    }
}
