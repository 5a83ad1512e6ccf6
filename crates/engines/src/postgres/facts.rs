use sluice_types::{
    Code, Error, Result,
    facts::{Facts, Lookup},
};

use super::query::{Query, Row};

pub(super) fn queries(_: &Lookup, _version_number: u32) -> Vec<Query> {
    Vec::new()
}

pub(super) fn facts(_: &Lookup, _: Vec<Vec<Row>>) -> Result<Facts> {
    Err(Error::new(Code::Unsupported, "The catalog cannot be examined yet."))
}
