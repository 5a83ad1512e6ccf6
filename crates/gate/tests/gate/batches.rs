//! A confirmed batch is one transaction, or says beforehand that it cannot be.

use sluice_types::{Code, Engine, Status};

use crate::world::{ENDLESS, RAISE, RAISED, UNTOUCHED, World, on_both_engines, status, write};

on_both_engines!(
    a_batch_whose_last_statement_fails_leaves_nothing,
    a_check_deferred_to_commit_rolls_back,
    one_outer_transaction_is_accepted_and_no_other_control,
    a_statement_that_cannot_roll_back_is_announced_and_its_outcome_told,
    a_cancelled_batch_leaves_nothing,
    a_write_that_returns_many_rows_runs_to_its_end,
);

async fn a_batch_whose_last_statement_fails_leaves_nothing(world: World) {
    let proposal = world
        .propose(&[
            "CREATE TABLE note (id integer)",
            RAISE,
            "UPDATE account SET balance = -1 WHERE id = 2",
        ])
        .await;
    assert_eq!(world.confirm(&proposal).await.unwrap().status, Status::RolledBack);
    assert_eq!(world.balances(), UNTOUCHED);
    // It would fail had the table stayed.
    world.sql("CREATE TABLE note (id integer);");
    assert_eq!(world.events(), ["proposed", "confirmed", "rolled_back"]);
    assert_eq!(world.reply(&world.assistant(), status(&proposal)).await["error"]["statement"], 3);
}

async fn a_check_deferred_to_commit_rolls_back(world: World) {
    world.sql(
        "CREATE TABLE card (account integer REFERENCES account DEFERRABLE INITIALLY DEFERRED);",
    );
    let proposal = world.propose(&[RAISE, "INSERT INTO card VALUES (99)"]).await;
    assert_eq!(world.confirm(&proposal).await.unwrap().status, Status::RolledBack);
    assert_eq!(world.balances(), UNTOUCHED);
}

async fn one_outer_transaction_is_accepted_and_no_other_control(world: World) {
    for statements in [
        &[RAISE, "COMMIT", RAISE][..],
        &[&format!("{RAISE}; END; {RAISE}")],
        &["BEGIN", RAISE, "ROLLBACK"],
        &["BEGIN", RAISE],
        &["SAVEPOINT here", RAISE],
    ] {
        assert_eq!(
            world.reply(&world.assistant(), write(statements)).await["error"],
            "gate.refused",
            "{statements:?}"
        );
    }
    let proposal = world.propose(&[&format!("BEGIN; {RAISE}; COMMIT;")]).await;
    assert_eq!(proposal.statements.len(), 1);
    world.confirm(&proposal).await.unwrap();
    assert_eq!(world.balances(), RAISED);
}

async fn a_statement_that_cannot_roll_back_is_announced_and_its_outcome_told(world: World) {
    let proposal =
        world.propose(&[RAISE, "VACUUM", "UPDATE account SET balance = -1 WHERE id = 2"]).await;
    assert!(
        proposal.warnings[0].contains("statement 2 inside a transaction"),
        "{:?}",
        proposal.warnings
    );
    let ended = world.confirm(&proposal).await.unwrap();
    assert_eq!(ended.status, Status::Failed);
    assert!(ended.note.unwrap().starts_with("Statements 1 to 2 took effect"));
    assert_eq!(world.balances(), RAISED);
}

async fn a_cancelled_batch_leaves_nothing(world: World) {
    let proposal = world.propose(&[RAISE, ENDLESS]).await;
    let cancel = async {
        world.await_running(1).await;
        world.gate.cancel(&proposal.id);
    };
    let ended = tokio::join!(world.confirm(&proposal), cancel).0.unwrap();
    assert_eq!((ended.status, ended.error.unwrap().code), (Status::RolledBack, Code::Cancelled));
    assert_eq!(world.balances(), UNTOUCHED);
}

async fn a_write_that_returns_many_rows_runs_to_its_end(world: World) {
    let many = "WITH RECURSIVE n(i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 500)
        INSERT INTO account (id) SELECT i FROM n RETURNING id";
    let ended = world.confirm(&world.propose(&[many]).await).await.unwrap();
    assert!(ended.ran[0].results[0].truncated);
    assert_eq!(world.sql("SELECT count(*) FROM account;"), "500");
}

#[tokio::test]
async fn a_link_lost_during_commit_is_an_unknown_outcome() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    world.sql(
        "CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
           AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); RETURN NULL; END';
         CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON account DEFERRABLE INITIALLY DEFERRED
           FOR EACH ROW EXECUTE FUNCTION hang_up()",
    );
    let ended = world.confirm(&world.propose(&[RAISE]).await).await.unwrap();
    assert_eq!(ended.status, Status::OutcomeUnknown);
    assert_eq!(world.events(), ["proposed", "confirmed", "outcome_unknown"]);
}

#[tokio::test]
async fn rows_that_the_engine_did_not_count_are_not_called_zero() {
    let Some(world) = World::on(Engine::Postgres) else { return };
    let proposal = world
        .propose(&["WITH gone AS (DELETE FROM account RETURNING 1) SELECT count(*) FROM gone"])
        .await;
    world.confirm(&proposal).await.unwrap();
    let reply = world.reply(&world.assistant(), status(&proposal)).await;
    assert_eq!(
        (reply["status"].as_str(), reply["rows_affected"].as_u64()),
        (Some("committed"), None)
    );
}
