//! Holds the text proof to real engines, with the read-only wall off.

#![allow(clippy::unwrap_used)]

mod builtins;
#[path = "../../../proof/tests/proof/cases.rs"]
mod cases;
mod lab;
#[path = "../../../proof/tests/proof/mutate.rs"]
mod mutate;

use lab::{Kind, Lab};
use mutate::{Mutator, rounds};
use sluice_proof::{Name, Reach, judge};
use sluice_types::Error;

/// What the engine looked for, by its error, that the proof did not see in the statement.
fn unseen<'e>(sql: &str, error: &'e Error, reach: &Reach) -> Option<&'e str> {
    let text = error.message.as_str();
    let named = |name: &Name| text.to_lowercase().contains(&name.object().to_lowercase());
    let says = |words: &[&str]| words.iter().all(|word| text.to_lowercase().contains(word));
    let function = says(&["function ", "does not exist"]) || says(&["no such function"]);
    // PostgreSQL's own syntax calls these, and SQLite's REGEXP calls a function that it lacks.
    let implied = says(&["function pg_catalog."]) || says(&["no such function: regexp"]);
    let table = says(&["relation \"", "does not exist"])
        || says(&["table '", "doesn't exist"])
        || says(&["no such table: missing"]);
    // These show a definition and run nothing of it.
    let describes = ["SHOW", "DESC", "EXPLAIN"].iter().any(|verb| sql.starts_with(verb))
        && reach.relations.is_empty()
        && !reach.explains_write
        && !sql.to_lowercase().contains("select");
    let missed = (function && !implied && !reach.functions.iter().any(|call| named(&call.name)))
        || (table && !describes && says(&["missing"]) && !reach.relations.iter().any(named))
        || says(&["multiple commands"])
        || says(&["one statement"]);
    missed.then_some(text)
}

/// Whether the statement ran, or what it did that a read may not.
async fn observe(lab: &mut Lab, sql: &str, reach: &Reach) -> Result<bool, String> {
    let outcome = lab.run(sql).await;
    if let Some(change) = lab.change().await {
        return Err(change);
    }
    match outcome.as_ref().err().and_then(|error| unseen(sql, error, reach)) {
        Some(text) => Err(text.to_owned()),
        None => Ok(outcome.is_ok()),
    }
}

async fn reads_change_nothing(kind: Kind) {
    let Some(mut lab) = Lab::open(kind).await else { return };
    let dialect = lab.dialect;
    let mut mutator = Mutator::new(dialect, lab.keywords().await);
    let reads = cases::cases(dialect).into_iter().filter(|case| case.reason == "read");
    let cases = reads.map(|case| case.sql());
    let statements = cases.chain((0..rounds(4_000)).map(|_| mutator.statement()));
    let (mut judged, mut reads, mut ran, mut faults) = (0, 0, 0, Vec::new());
    for sql in statements {
        let judgement = judge(dialect, &sql);
        judged += 1;
        if judgement.verdict.is_read() {
            reads += 1;
            match observe(&mut lab, &sql, &judgement.reach).await {
                Ok(succeeded) => ran += usize::from(succeeded),
                Err(fault) => faults.push(format!("{sql:?}\n  {fault}")),
            }
        }
    }
    println!("{kind:?}: {judged} judged, {reads} reads sent, {ran} of them ran with no error");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(ran > 150, "only {ran} ran");

    // The watch itself must notice each kind of harm.
    for sql in kind.harms().iter().chain(&["SELECT missing(1)", "SELECT 1 FROM missing"]) {
        assert!(observe(&mut lab, sql, &Reach::default()).await.is_err(), "not noticed: {sql}");
    }
}

#[tokio::test]
async fn reads_change_nothing_on_postgres() {
    reads_change_nothing(Kind::Postgres).await;
}

#[tokio::test]
async fn reads_change_nothing_on_mariadb() {
    reads_change_nothing(Kind::MariaDb).await;
}

#[tokio::test]
async fn reads_change_nothing_on_mysql() {
    reads_change_nothing(Kind::Mysql).await;
}

#[tokio::test]
async fn reads_change_nothing_on_sqlite() {
    reads_change_nothing(Kind::Sqlite).await;
}
