use rusqlite::types::ValueRef;
use sluice_types::{Value, ValueKind};

pub(super) fn row(row: &rusqlite::Row<'_>) -> rusqlite::Result<Vec<Value>> {
    (0..row.as_ref().column_count()).map(|at| row.get_ref(at).map(value)).collect()
}

fn value(cell: ValueRef<'_>) -> Value {
    match cell {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(whole) => Value::Number(whole.to_string()),
        ValueRef::Real(real) => Value::Number(real_text(real)),
        ValueRef::Text(text) => String::from_utf8(text.to_vec())
            .map_or_else(|not_text| Value::Bytes(not_text.into_bytes()), Value::Text),
        ValueRef::Blob(bytes) => Value::Bytes(bytes.to_vec()),
    }
}

/// Laid out as the sqlite3 shell does, but with as many digits as it takes to tell doubles apart.
fn real_text(real: f64) -> String {
    if real.is_infinite() {
        return if real < 0.0 { "-Inf" } else { "Inf" }.to_owned();
    }
    let with_point = |digits: String| if digits.contains('.') { digits } else { digits + ".0" };
    if real == 0.0 || (1e-4..1e15).contains(&real.abs()) {
        return with_point(real.to_string());
    }
    let scientific = format!("{real:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or((&scientific, "0"));
    format!("{}e{:+03}", with_point(digits.to_owned()), exponent.parse::<i32>().unwrap_or_default())
}

/// Any column may hold any value, so its first one says more than its declared type.
pub(super) fn kind(declared: &str, first: Option<&Value>) -> ValueKind {
    let declared = declared.to_ascii_uppercase();
    let has = |words: &[&str]| words.iter().any(|word| declared.contains(word));
    match first {
        Some(Value::Number(_)) => ValueKind::Number,
        Some(Value::Bytes(_)) if !has(&["CHAR", "CLOB", "TEXT"]) => ValueKind::Binary,
        _ if has(&["JSON"]) => ValueKind::Json,
        Some(Value::Text(_)) => ValueKind::Text,
        _ if has(&["CHAR", "CLOB", "TEXT"]) => ValueKind::Text,
        _ if has(&["INT", "REAL", "FLOA", "DOUB", "NUM", "DEC"]) => ValueKind::Number,
        _ if has(&["BLOB"]) => ValueKind::Binary,
        _ => ValueKind::Other,
    }
}
