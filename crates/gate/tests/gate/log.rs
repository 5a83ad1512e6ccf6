//! Record: what is logged, what never is, and what happens when the log cannot be written.

use serde_json::json;
use sluice_types::{Access, Code, Engine, Settings, Sharing, Status};

use crate::world::{RAISE, UNTOUCHED, World, query};

fn break_log(world: &World) {
    let folder = world.gate.log().folder();
    std::fs::rename(folder, folder.with_extension("moved")).unwrap();
    std::fs::write(folder, "a file where the folder should be").unwrap();
}

#[tokio::test]
async fn a_read_is_one_record_that_names_its_caller() {
    let world = World::sqlite();
    world.grant(Access::ReadOnly, Sharing::All);
    world.find(&world.agent(), query("SELECT id FROM account")).await;
    assert_eq!(world.events(), ["read"]);
    let record = world.gate.audit_tail(1).unwrap().remove(0);
    assert_eq!(record.caller, format!("agent tester in {}", world.project));
    assert_eq!(
        (record.connection.as_deref(), record.sql.as_deref()),
        (Some("bank"), Some("SELECT id FROM account"))
    );
    assert_eq!((&record.detail["verdict"], &record.detail["rows"]), (&json!("read"), &json!(3)));
    assert_eq!(world.gate.log().verify(None).unwrap().broken, None);
}

#[tokio::test]
async fn with_reads_unlogged_writes_and_refusals_still_are() {
    let world = World::sqlite();
    world.gate.save_settings(&Settings { log_reads: false, ..Settings::default() }).unwrap();
    world.find(&world.assistant(), query("SELECT 1")).await;
    world.find(&world.assistant(), query(RAISE)).await;
    world.confirm(&world.propose(&[RAISE]).await).await.unwrap();
    assert_eq!(
        world.events(),
        ["settings_changed", "refused", "proposed", "confirmed", "committed"]
    );
}

#[tokio::test]
async fn what_cannot_be_logged_neither_writes_nor_gives_rows_but_freeze_still_works() {
    let world = World::sqlite();
    let proposal = world.propose(&[RAISE]).await;
    break_log(&world);

    let ended = world.confirm(&proposal).await.unwrap();
    assert_eq!((ended.status, ended.error.unwrap().code), (Status::Failed, Code::Audit));
    assert_eq!(
        world.gate.run_console(&world.place, "tab", RAISE).await.unwrap_err().code,
        Code::Audit
    );
    assert_eq!(world.reply(&world.assistant(), query("SELECT 1")).await["error"], "audit.failed");
    assert_eq!(world.balances(), UNTOUCHED);

    assert_eq!(world.gate.freeze().unwrap_err().code, Code::Audit);
    assert_eq!(world.gate.unfreeze().unwrap_err().code, Code::Audit);
    assert!(world.gate.store().snapshot().unwrap().frozen);
}

#[tokio::test]
async fn no_password_is_logged() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    let sql = "ALTER ROLE nobody_here PASSWORD 'tangerine-42'";
    world.find(&world.assistant(), query(sql)).await;
    world.confirm(&world.propose(&[sql]).await).await.unwrap();
    let log = world.whole_log();
    assert!(log.contains("ALTER ROLE nobody_here"));
    assert!(!log.contains("tangerine") && !log.contains(sluice_testkit::Postgres::PASSWORD));
}

#[tokio::test]
async fn an_outside_agent_reading_the_log_does_not_see_the_person_s_literals() {
    let world = World::sqlite();
    world
        .gate
        .run_console(&world.place, "tab", "SELECT id FROM account WHERE owner = 'walnut'")
        .await
        .unwrap();
    let seen = || json!(world.unattended().audit_tail(100).unwrap()).to_string();
    assert!(!seen().contains("bank"));
    world.grant(Access::ReadOnly, Sharing::None);
    assert!(seen().contains("FROM account") && !seen().contains("walnut"));
}

#[tokio::test]
async fn every_way_of_being_refused_while_frozen_is_logged() {
    let world = World::sqlite();
    world.grant(Access::ReadWrite, Sharing::None);
    world.gate.freeze().unwrap();
    let unattended = world.unattended();
    assert_eq!(
        unattended.propose_script(&world.place, RAISE, "").await.unwrap_err().code,
        Code::Frozen
    );
    assert_eq!(unattended.test_connection("bank").await.unwrap_err().code, Code::Frozen);
    assert!(
        world
            .gate
            .begin_turn(&world.conversation, sluice_gate::Opening::Question("Hello".into()))
            .await
            .is_err()
    );
    assert_eq!(world.events(), ["frozen", "refused", "refused", "refused"]);
}
