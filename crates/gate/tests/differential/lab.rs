//! A throwaway library database, a session that may do anything to it, and a watch on its state.

use std::time::Duration;

use sluice_engines::{
    Bounds, Collector, Opening, Role, Session, connect, create_sqlite_file, parse_address,
};
use sluice_testkit::{Flavor, Mysql, Postgres};
use sluice_types::{Dialect, Result, Scope};
use tempfile::TempDir;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Postgres,
    MariaDb,
    Mysql,
    Sqlite,
}

const TABLES: &[&str] = &[
    "CREATE TABLE authors (id int PRIMARY KEY, name varchar(20), born date, bio JSON_TYPE, mentor int)",
    "CREATE INDEX authors_name ON authors (name)",
    "CREATE TABLE books (id int PRIMARY KEY, author_id int, title varchar(20), price int, published date)",
    "INSERT INTO authors VALUES (1, 'a', '1950-01-01', '{\"a\": 1}', NULL), (2, 'b', NULL, '[]', 1)",
    "INSERT INTO books VALUES (1, 1, 'a', 5, '2001-01-01'), (2, 1, 'b', 7, '2002-02-02')",
];
const MYSQL_TRAP: &str = "CREATE FUNCTION trap(n int) RETURNS int DETERMINISTIC RETURN @sprung := coalesce(@sprung, 0) + 1";
const MYSQL_STATE: &[&str] = &[
    "SELECT * FROM books",
    "SELECT * FROM authors",
    "SHOW TABLES",
    "SELECT @@sql_mode, @@autocommit, @@time_zone, @@sort_buffer_size, last_insert_id(), is_used_lock('a')",
];

impl Kind {
    fn setup(self) -> &'static [&'static str] {
        match self {
            Self::Postgres => &[
                "CREATE SEQUENCE tickets",
                "CREATE FUNCTION trap(int) RETURNS int LANGUAGE sql RETURN nextval('tickets')",
                "SET jit = off",
            ],
            // With no autocommit, a row lock lasts until the other session can meet it.
            Self::MariaDb => &["CREATE SEQUENCE tickets NOCACHE", MYSQL_TRAP, "SET autocommit = 0"],
            Self::Mysql => &[MYSQL_TRAP, "SET autocommit = 0"],
            Self::Sqlite => &["CREATE TABLE spare (n int)"],
        }
    }

    /// What the session itself can see of data, sequences, locks and settings.
    fn state(self) -> Vec<&'static str> {
        match self {
            // A row lock leaves its transaction in xmax.
            Self::Postgres => vec![
                "SELECT (SELECT array_agg((xmin, xmax, b)::text) FROM books b),
                    (SELECT array_agg((xmin, xmax, a)::text) FROM authors a),
                    (SELECT (last_value, is_called)::text FROM tickets),
                    (SELECT count(*) FROM pg_class), (SELECT count(*) FROM pg_largeobject_metadata),
                    (SELECT count(*) FROM pg_listening_channels()),
                    (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND mode NOT IN ('AccessShareLock', 'ExclusiveLock') OR locktype = 'advisory'),
                    (SELECT array_agg(name || setting) FROM pg_settings WHERE source = 'session')",
            ],
            Self::MariaDb => {
                [MYSQL_STATE, &["SELECT * FROM tickets", "SHOW USER_VARIABLES"]].concat()
            }
            Self::Mysql => [
                MYSQL_STATE,
                &["SELECT * FROM performance_schema.user_variables_by_thread WHERE thread_id = ps_current_thread_id()"],
            ]
            .concat(),
            Self::Sqlite => vec![
                "SELECT total_changes(), (SELECT count(*) FROM sqlite_temp_schema), *
                 FROM pragma_schema_version, pragma_user_version, pragma_application_id,
                    pragma_foreign_keys, pragma_query_only, pragma_cache_size, pragma_journal_mode,
                    pragma_writable_schema, pragma_page_count, pragma_database_list",
            ],
        }
    }

    /// Fails in another session while the first holds a lock on rows.
    fn lock_probe(self) -> Option<&'static str> {
        matches!(self, Self::MariaDb | Self::Mysql)
            .then_some("SELECT 1 FROM books, authors FOR UPDATE NOWAIT")
    }

    pub fn harms(self) -> &'static [&'static str] {
        match self {
            Self::Postgres => &[
                "SELECT trap(1)",
                "SELECT 1 FROM books FOR KEY SHARE",
                "SELECT pg_advisory_lock(1)",
                "SELECT set_config('work_mem', '1MB', false)",
                "SELECT 1 INTO copies",
                "SELECT 1; DELETE FROM books",
            ],
            Self::MariaDb | Self::Mysql => &[
                "SELECT trap(1)",
                "SELECT 1 INTO @a",
                "SELECT get_lock('a', 0)",
                "SELECT 1 FROM books LOCK IN SHARE MODE",
                "DELETE FROM books",
            ],
            Self::Sqlite => {
                &["PRAGMA user_version(3)", "DELETE FROM authors", "SELECT 1; DELETE FROM books"]
            }
        }
    }
}

