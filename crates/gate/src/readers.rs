//! Idle read-only sessions, kept apart for each caller.

use std::{
    sync::{Arc, Mutex, Once},
    time::{Duration, Instant},
};

use sluice_engines::Session;
use sluice_types::Place;

use crate::lock;

const IDLE_LIFE: Duration = Duration::from_secs(5 * 60);
const REAP_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SessionKey {
    pub place: Place,
    pub revision: u32,
    pub client_name: String,
}

struct Idle {
    key: SessionKey,
    session: Box<dyn Session>,
    since: Instant,
}

pub(crate) struct Readers {
    idle: Arc<Mutex<Vec<Idle>>>,
    reaper: Once,
}

impl Default for Readers {
    fn default() -> Self {
        Self { idle: Arc::default(), reaper: Once::new() }
    }
}

impl Readers {
    pub fn take(&self, key: &SessionKey) -> Option<Box<dyn Session>> {
        let mut idle = lock(&self.idle);
        idle.retain(|idle| !idle.session.is_closed());
        let newest = idle.iter().rposition(|idle| idle.key == *key)?;
        Some(idle.remove(newest).session)
    }

    pub fn put_back(&self, key: SessionKey, session: Box<dyn Session>) {
        lock(&self.idle).push(Idle { key, session, since: Instant::now() });
        self.reaper.call_once(|| {
            let pool = Arc::downgrade(&self.idle);
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(REAP_INTERVAL).await;
                    let Some(pool) = pool.upgrade() else { return };
                    lock(&pool).retain(|idle| idle.since.elapsed() < IDLE_LIFE);
                }
            });
        });
    }

    pub fn close(&self, connection: &str) {
        lock(&self.idle).retain(|idle| idle.key.place.connection != connection);
    }
}
