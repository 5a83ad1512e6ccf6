//! Statements that read without being queries: SHOW, DESCRIBE and PRAGMA.

use std::ops::Range;

use sluice_types::Dialect::{Mysql, Postgres, Sqlite};

use crate::{
    builtins::listed,
    hold::{Held, Why},
    lex::Kind,
    query::{Form, Part},
    tokens::Tokens,
};

/// `None` if the statement is none of these. Otherwise, the expression in it, if it has one.
pub fn inspect(tokens: &Tokens, statement: Range<usize>) -> Option<Held<Option<Part>>> {
    let start = statement.start;
    let is = |pattern| tokens.phrase(start + 1, pattern) == Some(statement.end);
    match (tokens.dialect, tokens.at(start)) {
        (Postgres, "show") => {
            let known = is("<name>")
                || is("time zone")
                || is("session authorization")
                || is("transaction isolation level");
            Some(if known { Ok(None) } else { tokens.unparsed(start + 1) })
        }
        (Mysql, "show") => Some(show(tokens, statement)),
        (Mysql, "help") if is("<string>? <name>?") => Some(Ok(None)),
        (Mysql, "describe" | "desc" | "explain") => {
            let table = !tokens
                .among(start + 1, "select|table|values|with|analyze|delete|update|insert|replace")
                && is("<name> <name>? <string>?");
            let connection =
                is("for connection <number>") || is("format = <name> for connection <number>");
            (table || connection).then_some(Ok(None))
        }
        (Sqlite, "pragma") => Some(pragma(tokens, statement).map(|()| None)),
        _ => None,
    }
}

/// Up to its WHERE, a SHOW holds only words and constants.
fn show(tokens: &Tokens, statement: Range<usize>) -> Held<Option<Part>> {
    let start = statement.start;
    let subject = tokens
        .phrase(start + 1, "extended? full|global|session|local|all|storage?")
        .unwrap_or(start);
    if !listed(Mysql, "show", tokens.at(subject)) {
        return Err(tokens.hold_all(Why::OtherStatement, start..subject + 1));
    }
    let mut at = subject;
    while at < statement.end {
        if tokens.keyword(at) == "where" {
            return Ok(Some(Part { form: Form::Condition, range: at + 1..statement.end }));
        }
        at = match tokens
            .phrase(at, "count ( * )")
            .or_else(|| tokens.phrase(at, "current_user|current_role ( )"))
        {
            Some(next) => next,
            None if tokens.among(at, "into|select") => return tokens.unparsed(at),
            None if tokens.is_name(at) || tokens.is_value(at) || tokens.among(at, ".|,|=") => {
                at + 1
            }
            None => return tokens.unparsed(at),
        };
    }
    Ok(None)
}

/// `PRAGMA name(x)` and `PRAGMA name = x` are the same: for most names, both set a value.
fn pragma(tokens: &Tokens, statement: Range<usize>) -> Held {
    let end = tokens.name_end(statement.start + 1).min(statement.end);
    let name = tokens.part(end - 1).to_ascii_lowercase();
    let argument =
        |at| tokens.is_name(at) || tokens.is(at, Kind::Text) || tokens.is(at, Kind::Number);
    let reads = match statement.end - end {
        0 => listed(Sqlite, "settings", &name) || listed(Sqlite, "reports", &name),
        2 => tokens.at(end) == "=" && argument(end + 1) && listed(Sqlite, "reports", &name),
        3 => tokens.at(end) == "(" && argument(end + 1) && listed(Sqlite, "reports", &name),
        _ => false,
    };
    if reads { Ok(()) } else { Err(tokens.hold_all(Why::Pragma, statement.start..end)) }
}
