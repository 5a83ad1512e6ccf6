use sluice_types::Code;

use crate::{
    client::{Client, failure},
    rig::{ENDLESS_ROWS, Rig},
};

const LEDGER: &str = "SELECT COUNT(*) FROM ledger";

/// A writer in a transaction that has added one row to `ledger`.
async fn begun(rig: &impl Rig) -> Client {
    rig.sql("CREATE TABLE ledger (id INT PRIMARY KEY);");
    let mut writer = rig.writer().await;
    writer.begin().await.unwrap();
    writer.result("INSERT INTO ledger VALUES (1)").await;
    writer
}

pub async fn a_batch_commits_as_one(rig: impl Rig) {
    let mut writer = begun(&rig).await;
    writer.result("INSERT INTO ledger VALUES (2)").await;
    writer.commit().await.unwrap();
    assert_eq!(rig.sql(LEDGER), "2");

    writer.result("INSERT INTO ledger VALUES (3)").await;
    assert_eq!(rig.sql(LEDGER), "3", "the session did not go back to committing each statement");
}

pub async fn a_failed_batch_leaves_nothing(rig: impl Rig) {
    let mut writer = begun(&rig).await;
    failure(writer.run("INSERT INTO ledger VALUES (1)").await, Code::SqlFailed, &[]);
    assert!(writer.rollback().await.unwrap());
    assert_eq!(rig.sql(LEDGER), "0");
    assert_eq!(writer.rows(LEDGER).await, "0");
}

pub async fn a_dropped_session_commits_nothing(rig: impl Rig) {
    drop(begun(&rig).await);
    // The key is free only once the server has rolled the first row back.
    rig.sql("INSERT INTO ledger VALUES (1);");
    assert_eq!(rig.sql(LEDGER), "1");
}

pub async fn a_cap_and_the_catalog_spare_an_open_transaction(rig: impl Rig) {
    rig.make_thousand();
    let mut writer = begun(&rig).await;
    assert!(writer.capped(ENDLESS_ROWS, 10).await.truncated);
    assert_eq!(writer.described(&rig.schema(), "ledger").await.primary_key, ["id"]);
    writer.result("INSERT INTO ledger VALUES (2)").await;
    assert_eq!(writer.rows(LEDGER).await, "2");
    assert!(writer.rollback().await.unwrap());
    assert_eq!(rig.sql(LEDGER), "0");
}
