//! What the catalog has said so far.

use std::{collections::HashMap, sync::Arc};

use sluice_types::{
    Code, Dialect, Error, Result,
    facts::{Facts, Form, Lookup, Object, Source, Wanted},
};

use super::source::{Reading, read};

pub struct Known {
    pub dialect: Dialect,
    objects: HashMap<Wanted, Vec<Arc<Object>>>,
    readings: HashMap<(Form, String), Arc<Reading>>,
}

impl Known {
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, objects: HashMap::new(), readings: HashMap::new() }
    }

    pub fn learn(&mut self, asked: &Lookup, facts: Facts) -> Result<()> {
        if let Some(wanted) = asked.iter().find(|wanted| !facts.contains_key(wanted)) {
            let message = format!("The catalog gave no answer about \"{}\".", wanted.name);
            return Err(Error::new(Code::Internal, message));
        }
        for (wanted, objects) in facts {
            self.objects.insert(wanted, objects.into_iter().map(Arc::new).collect());
        }
        Ok(())
    }

    /// `None` until the catalog has been asked.
    pub fn meanings(&self, wanted: &Wanted) -> Option<Vec<Arc<Object>>> {
        self.objects.get(wanted).cloned()
    }

    /// The text proof of a source, made once however many ways lead to it.
    pub fn reading(&mut self, source: &Source) -> Arc<Reading> {
        let reading = self.readings.entry((source.form, source.text.clone()));
        reading.or_insert_with(|| Arc::new(read(self.dialect, source.form, &source.text))).clone()
    }
}
