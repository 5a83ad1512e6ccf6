//! A mark or a lower sharing binds what was read before it.

use std::sync::Arc;

use serde_json::json;
use sluice_gate::{Opening, TurnGuard};
use sluice_types::{Code, EntryBody, Finding, Sharing, Step};

use crate::office::{ORDINARY, Office, Server, holds_sensitive, query};

async fn begin(office: &Office) -> Arc<TurnGuard> {
    office.gate.begin_turn(&office.conversation, Opening::Question("Who?".into())).await.unwrap()
}

/// A turn in which the model reads, and then repeats all that it was given.
async fn read_aloud(office: &Office, sql: &str) -> Arc<TurnGuard> {
    let turn = begin(office).await;
    let finding = office.find(turn.caller(), query(sql)).await;
    let (tool, arguments, statements) = ("query".into(), query(sql), Vec::new());
    let step = Step { tool, arguments, statements, finding: Some(finding.clone()), given: None };
    turn.add(EntryBody::Step { step: Box::new(step) }).unwrap();
    turn.add(EntryBody::Answer { text: format!("I saw {}", turn.disclose(&finding).text) })
        .unwrap();
    turn
}

async fn history(office: &Office) -> String {
    format!("{:?}", begin(office).await.history())
}

#[tokio::test]
async fn marking_a_column_that_was_shown_stops_the_turn_and_masks_its_replay() {
    let office = Office::on(Server::Sqlite).unwrap();
    office.mark(&[]);
    let turn = read_aloud(&office, "SELECT loud, address FROM contact").await;
    office.mark(&["customer.salary"]);
    turn.check().unwrap();
    drop(turn);
    let turn = begin(&office).await;
    assert!(holds_sensitive(&format!("{:?}", turn.history())));

    office.mark(&["customer.email"]);
    assert_eq!(turn.check().unwrap_err().code, Code::SharingOff);
    drop(turn);
    let replayed = history(&office).await;
    assert!(!holds_sensitive(&replayed) && !replayed.contains("I saw"), "{replayed}");
    assert!(replayed.contains("PLAIN-ANN"), "{replayed}");
}

#[tokio::test]
async fn lowering_sharing_by_one_step_stops_the_turn_and_empties_its_replay() {
    for (before, after) in [(Sharing::All, Sharing::Masked), (Sharing::Masked, Sharing::None)] {
        let office = Office::on(Server::Sqlite).unwrap();
        office.share(before);
        drop(read_aloud(&office, "SELECT * FROM customer").await);
        let turn = begin(&office).await;
        assert!(format!("{:?}", turn.history()).contains("I saw"));
        office.share(after);
        assert_eq!(turn.check().unwrap_err().code, Code::SharingOff);
        drop(turn);
        let replayed = history(&office).await;
        assert!(!holds_sensitive(&replayed) && !replayed.contains(ORDINARY), "{replayed}");
    }
}

#[tokio::test]
async fn a_script_s_output_passes_only_while_all_that_it_was_shown_is_shared() {
    let office = Office::on(Server::Sqlite).unwrap();
    let exposure = office.reply(&office.agent, query("SELECT name FROM customer")).await.exposure;
    let connection = office.place.connection.clone();
    let finding = Finding::Script { connection, output: json!(ORDINARY), failed: false, exposure };
    let output = || office.gate.disclose(&office.agent, &finding).text;
    assert_eq!(output(), json!({ "result": ORDINARY }).to_string());
    office.mark(&["customer.name"]);
    assert!(!output().contains(ORDINARY));
    office.mark(&[]);
    office.share(Sharing::None);
    assert!(!output().contains(ORDINARY));
}
