use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
};

use crate::{Sandbox, find_program, on_free_port, output_for, output_of, skip};

/// A throwaway PostgreSQL server on loopback. Logins over TCP need a password.
pub struct Postgres {
    sandbox: Sandbox,
    programs: PathBuf,
    port: u16,
    databases: AtomicU32,
}

impl Postgres {
    /// A superuser.
    pub const USER: &str = "postgres";
    pub const PASSWORD: &str = "throwaway-secret";

    /// One server for the whole test binary. Use [`Self::fresh_database`], and never restart it.
    pub fn shared() -> Option<&'static Self> {
        static SHARED: OnceLock<Option<Postgres>> = OnceLock::new();
        SHARED.get_or_init(Self::start).as_ref()
    }

    /// `None` when PostgreSQL is not installed. `SLUICE_TEST_POSTGRES_BIN` picks an installation.
    pub fn start() -> Option<Self> {
        Self::start_with(|_| {})
    }

    /// `configure` may add files, and change `data/postgresql.conf` and `data/pg_hba.conf`.
    pub fn start_with(configure: impl FnOnce(&Sandbox)) -> Option<Self> {
        let Some(programs) = installation() else { return skip("PostgreSQL") };
        let sandbox = Sandbox::new("postgres");
        sandbox.write("password", Self::PASSWORD);
        output_of(
            sandbox
                .command(programs.join("initdb"))
                .args(["-N", "-D", "data", "-U", Self::USER, "-E", "UTF8", "--locale=C"])
                .args(["--pwfile=password", "--auth-local=trust", "--auth-host=scram-sha-256"]),
        );
        configure(&sandbox);
        let mut server = Self { sandbox, programs, port: 0, databases: AtomicU32::new(0) };
        server.port = on_free_port(|port| server.serve(port));
        Some(server)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// The folder that holds the server's Unix socket.
    pub fn socket_folder(&self) -> &Path {
        self.sandbox.path()
    }

    pub fn url(&self, database: &str) -> String {
        self.url_as(Self::USER, Self::PASSWORD, database)
    }

    /// The parts go into the URL as they are.
    pub fn url_as(&self, user: &str, password: &str, database: &str) -> String {
        format!("postgres://{user}:{password}@127.0.0.1:{}/{database}", self.port)
    }

    /// Makes an empty database and gives its name.
    pub fn fresh_database(&self) -> String {
        let name = format!("test_{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.psql("postgres", &format!("CREATE DATABASE {name}"));
        name
    }

    /// Runs a script as the superuser, and gives its rows: a line each, with `|` between cells.
    pub fn psql(&self, database: &str, script: &str) -> String {
        self.try_psql(database, script).unwrap_or_else(|said| panic!("psql failed: {said}"))
    }

    pub fn try_psql(&self, database: &str, script: &str) -> Result<String, String> {
        output_for(&mut self.psql_command(database), script)
    }

    /// `database` may be a whole URL.
    pub fn psql_command(&self, database: &str) -> Command {
        let mut psql = self.client("psql", self.port);
        psql.args(["-XqAt", "-v", "ON_ERROR_STOP=1", "-w", "-d", database]);
        psql
    }

    /// Drops every connection, and comes back on the same port with the same data.
    pub fn restart(&self) {
        self.stop();
        self.resume();
    }

    pub fn stop(&self) {
        self.sandbox.stop("postgres");
    }

    pub fn resume(&self) {
        self.serve(self.port).unwrap_or_else(|log| panic!("PostgreSQL did not restart:\n{log}"));
    }

    pub fn log(&self) -> String {
        self.sandbox.log("postgres")
    }

    fn serve(&self, port: u16) -> Result<(), String> {
        let mut server = self.sandbox.command(self.programs.join("postgres"));
        server.args(["-D", "data", "-F", "-h", "127.0.0.1", "-p", &port.to_string(), "-k"]);
        server.arg(self.sandbox.path()).args(["-c", "max_connections=200", "-c", "TimeZone=UTC"]);
        let ready = || output_for(&mut self.client("pg_isready", port), "").is_ok();
        self.sandbox.serve("postgres", &mut server, "INT", ready)
    }

    fn client(&self, program: &str, port: u16) -> Command {
        let mut client = self.sandbox.own_command(self.programs.join(program));
        client.env("PGHOST", self.sandbox.path()).env("PGPORT", port.to_string());
        client.env("PGUSER", Self::USER).env("PGCLIENTENCODING", "UTF8");
        client
    }
}

/// The folder of the newest installation's programs.
fn installation() -> Option<PathBuf> {
    let chosen = std::env::var_os("SLUICE_TEST_POSTGRES_BIN").map(PathBuf::from);
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders: Vec<PathBuf> = versions.map(|version| version.path().join("bin")).collect();
    folders.sort();
    let initdb = find_program("initdb", chosen.into_iter().chain(folders.into_iter().rev()))?;
    Some(initdb.canonicalize().ok()?.parent()?.to_owned())
}
