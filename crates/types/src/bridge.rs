use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Sharing, word::words};

words! {
    /// An outside program that Sluice can write a configuration for. Each has a token of its own.
    Client {
        ClaudeCode = "claude-code" | "claude",
        Codex = "codex",
        Cursor = "cursor",
        VsCode = "vscode" | "vs-code",
        ClaudeDesktop = "claude-desktop",
    }
}

impl Client {
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Cursor => "Cursor",
            Self::VsCode => "VS Code",
            Self::ClaudeDesktop => "Claude Desktop",
        }
    }
}

/// Leave to read, for whoever has a client's token.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ClientGrant {
    pub client: Client,
    pub sharing: Sharing,
}

/// Whose grants a token carries.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Holder {
    Client(Client),
    Folder(String),
    /// A folder's `mcp --url` servers, and nothing that is saved.
    Unsaved(String),
}
