use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ClientGrant, Scope, Secrets, SensitiveColumn, Target, word::words};

words! {
    /// What the assistant and outside agents may do on a connection. The person is not bound by it.
    #[derive(Default)]
    Policy {
        Off = "off",
        Ask = "ask",
        ReadOnly = "read-only",
        #[default]
        ConfirmWrites = "confirm-writes",
    }
}

words! {
    /// Which row values a model may see, from least to most.
    #[derive(Default)]
    Sharing {
        #[default]
        None = "none",
        Masked = "masked",
        All = "all",
    }
}

words! {
    /// From least to most.
    Access {
        ReadOnly = "ro",
        ReadWrite = "rw",
    }
}

/// Leave for outside agents working in a folder, or below it, to use a connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Grant {
    pub folder: String,
    pub access: Access,
    pub sharing: Sharing,
}

/// Everything that the person decides about a connection.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Rules {
    pub production: bool,
    /// Binds the person too.
    pub read_only: bool,
    pub policy: Policy,
    /// For the assistant; each grant has its own.
    pub sharing: Sharing,
    pub grants: Vec<Grant>,
    pub bridge: Vec<ClientGrant>,
    pub sensitive: Vec<SensitiveColumn>,
    /// Rows in a reply to a model that names no `max_rows`.
    pub max_rows: usize,
    /// How long an agent's statement may run.
    pub timeout_seconds: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            production: false,
            read_only: false,
            policy: Policy::default(),
            sharing: Sharing::default(),
            grants: Vec::new(),
            bridge: Vec::new(),
            sensitive: Vec::new(),
            max_rows: 200,
            timeout_seconds: 30,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Connection {
    pub id: String,
    pub name: String,
    pub target: Target,
    #[serde(flatten)]
    pub rules: Rules,
    /// Told to agents with the connection's name.
    #[serde(default)]
    pub notes: String,
    /// Rises when the target or its secrets change, so that open sessions are not reused.
    pub revision: u32,
    /// The folder of the command that added it with no person present. Commands there brought its
    /// credentials, so they may list, test and remove it, until the person edits it.
    pub added_from: Option<String>,
}

/// How the person says where a database is.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Address {
    /// A URL, a connection string or a file's path, as pasted.
    Url { url: String },
    /// On an edit, a secret left `null` is kept as long as it would go to the same server.
    Fields { target: Box<Target>, secrets: Secrets },
}

/// A connection to add, or the new state of one being edited.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct ConnectionDraft {
    pub name: String,
    pub address: Address,
    pub rules: Rules,
    pub notes: String,
}

/// A connection, and where on it names resolve.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Place {
    /// The connection's id.
    pub connection: String,
    #[serde(default)]
    pub scope: Scope,
}

/// Who is asking.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caller {
    Person,
    Assistant {
        conversation: String,
    },
    Agent {
        client: String,
        /// Empty for a client that works in no folder.
        project: String,
        /// The id of the token that it showed, which is no secret.
        #[serde(default)]
        token: Option<String>,
    },
}

/// As the log and the database server name the caller.
impl std::fmt::Display for Caller {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Person => f.write_str("person"),
            Self::Assistant { .. } => f.write_str("assistant"),
            Self::Agent { client, project, .. } if project.is_empty() => {
                write!(f, "agent {client}")
            }
            Self::Agent { client, project, .. } => write!(f, "agent {client} in {project}"),
        }
    }
}
