//! Typed cells as SQL Server's own tools print them.

use jiff::{SignedDuration, civil};
use sluice_types::{Column, Value, ValueKind};
use tiberius::{ColumnData, ColumnType, numeric::Numeric, time::DateTime2};

const YEAR_ONE: civil::DateTime = civil::datetime(1, 1, 1, 0, 0, 0, 0);
const YEAR_1900: civil::DateTime = civil::datetime(1900, 1, 1, 0, 0, 0, 0);
const SECONDS_A_DAY: i64 = 86_400;

/// The driver turns money into a double. Below this, doubles are less than 0.0001 apart, so
/// rounding gives back the exact amount.
const EXACT_MONEY: f64 = (1u64 << 39) as f64;
const LARGEST_MONEY: f64 = 922_337_203_685_478.0;
const ABOUT: char = '≈';

pub(super) const INEXACT_MONEY: &str = "Values marked ≈ are approximate: the driver cannot carry \
    money of 549,755,813,888 or more exactly. Cast the column to decimal(19,4) for every digit.";

pub(super) fn column(source: &tiberius::Column) -> Column {
    use ColumnType::*;
    use ValueKind::{Binary, Number, Other};

    let (type_name, kind) = match source.column_type() {
        Null => ("", Other),
        Bit | Bitn => ("bit", Number),
        Int1 => ("tinyint", Number),
        Int2 => ("smallint", Number),
        Int4 | Intn => ("int", Number),
        Int8 => ("bigint", Number),
        Float4 => ("real", Number),
        Float8 | Floatn => ("float", Number),
        Money => ("money", Number),
        Money4 => ("smallmoney", Number),
        Decimaln => ("decimal", Number),
        Numericn => ("numeric", Number),
        Datetime4 => ("smalldatetime", Other),
        Datetime | Datetimen => ("datetime", Other),
        Daten => ("date", Other),
        Timen => ("time", Other),
        Datetime2 => ("datetime2", Other),
        DatetimeOffsetn => ("datetimeoffset", Other),
        Guid => ("uniqueidentifier", Other),
        Xml => ("xml", Other),
        SSVariant => ("sql_variant", Other),
        BigChar => ("char", ValueKind::Text),
        BigVarChar => ("varchar", ValueKind::Text),
        NChar => ("nchar", ValueKind::Text),
        NVarchar => ("nvarchar", ValueKind::Text),
        Text => ("text", ValueKind::Text),
        NText => ("ntext", ValueKind::Text),
        BigBinary => ("binary", Binary),
        BigVarBin => ("varbinary", Binary),
        Image => ("image", Binary),
        // Such as geography or hierarchyid; the driver does not say which.
        Udt => ("udt", Binary),
    };
    Column { name: source.name().to_owned(), type_name: type_name.to_owned(), kind }
}

