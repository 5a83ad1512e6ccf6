use rusqlite::Connection;
use sluice_types::{
    Code, Error, Result,
    facts::{Facts, Lookup},
};

pub(super) fn facts(_: &Connection, _: &Lookup) -> Result<Facts> {
    Err(Error::new(Code::Unsupported, "The catalog cannot be examined yet."))
}
