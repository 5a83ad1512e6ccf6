//! What the person has running, by an id with which it can be cancelled.

use std::{collections::HashMap, sync::Mutex};

use sluice_types::{Code, Error, Result};
use tokio_util::sync::CancellationToken;

use crate::{Gate, lock};

#[derive(Default)]
pub(crate) struct Jobs(Mutex<HashMap<String, CancellationToken>>);

pub(crate) struct Job<'a> {
    jobs: &'a Jobs,
    id: String,
    pub cancel: CancellationToken,
}

impl Jobs {
    pub fn start(&self, id: &str) -> Result<Job<'_>> {
        let mut running = lock(&self.0);
        if running.contains_key(id) {
            return Err(Error::new(
                Code::Busy,
                "This is still running. Wait for it, or cancel it.",
            ));
        }
        let cancel = CancellationToken::new();
        running.insert(id.to_owned(), cancel.clone());
        Ok(Job { jobs: self, id: id.to_owned(), cancel })
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        lock(&self.jobs.0).remove(&self.id);
    }
}

impl Gate {
    /// `job` is the id of a console tab, a proposal or a single read.
    pub fn cancel(&self, job: &str) {
        lock(&self.jobs.0).get(job).inspect(|token| token.cancel());
    }

    /// Returns once every job has ended.
    pub async fn cancel_all(&self) {
        while !lock(&self.jobs.0).is_empty() {
            lock(&self.jobs.0).values().for_each(CancellationToken::cancel);
            self.next_look().await;
        }
    }
}