pub(super) fn value(cell: ColumnData<'static>, declared: ColumnType) -> Value {
    let number = |number: &dyn ToString| Value::Number(number.to_string());
    let value = match cell {
        ColumnData::U8(cell) => cell.map(|it| number(&it)),
        ColumnData::I16(cell) => cell.map(|it| number(&it)),
        ColumnData::I32(cell) => cell.map(|it| number(&it)),
        ColumnData::I64(cell) => cell.map(|it| number(&it)),
        ColumnData::Bit(cell) => cell.map(|it| number(&u8::from(it))),
        ColumnData::F32(cell) => cell.map(float),
        ColumnData::F64(cell) => cell.map(|it| double(it, declared)),
        ColumnData::Numeric(cell) => cell.map(decimal),
        ColumnData::String(cell) => cell.map(|it| Value::Text(it.into_owned())),
        ColumnData::Xml(cell) => cell.map(|it| Value::Text(it.into_owned().into_string())),
        ColumnData::Guid(cell) => cell.map(|it| Value::Text(format!("{it:X}"))),
        ColumnData::Binary(cell) => cell.map(|it| Value::Bytes(it.into_owned())),
        ColumnData::Date(cell) => {
            cell.map(|it| Value::Text(moment(YEAR_ONE, it.days().into(), 0).date().to_string()))
        }
        ColumnData::Time(cell) => cell.map(|it| {
            let (seconds, fraction) = split_seconds(it);
            Value::Text(format!("{}{fraction}", moment(YEAR_ONE, 0, seconds).strftime("%T")))
        }),
        ColumnData::SmallDateTime(cell) => cell.map(|it| {
            let minutes = i64::from(it.seconds_fragments());
            Value::Text(stamp(moment(YEAR_1900, it.days().into(), minutes * 60)))
        }),
        ColumnData::DateTime(cell) => cell.map(|it| {
            // Ticks of 1/300 s, which print as .000, .003 and .007.
            let milliseconds = (i64::from(it.seconds_fragments()) * 10 + 1) / 3;
            let whole = stamp(moment(YEAR_1900, it.days().into(), milliseconds / 1000));
            Value::Text(format!("{whole}.{:03}", milliseconds % 1000))
        }),
        ColumnData::DateTime2(cell) => cell.map(|it| Value::Text(datetime2(it, 0))),
        // It travels as UTC, and prints in its own zone.
        ColumnData::DateTimeOffset(cell) => cell.map(|it| {
            let (sign, minutes) =
                (if it.offset() < 0 { '-' } else { '+' }, it.offset().unsigned_abs());
            let local = datetime2(it.datetime2(), it.offset().into());
            Value::Text(format!("{local} {sign}{:02}:{:02}", minutes / 60, minutes % 60))
        }),
    };
    value.unwrap_or(Value::Null)
}

pub(super) fn is_approximate(value: &Value, declared: ColumnType) -> bool {
    matches!(declared, ColumnType::Money | ColumnType::SSVariant)
        && matches!(value, Value::Text(text) if text.starts_with(ABOUT))
}

fn double(number: f64, declared: ColumnType) -> Value {
    let is_money = matches!(declared, ColumnType::Money | ColumnType::Money4);
    // The driver does not say whether a variant held money or a float.
    let may_be_money = is_money || declared == ColumnType::SSVariant;
    if may_be_money && (EXACT_MONEY..LARGEST_MONEY).contains(&number.abs()) {
        Value::Text(format!("{ABOUT}{number:.0}"))
    } else if is_money {
        Value::Number(format!("{number:.4}"))
    } else {
        float(number)
    }
}

/// The fewest digits that read back as the same number.
fn float<F: Into<f64> + Copy + std::fmt::Display + std::fmt::UpperExp>(number: F) -> Value {
    let size = number.into().abs();
    Value::Number(match size {
        _ if size >= 1e15 => format!("{number:E}").replace('E', "E+"),
        _ if size < 1e-5 && size > 0.0 => format!("{number:E}"),
        _ => number.to_string(),
    })
}

fn decimal(number: Numeric) -> Value {
    let scale = usize::from(number.scale());
    let mut text = format!("{:0width$}", number.value().unsigned_abs(), width = scale + 1);
    if scale > 0 {
        text.insert(text.len() - scale, '.');
    }
    if number.value() < 0 {
        text.insert(0, '-');
    }
    Value::Number(text)
}

fn moment(epoch: civil::DateTime, days: i64, seconds: i64) -> civil::DateTime {
    epoch.saturating_add(SignedDuration::from_secs(days * SECONDS_A_DAY + seconds))
}

fn stamp(moment: civil::DateTime) -> String {
    moment.strftime("%Y-%m-%d %T").to_string()
}

/// Whole seconds, and the rest as text with as many digits as the type has.
fn split_seconds(time: tiberius::time::Time) -> (i64, String) {
    let scale = time.scale().min(9);
    let (ticks, unit, width) = (time.increments(), 10u64.pow(scale.into()), usize::from(scale));
    let fraction = if scale == 0 { String::new() } else { format!(".{:0width$}", ticks % unit) };
    ((ticks / unit).cast_signed(), fraction)
}

fn datetime2(cell: DateTime2, offset_minutes: i64) -> String {
    let (seconds, fraction) = split_seconds(cell.time());
    stamp(moment(YEAR_ONE, cell.date().days().into(), seconds + offset_minutes * 60)) + &fraction
}
