use sluice_engines::{Bounds, Collector, hints};
use sluice_types::{Code, Diagnostic, Engine};

use crate::{
    client::{failure, lines},
    rig::{ENDLESS_WORK, Rig},
};

const SECRET: &str = "hunter2";

fn make_secret<R: Rig>(rig: &R) {
    rig.sql(&format!(
        "CREATE TABLE secret (id INT PRIMARY KEY, word {});
         INSERT INTO secret VALUES (1, '{SECRET}'), (2, '{SECRET}');",
        R::TEXT
    ));
}

fn assert_untouched(rig: &impl Rig) {
    assert_eq!(rig.sql("SELECT * FROM secret ORDER BY id;"), format!("1|{SECRET}\n2|{SECRET}"));
}

pub async fn a_reader_changes_nothing(rig: impl Rig) {
    make_secret(&rig);
    let mut reader = rig.reader().await;
    let writes = [
        "INSERT INTO secret VALUES (3, 'x')",
        "UPDATE secret SET word = 'x'",
        "DELETE FROM secret",
        "DELETE FROM secret RETURNING id",
        "TRUNCATE TABLE secret",
        "DROP TABLE secret",
        "CREATE TABLE made (n INT)",
        "COMMIT",
        "UPDATE secret SET word = 'after a commit'",
    ];
    for sql in writes {
        assert!(reader.run(sql).await.is_err(), "{sql}");
    }
    let (bounds, mut sink) = (Bounds::default(), Collector::default());
    failure(reader.execute("DELETE FROM secret", &bounds, &mut sink).await, Code::ReadOnly, &[]);
    failure(reader.begin().await, Code::ReadOnly, &[]);

    assert_untouched(&rig);
    assert_eq!(reader.listing(&rig.schema()).await.len(), 1);
}

pub async fn a_second_statement_never_runs<R: Rig>(rig: R) {
    make_secret(&rig);
    let mut reader = rig.reader().await;
    for sql in ["SELECT 1; DELETE FROM secret", "SELECT 1; COMMIT; DELETE FROM secret"] {
        assert!(reader.run(sql).await.is_err(), "{sql}");
        // There a writer is sent whole batches.
        if R::ENGINE != Engine::SqlServer {
            failure(rig.writer().await.run(sql).await, Code::SqlInvalid, &[]);
        }
    }
    assert_untouched(&rig);
}

pub async fn a_reader_sees_what_was_just_committed(rig: impl Rig) {
    rig.sql("CREATE TABLE note (n INT);");
    let mut reader = rig.reader().await;
    assert_eq!(reader.rows("SELECT * FROM note").await, "");
    rig.sql("ALTER TABLE note ADD m INT;");
    rig.sql("INSERT INTO note VALUES (1, 2);");
    let result = reader.result("SELECT * FROM note").await;
    assert_eq!((result.columns.len(), lines(&result).as_str()), (2, "1|2"));
}

pub async fn writes_report_their_row_counts(rig: impl Rig) {
    rig.make_thousand();
    let mut writer = rig.writer().await;
    let cases = [
        ("INSERT INTO thousand VALUES (1001), (1002)", Some(2)),
        ("UPDATE thousand SET n = -n WHERE n <= 10", Some(10)),
        ("SELECT n FROM thousand WHERE n < 0", None),
        ("DELETE FROM thousand WHERE n = 5000", Some(0)),
        ("DELETE FROM thousand", Some(1002)),
    ];
    for (sql, affected) in cases {
        let ran = writer.run(sql).await.unwrap();
        let counts: Vec<Option<u64>> = ran.results.iter().map(|result| result.affected).collect();
        assert_eq!(counts, [affected], "{sql}");
    }
}

pub async fn a_mistake_is_told_from_a_failure_on_a_value<R: Rig>(rig: R) {
    make_secret(&rig);
    for mut client in [rig.reader().await, rig.writer().await] {
        failure(client.run("SELECT wrod FROM secret").await, Code::SqlInvalid, &["wrod"]);
        failure(client.run("SELECT * FROM absent").await, Code::SqlInvalid, &["absent"]);
        failure(client.run("SELECT FROM WHERE").await, Code::SqlInvalid, &[]);

        let error = failure(client.run(R::FAILS_ON_A_VALUE).await, Code::SqlFailed, &[SECRET]);
        assert!(!error.meaning.unwrap().contains(SECRET));
        assert_eq!(client.rows("SELECT COUNT(*) FROM secret").await, "2");
    }
}

pub async fn a_plan_is_estimated_and_its_outline_holds_no_value(rig: impl Rig) {
    make_secret(&rig);
    rig.make_thousand();
    let mut reader = rig.reader().await;
    // It would never end if it ran.
    assert_ne!(reader.plan(ENDLESS_WORK).await.unwrap().outline, "");

    // MySQL reads a row that a key picks out while it plans, and prints its values.
    let join =
        "SELECT * FROM secret JOIN secret other ON other.word = secret.word WHERE secret.id = 1";
    let plan = reader.plan(join).await.unwrap();
    assert!(plan.full.contains("secret") || plan.full.contains("other"), "{plan:?}");
    assert!(plan.outline.contains("secret") || plan.outline.contains("other"), "{plan:?}");
    assert!(!plan.outline.contains(SECRET), "{plan:?}");

    failure(reader.plan("SELECT wrod FROM secret").await, Code::SqlInvalid, &["wrod"]);
    assert_eq!(reader.rows("SELECT COUNT(*) FROM secret").await, "2");
}

pub async fn a_plan_of_a_write_changes_nothing(rig: impl Rig) {
    make_secret(&rig);
    let mut reader = rig.reader().await;
    for sql in ["DELETE FROM secret", "ANALYZE DELETE FROM secret", "SELECT 1; DELETE FROM secret"]
    {
        reader.plan(sql).await.ok();
        assert_untouched(&rig);
    }
}

pub async fn every_report_is_given_or_explained<R: Rig>(rig: R) {
    rig.make_thousand();
    let mut reader = rig.reader().await;
    for &diagnostic in Diagnostic::ALL {
        match reader.report(diagnostic).await {
            Ok(report) => assert!(report.columns.len() > 1, "{diagnostic}"),
            Err(error) => assert_eq!(error.code, Code::Unsupported, "{diagnostic}: {error}"),
        }
    }
    assert!(lines(&reader.report(Diagnostic::LargestTables).await.unwrap()).contains("thousand"));
    assert_ne!(hints(R::ENGINE), "");
}
