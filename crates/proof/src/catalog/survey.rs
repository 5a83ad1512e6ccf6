//! Walks every view and routine of a database, to rank what the person could trust.

use std::collections::{BTreeMap, BTreeSet};

use sluice_types::{
    Dialect, Result,
    facts::{Doubt, Examiner, Facts, Kind, Lookup, Space, Unready, Wanted, Within},
};

use super::{fault::Fault, known::Known, walk::Walk};

pub struct Survey {
    known: Known,
    /// `None` until the catalog has listed what there is.
    walks: Option<Vec<(Wanted, Walk)>>,
    lookup: Lookup,
}

impl Survey {
    pub fn new(dialect: Dialect) -> Self {
        Self { known: Known::new(dialect), walks: None, lookup: Lookup::from([everything()]) }
    }

    /// Those that hold the most views first. `trusted` holds fingerprints.
    pub fn ranking(&self, trusted: &[String]) -> Vec<Unready> {
        let mut held: BTreeMap<String, (Doubt, BTreeSet<String>)> = BTreeMap::new();
        for (start, walk) in self.walks.iter().flatten() {
            let objects = self.known.meanings(start).unwrap_or_default();
            let views = objects.iter().filter(|object| object.kind == Kind::View);
            for doubt in walk.faults.iter().filter_map(Fault::doubt) {
                let line =
                    held.entry(doubt.fingerprint.clone()).or_insert((doubt, BTreeSet::new()));
                line.1.extend(views.clone().map(|view| view.name.clone()));
            }
        }
        let line = |(doubt, views): (Doubt, BTreeSet<String>)| Unready {
            trusted: trusted.contains(&doubt.fingerprint),
            views: views.into_iter().collect(),
            doubt,
        };
        let mut ranking: Vec<Unready> = held.into_values().map(line).collect();
        ranking.sort_by(|a, b| (b.views.len(), &a.doubt.name).cmp(&(a.views.len(), &b.doubt.name)));
        ranking
    }
}

impl Examiner for Survey {
    fn wants(&self) -> Option<&Lookup> {
        Some(&self.lookup).filter(|lookup| !lookup.is_empty())
    }

    fn learn(&mut self, facts: Facts) -> Result<()> {
        let known = &mut self.known;
        known.learn(&self.lookup, facts)?;
        let walks = self.walks.get_or_insert_with(|| {
            let lists = known.meanings(&everything()).unwrap_or_default();
            let start = |it: &Wanted| (it.clone(), Walk::of_object(known.dialect, it.clone()));
            lists.iter().flat_map(|list| &list.links).map(start).collect()
        });
        self.lookup = walks.iter_mut().flat_map(|(_, walk)| walk.advance(known)).collect();
        Ok(())
    }

    fn forget(&mut self) {
        *self = Self::new(self.known.dialect);
    }
}

fn everything() -> Wanted {
    Wanted::new(Space::Survey, Within::Anywhere, "")
}
