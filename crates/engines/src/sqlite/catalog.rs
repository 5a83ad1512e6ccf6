//! What the file holds. These run on the blocking side.

use rusqlite::{Connection, OptionalExtension, Params, Row};
use sluice_types::{
    CatalogObject, Description, Engine, ForeignKey, Index, KeyEnd, ObjectKind, Result, SchemaMatch,
    TableColumn,
};

use super::{fault, text};
use crate::{ObjectFilter, describing, errors, quote_name};

/// Runs one of Sluice's queries, in which `{schema}` stands for a database's name.
fn all<T>(
    db: &Connection,
    schema: &str,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    let sql = sql.replace("{schema}", &quote_name(Engine::Sqlite, schema));
    let mut statement = db.prepare_cached(&sql).map_err(fault::failed)?;
    statement.query_map(params, read).and_then(Iterator::collect).map_err(fault::failed)
}

/// `main`, and whatever the session has attached.
pub(super) fn schemas(db: &Connection) -> Result<Vec<String>> {
    all(db, "", "SELECT name FROM pragma_database_list ORDER BY seq", [], |row| row.get(0))
}

pub(super) fn objects(db: &Connection, filter: &ObjectFilter) -> Result<Vec<CatalogObject>> {
    let name = filter.name.as_deref().map(str::to_lowercase);
    let found = definitions(db, filter.schema.as_deref())?.into_iter().map(|(object, _)| object);
    let wanted = |object: &CatalogObject| match &name {
        Some(name) => object.name.to_lowercase() == *name,
        None => !is_internal(object),
    };
    Ok(found.filter(wanted).collect())
}

fn is_internal(object: &CatalogObject) -> bool {
    object.name.starts_with("sqlite_")
}

/// Each table and view, with its CREATE statement.
fn definitions(db: &Connection, only: Option<&str>) -> Result<Vec<(CatalogObject, String)>> {
    let mut found = Vec::new();
    for schema in schemas(db)?.iter().filter(|&schema| only.is_none_or(|only| only == schema)) {
        let counted =
            db.table_exists(Some(schema.as_str()), "sqlite_stat1").map_err(fault::failed)?;
        let counts =
            "SELECT tbl, max(CAST(stat AS INTEGER)) FROM {schema}.sqlite_stat1 GROUP BY tbl";
        let counts =
            if counted { all(db, schema, counts, [], |row| row.try_into())? } else { Vec::new() };
        let counts: std::collections::HashMap<String, i64> = counts.into_iter().collect();
        found.extend(all(db, schema, include_str!("sql/objects.sql"), [], |row| {
            let name: String = row.get(0)?;
            let object = CatalogObject {
                schema: schema.clone(),
                kind: if row.get(1)? { ObjectKind::View } else { ObjectKind::Table },
                comment: None,
                partition_of: None,
                estimated_rows: counts.get(&name).and_then(|&rows| rows.try_into().ok()),
                name,
            };
            Ok((object, row.get(2)?))
        })?);
    }
    Ok(found)
}

pub(super) fn search(
    db: &Connection,
    words: &[String],
    schema: Option<&str>,
    limit: usize,
) -> Result<Vec<SchemaMatch>> {
    let hits = |text: &str| {
        let text = text.to_lowercase();
        words.iter().filter(|word| text.contains(word.as_str())).count()
    };
    let mut candidates = definitions(db, schema)?;
    // A view's text need not name its columns.
    candidates.retain(|(object, sql)| {
        !is_internal(object)
            && (object.kind == ObjectKind::View || hits(&object.name) + hits(sql) > 0)
    });
    candidates.sort_by_cached_key(|(object, _)| {
        (std::cmp::Reverse(hits(&object.name)), object.name.len())
    });
    let matches = candidates.into_iter().filter_map(|(object, sql)| {
        // A broken view, or a virtual table whose module is missing, still has a name.
        let columns = columns(db, &object, &sql).unwrap_or_default().into_iter();
        let columns: Vec<_> = columns.filter(|column| hits(&column.name) > 0).collect();
        (hits(&object.name) + columns.len() > 0).then_some(SchemaMatch { object, columns })
    });
    Ok(matches.take(limit).collect())
}

