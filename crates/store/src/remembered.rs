//! Text that the window keeps between runs, such as drafts and pane sizes.

use std::collections::BTreeMap;

use sluice_types::Result;

use crate::{Store, sql};

impl Store {
    pub fn remembered(&self) -> Result<BTreeMap<String, String>> {
        let pairs: Vec<_> =
            sql::all(&self.db(), "SELECT json_array(key, value) FROM remembered", [])?;
        Ok(pairs.into_iter().collect())
    }

    pub fn remember(&self, key: &str, value: Option<&str>) -> Result<()> {
        self.change(|change| match value {
            Some(value) => {
                sql::run(change.db, "REPLACE INTO remembered VALUES (?, ?)", (key, value))
            }
            None => sql::run(change.db, "DELETE FROM remembered WHERE key = ?", [key]),
        })
    }
}
