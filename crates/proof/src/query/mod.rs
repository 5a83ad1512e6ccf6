//! Proves a query, one SELECT block or clause at a time.
//!
//! `parts` cuts the query at its subqueries and set operators. `lower` rewrites each part into the
//! small core of SQL that all dialects share, `grammar` has sqlparser parse that, and `walk` hands
//! every table and call in the tree to `names`. No tree spans two parts, so neither time nor memory
//! grows with depth times width.

mod calls;
mod clauses;
mod grammar;
mod lower;
mod names;
mod operand;
mod parts;
mod rules;
mod screen;
mod tsql;
mod types;
mod walk;

use std::ops::Range;

use crate::{
    Reach,
    hold::{Held, Hold},
    tokens::Tokens,
};
use clauses::Clauses;
use names::Names;
pub use parts::holds_query;

/// What a run of tokens is expected to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// With its WITH list and set operators.
    Query,
    /// An INSERT, UPDATE, DELETE or MERGE under a plain EXPLAIN.
    PlannedWrite,
    /// One operand of a set operator.
    Block,
    /// What may follow SELECT.
    Items,
    /// What may follow FROM.
    Tables,
    /// What may follow WHERE.
    Condition,
    /// Expressions with keywords between them.
    Clauses(Clauses),
}

pub struct Part {
    pub form: Form,
    pub range: Range<usize>,
}

/// A query that nothing holds outright.
pub struct Findings {
    pub reach: Reach,
    /// The first thing in it that the text cannot vouch for.
    pub doubt: Option<Hold>,
}

struct Examination<'a> {
    tokens: &'a Tokens<'a>,
    names: Names<'a>,
    waiting: Vec<Part>,
}

pub fn examine(tokens: &Tokens, whole: Option<Part>) -> Held<Findings> {
    if let Some(whole) = &whole {
        screen::screen(tokens, whole)?;
    }
    let mut examination =
        Examination { tokens, names: Names::new(tokens), waiting: Vec::from_iter(whole) };
    while let Some(Part { form, range }) = examination.waiting.pop() {
        let earlier = examination.waiting.len();
        match form {
            Form::Query => examination.cut_query(range)?,
            Form::PlannedWrite => examination.cut_write(range)?,
            _ => lower::lower(&mut examination, form, range)?,
        }
        // Parts are taken from the end, and the first fault in the text should be the one reported.
        examination.waiting[earlier..].reverse();
    }
    examination.names.finish()
}

impl Examination<'_> {
    fn later(&mut self, form: Form, range: Range<usize>) {
        self.waiting.push(Part { form, range });
    }
}
