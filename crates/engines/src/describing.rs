use sluice_types::{CatalogObject, Description};

/// A description that knows nothing yet but the object itself.
pub(crate) fn blank(object: &CatalogObject) -> Description {
    Description {
        object: object.clone(),
        columns: Vec::new(),
        primary_key: Vec::new(),
        indexes: Vec::new(),
        foreign_keys: Vec::new(),
        referenced_by: Vec::new(),
        checks: Vec::new(),
        triggers: Vec::new(),
        partitions: Vec::new(),
        definition: None,
    }
}
