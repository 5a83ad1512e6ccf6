//! Database drivers behind one trait. Only `gate` may depend on this crate.

mod session;

pub use session::*;
use sluice_types::{CatalogObject, Engine, Result, Secrets, Target};

/// Reads a URL, a connection string or a file's path as people paste it. No error quotes a secret.
pub fn parse_address(_text: &str) -> Result<(Target, Secrets)> {
    unimplemented!()
}

pub async fn connect(
    _target: &Target,
    _secrets: &Secrets,
    _opening: &Opening,
) -> Result<Box<dyn Session>> {
    unimplemented!()
}

/// Makes a new SQLite file from a script. Refuses a path that exists.
pub fn create_sqlite_file(_path: &std::path::Path, _script: &str) -> Result<()> {
    unimplemented!()
}

/// A query for one page of a table or view, ordered by `key` when there is one.
pub fn page_query(
    _engine: Engine,
    _object: &CatalogObject,
    _key: &[String],
    _limit: u64,
    _offset: u64,
) -> String {
    unimplemented!()
}

/// A few sentences that help a model write this engine's SQL.
pub fn hints(_engine: Engine) -> &'static str {
    unimplemented!()
}
