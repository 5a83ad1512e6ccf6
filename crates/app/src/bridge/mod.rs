//! Setting up outside agents, and serving them over HTTP while the window is open.

mod config;
mod grants;
mod http;
mod launch;
mod probe;

pub use config::{ClientConfig, ConfigForm, render};
pub(crate) use http::Http;
pub use launch::{Launch, TOKEN_VARIABLE, program_beside};
pub use probe::probe;
use serde::Serialize;
use sluice_gate::Gate;
use sluice_types::{Caller, Client, Code, Error, Holder, Result};
use ts_rs::TS;

use crate::App;

const HIDDEN_TOKEN: &str = "••••••••";

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct BridgeStatus {
    /// `None` while HTTP is off.
    pub http_port: Option<u16>,
    /// Why the window is not serving on that port.
    pub http_problem: Option<String>,
    /// The clients that have been given a token.
    pub configured: Vec<Client>,
}

pub async fn config_with_token(gate: &Gate, form: ConfigForm) -> Result<ClientConfig> {
    let token = gate.token(&Holder::Client(form.client))?;
    Ok(render(form, &Launch::prepare(gate, form, token).await?))
}

impl App {
    /// Whether the assistant or an outside agent waits for the person's answer.
    pub fn is_person_needed(&self) -> bool {
        let waiting = self.gate.waiting_proposals().unwrap_or_default();
        waiting.iter().any(|proposal| proposal.caller != Caller::Person)
    }

    pub(crate) async fn bridge_status(&self) -> Result<BridgeStatus> {
        let http_problem = self.serve_http().await.err().map(|error| error.message);
        let snapshot = self.gate.store().snapshot()?;
        let has_token = |client: &Client| {
            snapshot.tokens.iter().any(|token| token.holder == Holder::Client(*client))
        };
        let configured = Client::ALL.iter().copied().filter(has_token).collect();
        Ok(BridgeStatus { http_port: snapshot.http_port, http_problem, configured })
    }

    pub(crate) async fn bridge_config(&self, form: ConfigForm) -> Result<ClientConfig> {
        Ok(render(form, &Launch::prepare(&self.gate, form, HIDDEN_TOKEN.into()).await?))
    }

    pub(crate) async fn copy_bridge_config(&self, form: ConfigForm) -> Result<()> {
        let copy = self
            .clipboard
            .get()
            .ok_or_else(|| Error::new(Code::Unsupported, "There is no clipboard."))?;
        copy(config_with_token(&self.gate, form).await?.text)
    }

    pub(crate) async fn test_bridge(
        &self,
        form: ConfigForm,
        project: Option<String>,
    ) -> Result<Vec<String>> {
        if form.http {
            // Whatever else has the port must not be sent the token.
            self.bridge_config(form).await?;
            self.serve_http().await?;
        }
        probe(&self.gate, form, project).await
    }

    pub(crate) async fn rotate_token(&self, client: Client) -> Result<()> {
        self.gate.rotate_token(&Holder::Client(client))
    }

    pub(crate) async fn switch_http_on(&self) -> Result<()> {
        launch::remembered_port(&self.gate).await.map(drop)
    }

    pub(crate) async fn set_http_port(&self, port: Option<u16>) -> Result<()> {
        if port.is_some_and(|port| port < 1024) {
            return Err(Error::new(Code::BadInput, "Choose a port from 1024 to 65535."));
        }
        self.gate.set_http_port(port)
    }

    pub(crate) async fn serve_http(&self) -> Result<()> {
        self.http.lock().await.follow(&self.gate).await
    }
}
