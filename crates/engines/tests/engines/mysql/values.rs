use sluice_types::{Value, ValueKind};

use super::rig::MysqlRig;
use crate::rig::Rig;

pub const STORED: &[(&str, &str, &str)] = &[
    ("TINYINT", "-128", "-128"),
    ("BOOLEAN", "TRUE", "1"),
    ("MEDIUMINT UNSIGNED", "16777215", "16777215"),
    ("INT(5) ZEROFILL", "42", "00042"),
    ("BIGINT", "-9223372036854775808", "-9223372036854775808"),
    ("BIGINT UNSIGNED", "18446744073709551613", "18446744073709551613"),
    (
        "DECIMAL(40,10)",
        "123456789012345678901234567890.5",
        "123456789012345678901234567890.5000000000",
    ),
    ("DECIMAL(30,30)", "-1e-30", "-0.000000000000000000000000000001"),
    ("FLOAT", "0.1", "0.1"),
    ("DOUBLE", "0.1e0 + 0.2e0", "0.30000000000000004"),
    ("DOUBLE", "1.7976931348623157e308", "1.7976931348623157e308"),
    ("DATE", "'1000-01-01'", "1000-01-01"),
    ("DATETIME(6)", "'2029-07-04 23:45:10.250031'", "2029-07-04 23:45:10.250031"),
    ("DATETIME(3)", "'9999-12-31 23:59:59.9'", "9999-12-31 23:59:59.900"),
    ("TIMESTAMP(6)", "'2029-07-04 23:45:10.250031'", "2029-07-04 23:45:10.250031"),
    ("TIME", "'-838:59:59'", "-838:59:59"),
    ("TIME(6)", "'26:00:00.000001'", "26:00:00.000001"),
    ("YEAR", "0", "0000"),
    ("CHAR(4)", "'ab'", "ab"),
    ("VARCHAR(4) COLLATE utf8mb4_bin", "'é '", "é "),
    ("LONGTEXT", "'订单 🌳'", "订单 🌳"),
    ("ENUM('oak', 'it''s')", "2", "it's"),
    ("SET('a', 'b', 'c')", "'c,a'", "a,c"),
    ("JSON", r#"'{"k": 9007199254740995, "p": [1.5]}'"#, r#"{"k": 9007199254740995, "p": [1.5]}"#),
    ("BINARY(3)", "x'00FF41'", "0x00FF41"),
    ("VARBINARY(3)", "'abc'", "0x616263"),
    ("BLOB", "''", "0x"),
    ("POINT", "POINT(1, 2)", "0x000000000101000000000000000000F03F0000000000000040"),
];

/// The engine's own client prints these as control characters or as hex.
pub async fn bits_read_as_numbers(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE flag (one BIT(1), eight BIT(8), wide BIT(64));
         INSERT INTO flag VALUES (b'1', 49, 18446744073709551615)",
    );
    let expected = rig.sql("SELECT one + 0, eight + 0, wide + 0 FROM flag");
    assert_eq!(expected, "1|49|18446744073709551615");
    let mut reader = rig.reader().await;
    for sql in [
        "SELECT * FROM flag",
        "SELECT * FROM (SELECT DISTINCT * FROM flag) AS derived",
        "SELECT * FROM flag UNION SELECT * FROM flag",
        "SELECT one, eight, wide FROM flag GROUP BY one, eight, wide ORDER BY 1",
    ] {
        assert_eq!(reader.rows(sql).await, expected, "{sql}");
    }
    for call in ["MAX({})", "COALESCE({}, {})", "(SELECT {} FROM flag)"] {
        let [one, wide] = ["one", "wide"].map(|column| call.replace("{}", column));
        let sql = format!("SELECT {one}, {wide} FROM flag");
        assert_eq!(reader.rows(&sql).await, "1|18446744073709551615", "{sql}");
    }
}

pub async fn dates_that_no_calendar_has_stay_distinct(rig: MysqlRig) {
    rig.sql(
        "SET sql_mode = 'ALLOW_INVALID_DATES';
         CREATE TABLE diary (id INT, day DATE, moment DATETIME);
         INSERT INTO diary VALUES (1, '0000-00-00', '0000-00-00'), (2, '2027-05-00', '2027-02-31'),
                                  (3, NULL, NULL)",
    );
    let sql = "SELECT day, moment FROM diary ORDER BY id";
    let expected = "0000-00-00|0000-00-00 00:00:00\n2027-05-00|2027-02-31 00:00:00\nNULL|NULL";
    assert_eq!(rig.reader().await.rows(sql).await, expected);
    assert_eq!(rig.sql(sql), expected);
}

pub async fn text_of_any_character_set_arrives_whole(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE sign (a TEXT CHARSET latin1, b TEXT CHARSET gbk, c TEXT CHARSET utf16);
         INSERT INTO sign VALUES ('€é', '订单', '🌳')",
    );
    let mut reader = rig.reader().await;
    assert_eq!(reader.rows("SELECT * FROM sign").await, "€é|订单|🌳");

    // The server takes half a surrogate pair for text, and Unicode does not.
    let result = reader.result("SELECT _ucs2 x'D800', 'next'").await;
    assert_eq!(result.rows, [[Value::Bytes(vec![0xED, 0xA0, 0x80]), Value::Text("next".into())]]);
}

pub async fn columns_name_their_types(rig: MysqlRig) {
    let cases = [
        ("BIGINT UNSIGNED", "bigint unsigned", ValueKind::Number),
        ("DECIMAL(9,2)", "decimal", ValueKind::Number),
        ("BIT(3)", "bit", ValueKind::Number),
        ("DATETIME", "datetime", ValueKind::Other),
        ("VARCHAR(9) COLLATE utf8mb4_bin", "varchar", ValueKind::Text),
        ("ENUM('a')", "enum", ValueKind::Text),
        ("VARBINARY(9)", "varbinary", ValueKind::Binary),
        ("TEXT", "text", ValueKind::Text),
        ("BLOB", "blob", ValueKind::Binary),
        ("GEOMETRY", "geometry", ValueKind::Binary),
    ];
    let columns: Vec<_> = cases.iter().zip('a'..).map(|(it, c)| format!("{c} {}", it.0)).collect();
    rig.sql(&format!("CREATE TABLE sample ({})", columns.join(", ")));
    let result = rig.reader().await.result("SELECT * FROM sample").await;
    let found: Vec<_> = result.columns.iter().map(|it| (it.type_name.as_str(), it.kind)).collect();
    assert_eq!(found, cases.map(|(_, name, kind)| (name, kind)));
}

pub async fn a_cell_may_span_packets(rig: MysqlRig) {
    let result = rig.reader().await.result("SELECT REPEAT('a', 9e6), REPEAT('b', 9e6)").await;
    assert!(result.rows == [["a", "b"].map(|letter| Value::Text(letter.repeat(9_000_000)))]);
}
