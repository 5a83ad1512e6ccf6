//! A conversation's past obeys today's sharing.

use std::sync::Arc;

use serde_json::json;
use sluice_gate::{Opening, TurnGuard};
use sluice_types::{Code, EntryBody, Sharing, Step};

use crate::world::{PLANTED, RAISE, World, query, write};

async fn ask(world: &World, question: &str) -> Arc<TurnGuard> {
    world.gate.begin_turn(&world.conversation, Opening::Question(question.into())).await.unwrap()
}

/// Makes a call as the toolbox does, and gives the id of its step.
async fn step(world: &World, turn: &TurnGuard, request: serde_json::Value) -> i64 {
    let mut step = Step {
        tool: request["tool"].as_str().unwrap().into(),
        arguments: request.clone(),
        statements: Vec::new(),
        finding: None,
        given: None,
    };
    let mut entry = turn.add(EntryBody::Step { step: Box::new(step.clone()) }).unwrap();
    let finding = world.find(turn.caller(), request).await;
    (step.given, step.finding) = (turn.disclose(&finding).given, Some(finding));
    entry.body = EntryBody::Step { step: Box::new(step) };
    turn.update(&entry).unwrap();
    entry.id
}

fn history(turn: &TurnGuard) -> String {
    format!("{:?}", turn.history())
}

#[tokio::test]
async fn values_and_what_the_model_made_of_them_are_dropped_once_sharing_is_off() {
    let world = World::sqlite();
    world.set(|rules| rules.sharing = Sharing::All);
    let turn = ask(&world, "Who owns the first?").await;
    step(&world, &turn, query("SELECT owner FROM account")).await;
    step(&world, &turn, query(&format!("SELECT id FROM account WHERE owner = '{PLANTED}'"))).await;
    turn.add(EntryBody::Answer { text: format!("It is {PLANTED}.") }).unwrap();
    drop(turn);

    let turn = ask(&world, "Again?").await;
    assert!(history(&turn).contains(PLANTED));
    turn.add(EntryBody::Answer { text: format!("Still {PLANTED}.") }).unwrap();
    world.set(|rules| rules.sharing = Sharing::None);
    assert_eq!(turn.check().unwrap_err().code, Code::SharingOff);
    drop(turn);

    let turn = ask(&world, "And now?").await;
    assert!(!history(&turn).contains(PLANTED), "{}", history(&turn));
    assert!(history(&turn).contains("Who owns the first?"));
    turn.check().unwrap();
}

#[tokio::test]
async fn a_result_shared_once_is_given_for_that_turn_alone() {
    let world = World::sqlite();
    let turn = ask(&world, "Who owns them?").await;
    let shared = step(&world, &turn, query("SELECT owner FROM account WHERE id = 1")).await;
    step(&world, &turn, query("SELECT upper(owner) FROM account WHERE id = 2")).await;
    drop(turn);

    let turn =
        world.gate.begin_turn(&world.conversation, Opening::ShareOnce(shared)).await.unwrap();
    assert!(history(&turn).contains(PLANTED) && !history(&turn).contains("ELM"));
    assert!(
        turn.disclose(&world.find(turn.caller(), query("SELECT owner FROM account")).await)
            .exposure
            .is_nothing()
    );
    turn.add(EntryBody::Answer { text: format!("It is {PLANTED}.") }).unwrap();
    drop(turn);

    assert!(!history(&*ask(&world, "Thanks").await).contains(PLANTED));
    assert!(world.events().contains(&"shared_once".into()));
}

#[tokio::test]
async fn the_model_learns_how_its_write_ended() {
    let world = World::sqlite();
    let turn = ask(&world, "Raise it").await;
    step(&world, &turn, write(&[RAISE])).await;
    drop(turn);
    world.confirm(&world.next_waiting().await).await.unwrap();
    assert!(history(&*ask(&world, "Did it work?").await).contains("committed"));
}

#[tokio::test]
async fn a_conversation_has_one_turn_at_a_time() {
    let world = World::sqlite();
    let turn = ask(&world, "One").await;
    assert_eq!(turn.briefing()["sharing"], json!("none"));
    let second = world.gate.begin_turn(&world.conversation, Opening::Question("Two".into())).await;
    assert_eq!(second.err().unwrap().code, Code::Busy);
}
