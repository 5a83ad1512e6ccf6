use sluice_engines::Role;
use sluice_testkit::Postgres;
use sluice_types::{Code, Diagnostic};

use super::PostgresRig;
use crate::{
    client::{Client, failure, lines},
    rig::Rig,
};

#[tokio::test]
async fn sizes_and_indexes_are_reported() {
    let Some(rig) = PostgresRig::new() else { return };
    rig.sql(
        "CREATE TABLE small (id int PRIMARY KEY);
         CREATE TABLE large (covered int REFERENCES small, bare int REFERENCES small, n int);
         INSERT INTO large (n) SELECT generate_series(1, 5000);
         CREATE INDEX idle ON large (covered, n); ANALYZE",
    );
    let mut reader = rig.reader().await;
    let mut report = async |diagnostic| lines(&reader.report(diagnostic).await.unwrap());
    let sizes = rig.sql("SELECT pg_total_relation_size('large'), pg_indexes_size('large')");
    let largest = report(Diagnostic::LargestTables).await;
    assert_eq!(largest.lines().next().unwrap(), format!("public|large|5000|{sizes}"));

    let unused = report(Diagnostic::UnusedIndexes).await;
    assert!(unused.starts_with("public|large|idle|") && !unused.contains('\n'), "{unused}");
    let missing = report(Diagnostic::MissingIndexes).await;
    assert!(missing.starts_with("public|large|bare|") && !missing.contains('\n'), "{missing}");
}

#[tokio::test]
async fn slow_statements_name_what_they_need_and_then_appear() {
    let preload = "shared_preload_libraries = 'pg_stat_statements'";
    let Some(server) =
        Postgres::start_with(|files| drop(files.write("data/postgresql.auto.conf", preload)))
    else {
        return;
    };
    server.psql("postgres", "CREATE USER watcher PASSWORD 'word'");
    let report = async || {
        let url = server.url_as("watcher", "word", "postgres");
        Client::open(&url, Role::Reader).await?.report(Diagnostic::SlowStatements).await
    };
    failure(report().await, Code::Privilege, &["pg_read_all_stats"]);
    server.psql("postgres", "GRANT pg_monitor TO watcher");
    failure(report().await, Code::Unsupported, &["pg_stat_statements"]);
    server.psql(
        "postgres",
        r#"CREATE SCHEMA "Tools"; GRANT USAGE ON SCHEMA "Tools" TO watcher;
           CREATE EXTENSION pg_stat_statements SCHEMA "Tools"; SELECT pg_sleep(0.05);"#,
    );
    assert!(lines(&report().await.unwrap()).contains("SELECT pg_sleep($1)"));
}
