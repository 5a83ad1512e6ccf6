//! What a caller may do on a connection: freeze, grant and policy, read afresh for each call.

use std::{path::Path, sync::Arc};

use sluice_store::Snapshot;
use sluice_types::{
    Access, Caller, Code, Connection, Error, Grant, Place, Policy, Result, Scope, Sharing,
};

use crate::{Gate, Presence, connections::same_database};

#[derive(Debug, Clone)]
pub(crate) struct Rights {
    pub connection: Arc<Connection>,
    pub policy: Policy,
    pub sharing: Sharing,
    /// Also true when the scope reaches a database that another connection marks as production.
    pub production: bool,
    /// For an outside agent, or an assistant with no person present.
    access: Option<Access>,
}

impl Rights {
    pub fn may_propose_write(&self) -> Result<()> {
        let name = &self.connection.name;
        let (code, why) = if self.connection.rules.read_only {
            (Code::ReadOnly, format!("{name} is a read-only connection"))
        } else if self.policy == Policy::ReadOnly {
            (Code::ReadOnly, format!("The policy of {name} is read-only"))
        } else if self.access == Some(Access::ReadOnly) {
            (Code::ReadOnly, format!("The grant on {name} is read-only (ro)"))
        } else if self.access.is_some() && self.production {
            (
                Code::Production,
                format!("{name} is production, where an outside agent cannot propose a write"),
            )
        } else {
            return Ok(());
        };
        Err(Error::new(code, format!("{why}, so nothing was run.")))
    }
}

/// The grant on the nearest folder at or above this one.
pub(crate) fn grant_for<'a>(grants: &'a [Grant], folder: &Path) -> Option<&'a Grant> {
    grants
        .iter()
        .filter(|grant| folder.starts_with(&grant.folder))
        .max_by_key(|grant| grant.folder.len())
}

pub(crate) fn frozen() -> Error {
    Error::new(
        Code::Frozen,
        "Sluice is frozen: no agent may use any database until the person unfreezes it, in the window or with `sluice unfreeze`.",
    )
}

impl Gate {
    pub(crate) fn all_connections<'a>(&'a self, snapshot: &'a Snapshot) -> &'a [Arc<Connection>] {
        match &self.unsaved {
            Some((connection, _)) => std::slice::from_ref(connection),
            None => &snapshot.connections,
        }
    }

    /// `None` when the caller may not even learn the connection's name.
    pub(crate) fn rights_on(
        &self,
        snapshot: &Snapshot,
        caller: &Caller,
        connection: &Arc<Connection>,
        scope: &Scope,
    ) -> Option<Rights> {
        let rules = &connection.rules;
        let (policy, sharing, access) = match (caller, &self.presence) {
            (Caller::Person, Presence::Person) => (Policy::ConfirmWrites, Sharing::All, None),
            (Caller::Person, Presence::Unattended { .. }) => return None,
            (Caller::Assistant { .. }, Presence::Person) => (rules.policy, rules.sharing, None),
            (Caller::Assistant { .. }, Presence::Unattended { folder }) => {
                let grant = grant_for(&rules.grants, folder)?;
                (rules.policy, rules.sharing.min(grant.sharing), Some(grant.access))
            }
            (Caller::Agent { project, .. }, _) => {
                let grant = grant_for(&rules.grants, Path::new(project))?;
                (rules.policy, grant.sharing, Some(grant.access))
            }
        };
        let production = rules.production
            || scope.database.is_some() && {
                let mut reached = connection.target.clone();
                reached.database.clone_from(&scope.database);
                snapshot
                    .connections
                    .iter()
                    .any(|other| other.rules.production && same_database(&other.target, &reached))
            };
        Some(Rights { connection: connection.clone(), policy, sharing, production, access })
    }

    pub(crate) fn rights(&self, caller: &Caller, place: &Place) -> Result<Rights> {
        self.rights_in(&*self.store.snapshot()?, caller, place)
    }

    pub(crate) fn rights_in(
        &self,
        snapshot: &Snapshot,
        caller: &Caller,
        place: &Place,
    ) -> Result<Rights> {
        if *caller == Caller::Person {
            self.require_person("Using a database as the person")?;
        } else if snapshot.frozen {
            return Err(frozen());
        }
        let connection = self
            .all_connections(snapshot)
            .iter()
            .find(|connection| connection.id == place.connection);
        let rights = connection
            .and_then(|connection| self.rights_on(snapshot, caller, connection, &place.scope));
        let rights = rights.ok_or_else(|| {
            Error::new(
                Code::NotFound,
                "That connection has been removed, or is not granted to this folder.",
            )
        })?;
        if rights.policy == Policy::Off {
            let name = &rights.connection.name;
            return Err(Error::new(
                Code::PolicyOff,
                format!(
                    "The policy of {name} is off, so no agent may use it. The person can change that in the status bar."
                ),
            ));
        }
        Ok(rights)
    }

    /// Returns once the caller may no longer use the connection as it was when `granted`.
    pub(crate) async fn revoked(&self, caller: &Caller, place: &Place, granted: &Rights) -> Error {
        loop {
            self.next_look().await;
            match self.rights(caller, place) {
                Err(refusal) => return refusal,
                Ok(now) if now.connection.revision != granted.connection.revision => {
                    return Error::new(
                        Code::Cancelled,
                        "The connection was edited while this ran, so it was stopped.",
                    );
                }
                Ok(_) => {}
            }
        }
    }

    pub fn require_person(&self, action: &str) -> Result<()> {
        match self.presence {
            Presence::Person => Ok(()),
            Presence::Unattended { .. } => Err(Error::new(
                Code::NeedsPerson,
                format!(
                    "{action} needs a person, and standard input is not a terminal. Do it in the Sluice window, or run the command yourself in a terminal."
                ),
            )),
        }
    }

    /// Whoever runs this process's own commands.
    pub fn operator(&self) -> Caller {
        match &self.presence {
            Presence::Person => Caller::Person,
            Presence::Unattended { folder } => {
                Caller::Agent { client: "command".into(), project: folder.display().to_string() }
            }
        }
    }
}
