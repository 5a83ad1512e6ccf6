//! Clauses that make a query more than a read. None of them would parse; this names them.

use sluice_types::Dialect::{Mssql, Mysql, Oracle};

use super::{Form, Part};
use crate::{
    head::{starts_write, verb},
    hold::{Held, Why},
    tokens::Tokens,
};

pub fn screen(tokens: &Tokens, whole: &Part) -> Held {
    let own_into = (whole.form == Form::PlannedWrite).then(|| verb(tokens, whole.range.start));
    for at in whole.range.clone() {
        let (why, end) = match (tokens.keyword(at), tokens.dialect) {
            ("(", _) => {
                let verb = verb(tokens, at + 1);
                if starts_write(tokens, verb) {
                    return Err(tokens.hold(Why::ChangesRows, verb));
                }
                continue;
            }
            ("into", _) if own_into.is_none_or(|verb| at > verb + 3) => (Why::Into, Some(at + 1)),
            ("for", _) => (Why::Lock, tokens.phrase(at, "for no? key? update|share")),
            ("lock", Mysql) => (Why::Lock, tokens.phrase(at, "lock in share mode")),
            ("holdlock", Mssql) => (Why::Lock, Some(at + 1)),
            ("next", _) => (Why::Sequence, tokens.phrase(at, "next value for")),
            (".", Oracle) if tokens.among(at + 1, "nextval|\"nextval\"") => {
                return Err(tokens.hold(Why::Sequence, at + 1));
            }
            (":=", Mysql) => (Why::Assignment, Some(at + 1)),
            ("@", Oracle) => (Why::OtherServer, Some(tokens.name_end(at + 1))),
            _ => continue,
        };
        if let Some(end) = end {
            return Err(tokens.hold_all(why, at..end));
        }
    }
    Ok(())
}
