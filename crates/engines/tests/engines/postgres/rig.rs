use sluice_testkit::{Postgres, wait_until};
use sluice_types::Engine;

use crate::rig::{Rig, ServerRig};

pub struct PostgresRig {
    pub server: &'static Postgres,
    pub database: String,
}

const OF_SLUICE: &str =
    "FROM pg_stat_activity WHERE datname = current_database() AND application_name <> 'psql'";

impl PostgresRig {
    pub fn new() -> Option<Self> {
        Postgres::shared().map(Self::on)
    }

    pub fn on(server: &'static Postgres) -> Self {
        Self { server, database: server.fresh_database() }
    }
}

impl Rig for PostgresRig {
    const ENGINE: Engine = Engine::Postgres;
    const VALUES: &[(&str, &str, &str)] = super::values::STORED;
    const FAILS_ON_A_VALUE: &str = "SELECT word::text::regclass FROM secret";

    fn url(&self) -> String {
        self.server.url(&self.database)
    }

    fn schema(&self) -> String {
        "public".to_owned()
    }

    fn sql(&self, script: &str) -> String {
        self.server.psql(&self.database, &format!("\\pset null NULL\n{script}"))
    }

    fn is_busy(&self) -> bool {
        self.sql(&format!(
            "SELECT count(*) {OF_SLUICE} AND state = 'active' AND query ~ 'thousand'"
        )) != "0"
    }
}

impl ServerRig for PostgresRig {
    const NOTICE: &str = "DO $$ BEGIN RAISE NOTICE 'sluice-notice'; END $$";

    fn limited_login(&self, prefix: &str, password: &str, table: &str) -> String {
        let name = format!("{prefix}{}", self.database);
        let (role, password) = (Self::quote(&name), Self::literal(password));
        self.sql(&format!(
            "CREATE ROLE {role} LOGIN PASSWORD {password}; GRANT SELECT ON {table} TO {role}"
        ));
        name
    }

    fn end_sessions(&self) {
        let end = format!("SELECT count(pg_terminate_backend(pid)) {OF_SLUICE}");
        wait_until("the sessions to end", || self.sql(&end) == "0");
    }

    fn client_names(&self) -> String {
        self.sql(&format!(
            "SELECT application_name {OF_SLUICE} AND backend_type = 'client backend'"
        ))
    }
}