pub(super) fn describe(db: &Connection, object: &CatalogObject) -> Result<Description> {
    let CatalogObject { schema, name, .. } = object;
    let created = format!(
        "SELECT sql FROM {}.sqlite_schema WHERE name = ?1 AND type IN ('table', 'view')",
        quote_name(Engine::Sqlite, schema)
    );
    let sql: Option<String> =
        db.query_row(&created, [name], |row| row.get(0)).optional().map_err(fault::failed)?;
    let sql = sql.ok_or_else(|| errors::no_object(schema, name))?;
    let is_virtual =
        text::tokens(&sql).nth(1).is_some_and(|word| word.eq_ignore_ascii_case("VIRTUAL"));
    let shows_definition = object.kind == ObjectKind::View || is_virtual;

    let keys = foreign_keys(db, schema, name)?;
    let is_here = |end: &KeyEnd| end.table.eq_ignore_ascii_case(name);
    let triggers = "SELECT sql FROM {schema}.sqlite_schema \
                    WHERE type = 'trigger' AND tbl_name = ?1 COLLATE NOCASE ORDER BY name";
    Ok(Description {
        columns: columns(db, object, &sql)
            .or_else(|error| if shows_definition { Ok(Vec::new()) } else { Err(error) })?,
        primary_key: if shows_definition { Vec::new() } else { primary_key(db, schema, name)? },
        indexes: indexes(db, schema, name)?,
        foreign_keys: keys.iter().filter(|key| is_here(&key.from)).cloned().collect(),
        referenced_by: keys.iter().filter(|key| is_here(&key.to)).cloned().collect(),
        checks: text::after_keyword(&sql, "CHECK").map(|test| format!("CHECK ({test})")).collect(),
        triggers: all(db, schema, triggers, [name], |row| row.get(0))?,
        definition: shows_definition.then(|| sql.clone()),
        ..describing::blank(object)
    })
}

fn columns(db: &Connection, object: &CatalogObject, created: &str) -> Result<Vec<TableColumn>> {
    let generated = |position: u32| {
        let declared = *text::first_list(created).get(position as usize)?;
        Some(format!("GENERATED ALWAYS AS ({})", text::after_keyword(declared, "AS").next()?))
    };
    all(db, "", include_str!("sql/columns.sql"), [&object.name, &object.schema], |row| {
        Ok(TableColumn {
            name: row.get(0)?,
            type_name: row.get(1)?,
            nullable: row.get(2)?,
            default: if row.get(4)? { generated(row.get(5)?) } else { row.get(3)? },
            ..TableColumn::default()
        })
    })
}

fn primary_key(db: &Connection, schema: &str, table: &str) -> Result<Vec<String>> {
    let sql = "SELECT name FROM pragma_table_info(?1, ?2) WHERE pk ORDER BY pk";
    all(db, "", sql, [table, schema], |row| row.get(0))
}

fn indexes(db: &Connection, schema: &str, table: &str) -> Result<Vec<Index>> {
    type Part = (String, bool, Option<String>, String);
    let parts: Vec<Part> =
        all(db, schema, include_str!("sql/indexes.sql"), [table, schema], |row| row.try_into())?;
    let index = |parts: &[Part]| {
        let (name, unique, _, created) = &parts[0];
        let written = text::first_list(created);
        let column = |(at, (_, _, column, _)): (usize, &Part)| {
            column
                .clone()
                .unwrap_or_else(|| written.get(at).copied().unwrap_or_default().to_owned())
        };
        Index {
            name: name.clone(),
            unique: *unique,
            columns: parts.iter().enumerate().map(column).collect(),
        }
    };
    Ok(parts.chunk_by(|a, b| a.0 == b.0).map(index).collect())
}

/// Both ways.
fn foreign_keys(db: &Connection, schema: &str, table: &str) -> Result<Vec<ForeignKey>> {
    type Part = (String, i64, String, String, Option<String>, Option<String>);
    let sql = include_str!("sql/foreign_keys.sql");
    let parts: Vec<Part> = all(db, schema, sql, [table, schema], |row| row.try_into())?;
    let key = |parts: &[Part]| {
        let (source, _, _, target, _, on_delete) = parts[0].clone();
        let target = if target.eq_ignore_ascii_case(table) { table.to_owned() } else { target };
        let from = parts.iter().map(|part| part.2.clone()).collect();
        let to = match parts.iter().map(|part| part.4.clone()).collect() {
            Some(named) => named,
            None => primary_key(db, schema, &target)?,
        };
        let end = |table, columns| KeyEnd { schema: schema.to_owned(), table, columns };
        Ok(ForeignKey { from: end(source, from), to: end(target, to), on_delete })
    };
    parts.chunk_by(|a, b| (&a.0, a.1) == (&b.0, b.1)).map(key).collect()
}
