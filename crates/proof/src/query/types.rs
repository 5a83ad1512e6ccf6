//! Reads the name of a data type.

use std::ops::Range;

use sluice_types::Dialect::Postgres;

use crate::tokens::Tokens;

pub struct Type {
    pub name: Range<usize>,
    /// PostgreSQL's own name, for a type that is spelled with keywords.
    pub catalog_name: Option<&'static str>,
    /// Another of PostgreSQL's own types that the same words may mean.
    pub other_name: Option<&'static str>,
    /// The index after its modifiers and array brackets.
    pub end: usize,
}

/// The type that starts with the name at this index.
pub fn type_at(tokens: &Tokens, start: usize) -> Type {
    // A cast takes SETOF before its type, and ignores it.
    let set_of = tokens.dialect == Postgres && tokens.says(start, "setof <name>");
    let start = start + usize::from(set_of);
    let name = start..tokens.name_end(start);
    let spelled = if name.len() == 1 { spelled(tokens, start) } else { None };
    let mut end = spelled.map_or(name.end, |(end, _)| end);
    end = tokens.phrase(end, "<flat>").unwrap_or(end);
    end += usize::from(tokens.at(end) == "array");
    while tokens.at(end) == "[" && tokens.says(end + 1, "<number>? ]") {
        end = tokens.skip(end);
    }
    let other_name = match tokens.at(start) {
        // Up to 24 bits of precision.
        "float" if tokens.at(start + 1) == "(" => Some("float4"),
        // A keyword in newer versions, and a name on the search path in older ones.
        "json" => Some("json"),
        _ => None,
    };
    Type { name, catalog_name: spelled.map(|(_, name)| name), other_name, end }
}

fn spelled(tokens: &Tokens, start: usize) -> Option<(usize, &'static str)> {
    let forms: &[(&str, &str)] = match tokens.at(start) {
        "int" | "integer" => &[("", "int4")],
        "smallint" => &[("", "int2")],
        "bigint" => &[("", "int8")],
        "real" => &[("", "float4")],
        "float" => &[("", "float8")],
        "double" => &[("precision", "float8")],
        "decimal" | "dec" | "numeric" => &[("", "numeric")],
        "boolean" => &[("", "bool")],
        "varchar" => &[("", "varchar")],
        "bit" => &[("varying", "varbit"), ("", "bit")],
        "character" | "char" | "nchar" => &[("varying", "varchar"), ("", "bpchar")],
        "national" => &[("character|char varying", "varchar"), ("character|char", "bpchar")],
        "timestamp" => &[
            ("<size>? with local? time zone", "timestamptz"),
            ("<size>? without time zone", "timestamp"),
            ("", "timestamp"),
        ],
        "time" => &[
            ("<size>? with time zone", "timetz"),
            ("<size>? without time zone", "time"),
            ("", "time"),
        ],
        "interval" => &[
            ("year|day|hour|minute <size>? to month|hour|minute|second", "interval"),
            ("year|month|day|hour|minute|second?", "interval"),
        ],
        _ => &[],
    };
    forms.iter().find_map(|&(rest, name)| {
        let end = if rest.is_empty() { start + 1 } else { tokens.phrase(start + 1, rest)? };
        Some((end, name))
    })
}
