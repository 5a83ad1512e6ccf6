//! A query that only lists a table's columns makes no new value, so it runs no cast and no check.

use sluice_types::Dialect::Postgres;

use crate::tokens::Tokens;

pub fn only_lists_columns(sql: &str) -> bool {
    let tokens = Tokens::new(Postgres, sql);
    let list = |start, item| {
        let mut at = item_end(&tokens, start, item)?;
        while tokens.at(at) == "," {
            at = item_end(&tokens, at + 1, item)?;
        }
        Some(at)
    };
    let end = || {
        let table = match tokens.at(0) {
            "table" => 1,
            "select" => tokens.phrase(list(1, "<name>")?, "from")?,
            _ => return None,
        };
        let mut at = tokens.phrase(table, "<name>")?;
        if let Some(keys) = tokens.phrase(at, "order by") {
            at = list(keys, "<name> asc|desc?")?;
        }
        let optional = |at, clause| tokens.phrase(at, clause).unwrap_or(at);
        Some(["limit <number>", "offset <number>", ";"].into_iter().fold(at, optional))
    };
    end() == Some(tokens.len())
}

fn item_end(tokens: &Tokens, start: usize, item: &str) -> Option<usize> {
    tokens.phrase(start, "*").or_else(|| tokens.phrase(start, item))
}
