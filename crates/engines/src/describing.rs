use sluice_types::{
    CatalogObject, Description, Layout, LayoutColumn, ObjectKind, Result, TableColumn, TableName,
};

use crate::Session;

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

/// As much of a layout as a description gives.
pub(crate) async fn layout(
    session: &mut (impl Session + ?Sized),
    name: &TableName,
) -> Result<Layout> {
    let object = CatalogObject {
        schema: name.schema.clone(),
        name: name.table.clone(),
        kind: ObjectKind::Table,
        comment: None,
        partition_of: None,
        estimated_rows: None,
    };
    let column = |TableColumn { name, default, .. }| {
        let expression = |default: String| {
            let words = ["GENERATED ALWAYS AS ", "AS "];
            words.iter().find_map(|words| default.strip_prefix(words)).map(str::to_owned)
        };
        LayoutColumn { name, hidden: false, generated: default.and_then(expression) }
    };
    let columns = session.describe(&object).await?.columns;
    Ok(Layout { columns: columns.into_iter().map(column).collect(), ..Layout::default() })
}
