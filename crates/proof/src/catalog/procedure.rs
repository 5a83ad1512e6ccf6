//! A lone call of a procedure with constant arguments, which the person may trust for the console.

use sluice_types::Dialect::{self, Mssql, Mysql, Postgres};

use crate::{Name, lex::Kind, tokens::Tokens};

const TSQL_LONE_STATEMENTS: &str =
    "break|checkpoint|commit|continue|go|reconfigure|return|revert|rollback|setuser|shutdown|throw";

/// SQL Server's own reports. A user's procedure of the same name in `dbo` is never the one to run.
pub fn starts_out_trusted(dialect: Dialect, name: &Name) -> bool {
    dialect == Mssql
        && matches!(name.object(), "sp_help" | "sp_helptext" | "sp_who2")
        && matches!(name.schema(), None | Some("sys" | "dbo"))
}

pub fn called_procedure(dialect: Dialect, sql: &str) -> Option<Name> {
    let tokens = Tokens::new(dialect, sql);
    let end = tokens.len() - usize::from(tokens.before(tokens.len()) == ";");
    let start = match dialect {
        _ if tokens.refusal.is_some() || tokens.flaw.is_some() => None,
        Postgres | Mysql => tokens.phrase(0, "call"),
        // First in its batch, a procedure needs no EXEC.
        Mssql if tokens.at(0).starts_with("sp_") => Some(0),
        Mssql => tokens.phrase(0, "exec|execute"),
        _ => None,
    }?;
    let name = start..tokens.phrase(start, "<name>")?;
    let arguments = match tokens.at(name.end) {
        "(" if dialect != Mssql && tokens.skip(name.end) == end => tokens.inside(name.end),
        _ => name.end..end,
    };
    let mut at = arguments.start;
    while at < arguments.end {
        at = argument_end(&tokens, at)?;
        if at < arguments.end {
            at = tokens.phrase(at, ",")?;
        }
    }
    let parts = tokens.parts(name);
    (parts.len() <= 3).then(|| Name { parts, position: tokens.positions()[start] })
}

fn argument_end(tokens: &Tokens, start: usize) -> Option<usize> {
    let is_tsql = tokens.dialect == Mssql;
    let named = is_tsql && tokens.is(start, Kind::Variable) && tokens.at(start + 1) == "=";
    let at = if named { start + 2 } else { start };
    // T-SQL takes a bare name as a string. Some words would be whole statements instead.
    let bare = (is_tsql && tokens.is_name(at) && !tokens.among(at, TSQL_LONE_STATEMENTS))
        .then_some(at + 1);
    let constants = ["<string>", "-? <number>", "null|true|false"];
    constants.iter().find_map(|constant| tokens.phrase(at, constant)).or(bare)
}