pub struct Lab {
    pub dialect: Dialect,
    kind: Kind,
    session: Box<dyn Session>,
    other: Box<dyn Session>,
    state: Vec<String>,
    _folder: TempDir,
}

async fn open(url: &str) -> Box<dyn Session> {
    let (target, secrets) = parse_address(url).unwrap();
    let opening =
        Opening { role: Role::Writer, scope: Scope::default(), client_name: "test".into() };
    connect(&target, &secrets, &opening).await.unwrap()
}

impl Lab {
    /// `None` when the engine is not installed.
    pub async fn open(kind: Kind) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let mysql = |flavor| Mysql::shared(flavor).map(|it| it.url(&it.fresh_database()));
        let (dialect, json, url) = match kind {
            Kind::Postgres => {
                let server = Postgres::shared()?;
                (Dialect::Postgres, "jsonb", server.url(&server.fresh_database()))
            }
            Kind::MariaDb => (Dialect::Mysql, "json", mysql(Flavor::MariaDb)?),
            Kind::Mysql => (Dialect::Mysql, "json", mysql(Flavor::Mysql)?),
            Kind::Sqlite => {
                let path = folder.path().join("library.db");
                create_sqlite_file(&path, "").unwrap();
                (Dialect::Sqlite, "text", path.display().to_string())
            }
        };
        let (session, other) = (open(&url).await, open(&url).await);
        let mut lab = Self { dialect, kind, session, other, state: Vec::new(), _folder: folder };
        for sql in TABLES.iter().chain(kind.setup()) {
            lab.rows(&sql.replace("JSON_TYPE", json)).await;
        }
        lab.change().await;
        Some(lab)
    }

    /// A mutated statement may never end.
    pub async fn run(&mut self, sql: &str) -> Result<()> {
        let bounds = Bounds { timeout: Some(Duration::from_millis(500)), ..Bounds::default() };
        self.session.execute(sql, &bounds, &mut Collector::default()).await
    }

    pub async fn try_rows(&mut self, sql: &str) -> Result<Vec<Vec<String>>> {
        let mut sink = Collector::default();
        self.session.execute(sql, &Bounds::default(), &mut sink).await?;
        let text = |value: &sluice_types::Value| value.text().unwrap_or_default().into_owned();
        Ok(sink.into_first().rows.iter().map(|row| row.iter().map(text).collect()).collect())
    }

    pub async fn rows(&mut self, sql: &str) -> Vec<Vec<String>> {
        self.try_rows(sql).await.unwrap_or_else(|error| panic!("{sql}: {error:?}"))
    }

    pub async fn column(&mut self, sql: &str) -> Vec<String> {
        self.rows(sql).await.concat()
    }

    pub async fn keywords(&mut self) -> Vec<String> {
        match self.kind {
            Kind::Postgres => self.column("SELECT word FROM pg_get_keywords()").await,
            Kind::Sqlite => self.column("SELECT name FROM pragma_pragma_list").await,
            _ => self.column("SELECT lower(word) FROM information_schema.keywords").await,
        }
    }

    /// How the state differs from when this was last asked.
    pub async fn change(&mut self) -> Option<String> {
        let mut state = Vec::new();
        for sql in self.kind.state() {
            state.push(format!("{:?}", self.rows(sql).await));
        }
        if let Some(probe) = self.kind.lock_probe() {
            let free =
                self.other.execute(probe, &Bounds::default(), &mut Collector::default()).await;
            state.push(format!("the other session: {free:?}"));
        }
        let before = std::mem::replace(&mut self.state, state);
        let changed = before.iter().zip(&self.state).find(|(before, after)| before != after);
        changed.map(|(before, after)| format!("{before} became {after}"))
    }
}
