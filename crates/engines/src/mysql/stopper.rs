//! The protocol has no cancel, so a statement is ended by KILL QUERY on a second connection.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use mysql_async::{Conn, Opts, OptsBuilder, prelude::Queryable};

use super::login;
use crate::net::{Endpoint, password};

/// Tells apart the servers behind one address, whose connection ids overlap.
pub(super) const IDENTITY: &str = "CONCAT_WS('/', @@hostname, @@port, @@server_id)";

#[derive(Clone)]
pub(super) struct Stopper {
    /// Also keeps the tunnel open.
    endpoint: Endpoint,
    options: Opts,
    server: String,
    connection: u32,
    used: Arc<AtomicBool>,
}

impl Stopper {
    pub fn new(endpoint: Endpoint, conn: &Conn, server: String) -> Self {
        let options = OptsBuilder::from_opts(conn.opts().clone()).db_name(None::<String>).into();
        Self { endpoint, options, server, connection: conn.id(), used: Arc::default() }
    }

    /// A failure is not reported: the caller sees that the statement goes on, and tries again.
    pub async fn stop(&self) {
        self.used.store(true, Ordering::Relaxed);
        let Some(mut conn) = self.connect().await else { return };
        let reached = conn.query_first::<String, _>(format!("SELECT {IDENTITY}")).await;
        if reached.is_ok_and(|server| server.as_ref() == Some(&self.server)) {
            conn.query_drop(format!("KILL QUERY {}", self.connection)).await.ok();
        }
    }

    pub fn was_used(&self) -> bool {
        self.used.load(Ordering::Relaxed)
    }

    /// Whether it was used since this was last asked.
    pub fn reset(&self) -> bool {
        self.used.swap(false, Ordering::Relaxed)
    }

    async fn connect(&self) -> Option<Conn> {
        if let Ok(conn) = login::dial(self.options.clone()).await {
            return Some(conn);
        }
        // The token that the session signed in with may have expired since.
        let command = self.endpoint.target.password_command.as_deref()?;
        let token = password::from_command(command).await.ok()?;
        login::dial(OptsBuilder::from_opts(self.options.clone()).pass(Some(token))).await.ok()
    }
}
