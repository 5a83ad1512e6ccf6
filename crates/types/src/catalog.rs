use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::word::words;

words! {
    ObjectKind {
        Table = "table",
        View = "view",
        MaterializedView = "materialized_view",
        ForeignTable = "foreign_table",
        Function = "function",
        Procedure = "procedure",
    }
}

impl ObjectKind {
    pub fn has_rows(self) -> bool {
        !matches!(self, Self::Function | Self::Procedure)
    }
}

/// Names are exactly as the catalog holds them, never quoted. SQLite's schema is `main`; MySQL's
/// schemas are its databases.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CatalogObject {
    pub schema: String,
    pub name: String,
    pub kind: ObjectKind,
    pub comment: Option<String>,
    /// The name of the partitioned table that this is a part of.
    pub partition_of: Option<String>,
    pub estimated_rows: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TableColumn {
    pub name: String,
    pub type_name: String,
    pub nullable: bool,
    /// The default, or how an identity or generated column gets its value.
    pub default: Option<String>,
    pub comment: Option<String>,
    pub enum_labels: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Index {
    pub name: String,
    /// Column names or expressions.
    pub columns: Vec<String>,
    pub unique: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct KeyEnd {
    pub schema: String,
    pub table: String,
    pub columns: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ForeignKey {
    pub from: KeyEnd,
    pub to: KeyEnd,
    /// Such as `CASCADE`; `None` for the engine's default.
    pub on_delete: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Description {
    #[serde(flatten)]
    pub object: CatalogObject,
    pub columns: Vec<TableColumn>,
    pub primary_key: Vec<String>,
    pub indexes: Vec<Index>,
    pub foreign_keys: Vec<ForeignKey>,
    pub referenced_by: Vec<ForeignKey>,
    pub checks: Vec<String>,
    pub triggers: Vec<String>,
    pub partitions: Vec<String>,
    /// A view's or routine's text, with every overload.
    pub definition: Option<String>,
}

/// An object that a schema search found, with those of its columns that matched.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SchemaMatch {
    pub object: CatalogObject,
    pub columns: Vec<TableColumn>,
}
