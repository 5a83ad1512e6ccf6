use sluice_proof::split;
use sluice_types::{
    Code,
    Dialect::{self, Mssql, Mysql, Oracle, Postgres, Sqlite},
};

/// Each script has its pieces between `«` and `»`.
#[rustfmt::skip]
const SCRIPTS: &[(Dialect, &str)] = &[
    (Postgres, "\u{feff}«SELECT ';'»;; -- a; b\r\n«SELECT E'\\';', \"a;\"» /* ; /* ; */ ; */ ; /* end */"),
    (Postgres, "«DO $a$ BEGIN PERFORM $$;$$; END $a$»; «SELECT 1 AS a$$»; «SELECT $1»"),
    (Postgres, "«BEGIN»; «CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; SELECT 2; END»; «END»"),
    (Postgres, "«CREATE PROCEDURE p() BEGIN ATOMIC END»; «CREATE FUNCTION begin(atomic int) RETURNS int RETURN 1»; «SELECT 1»"),
    (Postgres, "«CREATE RULE r AS ON INSERT TO t DO (DELETE FROM a; DELETE FROM b)»; «SELECT 1»"),
    (Mysql, "DELIMITER //\n«CREATE PROCEDURE two() BEGIN SELECT 1; SELECT 'x;y//'; END»//\nDELIMITER ;\n«CALL two()»;"),
    (Mysql, "delimiter $$\r\n«SELECT 1; SELECT a»$$«SELECT `$$`» $$\r\nDELIMITER ;;\n«SELECT 2»;;"),
    (Mysql, "«SELECT 'a\\';'»; # b;\n«SELECT 1--1»; «SELECT delimiter FROM t»; «/*!40101 SET NAMES utf8 */»;"),
    (Mysql, "«CREATE DEFINER=`a`@`%` TRIGGER t BEFORE INSERT ON b FOR EACH ROW BEGIN IF IF(a, 1, 0) THEN SET @a = CASE WHEN b THEN 1 END; ELSEIF c THEN DROP TABLE IF EXISTS x; END IF; END»; «SELECT 1»"),
    (Mysql, "«CREATE PROCEDURE p() a: BEGIN b: LOOP LEAVE b; END LOOP b; REPEAT SET @a = REPEAT('a', 2); UNTIL 1 END REPEAT; WHILE 0 DO DO 1; END WHILE; CASE 1 WHEN 1 THEN BEGIN END; END CASE; END a»; «SELECT 1»"),
    (Mysql, "«CREATE FUNCTION f() RETURNS int RETURN CASE WHEN 1 THEN 2 END»; «BEGIN»; «BEGIN NOT ATOMIC FOR i IN 1..2 DO DO 1; END FOR; END»; «COMMIT»"),
    (Sqlite, "«BEGIN»; «CREATE TRIGGER t AFTER DELETE ON a BEGIN SELECT CASE 1 WHEN 1 THEN 2 END; DELETE FROM [b;]; END»; «END»;"),
    (Mssql, "«DECLARE @a int; SELECT @a;»\r\n go -- next\r\n«-- kept\nCREATE PROC p AS SELECT 'a\nGO\n' /*\nGO\n*/, 1 go»\nGO\nGO\n-- nothing\n"),
    (Oracle, "«SELECT q'[;']', 4\n/ 2 FROM dual»;\n«BEGIN NULL; END;»\n/\n«CREATE OR REPLACE PACKAGE p AS PROCEDURE a; END;»\r\n/\r\n«SELECT 1 FROM dual»\n/"),
];

#[test]
fn a_script_is_split_as_its_engines_client_would() {
    for &(dialect, marked) in SCRIPTS {
        let script = marked.replace(['«', '»'], "");
        let expected: Vec<&str> = marked.split(['«', '»']).skip(1).step_by(2).collect();
        let pieces = split(dialect, &script).unwrap();
        let found: Vec<&str> = pieces.into_iter().map(|piece| &script[piece.range]).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn go_repeats_its_batch() {
    let pieces = split(Mssql, "PRINT 1\nGO 3\nPRINT 2").unwrap();
    assert_eq!(Vec::from_iter(pieces.iter().map(|piece| piece.repeat)), [3, 1]);
}

#[test]
fn a_bad_script_is_refused_with_its_cause() {
    let large = " ".repeat((64 << 20) + 1);
    let cases = [
        (Postgres, "SELECT 1;\nSELECT $a$ b", Code::BadInput, "(line 2, column 8) opens a string"),
        (Mysql, "DELIMITER\nSELECT 1", Code::BadInput, "DELIMITER needs a delimiter"),
        (Mysql, "DELIMITER // SELECT 1//", Code::BadInput, "a line of its own"),
        (Mssql, "PRINT 1\nGO 99999999999", Code::Limit, "at most 1,000 times"),
        (Sqlite, &large, Code::Limit, "64 MiB"),
    ];
    for (dialect, script, code, cause) in cases {
        let error = split(dialect, script).unwrap_err();
        assert!(error.code == code && error.message.contains(cause), "{error:?}");
    }
}
