//! What a statement's leading words say. They can hold a statement, and never prove one.

use std::ops::Range;

use sluice_types::Dialect::{Mssql, Mysql, Oracle, Postgres};

use crate::{hold::Why, tokens::Tokens};

/// One entry of a WITH list, by the indexes of its name and of its opening parenthesis.
pub struct Cte {
    pub name: usize,
    pub body: usize,
}

pub struct With {
    pub recursive: bool,
    pub ctes: Vec<Cte>,
    /// Where the statement goes on.
    pub end: usize,
}

/// The WITH list that starts here.
pub fn with_list(tokens: &Tokens, start: usize) -> Option<With> {
    let mut at = tokens.phrase(start, "with")?;
    let recursive = tokens.says(at, "recursive !as|(");
    at += usize::from(recursive);
    let mut ctes = Vec::new();
    loop {
        if tokens.dialect == Mssql && tokens.at(at) == "xmlnamespaces" {
            at = tokens.phrase(at + 1, "<flat>")?;
        } else {
            let named = tokens.is_name(at) || tokens.is_value(at);
            let body =
                tokens.phrase(at + 1, "<flat>? as not? materialized? (").filter(|_| named)? - 1;
            ctes.push(Cte { name: at, body });
            at = after_search_and_cycle(tokens, tokens.skip(body))?;
        }
        if tokens.at(at) != "," {
            return Some(With { recursive, ctes, end: at });
        }
        at += 1;
    }
}

/// These clauses take only names and plain constants.
fn after_search_and_cycle(tokens: &Tokens, mut at: usize) -> Option<usize> {
    let columns = |mut at| loop {
        at = tokens.phrase(at, "<name> asc|desc?")?;
        at = tokens.phrase(at, "nulls first|last").unwrap_or(at);
        match tokens.phrase(at, ",") {
            Some(next) => at = next,
            None => return Some(at),
        }
    };
    if let Some(list) = tokens.phrase(at, "search depth|breadth first by") {
        at = tokens.phrase(columns(list)?, "set <name>")?;
    }
    if let Some(list) = tokens.phrase(at, "cycle") {
        at = columns(list)?;
        at = tokens.phrase(at, "restrict").or_else(|| tokens.phrase(at, "set <name>"))?;
        at =
            tokens.phrase(at, "to true|false? <value>? default true|false? <value>?").unwrap_or(at);
        at = tokens.phrase(at, "using <name>").unwrap_or(at);
    }
    Some(at)
}

/// The word that says what a statement does, after any WITH list.
pub fn verb(tokens: &Tokens, start: usize) -> usize {
    with_list(tokens, start).map_or(start, |with| with.end)
}

/// Whether INSERT, UPDATE, DELETE, MERGE or REPLACE starts a statement here, as in a writing CTE,
/// and is not a column or a function of that name.
pub fn starts_write(tokens: &Tokens, at: usize) -> bool {
    match tokens.at(at) {
        "insert" | "merge" | "replace" => tokens.at(at + 1) == "into",
        "delete" => tokens.at(at + 1) == "from",
        "update" => {
            tokens.says(at + 1, "only? <name> *? set")
                || tokens.says(at + 1, "only? <name> *? as? <name> set")
        }
        _ => false,
    }
}

pub fn changes_rows(tokens: &Tokens, verb: usize) -> bool {
    matches!(tokens.at(verb), "insert" | "update" | "delete" | "merge" | "replace")
}

pub struct Explain {
    /// The ANALYZE that makes it run the statement.
    pub analyze: Option<usize>,
    /// Where the explained statement starts.
    pub statement: usize,
}

/// The EXPLAIN prefix that starts here, if all its options are known.
pub fn explain(tokens: &Tokens, start: usize) -> Option<Explain> {
    let statement = match (tokens.dialect, tokens.at(start)) {
        (Postgres, "explain") if tokens.says(start + 1, "( !select|with|values|table|(") => {
            return explain_options(tokens, start + 1);
        }
        (Postgres, "explain") => tokens.phrase(start + 1, "analyze|analyse? verbose?")?,
        (Mysql, "explain" | "describe" | "desc") => {
            let at = tokens.phrase(start + 1, "analyze|extended|partitions?")?;
            tokens.phrase(at, "format = json|tree|traditional? <string>?").unwrap_or(at)
        }
        (Mysql, "analyze") if !tokens.says(start + 1, "local|no_write_to_binlog? table|tables") => {
            tokens.phrase(start + 1, "format = json").unwrap_or(start + 1)
        }
        (Mssql | Oracle, _) => return None,
        (_, "explain") => tokens.phrase(start + 1, "query plan").unwrap_or(start + 1),
        _ => return None,
    };
    Some(Explain { analyze: tokens.find(start..statement, &["analyze", "analyse"]), statement })
}

fn explain_options(tokens: &Tokens, open: usize) -> Option<Explain> {
    const OPTION: &str = "analyze|analyse|verbose|costs|settings|generic_plan|buffers|serialize|wal|timing|summary|memory|format";
    let (mut at, mut analyze) = (open, None);
    while tokens.among(at, "(|,") {
        if tokens.says(at + 1, "analyze|analyse !false|off|0") {
            analyze = Some(at + 1);
        }
        at = tokens.phrase(tokens.phrase(at + 1, OPTION)?, "<name>? <value>?")?;
    }
    (at == tokens.partner(open)).then_some(Explain { analyze, statement: at + 1 })
}

/// Why a statement that is not a query, a SHOW or a PRAGMA is held.
pub fn label(tokens: &Tokens, statement: Range<usize>) -> Why {
    let start = statement.start;
    if crate::shape::transaction_control(tokens, statement).is_some() {
        return Why::Transaction;
    }
    match (tokens.at(start), tokens.dialect) {
        ("update", Mssql) if tokens.at(start + 1) == "statistics" => Why::Maintenance,
        ("load", Mysql) | ("explain", Oracle) => Why::ChangesRows,
        ("set", Mysql)
            if tokens.says(start + 1, "default? password|role")
                && tokens.at(start + 1) != "role" =>
        {
            Why::ChangesSchema
        }
        ("insert" | "update" | "delete" | "merge" | "replace" | "upsert" | "copy" | "bulk", _)
        | ("writetext" | "updatetext" | "refresh", _) => Why::ChangesRows,
        (
            "create" | "alter" | "drop" | "truncate" | "rename" | "comment" | "grant" | "revoke",
            _,
        )
        | ("deny" | "reassign" | "security" | "import" | "install" | "uninstall" | "enable", _)
        | ("disable" | "flashback" | "purge" | "audit" | "noaudit" | "restore", _) => {
            Why::ChangesSchema
        }
        ("vacuum" | "analyze" | "analyse" | "reindex" | "cluster" | "optimize" | "repair", _)
        | ("checkpoint" | "backup", _) => Why::Maintenance,
        ("call" | "do" | "exec" | "execute" | "begin" | "declare" | "if" | "while" | "dbcc", _) => {
            Why::Procedure
        }
        ("set" | "reset" | "use" | "discard" | "listen" | "unlisten" | "notify" | "prepare", _)
        | ("deallocate" | "attach" | "detach" | "flush" | "kill" | "shutdown" | "load", _)
        | ("handler" | "reconfigure" | "unlock" | "fetch" | "move" | "close" | "open", _) => {
            Why::Session
        }
        ("lock", _) => Why::Lock,
        _ => Why::OtherStatement,
    }
}
