//! A person's data folder, and a project folder named `shop` for their files.

use std::{fs, path::PathBuf};

use sluice_app::exchange::{self, ImportChoice, ImportEntry, ImportSummary};
use sluice_gate::{Gate, Presence};
use sluice_types::{Connection, Result, Secrets};
use tempfile::TempDir;

/// Every sign that some format treats specially.
pub const PASSWORD: &str = "a@b#c/d%e:f";

pub struct Desk {
    pub gate: Gate,
    pub root: TempDir,
}

impl Desk {
    pub fn new() -> Self {
        let root = tempfile::tempdir().expect("a folder");
        fs::create_dir(root.path().join("shop")).expect("a project folder");
        let gate = Gate::open(&root.path().join("data"), Presence::Person).expect("a gate");
        // With a key file in place, nothing goes into this account's keychain.
        fs::write(gate.store().key_file(), "07".repeat(32)).expect("a key");
        Self { gate, root }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("shop").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().expect("a folder")).expect("the file's folder");
        fs::write(&path, content).expect("a written file");
        path
    }

    pub fn inspect(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Vec<ImportEntry>> {
        Ok(exchange::inspect(&self.gate, &self.write(name, content), None)?.entries)
    }

    /// Takes every entry, as the preview suggests.
    pub fn import(
        &self,
        name: &str,
        content: impl AsRef<[u8]>,
        passphrase: Option<&str>,
    ) -> (Vec<ImportEntry>, ImportSummary) {
        let path = self.write(name, content);
        let entries = exchange::inspect(&self.gate, &path, passphrase).expect("a preview").entries;
        let choice =
            |it: &ImportEntry| ImportChoice { name: it.name.clone(), production: it.production };
        let choices: Vec<_> = entries.iter().map(choice).collect();
        (entries, exchange::import(&self.gate, &path, passphrase, &choices).expect("a summary"))
    }

    pub fn saved(&self, name: &str) -> (Connection, Secrets) {
        let connection = self.gate.connection_named(name).expect("a saved connection");
        let secrets = self.gate.store().secrets(&connection).expect("its secrets");
        (connection, secrets)
    }
}

/// What a file leaves in a new data folder: `name = engine address [password]` for each entry, with
/// `<shop>` for the file's folder, or `name: reason` for one that failed.
pub fn imported(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    let desk = Desk::new();
    let (entries, summary) = desk.import(name, content, None);
    let folder = desk.path("").display().to_string();
    let line = |ImportEntry { name, .. }: &ImportEntry| {
        if let Some(failure) = summary.failed.iter().find(|failure| failure.name == *name) {
            return format!("{name}: {}", failure.reason);
        }
        let (Connection { target, .. }, secrets) = desk.saved(name);
        let address = target.to_string().replace(&folder, "<shop>/");
        format!("{name} = {} {address} [{}]", target.engine, secrets.password.unwrap_or_default())
    };
    entries.iter().map(line).collect()
}

#[track_caller]
pub fn assert_remark(entry: &ImportEntry, part: &str) {
    assert!(entry.remarks.iter().any(|remark| remark.contains(part)), "{part}: {entry:?}");
}
