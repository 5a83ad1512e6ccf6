//! Answers the catalog proof.
//!
//! The statement may not be parsed before it is proven, since parsing a literal can run a domain's
//! check. To save that round trip, a session proves it from the answers that it remembers. The
//! server then looks each of them up again, and goes on to the statement only if all are the same.

mod queries;

use std::collections::BTreeMap;

use sluice_types::{
    Code, Context, Error, Result,
    facts::{Examiner, Facts, Kind, Lookup, Object, Wanted},
};

use super::{Backend, fault::Stage, results::Field};

/// What the server said of each name, as JSON.
pub(super) type Answers = BTreeMap<Wanted, String>;

const MOST_REMEMBERED: usize = 5_000;
const ATTEMPTS: usize = 3;
/// Printing a view locks all that it reads, and the whole server shares one table of locks.
const NAMES_AT_ONCE: usize = 100;

/// The answers that a proof rests on and that may no longer be true.
#[derive(Default)]
struct Grounds {
    remembered: Answers,
    /// A view can be replaced until the statement is parsed, which locks it.
    views: Answers,
}

impl Backend {
    /// Satisfies the examiner from the catalog as it is now.
    pub(super) async fn answer(&mut self, examiner: &mut dyn Examiner) -> Result<()> {
        while let Some(lookup) = examiner.wants() {
            let mut facts = Facts::new();
            for batch in Vec::from_iter(lookup.iter().cloned()).chunks(NAMES_AT_ONCE) {
                self.wire.command("SAVEPOINT sluice_facts")?;
                facts.extend(parse(&self.look_up(&batch.iter().cloned().collect()).await?)?);
                self.wire.command("ROLLBACK TO sluice_facts")?;
            }
            examiner.learn(facts)?;
        }
        Ok(())
    }

    /// Satisfies the examiner, then leaves `sql` as the prepared statement.
    pub(super) async fn prove_and_prepare(
        &mut self,
        sql: &str,
        examiner: &mut dyn Examiner,
    ) -> Result<Vec<Field>> {
        if self.remembered.len() > MOST_REMEMBERED {
            self.remembered.clear();
        }
        for _ in 0..ATTEMPTS {
            let mut grounds = Grounds::default();
            match self.answer_from_memory(examiner, &mut grounds).await {
                Ok(()) => match self.confirm_and_prepare(sql, &grounds).await {
                    Err(error) if queries::says_changed(&error) => {
                        self.wire.settle(Stage::Own).await.ok();
                        self.wire.command("ROLLBACK TO sluice_facts")?;
                    }
                    prepared => return prepared,
                },
                // What held it may have been dropped since.
                Err(held) if held.code == Code::Doubtful && !grounds.remembered.is_empty() => {}
                Err(error) => return Err(error),
            }
            self.remembered.clear();
            examiner.forget();
        }
        let message = "What the statement reads kept changing while it was checked. Try again.";
        Err(Error::new(Code::SqlFailed, message).meaning(message))
    }

    async fn answer_from_memory(
        &mut self,
        examiner: &mut dyn Examiner,
        grounds: &mut Grounds,
    ) -> Result<()> {
        while let Some(lookup) = examiner.wants() {
            let (old, new): (Lookup, Lookup) =
                lookup.iter().cloned().partition(|it| self.remembered.contains_key(it));
            let mut answers = self.look_up(&new).await?;
            self.remembered.extend(answers.clone());
            for wanted in old {
                let answer = self.remembered[&wanted].clone();
                grounds.remembered.insert(wanted.clone(), answer.clone());
                answers.insert(wanted, answer);
            }
            let facts = parse(&answers)?;
            answers.retain(|wanted, _| facts[wanted].iter().any(|it| it.kind == Kind::View));
            grounds.views.extend(answers);
            examiner.learn(facts)?;
        }
        Ok(())
    }

    /// One round trip. The server skips whatever follows a confirmation that fails.
    async fn confirm_and_prepare(&mut self, sql: &str, grounds: &Grounds) -> Result<Vec<Field>> {
        let confirm = |answers| queries::confirming(answers, self.setup.version_number);
        let (before, after) = (confirm(&grounds.remembered), confirm(&grounds.views));
        self.wire.command("SAVEPOINT sluice_facts")?;
        before.iter().try_for_each(|query| self.wire.query(query))?;
        if !after.is_empty() {
            self.wire.prepare(sql)?;
            after.iter().try_for_each(|query| self.wire.query(query))?;
        }
        self.wire.prepare(sql)?;
        self.wire.sync();

        self.skip_answers(before.len()).await?;
        if !after.is_empty() {
            self.described().await?;
            self.skip_answers(after.len()).await?;
        }
        self.prepared_read().await
    }

    async fn skip_answers(&mut self, count: usize) -> Result<()> {
        for _ in 0..count {
            self.wire.rows().await?;
        }
        Ok(())
    }

    async fn look_up(&mut self, lookup: &Lookup) -> Result<Answers> {
        if lookup.is_empty() {
            return Ok(Answers::new());
        }
        let rows = self.ask(&queries::asking(lookup, self.setup.version_number)).await?;
        Ok(queries::answers(lookup, &rows))
    }
}

fn parse(answers: &Answers) -> Result<Facts> {
    let objects = |json| {
        serde_json::from_str::<Vec<Object>>(json)
            .context(Code::Internal, "The catalog's answer could not be read")
    };
    answers.iter().map(|(wanted, json)| Ok((wanted.clone(), objects(json)?))).collect()
}
