//! What the catalog proof asks of an engine, and what it is told.

use crate::Result;

/// Names whose meaning only the catalog knows.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lookup {}

/// The catalog's answer to a [`Lookup`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Facts {}

/// The catalog proof as an engine drives it: answer each lookup until there is none, and only
/// then run the statement.
pub trait Examiner: Send {
    fn wants(&self) -> Option<&Lookup>;

    /// An error holds the statement.
    fn learn(&mut self, facts: Facts) -> Result<()>;
}
