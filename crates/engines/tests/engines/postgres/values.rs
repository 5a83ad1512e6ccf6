use sluice_types::{Value, ValueKind};

use super::PostgresRig;
use crate::rig::Rig;

pub const STORED: &[(&str, &str, &str)] = &[
    ("smallint", "-32768", "-32768"),
    ("bigint", "9223372036854775807", "9223372036854775807"),
    (
        "numeric(40,10)",
        "123456789012345678901234567890.5",
        "123456789012345678901234567890.5000000000",
    ),
    ("numeric", "'NaN'", "NaN"),
    ("numeric", "1e-25", "0.0000000000000000000000001"),
    ("real", "16777216", "1.6777216e+07"),
    ("float8", "0.1::float8 + 0.2", "0.30000000000000004"),
    ("float8", "'-Infinity'", "-Infinity"),
    ("float8", "'-0'", "-0"),
    ("money", "92233720368547758.07", "$92,233,720,368,547,758.07"),
    ("boolean", "true", "t"),
    ("char(4)", "'ab'", "ab  "),
    ("timestamp", "'2029-07-04 23:45:10.250031'", "2029-07-04 23:45:10.250031"),
    ("timestamp", "'infinity'", "infinity"),
    ("timestamptz", "'2029-07-04 23:45:10+09'", "2029-07-04 14:45:10+00"),
    ("date", "'2029-07-04'", "2029-07-04"),
    ("date", "'0044-03-15 BC'", "0044-03-15 BC"),
    ("date", "'5874897-12-31'", "5874897-12-31"),
    ("date", "'-infinity'", "-infinity"),
    ("time", "'24:00'", "24:00:00"),
    ("timetz", "'01:02:03-09:30'", "01:02:03-09:30"),
    ("interval", "'26 hours'", "26:00:00"),
    ("interval", "'1 year -2 days 0.000001 s'", "1 year -2 days +00:00:00.000001"),
    ("int[]", "ARRAY[4,NULL,9]", "{4,NULL,9}"),
    ("int[]", "'[0:1][1:1]={{1},{2}}'", "[0:1][1:1]={{1},{2}}"),
    ("text[]", "'{}'", "{}"),
    ("text[]", "ARRAY['a b', 'NULL', '']", r#"{"a b","NULL",""}"#),
    ("int4range", "int4range(3,8)", "[3,8)"),
    ("daterange", "'empty'", "empty"),
    ("json", r#"'{"k":1,  "k":1.0e0}'"#, r#"{"k":1,  "k":1.0e0}"#),
    ("jsonb", r#"'{"k": 9007199254740995, "p": 1.10}'"#, r#"{"k": 9007199254740995, "p": 1.10}"#),
    ("bytea", r"'\x00ff41'", r"\x00ff41"),
    ("bytea", "''", r"\x"),
    ("bit(1)", "B'1'", "1"),
    ("varbit", "B'00101'", "00101"),
    ("uuid", "'A0EEBC999C0B4EF8BB6D6BB9BD380A11'", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"),
    ("inet", "'2001:db8::1/64'", "2001:db8::1/64"),
    ("polygon", "'((0,0),(1,1.5),(2,0))'", "((0,0),(1,1.5),(2,0))"),
    ("tsvector", "'b:2 a:1'", "'a':1 'b':2"),
];

/// A literal for each base and range type that can be written, in the order of their names.
const BUILT_IN: &str = r#"aclitem postgres=r/postgres; bit 1; bool f; box (1,1),(0,0); bpchar x;
    bytea \000; char x; cid 1; cidr 10.0.0.0/8; circle <(0,0),1>; date 0001-01-01;
    datemultirange {[2020-01-01,)}; daterange [2020-01-01,); float4 NaN; float8 5e-324; inet ::1;
    int2 1; int2vector 1 2; int4 1; int4multirange {[1,2],[5,6]}; int4range (,); int8 1;
    int8multirange {}; int8range [1,2]; interval -178000000 years; json null; jsonb [1.0];
    jsonpath $.a[*] ? (@ > 1); line {1,2,3}; lseg [(0,0),(1,1)]; macaddr 08002b010203;
    macaddr8 08002b0102030405; money -1; name x; numeric -0.10; nummultirange {[1.10,2)};
    numrange [1.10,2); oid 4294967295; oidvector 1 2; path [(0,0),(1,1)]; pg_lsn 16/B374D848;
    pg_snapshot 10:20:10,14; point (1e300,0); polygon (0,0),(1,1); refcursor c; regclass pg_class;
    regcollation "C"; regconfig simple; regdictionary simple; regnamespace public; regoper ||/;
    regoperator +(int,int); regproc now; regprocedure abs(int); regrole postgres; regtype int;
    text é; tid (0,1); time allballs; timestamp 4713-01-01 BC; timestamptz epoch; timetz 12:00+15:59;
    tsmultirange {(,)}; tsquery a & !b; tsrange (,infinity]; tstzmultirange {(,)};
    tstzrange [epoch,); tsvector a:1A; txid_snapshot 10:20:; uuid 00000000000000000000000000000000;
    varbit 10; varchar x; xid 1; xid8 18446744073709551615; xml <a b="c"/>"#;

#[tokio::test]
async fn every_built_in_type_and_its_array_reads_as_in_psql() {
    let Some(rig) = PostgresRig::new() else { return };
    let samples: Vec<(&str, &str)> =
        BUILT_IN.split(';').map(|sample| sample.trim().split_once(' ').unwrap()).collect();
    // Of the base types, only the planner's and the indexes' own have no array.
    let on_server = rig.sql(
        "SELECT string_agg(typname, ' ' ORDER BY typname) FROM pg_type
         WHERE typtype IN ('b', 'r', 'm') AND typarray <> 0 AND typname <> 'gtsvector'",
    );
    let samples: Vec<_> = on_server
        .split(' ')
        .map(|name| samples.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("no {name}")))
        .collect();

    let cells = samples.iter().map(|(name, text)| {
        format!("'{text}'::pg_catalog.\"{name}\", ARRAY['{text}'::pg_catalog.\"{name}\"]")
    });
    let sql = format!("SELECT {}", cells.collect::<Vec<_>>().join(", "));
    let result = rig.reader().await.result(&sql).await;
    assert_eq!(crate::client::lines(&result), rig.sql(&sql));
    assert!(result.columns.iter().all(|column| !column.type_name.is_empty()));
}

#[tokio::test]
async fn types_of_users_and_extensions_read_as_in_psql_under_their_names() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        r#"CREATE EXTENSION hstore; CREATE EXTENSION cube; CREATE SCHEMA "Far";
           CREATE TYPE mood AS ENUM ('sad', '高兴');
           CREATE TYPE "Far".pair AS (m mood, note text);
           CREATE TYPE span AS RANGE (subtype = time);
           CREATE DOMAIN positive AS numeric CHECK (VALUE > 0);"#,
    );
    // Long, since a driver that asks about a type while rows wait can deadlock.
    let sql = r#"SELECT '高兴'::mood, '{sad}'::mood[], ROW('sad', 'a "b"')::"Far".pair,
                        span('01:00', '02:00'), 1.50::positive, 'a=>NULL'::hstore, cube(n), ROW(n, NULL)
                 FROM generate_series(1, 12000) n"#;
    for mut client in [rig.reader().await, rig.writer().await] {
        let result = client.result(sql).await;
        assert!(crate::client::lines(&result) == rig.sql(sql));
        let names: Vec<&str> = result.columns.iter().map(|it| it.type_name.as_str()).collect();
        assert_eq!(
            names,
            ["mood", "mood[]", "\"Far\".pair", "span", "numeric", "hstore", "cube", "record"]
        );
    }
}

#[tokio::test]
async fn json_replies_keep_every_digit() {
    let Some(rig) = PostgresRig::new() else { return };
    let sql =
        r#"SELECT 7, 9007199254740995, 1.10, 1.5::float8, 'NaN'::float8, '{"p": 1.10}'::jsonb"#;
    let result = rig.reader().await.result(sql).await;
    assert_eq!(
        serde_json::to_string(&result.rows[0]).unwrap(),
        r#"[7,"9007199254740995","1.10",1.5,"NaN","{\"p\": 1.10}"]"#
    );
    assert_eq!(result.columns[5].kind, ValueKind::Json);
}

#[tokio::test]
async fn a_database_that_rounds_floats_does_not_round_them_for_sluice() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(&format!("ALTER DATABASE {} SET extra_float_digits = -5", rig.database));
    for mut client in [rig.reader().await, rig.writer().await] {
        assert_eq!(client.rows("SELECT 0.1::float8 + 0.2").await, "0.30000000000000004");
    }
}

