use std::{path::PathBuf, process::Command};

use sluice_testkit::{find_program, output_for, skip};
use sluice_types::Engine;
use tempfile::TempDir;

use crate::rig::Rig;

pub struct SqliteRig {
    pub folder: TempDir,
    shell: PathBuf,
}

impl SqliteRig {
    pub fn new() -> Option<Self> {
        let shell = find_program("sqlite3", []).or_else(|| skip("sqlite3"))?;
        let rig = Self { folder: tempfile::tempdir().unwrap(), shell };
        rig.sql("VACUUM;");
        Some(rig)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("test.db")
    }

    fn try_sql(&self, script: &str) -> Result<String, String> {
        let mut shell = Command::new(&self.shell);
        shell.args(["-init", "/dev/null", "-batch", "-bail", "-nullvalue", "NULL"]);
        output_for(shell.arg(self.path()), &format!("PRAGMA synchronous = OFF;\n{script}"))
    }
}

impl Rig for SqliteRig {
    const ENGINE: Engine = Engine::Sqlite;
    const VALUES: &[(&str, &str, &str)] = super::values::STORED;
    const FAILS_ON_A_VALUE: &str = "SELECT json_extract('{}', word) FROM secret";

    fn url(&self) -> String {
        format!("sqlite://{}", self.path().display())
    }

    fn schema(&self) -> String {
        "main".to_owned()
    }

    fn sql(&self, script: &str) -> String {
        let ran = self.try_sql(&format!(".timeout 30000\n{script}"));
        ran.unwrap_or_else(|said| panic!("sqlite3 failed: {said}"))
    }

    /// There is no activity view, but a running statement holds a lock on the file.
    fn is_busy(&self) -> bool {
        self.try_sql("BEGIN EXCLUSIVE;").is_err_and(|said| said.contains("locked"))
    }
}
