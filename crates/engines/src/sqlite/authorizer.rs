//! What a guarded read may compile. A read-only file still allows ATTACH, VACUUM INTO and most
//! pragmas, some of which take effect as they are compiled.

use rusqlite::hooks::{AuthAction, Authorization};

/// Their argument names what to report on.
const REPORTS: &[&str] = &[
    "foreign_key_check",
    "foreign_key_list",
    "index_info",
    "index_list",
    "index_xinfo",
    "integrity_check",
    "quick_check",
    "table_info",
    "table_list",
    "table_xinfo",
];

/// They act even with no argument.
const ACTIONS: &[&str] = &["incremental_vacuum", "optimize", "shrink_memory", "wal_checkpoint"];

const UNSAFE_FUNCTIONS: &[&str] = &["fts3_tokenizer", "load_extension"];

/// Opening a virtual table compiles, but does not run, writes to these.
const OWN_TABLE_ENDINGS: &[&str] = &["sqlite_master", "_node", "_parent", "_rowid"];

pub(super) fn judge(action: AuthAction<'_>) -> Authorization {
    let among = |names: &[&str], name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let allowed = match action {
        AuthAction::Select | AuthAction::Read { .. } | AuthAction::Recursive => true,
        AuthAction::Function { function_name } => !among(UNSAFE_FUNCTIONS, function_name),
        AuthAction::Pragma { pragma_name, pragma_value: None } => !among(ACTIONS, pragma_name),
        AuthAction::Pragma { pragma_name, pragma_value: Some(_) } => among(REPORTS, pragma_name),
        AuthAction::Insert { table_name }
        | AuthAction::Update { table_name, .. }
        | AuthAction::Delete { table_name } => {
            OWN_TABLE_ENDINGS.iter().any(|it| table_name.ends_with(it))
        }
        _ => false,
    };
    if allowed { Authorization::Allow } else { Authorization::Deny }
}
