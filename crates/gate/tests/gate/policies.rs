//! The table of policies, for the assistant and for each grant.

use serde_json::{Value, json};
use sluice_types::{Access, Caller, Code, Engine, Finding, Policy, Sharing, Status};

use crate::world::{RAISE, UNTOUCHED, World, on_both_engines, query, write};

on_both_engines!(a_write_sent_as_a_query_never_runs, the_read_only_flag_refuses_every_proposal);

/// `runs`, `waits` or `refused`. What waits is then rejected.
async fn fate(world: &World, caller: &Caller, request: Value) -> &'static str {
    let reject = async {
        world.gate.reject(&world.next_waiting().await.id, None).unwrap();
        std::future::pending().await
    };
    let finding = tokio::select! { finding = world.find(caller, request) => finding, never = reject => never };
    match finding {
        Finding::Rows { .. } => "runs",
        Finding::Proposal { id } => {
            world.gate.reject(&id, None).ok();
            "waits"
        }
        Finding::Failure { error, .. } if error.code.as_str().starts_with("gate.") => "refused",
        other => panic!("{other:?}"),
    }
}

async fn fates(world: &World, caller: &Caller) -> [&'static str; 3] {
    let doubtful =
        json!({ "tool": "query", "sql": "SELECT mystery(id) FROM account", "ask_person": true });
    [
        fate(world, caller, query("SELECT id FROM account")).await,
        fate(world, caller, doubtful).await,
        fate(world, caller, write(&[RAISE])).await,
    ]
}

#[tokio::test]
async fn each_policy_treats_reads_doubtful_reads_and_writes_as_designed() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    world
        .sql("CREATE FUNCTION mystery(int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN $1; END'");
    for (policy, expected) in [
        (Policy::Off, ["refused", "refused", "refused"]),
        (Policy::Ask, ["waits", "waits", "waits"]),
        (Policy::ReadOnly, ["runs", "waits", "refused"]),
        (Policy::ConfirmWrites, ["runs", "waits", "waits"]),
    ] {
        world.set(|rules| rules.policy = policy);
        assert_eq!(fates(&world, &world.assistant()).await, expected, "{policy}");
        world.grant(Access::ReadWrite, Sharing::None);
        assert_eq!(fates(&world, &world.agent()).await, expected, "{policy}, rw");
        world.grant(Access::ReadOnly, Sharing::None);
        assert_eq!(
            fates(&world, &world.agent()).await,
            [expected[0], expected[1], "refused"],
            "{policy}, ro"
        );
    }
    assert_eq!(world.balances(), UNTOUCHED);
}

async fn a_write_sent_as_a_query_never_runs(world: World) {
    for sql in [
        RAISE,
        "DELETE FROM account RETURNING id",
        "WITH gone AS (DELETE FROM account RETURNING id) SELECT * FROM gone",
        "SELECT 1; DELETE FROM account",
        "DROP TABLE account",
        "EXPLAIN ANALYZE DELETE FROM account",
    ] {
        for request in [
            json!({ "tool": "query", "sql": sql, "ask_person": true }),
            json!({ "tool": "explain_query", "sql": sql }),
        ] {
            assert_eq!(fate(&world, &world.assistant(), request).await, "refused", "{sql}");
        }
    }
    assert_eq!(world.balances(), UNTOUCHED);
    assert_eq!(world.events(), ["refused"; 12]);
}

async fn the_read_only_flag_refuses_every_proposal(world: World) {
    world.set(|rules| rules.read_only = true);
    assert_eq!(fate(&world, &world.assistant(), query("SELECT 1")).await, "runs");
    assert_eq!(fate(&world, &world.assistant(), write(&[RAISE])).await, "refused");
    assert_eq!(
        world.gate.propose_script(&world.place, RAISE, "").await.unwrap_err().code,
        Code::ReadOnly
    );
}

#[tokio::test]
async fn an_approved_doubtful_read_runs_once_inside_the_wall() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    world.sql(
        "CREATE FUNCTION twice(int) RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 2 * $1; END';
         CREATE FUNCTION wipe() RETURNS int LANGUAGE plpgsql AS 'BEGIN DELETE FROM account; RETURN 1; END'",
    );
    world.set(|rules| rules.sharing = Sharing::All);
    let assistant = world.assistant();
    let refused = world.reply(&assistant, query("SELECT twice(4)")).await;
    assert_eq!(refused["error"], "gate.doubtful_read");
    assert!(refused["message"].as_str().unwrap().contains("twice"), "{refused}");

    let approve = || async { world.confirm(&world.next_waiting().await).await.unwrap() };
    let asking =
        |sql| world.reply(&assistant, json!({ "tool": "query", "sql": sql, "ask_person": true }));
    let (reply, _) = tokio::join!(asking("SELECT twice(4)"), approve());
    assert_eq!(reply["rows"], json!([[8]]));
    assert_eq!(world.reply(&assistant, query("SELECT twice(4)")).await, refused);

    let (_, ended) = tokio::join!(asking("SELECT wipe()"), approve());
    assert_eq!(ended.status, Status::Failed);
    assert_eq!(world.balances(), UNTOUCHED);
}

#[tokio::test]
async fn a_database_with_rules_of_its_own_is_not_reached_around_them() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    let (server, own) = world.postgres.clone().unwrap();
    let (live, spare) = (server.fresh_database(), server.fresh_database());
    let mut draft = crate::world::draft("live", &server.url(&live));
    draft.rules.production = true;
    world.gate.add_connection(draft).unwrap();
    world.grant(Access::ReadWrite, Sharing::All);

    for caller in [world.agent(), world.assistant()] {
        for (database, allowed) in [(&live, false), (&spare, true), (&own, true)] {
            let mut call = world.call(&caller, query("SELECT 1"));
            call.scope.database = Some(database.clone());
            let finding = world.gate.serve(&call).await.finding;
            assert_eq!(matches!(finding, Finding::Rows { .. }), allowed, "{finding:?}");
        }
    }
    // The person may go there, and it is production all the same.
    let mut place = world.place.clone();
    place.scope.database = Some(live);
    assert!(
        world
            .gate
            .propose_script(&place, "CREATE TABLE stray (id int)", "")
            .await
            .unwrap()
            .production
    );
}

#[tokio::test]
async fn sqlite_does_not_ignore_a_database_that_it_lacks() {
    let world = World::sqlite();
    let mut call = world.call(&world.assistant(), write(&[RAISE]));
    call.scope.database = Some("staging".into());
    assert!(matches!(world.gate.serve(&call).await.finding, Finding::Failure { .. }));
}

#[tokio::test]
async fn a_conversation_reaches_only_its_own_connection() {
    let world = World::sqlite();
    world.gate.add_connection(crate::world::draft("other", &world.url)).unwrap();
    let listed = world.reply(&world.assistant(), json!({ "tool": "list_connections" })).await;
    assert_eq!(listed["connections"].as_array().unwrap().len(), 1);

    let mut call = world.call(&world.assistant(), query("SELECT 1"));
    call.connection = Some("other".into());
    let finding = world.gate.serve(&call).await.finding;
    assert!(
        matches!(&finding, Finding::Failure { error, .. } if error.code == Code::NotFound),
        "{finding:?}"
    );
}
