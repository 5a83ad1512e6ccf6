use std::sync::OnceLock;

use sluice_engines::Role;
use sluice_testkit::{PgBouncer, Postgres, wait_until};
use sluice_types::{Engine, Result, Scope};

use crate::{
    client::Client,
    rig::{Rig, ServerRig},
};

pub struct PostgresRig {
    pub server: &'static Postgres,
    pub database: String,
    pub pooler: Option<&'static PgBouncer>,
}

const OF_SLUICE: &str =
    "FROM pg_stat_activity WHERE datname = current_database() AND application_name <> 'psql'";

impl PostgresRig {
    pub fn new() -> Option<Self> {
        let server = Postgres::shared()?;
        Some(Self { server, database: server.fresh_database(), pooler: None })
    }

    /// Sluice goes through PgBouncer; psql does not.
    pub fn pooled() -> Option<Self> {
        static POOLER: OnceLock<Option<PgBouncer>> = OnceLock::new();
        let rig = Self::new()?;
        let pooler = POOLER.get_or_init(|| PgBouncer::before(rig.server)).as_ref()?;
        Some(Self { pooler: Some(pooler), ..rig })
    }

    pub async fn in_schema(&self, schema: &str, role: Role) -> Result<Client> {
        let (target, secrets) = self.address();
        let scope = Scope { database: None, schema: Some(schema.to_owned()) };
        Client::open_in(&target, &secrets, role, scope).await
    }
}

impl Rig for PostgresRig {
    const ENGINE: Engine = Engine::Postgres;
    const VALUES: &[(&str, &str, &str)] = super::values::STORED;
    const FAILS_ON_A_VALUE: &str = "SELECT word::text::regclass FROM secret";

    fn url(&self) -> String {
        let direct = || self.server.url(&self.database);
        self.pooler.map_or_else(direct, |pooler| pooler.url(&self.database))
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
