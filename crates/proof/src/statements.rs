//! Finds the statements in a text that should hold just one.

use std::ops::Range;

use sluice_types::Dialect;

use crate::{block::Blocks, split::separator_line, tokens::Tokens};

/// The tokens of each statement, without its semicolon. A separator line counts as a statement,
/// since the engine would not take it for one.
pub fn statements(tokens: &Tokens) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut blocks = Blocks::new(tokens.dialect);
    for index in 0..tokens.len() {
        let separator = separator_line(tokens.dialect, tokens.sql, tokens.bytes(index)).is_some();
        if separator || blocks.ends_at(tokens.at(index)) {
            found.push(start..index);
            found.push(index..index + usize::from(separator));
            (start, blocks) = (index + 1, Blocks::new(tokens.dialect));
        }
    }
    found.push(start..tokens.len());
    found.retain(|range| !range.is_empty());
    if tokens.dialect == Dialect::Mssql {
        return found.into_iter().flat_map(|range| unseparated(tokens, range)).collect();
    }
    found
}

/// An IF or WHILE with one statement under it is one statement.
pub fn second_statement(tokens: &Tokens, statements: &[Range<usize>]) -> Option<usize> {
    let conditional =
        tokens.dialect == Dialect::Mssql && tokens.among(statements.first()?.start, "if|while");
    statements.get(1 + usize::from(conditional)).map(|statement| statement.start)
}

/// T-SQL needs no semicolon: a statement ends where a reserved word starts the next.
fn unseparated(tokens: &Tokens, range: Range<usize>) -> Vec<Range<usize>> {
    if tokens.says(range.start, "create|alter or? alter? proc|procedure|function|trigger|view") {
        return vec![range];
    }
    let mut found = Vec::new();
    let mut start = range.start;
    // The word that says what the current statement still awaits.
    let mut verb = tokens.at(start);
    let mut cases = 0_usize;
    for index in tokens.level(range.clone()).skip(1) {
        let word = tokens.at(index);
        match word {
            "case" => cases += 1,
            "end" if cases > 0 => cases -= 1,
            "else" if cases > 0 => {}
            "values" if verb == "insert" => verb = word,
            "to" | "from" if matches!(verb, "grant" | "deny" | "revoke") => verb = word,
            _ if !starts_statement(tokens, index) => {}
            _ if !continues(tokens, verb, index) => {
                found.push(start..index);
                (start, verb) = (index, word);
            }
            _ if verb == "with" || (matches!(verb, "insert" | "update") && word != "(") => {
                verb = word
            }
            _ => {}
        }
    }
    found.push(start..range.end);
    found
}

fn starts_statement(tokens: &Tokens, index: usize) -> bool {
    match tokens.at(index) {
        "alter" | "backup" | "begin" | "break" | "bulk" | "checkpoint" | "close" | "commit"
        | "continue" | "create" | "dbcc" | "deallocate" | "declare" | "delete" | "deny"
        | "drop" | "dump" | "else" | "end" | "exec" | "execute" | "fetch" | "goto" | "grant"
        | "if" | "insert" | "kill" | "lineno" | "merge" | "open" | "print" | "raiserror"
        | "readtext" | "reconfigure" | "restore" | "return" | "revert" | "revoke" | "rollback"
        | "save" | "select" | "set" | "setuser" | "shutdown" | "truncate" | "update"
        | "updatetext" | "use" | "waitfor" | "while" | "writetext" => true,
        "enable" | "disable" => tokens.at(index + 1) == "trigger",
        "add" => tokens.says(index + 1, "counter? signature|sensitivity"),
        "(" => {
            tokens.at(index + 1) == "select"
                && (tokens.is_value(index - 1) || tokens.before(index) == ")")
        }
        _ => false,
    }
}

/// Whether a word that can start a statement is here a part of the current one.
fn continues(tokens: &Tokens, verb: &str, index: usize) -> bool {
    let before = tokens.before(index);
    match (verb, tokens.at(index)) {
        ("grant" | "deny" | "revoke", _)
        | ("with", "select" | "insert" | "update" | "delete" | "merge" | "(")
        | ("insert", "select" | "exec" | "execute" | "(")
        | ("update", "set")
        | ("bulk", "insert") => true,
        ("merge", "insert" | "update" | "delete" | "set") => matches!(before, "then" | "update"),
        (_, "(") => {
            tokens.before(tokens.partner(index - 1)) == "top" || tokens.before(index - 1) == "top"
        }
        (_, "select") => matches!(before, "union" | "all" | "except" | "intersect" | "for"),
        (_, "fetch") => {
            matches!(before, "row" | "rows") && tokens.says(index + 1, "first|next !from")
        }
        (_, "merge") => tokens.among(index + 1, "join|range"),
        (_, "grant") => before == "with",
        (_, "if") => matches!(verb, "drop" | "alter") && tokens.says(index + 1, "exists !("),
        ("create" | "alter", "update" | "delete") if before == "on" => {
            tokens.says(index + 1, "cascade|no|set")
        }
        (_, "update") => {
            before == "for" && !tokens.is_name(index + 1) || tokens.at(index + 1) == "of"
        }
        ("create", "set") => matches!(before, "update" | "delete"),
        ("alter", "set" | "enable" | "disable") => true,
        ("alter", "alter") => tokens.at(index + 1) == "column",
        ("alter", "drop") => !tokens.among(
            index + 1,
            "table|view|index|database|schema|proc|procedure|function|trigger|user|login",
        ),
        ("alter", "rollback") => before == "with",
        _ => false,
    }
}
