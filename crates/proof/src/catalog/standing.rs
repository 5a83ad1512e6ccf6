//! Whether an object's own code can pass, before anything that it names is looked at.

use sluice_types::{
    Dialect,
    facts::{Kind, Object, Standing},
};

use super::fault::Cause;
use crate::builtins::{Purity, purity};

/// Settings that change neither how text is read nor who the code runs as.
const HARMLESS_SETTINGS: &[&str] = &[
    "client_min_messages",
    "datestyle",
    "extra_float_digits",
    "from_collapse_limit",
    "intervalstyle",
    "jit",
    "join_collapse_limit",
    "max_parallel_workers_per_gather",
    "plan_cache_mode",
    "random_page_cost",
    "search_path",
    "timezone",
    "work_mem",
];

pub fn objection(dialect: Dialect, object: &Object) -> Option<Cause> {
    let opaque = |why: &str| Some(Cause::Opaque(why.to_owned()));
    if let Some(setting) = settings(object).find(|name| !is_harmless(name)) {
        return opaque(&format!("sets {setting} while it runs"));
    }
    match &object.standing {
        Standing::Open | Standing::Extension { .. } if object.kind == Kind::Procedure => {
            opaque("is a procedure")
        }
        Standing::Open => None,
        Standing::Builtin { name, immutable } => match purity(dialect, name) {
            Purity::Pure => None,
            Purity::Unknown if *immutable => None,
            Purity::Unknown => opaque("is a built-in whose effects are not known"),
            Purity::Impure(_) => opaque("is a built-in that does more than read"),
        },
        Standing::Extension { extension, name, volatile } => match purity(dialect, name) {
            Purity::Impure(_) => {
                opaque(&format!("is a part of {extension} that does more than read"))
            }
            _ if *volatile => opaque(&format!("is volatile, compiled code of {extension}")),
            _ => None,
        },
        Standing::Opaque(why) => opaque(why),
        Standing::Hidden(privilege) => Some(Cause::Hidden(privilege.clone())),
        Standing::Unknown => opaque("is of a kind that Sluice does not know"),
    }
}

/// A PostgreSQL function that runs as its owner also sees that owner's `$user` schema.
pub fn changes_path(object: &Object) -> bool {
    object.kind == Kind::Function
        && (object.runs_as_owner || settings(object).any(|name| name == "search_path"))
}

fn settings(object: &Object) -> impl Iterator<Item = String> {
    object.settings.iter().map(|it| it.split('=').next().unwrap_or(it).to_ascii_lowercase())
}

fn is_harmless(setting: &str) -> bool {
    HARMLESS_SETTINGS.contains(&setting) || setting.starts_with("enable_")
}
