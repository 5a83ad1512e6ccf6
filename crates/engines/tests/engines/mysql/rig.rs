use std::sync::{LazyLock, OnceLock};

use sluice_engines::parse_address;
use sluice_testkit::{Certificates, Flavor, Mysql, Sandbox, wait_until};
use sluice_types::{Engine, Secrets, Target};

use crate::rig::{Rig, ServerRig};

pub struct MysqlRig {
    pub server: &'static Mysql,
    pub database: String,
}

/// `ca` signed `server`, for 127.0.0.1 alone, and `client`. `other` signed nothing.
pub static CERTIFICATES: LazyLock<Certificates> = LazyLock::new(|| {
    let certificates = Certificates::default();
    certificates.self_signed("ca", "authority");
    certificates.self_signed("other", "stranger");
    certificates.issue("server", "database", "ca", "subjectAltName=IP:127.0.0.1", 2);
    certificates.issue("client", "person", "ca", "basicConstraints=CA:FALSE", 2);
    certificates
});

const OF_SLUICE: &str = "p.db = DATABASE() AND p.user <> 'root'";

impl MysqlRig {
    pub fn new(flavor: Flavor) -> Option<Self> {
        Mysql::shared(flavor).map(Self::on)
    }

    /// A server that insists on TLS, and whose defaults are those that Sluice must not inherit.
    pub fn on_awkward_server(flavor: Flavor) -> Option<Self> {
        static SERVERS: [OnceLock<Option<Mysql>>; 2] = [const { OnceLock::new() }; 2];
        let start = || Mysql::start_with(flavor, awkward_options);
        SERVERS[flavor as usize].get_or_init(start).as_ref().map(Self::on)
    }

    fn on(server: &'static Mysql) -> Self {
        Self { server, database: server.fresh_database() }
    }

    pub fn is_mariadb(&self) -> bool {
        self.server.flavor == Flavor::MariaDb
    }

    /// Makes an account with `privileges` on the database. `rules` end its CREATE USER.
    pub fn account(&self, name: &str, privileges: &str, rules: &str) -> (Target, Secrets) {
        let (database, password) = (&self.database, Mysql::PASSWORD);
        let user = format!("{name}_{database}");
        self.sql(&format!(
            "CREATE USER {user} IDENTIFIED BY '{password}' {rules};
             GRANT {privileges} ON {database}.* TO {user}"
        ));
        parse_address(&self.server.url_as(&user, password, database)).unwrap()
    }
}

fn awkward_options(sandbox: &Sandbox) -> Vec<String> {
    let file = |option, name| {
        format!("--ssl-{option}={}", CERTIFICATES.install(name, sandbox, name).display())
    };
    let connecting =
        "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES', sql_select_limit = 1, NAMES latin1";
    let starting = format!("SET GLOBAL init_connect = '{}';", connecting.replace('\'', "''"));
    vec![
        file("ca", "ca.crt"),
        file("cert", "server.crt"),
        file("key", "server.key"),
        format!("--init-file={}", sandbox.write("start.sql", starting).display()),
        "--require-secure-transport=ON".to_owned(),
        "--performance-schema=OFF".to_owned(),
    ]
}

impl Rig for MysqlRig {
    const ENGINE: Engine = Engine::Mysql;
    const VALUES: &[(&str, &str, &str)] = super::values::STORED;
    /// MySQL fails on the UUID, and MariaDB on a group that it meets twice.
    const FAILS_ON_A_VALUE: &str = "SELECT /*!80000 MAX(UUID_TO_BIN(a.word)), */ COUNT(*) \
        FROM secret a, secret b GROUP BY CONCAT(a.word, FLOOR(RAND(0) * 2))";

    fn url(&self) -> String {
        self.server.url(&self.database)
    }

    fn schema(&self) -> String {
        self.database.clone()
    }

    fn sql(&self, script: &str) -> String {
        self.server.sql(&self.database, script)
    }

    fn is_busy(&self) -> bool {
        self.sql(&format!(
            "SELECT COUNT(*) FROM information_schema.processlist p
             WHERE {OF_SLUICE} AND p.command = 'Query' AND p.info LIKE '%thousand%'"
        )) != "0"
    }

    fn literal(text: &str) -> String {
        format!("'{}'", text.replace('\\', r"\\").replace('\'', "''"))
    }
}

impl ServerRig for MysqlRig {
    const NOTICE: &str = "SELECT CAST('sluice-notice' AS SIGNED)";

    fn limited_login(&self, prefix: &str, password: &str, table: &str) -> String {
        let name = format!("{prefix}{}", self.database);
        let (user, password) = (Self::literal(&name), Self::literal(password));
        self.sql(&format!(
            "CREATE USER {user} IDENTIFIED BY {password}; GRANT SELECT ON {table} TO {user}"
        ));
        name
    }

    fn end_sessions(&self) {
        let list = format!("SELECT id FROM information_schema.processlist p WHERE {OF_SLUICE}");
        for session in self.sql(&list).lines() {
            self.sql(&format!("KILL {session}"));
        }
        wait_until("the sessions to end", || self.sql(&list).is_empty());
    }

    fn client_names(&self) -> String {
        if !self.is_mariadb() {
            return self.sql(&format!(
                "SELECT CONVERT(v.variable_value USING utf8mb4)
                 FROM performance_schema.user_variables_by_thread v
                 JOIN performance_schema.threads t USING (thread_id)
                 JOIN information_schema.processlist p ON p.id = t.processlist_id
                 WHERE {OF_SLUICE} AND v.variable_name = 'program_name'"
            ));
        }
        self.sql(&format!(
            "SELECT a.attr_value FROM performance_schema.session_connect_attrs a
             JOIN information_schema.processlist p ON p.id = a.processlist_id
             WHERE {OF_SLUICE} AND a.attr_name = 'program_name'"
        ))
    }
}
