//! Decides whether a statement is a read. Pure: no I/O and no async.

use std::{borrow::Cow, ops::Range};

use sluice_types::{
    Dialect, Result, Verdict,
    facts::{Examiner, Facts, Lookup},
};

/// One statement of a script.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    /// Its bytes in the script, without the delimiter.
    pub range: Range<usize>,
    /// How many times to run it: more than 1 only after `GO n`.
    pub repeat: u32,
}

/// Splits a script as the engine's own client would. Comments alone make no piece.
pub fn split(_dialect: Dialect, _script: &str) -> Result<Vec<Piece>> {
    unimplemented!()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TransactionControl {
    /// A plain BEGIN or START TRANSACTION, with no modes.
    Begin,
    /// A plain COMMIT.
    Commit,
    /// Anything else that starts, ends or alters a transaction.
    Other,
}

/// What the gate must know about a statement besides its verdict. Known even when it does not parse.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape {
    /// An UPDATE or DELETE with no WHERE, at any depth.
    pub unfiltered: bool,
    pub transaction: Option<TransactionControl>,
    /// The engine refuses it inside a transaction, or ignores it there.
    pub needs_no_transaction: bool,
    /// The engine may commit the open transaction when it runs this.
    pub commits_implicitly: bool,
}

#[derive(Debug, Clone)]
pub struct Judgement {
    /// From the text alone.
    pub verdict: Verdict,
    pub shape: Shape,
}

/// The text proof. Never panics: a parser's panic or error holds the statement.
pub fn judge(_dialect: Dialect, _sql: &str) -> Judgement {
    unimplemented!()
}

/// The statement with every password in it replaced, for the log.
pub fn without_passwords(_dialect: Dialect, _sql: &str) -> Cow<'_, str> {
    unimplemented!()
}

/// The statement with every literal replaced and every comment dropped, even if it is cut short.
pub fn without_literals(_dialect: Dialect, _sql: &str) -> String {
    unimplemented!()
}

/// Follows what a statement names through the catalog.
pub struct CatalogProof {}

impl CatalogProof {
    /// `None` when no catalog could make the statement a read. `trusted` holds the fingerprints
    /// of the definitions that the person has trusted.
    pub fn start(_dialect: Dialect, _judgement: &Judgement, _trusted: Vec<String>) -> Option<Self> {
        unimplemented!()
    }

    /// A read only once every lookup is answered and nothing held.
    pub fn verdict(&self) -> Verdict {
        unimplemented!()
    }
}

impl Examiner for CatalogProof {
    fn wants(&self) -> Option<&Lookup> {
        unimplemented!()
    }

    /// A hold is `Code::Doubtful` or `Code::NotARead`, and `verdict` then says why.
    fn learn(&mut self, _facts: Facts) -> Result<()> {
        unimplemented!()
    }
}
