use std::{
    path::{Path, PathBuf},
    process::Command,
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
};

use crate::{
    Sandbox, find_program, installs::cached_install, on_free_port, output_for, output_of, skip,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flavor {
    MariaDb,
    /// MySQL 8.4, which makes its own certificates and offers TLS.
    Mysql,
}

/// A throwaway MariaDB or MySQL server on loopback. Logins over TCP need a password.
pub struct Mysql {
    pub flavor: Flavor,
    sandbox: Sandbox,
    server: PathBuf,
    client: PathBuf,
    options: Vec<String>,
    port: u16,
    databases: AtomicU32,
}

impl Mysql {
    /// Has every privilege.
    pub const USER: &str = "admin";
    pub const PASSWORD: &str = "throwaway-secret";

    /// One server for the whole test binary. Use [`Self::fresh_database`], and never restart it.
    pub fn shared(flavor: Flavor) -> Option<&'static Self> {
        static SHARED: [OnceLock<Option<Mysql>>; 2] = [const { OnceLock::new() }; 2];
        SHARED[flavor as usize].get_or_init(|| Self::start(flavor)).as_ref()
    }

    /// `None` when it is not installed.
    pub fn start(flavor: Flavor) -> Option<Self> {
        Self::start_with(flavor, |_| Vec::new())
    }

    /// `configure` may add files, and gives more options for the server.
    pub fn start_with(
        flavor: Flavor,
        configure: impl FnOnce(&Sandbox) -> Vec<String>,
    ) -> Option<Self> {
        let Some((installer, server, client)) = installation(flavor) else {
            return skip(if flavor == Flavor::MariaDb { "MariaDB" } else { "MySQL 8.4" });
        };
        let sandbox = Sandbox::new("mysql");
        let (setting_up, serving): (&[&str], &[&str]) = match flavor {
            Flavor::MariaDb => (
                &["--auth-root-authentication-method=normal", "--skip-test-db"],
                &["--performance-schema=ON", "--sync-frm=0"],
            ),
            // A hash join of large tables fills the disk before it gives its first row.
            Flavor::Mysql => (
                &["--initialize-insecure"],
                &["--mysqlx=OFF", "--skip-log-bin", "--optimizer-switch=block_nested_loop=off"],
            ),
        };
        let mut options = base_options(flavor, sandbox.path());
        output_of(sandbox.own_command(installer).args(&options).args(setting_up));
        options.extend(serving.iter().map(|&option| option.to_owned()));
        options.extend(configure(&sandbox));

        let databases = AtomicU32::new(0);
        let mut server = Self { flavor, sandbox, server, client, options, port: 0, databases };
        server.port = on_free_port(|port| server.serve(port));
        let (user, password) = (Self::USER, Self::PASSWORD);
        server.sql(
            "mysql",
            &format!(
                "CREATE USER {user} IDENTIFIED BY '{password}';
                 GRANT ALL ON *.* TO {user} WITH GRANT OPTION"
            ),
        );
        Some(server)
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Holds the socket, and the server's files under `data`.
    pub fn folder(&self) -> &Path {
        self.sandbox.path()
    }

    pub fn socket(&self) -> PathBuf {
        self.folder().join("socket")
    }

    pub fn url(&self, database: &str) -> String {
        self.url_as(Self::USER, Self::PASSWORD, database)
    }

    /// The parts go into the URL as they are.
    pub fn url_as(&self, user: &str, password: &str, database: &str) -> String {
        format!("mysql://{user}:{password}@127.0.0.1:{}/{database}", self.port)
    }

    /// Makes an empty database and gives its name.
    pub fn fresh_database(&self) -> String {
        let name = format!("test_{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.sql("mysql", &format!("CREATE DATABASE {name}"));
        name
    }

    /// Runs a script as root in the engine's own client, and gives its rows: a line each, with `|`
    /// between cells, `NULL` for NULL and bytes in hex.
    pub fn sql(&self, database: &str, script: &str) -> String {
        self.try_sql(database, script).unwrap_or_else(|said| panic!("the client failed: {said}"))
    }

    pub fn try_sql(&self, database: &str, script: &str) -> Result<String, String> {
        output_for(&mut self.client_command(database), script).map(|rows| rows.replace('\t', "|"))
    }

    pub fn client_command(&self, database: &str) -> Command {
        let mut client = self.sandbox.own_command(&self.client);
        client.args(["--no-defaults", "--user=root", "--default-character-set=utf8mb4"]);
        client.args(["--batch", "--raw", "--skip-column-names", "--binary-as-hex", "--socket"]);
        client.arg(self.socket()).arg(database);
        client
    }

    /// Drops every connection, and comes back on the same port with the same data.
    pub fn restart(&self) {
        self.stop();
        self.resume();
    }

    pub fn stop(&self) {
        self.sandbox.stop("server");
    }

    pub fn resume(&self) {
        self.serve(self.port).unwrap_or_else(|log| panic!("the server did not restart:\n{log}"));
    }

    /// As the tests' own user, who alone may be able to read the installation.
    fn serve(&self, port: u16) -> Result<(), String> {
        let mut server = self.sandbox.own_command(&self.server);
        server.args(&self.options).args(["--bind-address=127.0.0.1", &format!("--port={port}")]);
        server.arg(format!("--socket={}", self.socket().display()));
        server.args(["--skip-name-resolve", "--max-connections=300", "--default-time-zone=+00:00"]);
        self.sandbox.serve("server", &mut server, "TERM", || self.try_sql("mysql", "DO 0").is_ok())
    }
}

/// Small files, and no waiting for the disk.
fn base_options(flavor: Flavor, folder: &Path) -> Vec<String> {
    let user = output_of(Command::new("id").arg("-un"));
    let small_log = match flavor {
        Flavor::MariaDb => "--innodb-log-file-size=16M",
        Flavor::Mysql => "--innodb-redo-log-capacity=16M",
    };
    vec![
        "--no-defaults".to_owned(),
        format!("--user={user}"),
        format!("--datadir={}", folder.join("data").display()),
        format!("--tmpdir={}", folder.display()),
        small_log.to_owned(),
        "--character-set-server=utf8mb4".to_owned(),
        "--innodb-flush-log-at-trx-commit=0".to_owned(),
        "--innodb-flush-method=nosync".to_owned(),
        "--innodb-doublewrite=0".to_owned(),
        "--innodb-use-native-aio=0".to_owned(),
    ]
}

/// The programs that make a data folder, serve it, and talk to the server.
fn installation(flavor: Flavor) -> Option<(PathBuf, PathBuf, PathBuf)> {
    match flavor {
        Flavor::MariaDb => {
            let find = |name| find_program(name, []);
            Some((find("mariadb-install-db")?, find("mariadbd")?, find("mariadb")?))
        }
        // Not from PATH, where `mysqld` is often MariaDB.
        Flavor::Mysql => {
            let server = cached_install("mysql/bin/mysqld")?;
            Some((server.clone(), server, cached_install("mysql/bin/mysql")?))
        }
    }
}
