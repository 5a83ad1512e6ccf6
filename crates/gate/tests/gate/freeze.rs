use serde_json::json;
use sluice_types::{Access, Code, Policy, RunOutcome, Sharing, Status};

use crate::world::{
    ENDLESS, RAISE, RAISED, UNTOUCHED, World, on_both_engines, query, status, write,
};

on_both_engines!(
    a_freeze_elsewhere_ends_a_running_read,
    a_freeze_rolls_back_a_running_batch,
    switching_the_policy_off_ends_a_running_read,
);

async fn a_freeze_elsewhere_ends_a_running_read(world: World) {
    let freeze = async {
        world.await_running(1).await;
        world.unattended().freeze().unwrap();
    };
    let assistant = world.assistant();
    let (reply, ()) = tokio::join!(world.reply(&assistant, query(ENDLESS)), freeze);
    assert_eq!(reply["error"], "gate.frozen");
    world.await_running(0).await;
}

async fn a_freeze_rolls_back_a_running_batch(world: World) {
    let proposal = world.propose(&[RAISE, ENDLESS]).await;
    let freeze = async {
        world.await_running(1).await;
        world.unattended().freeze().unwrap();
    };
    assert_eq!(
        tokio::join!(world.confirm(&proposal), freeze).0.unwrap().status,
        Status::RolledBack
    );
    assert_eq!(world.balances(), UNTOUCHED);
}

async fn switching_the_policy_off_ends_a_running_read(world: World) {
    let switch_off = async {
        world.await_running(1).await;
        world.set(|rules| rules.policy = Policy::Off);
    };
    let assistant = world.assistant();
    assert_eq!(
        tokio::join!(world.reply(&assistant, query(ENDLESS)), switch_off).0["error"],
        "gate.policy_off"
    );
}

#[tokio::test]
async fn a_freeze_refuses_every_tool_voids_what_waits_and_leaves_the_person_free() {
    let world = World::sqlite();
    world.grant(Access::ReadWrite, Sharing::All);
    let proposal = world.propose(&[RAISE]).await;
    world.unattended().freeze().unwrap();
    for request in [
        json!({ "tool": "list_connections" }),
        json!({ "tool": "search_schema", "text": "account" }),
        json!({ "tool": "describe", "table": "account" }),
        json!({ "tool": "preview", "table": "account" }),
        json!({ "tool": "explain_query", "sql": "SELECT 1" }),
        json!({ "tool": "diagnose", "check": "largest_tables" }),
        query("SELECT 1"),
        write(&[RAISE]),
        status(&proposal),
    ] {
        for caller in [world.assistant(), world.agent()] {
            assert_eq!(
                world.reply(&caller, request.clone()).await["error"],
                "gate.frozen",
                "{request}"
            );
        }
    }
    assert!(matches!(
        world.gate.run_console(&world.place, "tab", RAISE).await,
        Ok(RunOutcome::Ran { .. })
    ));

    assert_eq!(world.unattended().unfreeze().unwrap_err().code, Code::NeedsPerson);
    world.gate.unfreeze().unwrap();
    assert_eq!(world.confirm(&proposal).await.unwrap_err().code, Code::ProposalClosed);
    assert_eq!(world.reply(&world.agent(), query("SELECT 1")).await["rows"], json!([[1]]));
    assert_eq!(world.balances(), RAISED);
}
