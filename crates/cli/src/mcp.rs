//! `sluice mcp`. On stdio, nothing but the protocol goes to standard output.

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use serde_json::json;
use sluice_gate::{Gate, Presence};
use sluice_tools::Toolbox;
use sluice_types::{Result, Sharing};

use crate::terminal::{interruption, say_json};

#[derive(clap::Args)]
pub struct Mcp {
    /// Serve the connections granted to this folder, or to one above it
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// Serve this one database instead, read-only and unsaved
    #[arg(long, env = "SLUICE_URL", hide_env_values = true)]
    url: Option<String>,
    /// With --url, the row values that the agent may see: none (the default) or all
    #[arg(long, requires = "url")]
    share: Option<Sharing>,
    /// With --url, how long a statement may run
    #[arg(long, value_name = "SECONDS", requires = "url")]
    timeout: Option<u32>,
    /// Serve streamable HTTP on 127.0.0.1, and print {"url","token"}
    #[arg(long)]
    http: bool,
    /// With --http; by default any free one
    #[arg(long, requires = "http")]
    port: Option<u16>,
}

impl Mcp {
    pub async fn run(self) -> Result<ExitCode> {
        let project = sluice_gate::canonical_folder(&self.project)?;
        let mut gate = Gate::open(
            &sluice_store::default_home()?,
            Presence::Unattended { folder: (&project).into() },
        )?;
        if let Some(url) = self.url.as_deref().filter(|url| !url.is_empty()) {
            gate = gate.with_unsaved(url, self.share.unwrap_or_default(), self.timeout)?;
        }
        let (toolbox, interrupted) =
            (Toolbox::for_project(Arc::new(gate), project), interruption()?);
        if self.http {
            let server = sluice_tools::serve_http(toolbox.clone(), self.port.unwrap_or(0)).await?;
            say_json(&json!({ "url": server.url, "token": server.token }))?;
            interrupted.cancelled().await;
        } else {
            interrupted
                .run_until_cancelled(sluice_tools::serve_stdio(toolbox.clone()))
                .await
                .transpose()?;
        }
        toolbox.close().await;
        Ok(ExitCode::SUCCESS)
    }
}
