//! A small database whose `customer.email` and `customer.salary` are marked, behind a gate.

use std::{process::Command, sync::Arc};

use serde_json::{Value, json};
use sluice_gate::{Call, Disclosed, Gate, Presence, canonical_folder};
use sluice_testkit::{Flavor, Mysql, Postgres, output_for};
use sluice_types::{
    Access, Address, Caller, ConnectionDraft, Finding, Grant, Place, Rules, Scope, Sharing,
};
use tempfile::TempDir;
use tokio_util::sync::CancellationToken;

/// In every email, and at the start of every salary.
pub const SENSITIVE: [&str; 2] = ["hush", "77310"];
/// In every name.
pub const ORDINARY: &str = "plain";

/// Two sets of sensitive values. They differ in order, length and repeats, and agree only in what
/// an agent may test: which are NULL, and which equal the first.
pub const SECRETS: [[&str; 5]; 2] = [
    [
        "'hush-one', 7731001",
        "'hush-ash', 7731012",
        "'hush-ash', 7731012",
        "'hush-yew-tree', 7731047",
        "NULL, NULL",
    ],
    [
        "'hush-one', 7731001",
        "'hush-willow', 7731093",
        "'hush-pine', 7731035",
        "'hush-fir', 7731004",
        "NULL, NULL",
    ],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Server {
    Sqlite,
    Postgres,
    MariaDb,
    Mysql,
}

/// Runs each named `async fn(Server)` on every server.
macro_rules! on_each_server {
    ($($case:ident),+ $(,)?) => {
        $(mod $case {
            $crate::office::on_each_server!(@one $case, sqlite, Sqlite);
            $crate::office::on_each_server!(@one $case, postgres, Postgres);
            $crate::office::on_each_server!(@one $case, mariadb, MariaDb);
            $crate::office::on_each_server!(@one $case, mysql, Mysql);
        })+
    };
    (@one $case:ident, $name:ident, $server:ident) => {
        #[tokio::test]
        async fn $name() {
            super::$case($crate::office::Server::$server).await;
        }
    };
}
pub(crate) use on_each_server;

/// Runs a script in the server's own client.
type Client = Box<dyn Fn(&str) -> String>;

pub struct Office {
    pub gate: Arc<Gate>,
    pub place: Place,
    pub conversation: String,
    pub agent: Caller,
    _folder: TempDir,
}

impl Office {
    pub fn on(server: Server) -> Option<Self> {
        Self::with_secrets(server, SECRETS[0])
    }

    pub fn with_secrets(server: Server, secrets: [&str; 5]) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let (url, sql, own): (String, Client, _) = match server {
            Server::Sqlite => {
                let file = folder.path().join("office.db").display().to_string();
                let url = file.clone();
                let run = move |script: &str| {
                    output_for(Command::new("sqlite3").args(["-bail", &file]), script).unwrap()
                };
                (url, Box::new(run), include_str!("sqlite.sql"))
            }
            Server::Postgres => {
                let server = Postgres::shared()?;
                let database = server.fresh_database();
                let url = server.url(&database);
                (url, Box::new(move |it| server.psql(&database, it)), include_str!("postgres.sql"))
            }
            Server::MariaDb | Server::Mysql => {
                let flavor = if server == Server::Mysql { Flavor::Mysql } else { Flavor::MariaDb };
                let server = Mysql::shared(flavor)?;
                let database = server.fresh_database();
                let url = server.url(&database);
                (url, Box::new(move |it| server.sql(&database, it)), include_str!("mysql.sql"))
            }
        };
        let people = [
            "'plain-ann', 'Oslo'",
            "'plain-bo', 'Rome'",
            "'plain-cy', 'Rome'",
            "'plain-di', 'Rome'",
            "'plain-ed', 'Oslo'",
        ];
        let row = |at: usize| format!("({}, {}, {})", at + 1, people[at], secrets[at]);
        let rows: Vec<_> = (0..5).map(row).collect();
        sql(&(include_str!("office.sql").replace("{customers}", &rows.join(", ")) + own));
        Some(Self::at(&url, folder, &["customer.email", "customer.salary"]))
    }

    pub fn at(url: &str, folder: TempDir, marks: &[&str]) -> Self {
        let gate = Arc::new(Gate::open(&folder.path().join("data"), Presence::Person).unwrap());
        // With a key file in place, the machine's keychain is left alone.
        std::fs::write(gate.store().key_file(), "5a".repeat(32)).unwrap();
        let (name, address) = ("office".into(), Address::Url { url: url.into() });
        let draft =
            ConnectionDraft { name, address, rules: Rules::default(), notes: String::new() };
        let place =
            Place { connection: gate.add_connection(draft).unwrap().id, scope: Scope::default() };
        let conversation = gate.start_conversation(place.clone()).unwrap().id;
        let project = canonical_folder(folder.path()).unwrap();
        let agent =
            Caller::Agent { client: "tester".into(), project: project.clone(), token: None };
        let office = Self { gate, place, conversation, agent, _folder: folder };
        let grant = Grant { folder: project, access: Access::ReadOnly, sharing: Sharing::None };
        office.set(|rules| rules.grants = vec![grant]);
        office.share(Sharing::Masked);
        office.mark(marks);
        office
    }

    pub fn set(&self, edit: impl FnOnce(&mut Rules)) {
        self.gate.edit_connection(&self.place.connection, None, |it| edit(&mut it.rules)).unwrap();
    }

    /// With the assistant and with the outside agent.
    pub fn share(&self, sharing: Sharing) {
        self.set(|rules| (rules.sharing, rules.grants[0].sharing) = (sharing, sharing));
    }

    /// In place of all earlier marks.
    pub fn mark(&self, marks: &[&str]) {
        self.set(|rules| rules.sensitive = marks.iter().map(|it| it.parse().unwrap()).collect());
    }

    pub fn assistant(&self) -> Caller {
        Caller::Assistant { conversation: self.conversation.clone() }
    }

    /// A new caller, so that no limit on the rate of calls is met.
    pub fn newcomer(&self) -> Caller {
        Caller::Assistant {
            conversation: self.gate.start_conversation(self.place.clone()).unwrap().id,
        }
    }

    pub async fn find(&self, caller: &Caller, request: Value) -> Finding {
        let call = Call {
            caller: caller.clone(),
            connection: None,
            scope: Scope::default(),
            request: serde_json::from_value(request).unwrap(),
            cancel: CancellationToken::new(),
        };
        self.gate.serve(&call).await.finding
    }

    pub async fn reply(&self, caller: &Caller, request: Value) -> Disclosed {
        self.gate.disclose(caller, &self.find(caller, request).await)
    }

    pub async fn outline(&self, sql: &str) -> String {
        outline(&self.reply(&self.assistant(), query(sql)).await)
    }
}

pub fn query(sql: &str) -> Value {
    json!({ "tool": "query", "sql": sql })
}

pub fn parsed(reply: &Disclosed) -> Value {
    serde_json::from_str(&reply.text).unwrap()
}

/// `error`, `withheld`, or for each column `.` if it is shown and `x` if it is masked.
pub fn outline(reply: &Disclosed) -> String {
    let (Some(given), body) = (&reply.given, parsed(reply)) else { return "error".into() };
    let columns = body["columns"].as_array().unwrap();
    let mark = |at: usize| match body["rows"][0].get(at) {
        Some(cell) => cell == "[masked]",
        None => given.masked.iter().any(|name| *name == columns[at]),
    };
    match given.withheld {
        Some(_) => "withheld".into(),
        None => (0..columns.len()).map(|at| if mark(at) { 'x' } else { '.' }).collect(),
    }
}

pub fn holds_sensitive(text: &str) -> bool {
    SENSITIVE.iter().any(|marker| text.to_lowercase().contains(marker))
}
