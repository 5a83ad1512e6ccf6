use sluice_proof::{Judgement, judge};
use sluice_types::Dialect::{Mssql, Mysql, Oracle, Postgres, Sqlite};

/// The flags that are set, then the tables that are written.
fn summary(Judgement { shape, written, .. }: Judgement) -> String {
    let flags = [
        (shape.unfiltered, "unfiltered"),
        (shape.has_ddl, "ddl"),
        (shape.needs_no_transaction, "outside"),
        (shape.commits_implicitly, "commits"),
    ];
    let flags = flags.into_iter().filter(|(set, _)| *set).map(|(_, name)| name.to_owned());
    let control = shape.transaction.map(|control| format!("{control:?}"));
    Vec::from_iter(flags.chain(control).chain(written)).join(" ")
}

#[test]
fn a_statement_has_its_shape() {
    #[rustfmt::skip]
    let cases = [
        (Postgres, "UPDATE ONLY S.\"T\" SET a = (SELECT 1 WHERE b) -- WHERE", "unfiltered s.T"),
        (Postgres, "DELETE FROM t USING u WHERE a", "t"),
        (Postgres, "WITH d AS (DELETE FROM t RETURNING *) INSERT INTO u SELECT * FROM d WHERE a", "unfiltered t u"),
        (Postgres, "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET a = 2", "t"),
        (Postgres, "EXPLAIN ANALYZE DELETE FROM t", "unfiltered t"),
        (Postgres, "EXPLAIN DELETE FROM t", ""),
        (Postgres, "SELECT 1 INTO t", "ddl"),
        (Postgres, "(SELECT 1 INTO t) UNION SELECT 2", "ddl"),
        (Postgres, "TRUNCATE TABLE t, u CASCADE", "ddl t u"),
        (Postgres, "CREATE UNIQUE INDEX CONCURRENTLY i ON t (a)", "ddl outside"),
        (Postgres, "VACUUM", "outside"),
        (Postgres, "START TRANSACTION", "Begin"),
        (Postgres, "END", "Commit"),
        (Postgres, "BEGIN ISOLATION LEVEL SERIALIZABLE", "Other"),
        (Postgres, "ABORT WORK", "Rollback"),
        (Sqlite, "ROLLBACK TO a", "Other"),
        (Postgres, "COMMIT AND CHAIN", "Other"),
        (Postgres, "PREPARE TRANSACTION 'a'", "Other"),
        (Postgres, "SET LOCAL transaction_read_only = off", "Other"),
        (Mysql, "UPDATE LOW_PRIORITY t a JOIN d.u b ON a.x = b.x SET a.y = 1", "unfiltered d.u t"),
        (Mysql, "SET STATEMENT max_statement_time = 1 FOR DELETE FROM t LIMIT 1", "unfiltered t"),
        (Mysql, "/*!50000 DROP TABLE t */", "ddl commits"),
        (Mysql, "CREATE TEMPORARY TABLE t (a int)", "ddl"),
        (Mysql, "CALL p()", "commits"),
        (Mysql, "SET @@session.autocommit = 1", "commits Other"),
        (Mysql, "SET @a = 1", ""),
        (Sqlite, "INSERT OR REPLACE INTO [t] VALUES (1)", "t"),
        (Sqlite, "PRAGMA foreign_keys = ON", "outside"),
        (Sqlite, "PRAGMA foreign_keys", ""),
        (Sqlite, "EXPLAIN QUERY PLAN DELETE FROM t", ""),
        (Mssql, "DELETE TOP (1) t SELECT 1 FROM u WHERE a = 1", "unfiltered t"),
        (Mssql, "IF 1 = 1 BEGIN DROP TABLE t END", "ddl"),
        (Mssql, "UPDATE t SET a = CASE WHEN b = 1 THEN 1 ELSE 2 END WHERE a = 1 COMMIT", "Other t"),
        (Mssql, "MERGE t USING u ON a = b WHEN MATCHED THEN UPDATE SET a = 1 WHEN NOT MATCHED BY SOURCE THEN DELETE;", "t"),
        (Mssql, "CREATE TABLE t (a int REFERENCES u ON DELETE SET NULL ON UPDATE CASCADE)", "ddl"),
        (Mssql, "CREATE PROC p AS BEGIN TRAN DELETE t COMMIT", "ddl"),
        (Mssql, "BEGIN TRAN", "Begin"),
        (Mssql, "ALTER DATABASE d SET SINGLE_USER WITH ROLLBACK IMMEDIATE", "ddl outside"),
        (Oracle, "DELETE t", "unfiltered T"),
        (Oracle, "CREATE TABLE t (a NUMBER)", "ddl commits"),
    ];
    let found = cases.map(|(dialect, sql, _)| (dialect, sql, summary(judge(dialect, sql))));
    let wrong = found.iter().zip(cases).filter(|(found, case)| found.2 != case.2);
    assert_eq!(Vec::from_iter(wrong), []);
}
