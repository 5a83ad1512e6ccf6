//! A gate on one real database, asked as the assistant asks.

use sluice_gate::{Call, Gate, Presence, Request};
use sluice_testkit::Postgres;
use sluice_types::{
    Address, Caller, Code, ConnectionDraft, Error, Finding, Place, ResultSet, Rules, Scope,
};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

pub struct Subject {
    pub gate: Gate,
    pub place: Place,
    caller: Caller,
    _home: TempDir,
}

impl Subject {
    pub fn at(url: &str) -> Self {
        let home = TempDir::new().unwrap();
        let gate = Gate::open(&home.path().join("data"), Presence::Person).unwrap();
        let address = Address::Url { url: url.into() };
        let draft = ConnectionDraft {
            name: "zoo".into(),
            address,
            rules: Rules::default(),
            notes: String::new(),
        };
        let place =
            Place { connection: gate.add_connection(draft).unwrap().id, scope: Scope::default() };
        let caller =
            Caller::Assistant { conversation: gate.start_conversation(place.clone()).unwrap().id };
        Self { gate, place, caller, _home: home }
    }

    pub async fn query(&self, sql: &str) -> Result<ResultSet, Error> {
        let call = Call {
            caller: self.caller.clone(),
            connection: None,
            scope: Scope::default(),
            request: Request::Query { sql: sql.into(), max_rows: None, ask_person: None },
            cancel: CancellationToken::new(),
        };
        match self.gate.serve(&call).await.finding {
            Finding::Rows { result, .. } => Ok(result),
            Finding::Failure { error, .. } => Err(error),
            other => panic!("{other:?}"),
        }
    }

    pub async fn assert_reads(&self, statements: &[&str]) {
        let mut stopped = Vec::new();
        for sql in statements {
            stopped.extend(self.query(sql).await.err().map(|error| format!("{sql}\n  {error}")));
        }
        assert!(stopped.is_empty(), "{}", stopped.join("\n"));
    }

    /// Each statement is a doubtful read, with these words in its message.
    pub async fn assert_holds(&self, cases: &[(&str, &str)]) {
        let mut missed = Vec::new();
        for (sql, words) in cases {
            match self.query(sql).await {
                Err(held) if held.code == Code::Doubtful && held.message.contains(words) => {}
                other => missed.push(format!("{sql}\n  {:?}", other.map(|result| result.rows))),
            }
        }
        assert!(missed.is_empty(), "{}", missed.join("\n"));
    }

    pub async fn doubts(&self, sql: &str) -> Vec<String> {
        let doubts = self.gate.doubts(&self.place, sql).await.unwrap();
        doubts.into_iter().map(|doubt| doubt.name).collect()
    }

    pub async fn trust_all_in(&self, sql: &str) {
        let doubts = self.gate.doubts(&self.place, sql).await.unwrap();
        self.gate.set_trusted(&self.place.connection, &doubts, true).unwrap();
    }

    pub fn set(&self, edit: impl FnOnce(&mut Rules)) {
        self.gate.edit_connection(&self.place.connection, None, |it| edit(&mut it.rules)).unwrap();
    }
}

/// A database in which `ring(n)` advances the sequence `bell`, and the login `keeper` may do anything
/// but bypass row security.
pub struct Zoo {
    pub server: &'static Postgres,
    pub database: String,
}

impl Zoo {
    pub fn with(script: &str) -> Option<Self> {
        let server = Postgres::shared()?;
        static LOGIN: std::sync::Once = std::sync::Once::new();
        LOGIN.call_once(|| drop(server.psql("postgres", "CREATE ROLE keeper LOGIN PASSWORD 'k'")));
        let zoo = Self { server, database: server.fresh_database() };
        zoo.sql(include_str!("zoo.sql"));
        zoo.sql(script);
        Some(zoo)
    }

    pub fn url(&self) -> String {
        self.server.url_as("keeper", "k", &self.database)
    }

    pub fn sql(&self, script: &str) -> String {
        self.server.psql(&self.database, script)
    }

    /// Whether the statement, run with no gate, really calls `ring`.
    pub fn rings(&self, sql: &str) -> bool {
        let count = "SELECT last_value + is_called::int4 FROM public.bell";
        let before = self.sql(count);
        self.server.try_psql(&self.database, &format!("SET ROLE keeper; {sql}")).ok();
        self.sql(count) != before
    }
}
