//! Privacy: each way in which a row value could reach a model.

use serde_json::{Value, json};
use sluice_types::{Access, Engine, Sharing};

use crate::world::{PLANTED, World, on_both_engines, parsed, query, status};

on_both_engines!(
    rows_are_withheld_until_shared_and_again_afterwards,
    an_error_while_running_is_withheld_and_one_while_preparing_is_not,
    a_write_s_returned_rows_never_reach_the_model,
    values_read_exactly,
);

fn leaks(reply: &Value) -> bool {
    reply.to_string().contains(PLANTED)
}

async fn rows_are_withheld_until_shared_and_again_afterwards(world: World) {
    for request in
        [query("SELECT id, owner FROM account"), json!({ "tool": "preview", "table": "account" })]
    {
        for sharing in [Sharing::None, Sharing::All, Sharing::None] {
            world.set(|rules| rules.sharing = sharing);
            let reply = world.reply(&world.assistant(), request.clone()).await;
            assert_eq!(leaks(&reply), sharing == Sharing::All, "{reply}");
            assert_eq!(
                (reply["row_count"].as_u64(), reply["columns"][1].as_str()),
                (Some(3), Some("owner"))
            );
        }
    }
    assert!(!world.whole_log().contains(PLANTED));
}

async fn an_error_while_running_is_withheld_and_one_while_preparing_is_not(world: World) {
    let quoting = match world.postgres {
        Some(_) => "SELECT owner::integer FROM account WHERE id = 1",
        None => "SELECT json_extract('{}', owner) FROM account WHERE id = 1",
    };
    let withheld = world.reply(&world.assistant(), query(quoting)).await;
    assert_eq!((withheld["error"].as_str(), leaks(&withheld)), (Some("sql.failed"), false));
    let repairable = world.reply(&world.assistant(), query("SELECT ownr FROM account")).await;
    assert!(repairable["message"].as_str().unwrap().contains("ownr"), "{repairable}");

    world.set(|rules| rules.sharing = Sharing::All);
    assert!(leaks(&world.reply(&world.assistant(), query(quoting)).await));
    assert!(!world.whole_log().contains(PLANTED));
}

async fn a_write_s_returned_rows_never_reach_the_model(world: World) {
    let returning = "UPDATE account SET balance = 0 WHERE id = 1 RETURNING owner";
    let clashing = "INSERT INTO account SELECT 4, owner, 0 FROM account WHERE id = 1";
    for sql in [returning, clashing] {
        let proposal = world.propose(&[sql]).await;
        world.confirm(&proposal).await.unwrap();
        assert!(!leaks(&world.reply(&world.assistant(), status(&proposal)).await), "{sql}");
    }
    assert!(!world.whole_log().contains(PLANTED));
}

async fn values_read_exactly(world: World) {
    world.set(|rules| rules.sharing = Sharing::All);
    let sql = "SELECT 9007199254740993 AS n, 7 AS n, 1.5 AS r, NULL AS a, '' AS b, '7' AS c";
    let reply = world.reply(&world.assistant(), query(sql)).await;
    assert_eq!(reply["columns"], json!(["n", "n", "r", "a", "b", "c"]));
    assert_eq!(reply["rows"], json!([["9007199254740993", 7, 1.5, null, "", "7"]]));
}

#[tokio::test]
async fn sharing_turned_off_while_a_read_runs_withholds_its_rows() {
    let world = World::sqlite();
    world.set(|rules| rules.sharing = Sharing::All);
    let finding = world.find(&world.assistant(), query("SELECT owner FROM account")).await;
    world.set(|rules| rules.sharing = Sharing::None);
    assert!(!leaks(&parsed(&world.gate.disclose(&world.assistant(), &finding))));
}

#[tokio::test]
async fn the_assistant_and_a_grant_each_have_their_own_sharing() {
    let world = World::sqlite();
    let owners = || query("SELECT owner FROM account");
    for (own, granted) in [(Sharing::All, Sharing::None), (Sharing::None, Sharing::All)] {
        world.set(|rules| rules.sharing = own);
        world.grant(Access::ReadOnly, granted);
        assert_eq!(leaks(&world.reply(&world.assistant(), owners()).await), own == Sharing::All);
        assert_eq!(leaks(&world.reply(&world.agent(), owners()).await), granted == Sharing::All);
        // With no person present, the assistant's answer goes to an outside agent, so both must share.
        let finding = world.find(&world.assistant(), owners()).await;
        assert!(!leaks(&parsed(&world.unattended().disclose(&world.assistant(), &finding))));
    }
}

#[tokio::test]
async fn plans_statistics_and_other_people_s_statements_lose_their_values() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    world.sql(
        "CREATE FUNCTION first_owner() RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT owner FROM account WHERE id = 1';
         ANALYZE account",
    );
    let theirs = format!("BEGIN; SELECT id FROM account WHERE owner = '{PLANTED}'");
    world.gate.run_console(&world.place, "tab", &theirs).await.unwrap();
    let folded = "SELECT id FROM account WHERE owner = first_owner()";
    for request in [
        json!({ "tool": "explain_query", "sql": folded }),
        json!({ "tool": "diagnose", "check": "activity" }),
        query(&format!("EXPLAIN {folded}")),
        query("SELECT histogram_bounds::text FROM pg_stats WHERE tablename = 'account'"),
    ] {
        for sharing in [Sharing::All, Sharing::None] {
            world.set(|rules| rules.sharing = sharing);
            let reply = world.reply(&world.assistant(), request.clone()).await;
            assert!(reply["error"].is_null(), "{reply}");
            assert_eq!(leaks(&reply), sharing == Sharing::All, "{reply}");
        }
    }
}
