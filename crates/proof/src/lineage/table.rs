//! The columns of a table, a subquery or a join, each with where its values come from.

use sluice_types::{Dialect, Sources};

use super::{Traced, naming::Naming};

/// Names for a column that the catalog lists under another, or for where a row is kept.
const STAND_INS: &[&str] = &[
    "$identity",
    "$rowguid",
    "_rowid",
    "_rowid_",
    "identitycol",
    "oid",
    "rowguidcol",
    "rowid",
    "tableoid",
];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Value {
    /// Columns whose values it carries unchanged. Only these may be tested against a literal.
    pub carried: Sources,
    pub derived: Sources,
}

impl Value {
    pub fn derived(derived: Sources) -> Self {
        Self { derived, ..Self::default() }
    }

    pub fn add(&mut self, other: &Self) {
        self.carried.add(&other.carried);
        self.derived.add(&other.derived);
    }

    pub fn sources(&self) -> Sources {
        let mut sources = self.carried.clone();
        sources.add(&self.derived);
        sources
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Column {
    pub naming: Naming,
    pub value: Value,
    /// Left out of `*`.
    pub hidden: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Table {
    pub columns: Vec<Column>,
    /// It has more columns, of unknown names and number, so no column's place is known.
    pub open: Option<Sources>,
    /// What decides which rows it has, and their order.
    pub shaping: Sources,
}

impl Table {
    pub fn open(sources: Sources) -> Self {
        Self { open: Some(sources), ..Self::default() }
    }

    pub fn unknown(why: impl Into<String>) -> Self {
        let unknown = Sources::unknown(why);
        Self { shaping: unknown.clone(), ..Self::open(unknown) }
    }

    pub fn whole_row(&self) -> Sources {
        let mut sources = self.open.clone().unwrap_or_default();
        for Column { value, .. } in &self.columns {
            sources.add(&value.carried);
            sources.add(&value.derived);
        }
        sources
    }

    pub fn has(&self, name: &str) -> bool {
        self.columns.iter().any(|column| column.naming.is(name))
    }

    /// Every column that a folded name may mean.
    pub fn find(&self, dialect: Dialect, name: &str) -> Option<Value> {
        let is_taken = self.has(name);
        if !is_taken && STAND_INS.contains(&name) {
            return Some(Value::derived(self.whole_row()));
        }
        let mut found = self.open.clone().map(Value::derived);
        for column in self.columns.iter().filter(|it| it.naming.may_be(dialect, name, is_taken)) {
            found.get_or_insert_default().add(&column.value);
        }
        found
    }

    /// Counting from 1.
    pub fn at(&self, place: usize) -> Sources {
        match (&self.open, self.columns.get(place.wrapping_sub(1))) {
            (Some(_), _) => self.whole_row(),
            (None, column) => column.map(|it| it.value.sources()).unwrap_or_default(),
        }
    }

    /// What `*` gives.
    pub fn visible(&self) -> Self {
        let mut visible = self.clone();
        visible.columns.retain(|column| !column.hidden);
        visible
    }

    /// Puts another's columns after its own.
    pub fn append(&mut self, other: Self) {
        self.columns.extend(other.columns);
        if let Some(open) = &other.open {
            self.open.get_or_insert_default().add(open);
        }
        self.shaping.add(&other.shaping);
    }

    /// Puts another's rows under its own.
    pub fn stack(&mut self, other: &Self) -> Traced {
        self.shaping.add(&other.shaping);
        if self.open.is_some() || other.open.is_some() {
            self.forget_places();
            self.open.get_or_insert_default().add(&other.whole_row());
        } else if self.columns.len() != other.columns.len() {
            return Err("its parts do not seem to have the same number of columns".into());
        }
        self.columns.iter_mut().zip(&other.columns).for_each(|(own, it)| own.value.add(&it.value));
        Ok(())
    }

    /// Names its first columns.
    pub fn rename(&mut self, names: Vec<Naming>) {
        if self.open.is_some() && !names.is_empty() {
            self.forget_places();
        }
        self.columns.iter_mut().zip(names).for_each(|(column, name)| column.naming = name);
    }

    fn forget_places(&mut self) {
        self.open = Some(self.whole_row());
        self.columns.clear();
    }
}
