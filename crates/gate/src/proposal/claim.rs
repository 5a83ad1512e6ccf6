//! A file lock held while a proposal runs, by which others tell "running" from "its process died".

use std::{
    fs::{self, File, TryLockError},
    path::PathBuf,
};

use sluice_types::{Code, Context, Manner, Proposal, Result, Status};

use crate::Gate;

pub struct Running {
    path: PathBuf,
    _lock: File,
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

impl Gate {
    /// `None` while someone else holds it.
    pub(super) fn mark_running(&self, proposal: &Proposal) -> Result<Option<Running>> {
        let path = self.store.home().join(format!("running-{}.lock", proposal.id));
        let cannot = format!("Cannot lock {}", path.display());
        let file = File::create(&path).context(Code::Store, &cannot)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Running { path, _lock: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(error) => Err(error).context(Code::Store, cannot),
        }
    }

    pub(super) fn settle_if_abandoned(&self, proposal: &Proposal) -> Result<()> {
        let Some(_running) = self.mark_running(proposal)? else { return Ok(()) };
        let (status, note) = match proposal.manner {
            Manner::Read { .. } => (Status::Failed, "Sluice ended while this read was running."),
            _ => (
                Status::OutcomeUnknown,
                "Sluice ended while this was running, so it may or may not have been committed. Check the data; it is never retried.",
            ),
        };
        self.end(&proposal.id, Status::Confirmed, &proposal.caller, status, Some(note.to_owned()))
            .map(drop)
    }
}