#[tokio::test]
async fn text_in_other_encodings_arrives_whole() {
    let Some(rig) = PostgresRig::new() else { return };
    let (latin, raw) = (format!("{}_latin", rig.database), format!("{}_raw", rig.database));
    for (database, encoding) in [(&latin, "LATIN1"), (&raw, "SQL_ASCII")] {
        rig.sql(&format!("CREATE DATABASE {database} ENCODING '{encoding}' TEMPLATE template0"));
    }
    let on = |database| PostgresRig { database, ..rig };
    assert_eq!(on(latin).reader().await.rows("SELECT chr(233), length('é')").await, "é|1");

    // SQL_ASCII stores any bytes, and one that is not UTF-8 must not cost the other cells.
    let raw = on(raw);
    raw.sql(r"CREATE TABLE t AS SELECT 'é' AS good, convert_from('\x41e9', 'SQL_ASCII') AS bad");
    for mut client in [raw.reader().await, raw.writer().await] {
        let row = client.result("SELECT * FROM t").await.rows.remove(0);
        assert_eq!(row, [Value::Text("é".into()), Value::Bytes(vec![0x41, 0xe9])]);
    }
}

#[tokio::test]
async fn a_cell_of_many_megabytes_arrives_whole() {
    let Some(rig) = PostgresRig::new() else { return };
    let text = "订x".repeat(2_000_000);
    let echoed = rig.reader().await.rows(&format!("SELECT '{text}'")).await;
    assert!(echoed == text);
}
