//! Decides, from a result's lineage and today's marks, which of its values a model may see.

use sluice_types::{Exposure, ResultSet, SensitiveColumn, Sources};

/// What a model may see of a result.
pub(crate) enum View {
    Whole,
    /// `hidden` has an entry for each column.
    Masked {
        hidden: Vec<bool>,
        exposure: Exposure,
    },
    /// Under `masked`, with a sentence on why.
    Withheld(Option<String>),
}

impl View {
    pub fn masked(result: &ResultSet, marks: &[SensitiveColumn]) -> Self {
        let withheld = |why: &str| Self::Withheld(Some(format!("Every value is withheld: {why}.")));
        let Some(lineage) = &result.lineage else {
            return withheld("it was read before sharing was set to masked");
        };
        let marked =
            |sources: &Sources| sources.origins.iter().find(|it| it.is_among(marks)).cloned();
        if let Some(why) = &lineage.shaping.unknown {
            return withheld(why);
        }
        if let Some(origin) = marked(&lineage.shaping) {
            return withheld(&format!(
                "the sensitive column {}.{} decides which rows there are or their order. It may be \
                 tested only by IS NULL, or for equality with one literal",
                origin.table, origin.column
            ));
        }
        if lineage.columns.len() != result.columns.len() {
            return withheld("its columns are not those that the catalog led Sluice to expect");
        }
        let is_hidden = |sources: &Sources| sources.unknown.is_some() || marked(sources).is_some();
        let hidden: Vec<bool> = lineage.columns.iter().map(is_hidden).collect();
        let shown = lineage.columns.iter().zip(&hidden).filter(|(_, hidden)| !**hidden);
        let sources = shown.map(|(sources, _)| sources).chain([&lineage.shaping]);
        let exposure = if hidden.contains(&false) {
            Exposure::of(sources.flat_map(|it| it.origins.iter().cloned()).collect())
        } else {
            Exposure::default()
        };
        Self::Masked { hidden, exposure }
    }
}
