use std::process::Command;

use sluice_testkit::output_for;
use tempfile::TempDir;

use crate::subject::Subject;

const SET_UP: &str = "
    CREATE TABLE animal (id, name);
    CREATE VIRTUAL TABLE notes USING fts4 (body);
    CREATE VIRTUAL TABLE calm_search USING fts5 (name, content = 'animal');
    CREATE VIRTUAL TABLE calm_boxes USING rtree (id, low, high);
    CREATE VIEW calm (a, \"as\") AS WITH loud AS (SELECT * FROM animal) SELECT * FROM loud -- last
    ;
    CREATE VIEW loud AS SELECT optimize(notes) AS body FROM notes;
    CREATE VIEW [odd \"one] AS SELECT * FROM LOUD;
    CREATE VIEW unheard AS SELECT from_an_extension(1);
    CREATE VIRTUAL TABLE search USING fts5 (body, content = loud);
    CREATE VIRTUAL TABLE packed USING fts4 (body, compress=lower, uncompress=load_extension);
    CREATE VIRTUAL TABLE archive USING zipfile ('none.zip');";

#[tokio::test]
async fn views_and_virtual_tables_are_followed_afresh_on_each_call() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("zoo.db").display().to_string();
    let run = |script| output_for(Command::new("sqlite3").args(["-bail", &path]), script).unwrap();
    run(SET_UP);
    let subject = Subject::at(&path);
    subject
        .assert_reads(&[
            "SELECT * FROM calm, notes, calm_search, calm_boxes",
            "SELECT * FROM sqlite_schema",
        ])
        .await;
    subject
        .assert_holds(&[
            ("SELECT * FROM loud", "view loud, where `optimize`"),
            ("SELECT * FROM MAIN.'Loud'", "optimize"),
            ("SELECT 1 IN loud", "optimize"),
            ("SELECT * FROM `odd \"one`", "then view loud"),
            ("SELECT * FROM unheard", "`from_an_extension`"),
            ("SELECT * FROM search", "view loud"),
            ("SELECT * FROM search('x')", "view loud"),
            ("SELECT * FROM packed", "load_extension"),
            ("SELECT * FROM archive", "`zipfile` is not a module"),
        ])
        .await;
    subject.assert_reads(&["SELECT * FROM calm_search('otter')"]).await;

    // Latin-1, as an old program would have written it.
    run("CREATE TABLE bär (n); PRAGMA writable_schema = ON;
         INSERT INTO sqlite_schema VALUES
           ('view', 'l' || x'e4', 'l' || x'e4', 0, 'CREATE VIEW l' || x'e4' || ' AS SELECT * FROM loud'),
           ('view', 'old', 'old', 0, 'CREATE VIEW old AS SELECT * FROM \"l' || x'e4' || '\"');");
    subject.assert_reads(&["SELECT * FROM bär"]).await;
    subject.assert_holds(&[("SELECT * FROM old", "not in the catalog")]).await;

    run("DROP VIEW calm; CREATE VIEW calm AS SELECT * FROM loud;");
    subject.assert_holds(&[("SELECT * FROM calm", "optimize")]).await;
}
