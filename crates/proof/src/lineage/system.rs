//! What the servers' own tables, functions and commands can show. Statistics hold samples of rows,
//! and other sessions' SQL holds literals, so a system table is unknown unless it is listed here.

use std::ops::Range;

use sluice_types::{
    Dialect::{self, Mssql, Mysql, Postgres, Sqlite},
    Sources, TableName,
};

use super::{objects::Effect, table::Table};
use crate::tokens::Tokens;

// In these lists, `*` stands for any beginning or ending.

const STANDARD_SCHEMA: &str = "character_sets check_constraints collations columns \
    constraint_column_usage domains engines key_column_usage parameters partitions \
    referential_constraints routines schemata sequences statistics table_constraints \
    table_privileges tables triggers view_column_usage view_table_usage views";

const POSTGRES_SCHEMA: &str = "pg_am pg_attrdef pg_attribute pg_available_extensions pg_cast \
    pg_class pg_collation pg_constraint pg_database pg_depend pg_description pg_enum pg_extension \
    pg_index pg_indexes pg_inherits pg_language pg_locks pg_matviews pg_namespace pg_opclass \
    pg_operator pg_partitioned_table pg_policies pg_policy pg_proc pg_rewrite pg_roles pg_sequence \
    pg_settings pg_stat_all_* pg_stat_database pg_stat_user_* pg_statio_* pg_tables pg_tablespace \
    pg_timezone_* pg_trigger pg_type pg_views";

const SQL_SERVER_SCHEMA: &str = "all_columns all_objects allocation_units check_constraints \
    columns computed_columns databases default_constraints dm_db_index_usage_stats \
    dm_db_partition_stats extended_properties foreign_key_columns foreign_keys index_columns \
    indexes key_constraints objects parameters partitions procedures schemas sql_modules synonyms \
    tables triggers types views";

const SQLITE_SCHEMA: &str = "sqlite_master sqlite_schema pragma_table_list";

const SQLITE_SHADOWS: &str =
    "config content data docsize idx node parent rowid segdir segments stat";

/// Built-ins that read rows, samples or other sessions' SQL without being handed them.
fn peeking(dialect: Dialect) -> &'static str {
    match dialect {
        Postgres => {
            "lo_get pg_cursor pg_get_backend_memory_contexts pg_get_sequence_data \
             pg_prepared_statement pg_sequence_last_value pg_stat_get_activity \
             pg_stat_get_backend_activity *estimatedextent *estimated_extent _postgis_*"
        }
        Mysql => "found_rows row_count",
        Mssql => "changetable containstable freetexttable ident_current semantic* dm_* fn_*",
        _ => "dbstat rtreecheck *_check",
    }
}

const POSTGRES_SETS: &str = "_pg_expandarray aclexplode generate_* *_array_elements \
    *_array_elements_text *_each *_each_text *_object_keys *_recordset *_to_table \
    jsonb_path_query jsonb_path_query_tz pg_get_multixact_members pg_get_publication_tables \
    pg_mcv_list_items pg_partition_* pg_snapshot_xip pg_stat_get_* pg_tablespace_databases \
    regexp_matches ts_debug ts_parse ts_token_type txid_snapshot_xip unnest";

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|entry| match (entry.strip_prefix('*'), entry.strip_suffix('*')) {
        (Some(ending), _) => name.ends_with(ending),
        (_, Some(beginning)) => name.starts_with(beginning),
        _ => entry == name,
    })
}

/// `None` for a table that is traced like a user's.
pub fn relation(dialect: Dialect, schema: &str, table: &str) -> Option<Table> {
    let (schema, name) = (schema.to_lowercase(), table.to_lowercase());
    let harmless = match (dialect, schema.as_str()) {
        (Sqlite, _) if is_in("sqlite_* pragma_table_list", &name) => SQLITE_SCHEMA,
        (Sqlite, _) => return None,
        (_, "information_schema") => STANDARD_SCHEMA,
        (Postgres, "pg_catalog") if name == "pg_stat_activity" => return None,
        (Postgres, "pg_catalog") => POSTGRES_SCHEMA,
        (Mssql, "sys") => SQL_SERVER_SCHEMA,
        (Postgres, _) if schema.starts_with("pg_") => "",
        (Mysql, "mysql" | "performance_schema" | "sys") | (Mssql, "cdc") => "",
        _ => return None,
    };
    Some(if is_in(harmless, &name) {
        Table::open(Sources::default())
    } else {
        Table::unknown(format!("it reads {table}, which may hold row values or other people's SQL"))
    })
}

/// Beyond what its table's layout says.
pub fn column(dialect: Dialect, table: &TableName, column: &str) -> Sources {
    match (dialect, table.table.as_str(), column) {
        (Postgres, "pg_stat_activity", "query") => Sources::unknown("it reads other people's SQL"),
        _ => Sources::default(),
    }
}

/// The virtual table whose rows a SQLite table of this name would store.
pub fn virtual_table_of(table: &str) -> Option<&str> {
    let (owner, part) = table.rsplit_once('_')?;
    is_in(SQLITE_SHADOWS, &part.to_lowercase()).then_some(owner)
}

pub fn builtin(dialect: Dialect, name: &[String]) -> Effect {
    let own = name.last().map(|it| it.to_lowercase()).unwrap_or_default();
    let is_users =
        dialect == Mssql && name.len() > 1 && !name[name.len() - 2].eq_ignore_ascii_case("sys");
    let mut effect = match is_in(peeking(dialect), &own) && !is_users {
        true => Effect::unknown(format!("it calls {own}, which can read row values by itself")),
        false => Effect::default(),
    };
    effect.makes_rows = dialect == Postgres && is_in(POSTGRES_SETS, &own);
    effect
}

/// For a statement that is not a query. A plan may quote row values, so no EXPLAIN passes.
pub fn shows_only_schema(tokens: &Tokens, statement: Range<usize>) -> bool {
    const SHOWN: &str = "extended? full|global|session? columns|create|databases|fields|index|indexes|keys|schemas|table|tables|triggers|variables";
    let start = statement.start;
    match (tokens.dialect, tokens.at(start)) {
        (Postgres, "show") => true,
        (Mysql, "show") => {
            tokens.says(start + 1, SHOWN)
                && !tokens.says(start + 1, "create user|server")
                && tokens.find(statement, &["where"]).is_none()
        }
        (Mysql, "describe" | "desc") => tokens.phrase(start + 1, "<name>") == Some(statement.end),
        (Sqlite, "pragma") => !statement.into_iter().any(|at| tokens.at(at).contains("_check")),
        _ => false,
    }
}
