use sluice_types::{Code, Diagnostic, ObjectKind};

use super::rig::MysqlRig;
use crate::{
    client::{Client, failure, lines},
    rig::Rig,
};

pub async fn a_description_has_comments_defaults_labels_and_partitions(rig: MysqlRig) {
    rig.sql(
        r"CREATE TABLE visit (
            id INT AUTO_INCREMENT PRIMARY KEY,
            mood ENUM('it''s', 'a,b', 'c\\d') DEFAULT 'a,b' COMMENT '心情',
            note VARCHAR(40) DEFAULT 'NULL',
            seen TIMESTAMP NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
            size INT AS (CHAR_LENGTH(note)),
            INDEX opening (note(5))
          ) COMMENT 'Who came' PARTITION BY RANGE (id)
            (PARTITION early VALUES LESS THAN (9), PARTITION after_that VALUES LESS THAN MAXVALUE);
          CREATE TRIGGER tidy BEFORE INSERT ON visit FOR EACH ROW SET NEW.note = TRIM(NEW.note)",
    );
    let mut reader = rig.reader().await;
    let visit = reader.described(&rig.database, "visit").await;
    assert_eq!(visit.object.comment.as_deref(), Some("Who came"));
    assert_eq!(visit.columns[1].comment.as_deref(), Some("心情"));
    assert_eq!(visit.columns[1].enum_labels, ["it's", "a,b", r"c\d"]);
    let default = |at: usize| visit.columns[at].default.clone().unwrap().replace("()", "");
    assert_eq!(
        [0, 1, 2, 3, 4].map(|at| default(at).to_uppercase()),
        [
            "AUTO_INCREMENT",
            "'A,B'",
            "'NULL'",
            "CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP",
            "GENERATED ALWAYS AS (CHAR_LENGTH(`NOTE`))"
        ]
    );
    assert!(visit.indexes.iter().any(|index| index.columns == ["note(5)"]));
    assert_eq!(visit.partitions, ["early", "after_that"]);
    assert_eq!(visit.triggers, ["tidy BEFORE INSERT"]);

    for word in ["came", "心情"] {
        let found = reader.search(&[word.to_owned()], Some(&rig.database), 9).await.unwrap();
        assert_eq!(found.len(), 1, "{word}");
    }
}

pub async fn routines_are_listed_with_their_text(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE `a.b` (n INT);
         CREATE FUNCTION `a.b`(n INT) RETURNS INT NO SQL COMMENT 'Doubles' RETURN n * 2;
         CREATE PROCEDURE `a.b`() SELECT 41",
    );
    let mut reader = rig.reader().await;
    let [table, function, procedure] = &reader.listing(&rig.database).await[..] else { panic!() };
    let kinds = [table.kind, function.kind, procedure.kind];
    assert_eq!(kinds, [ObjectKind::Table, ObjectKind::Function, ObjectKind::Procedure]);
    assert_eq!(function.comment.as_deref(), Some("Doubles"));
    assert!(reader.describe(function).await.unwrap().definition.unwrap().contains("n * 2"));
    assert!(reader.describe(procedure).await.unwrap().definition.unwrap().contains("SELECT 41"));

    let (target, secrets) = rig.account("caller", "EXECUTE", "");
    let mut caller = Client::reach(&target, &secrets).await.unwrap();
    assert_eq!(caller.describe(function).await.unwrap().definition, None);
}

pub async fn names_that_differ_in_case_stay_apart(rig: MysqlRig) {
    if rig.sql("SELECT @@lower_case_table_names") != "0" {
        return;
    }
    rig.sql(
        "CREATE TABLE item (small INT PRIMARY KEY); CREATE TABLE Item (large INT PRIMARY KEY);
         CREATE TABLE part (n INT, FOREIGN KEY (n) REFERENCES Item (large));
         CREATE TRIGGER watch BEFORE INSERT ON Item FOR EACH ROW DO 0",
    );
    let mut reader = rig.reader().await;
    for (name, key, attached) in [("item", "small", 0), ("Item", "large", 1)] {
        let table = reader.described(&rig.database, name).await;
        assert_eq!((table.object.name.as_str(), table.columns.len()), (name, 1));
        assert_eq!(table.primary_key, [key]);
        assert_eq!((table.referenced_by.len(), table.triggers.len()), (attached, attached));
    }
}

pub async fn a_limited_login_is_told_what_it_lacks(rig: MysqlRig) {
    rig.sql(
        "CREATE TABLE hall (id INT PRIMARY KEY); CREATE VIEW front AS SELECT id FROM hall;
         CREATE TABLE seat (hall INT, FOREIGN KEY (hall) REFERENCES hall (id))",
    );
    let (target, secrets) = rig.account("viewer", "SELECT", "");
    let mut reader = Client::reach(&target, &secrets).await.unwrap();
    let view = reader.described(&rig.database, "front").await;
    assert_eq!((view.columns.len(), view.definition), (1, None));
    assert_eq!(reader.described(&rig.database, "hall").await.referenced_by.len(), 1);
    failure(reader.plan("SELECT * FROM front").await, Code::Privilege, &["SHOW VIEW"]);

    assert!(lines(&reader.report(Diagnostic::LargestTables).await.unwrap()).contains("hall"));
    for (diagnostic, needed) in [
        (Diagnostic::Activity, "PROCESS"),
        (Diagnostic::BlockingLocks, "PROCESS"),
        (Diagnostic::SlowStatements, "performance_schema"),
        (Diagnostic::UnusedIndexes, "performance_schema"),
        (Diagnostic::MissingIndexes, "performance_schema"),
    ] {
        failure(reader.report(diagnostic).await, Code::Privilege, &[needed]);
    }
}

pub async fn reports_find_slow_statements_and_idle_indexes(rig: MysqlRig) {
    rig.make_thousand();
    rig.sql("CREATE TABLE shelf (a INT, b INT, INDEX idle (a), INDEX busy (b), UNIQUE (a, b))");
    rig.sql("INSERT INTO shelf VALUES (1, 1), (2, 2)");
    let mut reader = rig.reader().await;
    reader.result("SELECT b FROM shelf FORCE INDEX (busy) WHERE b = 1").await;
    reader.result("SELECT n FROM thousand WHERE n = 987").await;

    let idle = lines(&reader.report(Diagnostic::UnusedIndexes).await.unwrap());
    assert_eq!(idle, format!("{}|shelf|idle", rig.database));
    for diagnostic in [Diagnostic::SlowStatements, Diagnostic::MissingIndexes] {
        let report = lines(&reader.report(diagnostic).await.unwrap());
        assert!(report.contains("FROM `thousand` WHERE `n` = ?"), "{diagnostic}: {report}");
    }
}

pub async fn a_report_says_when_the_performance_schema_is_off(rig: MysqlRig) {
    let mut reader = rig.reader().await;
    let report = reader.report(Diagnostic::SlowStatements).await;
    failure(report, Code::Unsupported, &["performance_schema = ON"]);
    match reader.report(Diagnostic::BlockingLocks).await {
        report if rig.is_mariadb() => assert_eq!(lines(&report.unwrap()), ""),
        report => drop(failure(report, Code::Unsupported, &["performance_schema = ON"])),
    }
}
