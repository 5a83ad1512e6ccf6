use sluice_types::{
    Dialect, Result, Verdict,
    facts::{Examiner, Facts, Lookup},
};

use crate::Judgement;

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
