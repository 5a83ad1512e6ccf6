//! Columns and cells of the text protocol, which sends values as the server prints them.

use mysql_async::consts::{ColumnFlags, ColumnType};
use sluice_types::{Column, Value, ValueKind};

use super::Flavor;

const BINARY_CHARSET: u16 = 63;

/// How the cells of one column are read.
#[derive(Clone, Copy)]
pub(super) enum Reading {
    Number,
    Text,
    Bytes,
    Bits,
    /// MySQL sends a BIT expression as bits or as decimal digits, and does not say which.
    BitsOrDigits {
        width: u32,
    },
}

pub(super) fn column(source: &mysql_async::Column, flavor: Flavor) -> (Column, Reading) {
    let (name, kind) = type_of(source);
    let unsigned = kind == ValueKind::Number
        && source.flags().contains(ColumnFlags::UNSIGNED_FLAG)
        && !matches!(name, "bit" | "year");
    let reading = match kind {
        ValueKind::Number if name == "bit" => bit_reading(source, flavor),
        ValueKind::Number => Reading::Number,
        ValueKind::Binary => Reading::Bytes,
        _ => Reading::Text,
    };
    let type_name = if unsigned { format!("{name} unsigned") } else { name.to_owned() };
    (Column { name: source.name_str().into_owned(), type_name, kind }, reading)
}

fn bit_reading(source: &mysql_async::Column, flavor: Flavor) -> Reading {
    match flavor {
        // MariaDB flags the BIT expressions that it sends as digits.
        Flavor::MariaDb if source.flags().contains(ColumnFlags::BINARY_FLAG) => Reading::Number,
        Flavor::Mysql if source.org_name_ref().is_empty() => {
            Reading::BitsOrDigits { width: source.column_length() }
        }
        _ => Reading::Bits,
    }
}

fn type_of(source: &mysql_async::Column) -> (&'static str, ValueKind) {
    use ColumnType::*;
    use ValueKind::{Binary, Json, Number, Other, Text};

    let by_charset = |text, binary| match source.character_set() {
        BINARY_CHARSET => (binary, Binary),
        _ => (text, Text),
    };
    match source.column_type() {
        MYSQL_TYPE_TINY => ("tinyint", Number),
        MYSQL_TYPE_SHORT => ("smallint", Number),
        MYSQL_TYPE_INT24 => ("mediumint", Number),
        MYSQL_TYPE_LONG => ("int", Number),
        MYSQL_TYPE_LONGLONG => ("bigint", Number),
        MYSQL_TYPE_DECIMAL | MYSQL_TYPE_NEWDECIMAL => ("decimal", Number),
        MYSQL_TYPE_FLOAT => ("float", Number),
        MYSQL_TYPE_DOUBLE => ("double", Number),
        MYSQL_TYPE_BIT => ("bit", Number),
        MYSQL_TYPE_YEAR => ("year", Number),
        MYSQL_TYPE_DATE | MYSQL_TYPE_NEWDATE => ("date", Other),
        MYSQL_TYPE_TIME | MYSQL_TYPE_TIME2 => ("time", Other),
        MYSQL_TYPE_DATETIME | MYSQL_TYPE_DATETIME2 => ("datetime", Other),
        MYSQL_TYPE_TIMESTAMP | MYSQL_TYPE_TIMESTAMP2 => ("timestamp", Other),
        MYSQL_TYPE_JSON => ("json", Json),
        MYSQL_TYPE_GEOMETRY => ("geometry", Binary),
        MYSQL_TYPE_VECTOR => ("vector", Binary),
        MYSQL_TYPE_NULL => ("", Other),
        _ if source.flags().contains(ColumnFlags::ENUM_FLAG) => ("enum", Text),
        _ if source.flags().contains(ColumnFlags::SET_FLAG) => ("set", Text),
        MYSQL_TYPE_STRING => by_charset("char", "binary"),
        MYSQL_TYPE_VARCHAR | MYSQL_TYPE_VAR_STRING => by_charset("varchar", "varbinary"),
        _ => by_charset("text", "blob"),
    }
}

impl Reading {
    pub(super) fn value(self, cell: mysql_async::Value) -> Value {
        let mysql_async::Value::Bytes(bytes) = cell else { return Value::Null };
        match self {
            Self::Number => decoded(bytes, Value::Number),
            Self::Text => decoded(bytes, Value::Text),
            Self::Bytes => Value::Bytes(bytes),
            Self::Bits => number_or_bytes(as_bits(&bytes), bytes),
            Self::BitsOrDigits { width } => {
                let fits = |number: &u64| number.checked_shr(width).unwrap_or(0) == 0;
                let whole = bytes.len() == width.div_ceil(8) as usize;
                let bits = as_bits(&bytes).filter(|number| whole && fits(number));
                let digits = str::from_utf8(&bytes).ok().and_then(|text| text.parse().ok());
                // Where both readings are possible, the bytes are the only truthful answer.
                number_or_bytes(bits.xor(digits.filter(fits)), bytes)
            }
        }
    }
}

fn decoded(bytes: Vec<u8>, make: fn(String) -> Value) -> Value {
    String::from_utf8(bytes).map_or_else(|invalid| Value::Bytes(invalid.into_bytes()), make)
}

fn as_bits(bytes: &[u8]) -> Option<u64> {
    (bytes.len() <= 8).then(|| bytes.iter().fold(0, |high, &low| high << 8 | u64::from(low)))
}

fn number_or_bytes(number: Option<u64>, bytes: Vec<u8>) -> Value {
    number.map_or(Value::Bytes(bytes), |number| Value::Number(number.to_string()))
}
