use sluice_engines::create_sqlite_file;

use super::SqliteRig;
use crate::rig::Rig;

#[tokio::test]
async fn what_lives_only_in_the_create_statement_is_described() {
    let Some(rig) = SqliteRig::new() else { return };
    rig.sql(
        r#"CREATE TABLE Parent (id INTEGER PRIMARY KEY AUTOINCREMENT);
           CREATE TABLE t ( -- check (this), is a comment
             "a,(" DECIMAL(5, 2) DEFAULT 'CHECK (1)' CHECK ("a,(" IN (1, 2)),
             twice AS ("a,(" * 2) STORED,
             parent REFERENCES PARENT);
           CREATE INDEX by_sum ON t (parent, abs(twice + 1));
           CREATE TRIGGER quiet AFTER DELETE ON T BEGIN SELECT 1; END;
           INSERT INTO t VALUES (1, NULL), (2, NULL); ANALYZE;"#,
    );
    let mut reader = rig.reader().await;
    assert_eq!(reader.listing("main").await.len(), 2);
    let table = reader.described("main", "t").await;
    assert_eq!(table.object.estimated_rows, Some(2));
    assert_eq!(table.checks, [r#"CHECK ("a,(" IN (1, 2))"#]);
    assert_eq!(table.columns[1].default.as_deref(), Some(r#"GENERATED ALWAYS AS ("a,(" * 2)"#));
    assert_eq!(table.indexes[0].columns, ["parent", "abs(twice + 1)"]);
    assert_eq!(table.triggers.len(), 1);
    let parent = &table.foreign_keys[0].to;
    assert_eq!((&*parent.table, &parent.columns[..]), ("Parent", &["id".to_owned()][..]));
    assert!(!reader.described("main", "Parent").await.columns[0].nullable);
}

#[tokio::test]
async fn a_broken_view_or_a_missing_module_costs_nothing_else() {
    let Some(rig) = SqliteRig::new() else { return };
    rig.sql(
        "CREATE TABLE gone (n); CREATE VIEW stale AS SELECT n FROM gone; DROP TABLE gone;
         CREATE TABLE sound (id PRIMARY KEY, other REFERENCES sound);
         PRAGMA writable_schema = ON;
         INSERT INTO sqlite_schema VALUES
           ('table', 'spatial', 'spatial', 0, 'CREATE VIRTUAL TABLE spatial USING absent(x)');",
    );
    let mut reader = rig.reader().await;
    for (name, part) in [("stale", "FROM gone"), ("spatial", "USING absent")] {
        assert!(reader.described("main", name).await.definition.unwrap().contains(part));
    }
    assert_eq!(reader.described("main", "sound").await.foreign_keys.len(), 1);
    assert_eq!(reader.search(&["s".to_owned()], None, 10).await.unwrap().len(), 3);
}

#[tokio::test]
async fn an_attached_file_is_a_schema_of_that_session() {
    let Some(rig) = SqliteRig::new() else { return };
    let other = rig.folder.path().join("other.db");
    create_sqlite_file(&other, "CREATE TABLE far (n PRIMARY KEY)").unwrap();
    let mut writer = rig.writer().await;
    writer.result(&format!("ATTACH '{}' AS \"an other\"", other.display())).await;
    assert_eq!(writer.schemas().await.unwrap(), ["main", "an other"]);
    assert_eq!(writer.described("an other", "far").await.primary_key, ["n"]);
}
