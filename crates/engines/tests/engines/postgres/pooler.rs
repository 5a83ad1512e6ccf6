//! PgBouncer in transaction mode.

use sluice_engines::Role;
use sluice_types::{Code, Secrets};

use super::PostgresRig;
use crate::{
    client::{Client, failure},
    rig::Rig,
};

conformance!(PostgresRig::pooled());

#[tokio::test]
async fn sessions_share_a_server_connection_and_leave_nothing_on_it() {
    let Some(rig) = PostgresRig::pooled() else { return };
    rig.sql(
        "CREATE SCHEMA far; CREATE TYPE mood AS ENUM ('glad');
         CREATE TABLE far.place AS SELECT 'far'; CREATE TABLE place AS SELECT 'glad'::mood",
    );
    let settings = "SELECT string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings
                    UNION ALL SELECT count(*)::text FROM pg_prepared_statements
                    UNION ALL SELECT pg_backend_pid()::text";
    let mut other = rig.writer().await;
    let before = other.rows(settings).await;

    let mut reader = rig.in_schema("far", Role::Reader).await.unwrap();
    let mut writer = rig.in_schema("far", Role::Writer).await.unwrap();
    for _ in 0..2 {
        assert_eq!(reader.rows("TABLE place").await, "far");
        assert_eq!(other.rows("TABLE place").await, "glad");
        assert_eq!(writer.result("UPDATE place SET \"?column?\" = 'far'").await.affected, Some(1));
        assert_eq!(reader.listing("far").await.len(), 1);
        assert_eq!(other.rows(settings).await, before);
    }
}

#[tokio::test]
async fn what_cannot_run_in_a_transaction_runs_with_a_schema_chosen() {
    let Some(rig) = PostgresRig::pooled() else { return };
    rig.sql("CREATE SCHEMA far; CREATE TABLE far.place (n int); CREATE TABLE place (n int)");
    rig.writer().await.result("VACUUM place").await;
    let mut writer = rig.in_schema("far", Role::Writer).await.unwrap();
    let ran = writer.run("CREATE INDEX CONCURRENTLY ON place (n)").await;
    failure(ran, Code::Unsupported, &["pooler", "schema"]);
    assert_eq!(rig.sql("SELECT count(*) FROM pg_indexes WHERE tablename = 'place'"), "0");
    assert_eq!(writer.run("DELETE FROM place").await.unwrap().notices, [""; 0]);
}

#[tokio::test]
async fn a_wrong_password_is_named() {
    let Some(rig) = PostgresRig::pooled() else { return };
    let wrong = Secrets { password: Some("wrong".to_owned()), ssh: None };
    failure(Client::reach(&rig.address().0, &wrong).await, Code::Login, &["password"]);
}
