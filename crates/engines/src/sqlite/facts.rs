//! Answers the catalog proof. SQLite stores no functions, so only views and virtual tables run code.

use rusqlite::{Connection, Row};
use sluice_types::{
    Engine, Result,
    facts::{Facts, Form, Kind, Lookup, Object, Source, Space, Standing, Wanted},
};

use super::{catalog::schemas, fault};
use crate::quote_name;

pub(super) fn facts(db: &Connection, lookup: &Lookup) -> Result<Facts> {
    let schemas = schemas(db)?;
    let meanings = |wanted: &Wanted| match wanted.space {
        Space::Relation => relations(db, &schemas, wanted).map_err(fault::failed),
        _ => Ok(Vec::new()),
    };
    lookup.iter().map(|wanted| Ok((wanted.clone(), meanings(wanted)?))).collect()
}

fn relations(db: &Connection, all: &[String], wanted: &Wanted) -> rusqlite::Result<Vec<Object>> {
    let mut found = Vec::new();
    let may_hold = |it: &&String| wanted.schema().is_none_or(|only| only.eq_ignore_ascii_case(it));
    for schema in all.iter().filter(may_hold) {
        // Whatever has a page of its own is a plain table or an index.
        let sql = format!(
            "SELECT name, type LIKE 'view', sql FROM {}.sqlite_master \
             WHERE name = ? COLLATE NOCASE AND type NOT LIKE 'trigger' \
             AND (type LIKE 'view' OR NOT coalesce(rootpage, 0))",
            quote_name(Engine::Sqlite, schema)
        );
        for object in db.prepare_cached(&sql)?.query_map([&wanted.name], relation)? {
            found.push(object?);
        }
    }
    Ok(found)
}

fn relation(row: &Row<'_>) -> rusqlite::Result<Object> {
    Ok(Object {
        name: row.get(0)?,
        kind: if row.get(1)? { Kind::View } else { Kind::Table },
        standing: Standing::Open,
        sources: vec![Source { form: Form::Create, text: row.get(2)?, ..Source::default() }],
        ..Object::default()
    })
}
