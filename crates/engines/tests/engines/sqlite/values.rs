use sluice_types::{Code, Value, ValueKind};

use super::SqliteRig;
use crate::{client::failure, rig::Rig};

pub const STORED: &[(&str, &str, &str)] = &[
    ("INTEGER", "9223372036854775807", "9223372036854775807"),
    ("INTEGER", "-9223372036854775808", "-9223372036854775808"),
    ("INTEGER", "'not a number'", "not a number"),
    ("REAL", "3", "3.0"),
    ("REAL", "0.1", "0.1"),
    ("REAL", "0.0001", "0.0001"),
    ("REAL", "0.00001", "1.0e-05"),
    ("REAL", "123456789012345", "123456789012345.0"),
    ("REAL", "-1.5e300", "-1.5e+300"),
    ("REAL", "9e999", "Inf"),
    ("REAL", "-9e999", "-Inf"),
    ("DECIMAL(10,2)", "1.50", "1.5"),
    ("TEXT", "'123456789012345678901234567890.50'", "123456789012345678901234567890.50"),
    ("DATETIME", "'2029-07-04 23:45:10.250031'", "2029-07-04 23:45:10.250031"),
    ("DATE", "'0000-00-00'", "0000-00-00"),
    ("BOOLEAN", "true", "1"),
    ("JSON", r#"'{"k": 9007199254740995, "p": 1.10}'"#, r#"{"k": 9007199254740995, "p": 1.10}"#),
];

#[tokio::test]
async fn bytes_and_text_that_does_not_decode_are_kept() {
    let Some(rig) = SqliteRig::new() else { return };
    let sql = "SELECT x'00FF41', x'', CAST(x'41E9' AS TEXT), 'a' || char(0) || 'b', 'fine'";
    let result = rig.reader().await.result(sql).await;
    let expected = [
        Value::Bytes(vec![0, 0xff, 0x41]),
        Value::Bytes(Vec::new()),
        Value::Bytes(vec![0x41, 0xe9]),
        Value::Text("a\0b".into()),
        Value::Text("fine".into()),
    ];
    assert_eq!(result.rows, [expected]);
    assert_eq!(result.columns[0].kind, ValueKind::Binary);
    assert_eq!(
        result.rows[0][0].text().unwrap(),
        format!("0x{}", rig.sql("SELECT hex(x'00FF41');"))
    );
}

/// The shell rounds to 15 digits, which would show two different doubles alike.
#[tokio::test]
async fn a_double_has_every_digit_that_tells_it_apart() {
    let Some(rig) = SqliteRig::new() else { return };
    let sql = "SELECT 0.1 + 0.2, 9007199254740992.0, 1.7976931348623157e308";
    assert_eq!(
        rig.reader().await.rows(sql).await,
        "0.30000000000000004|9.007199254740992e+15|1.7976931348623157e+308"
    );
}

#[tokio::test]
async fn a_file_in_utf16_reads_as_text() {
    let Some(rig) = SqliteRig::new() else { return };
    std::fs::remove_file(rig.path()).unwrap();
    rig.sql("PRAGMA encoding = 'UTF-16be'; CREATE TABLE 订单 AS SELECT '🌳' AS 树;");
    let result = rig.reader().await.result("SELECT * FROM 订单").await;
    assert_eq!(
        (result.columns[0].name.as_str(), &result.rows[0][0]),
        ("树", &Value::Text("🌳".into()))
    );
}

#[tokio::test]
async fn a_name_that_does_not_decode_costs_nothing_else() {
    let Some(rig) = SqliteRig::new() else { return };
    rig.sql(
        "CREATE TABLE fine (n); CREATE TABLE old (caf_ t_pe DEFAULT 'caf_'); INSERT INTO old VALUES (7);
         PRAGMA writable_schema = ON;
         UPDATE sqlite_schema SET sql = replace(sql, '_', CAST(x'E9' AS TEXT));",
    );
    let mut reader = rig.reader().await;
    assert_eq!(reader.listing("main").await.len(), 2);
    assert_eq!(reader.described("main", "old").await.columns[0].name, "caf\u{fffd}");
    failure(reader.run("SELECT * FROM old").await, Code::Unsupported, &["not UTF-8"]);
    assert_eq!(reader.rows("SELECT count(*) FROM old").await, "1");
    assert_eq!(rig.writer().await.rows("SELECT * FROM old").await, "7");
}
