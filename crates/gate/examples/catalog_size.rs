//! Times a warm PostgreSQL read, through the whole gate, in a database of ten tables and in one of
//! 10,000 that a writer keeps busy. The two take turns, so that both meet the same load.

use std::{io::Write, process::Stdio, time::Instant};

use sluice_gate::{Call, Gate, Presence, Request};
use sluice_testkit::Postgres;
use sluice_types::{Caller, Finding, Result, Scope, Sharing};

const ROUNDS: usize = 1_000;
const TARGET: f64 = 1.2;

const READS: [&str; 2] = [
    "SELECT t.id, upper(t.name) FROM t1 t WHERE t.id = 7",
    "SELECT * FROM outer_view WHERE id = 7",
];

/// It changes rows and the catalog, and commits each time.
const WRITER: &str = "DO $$ BEGIN LOOP
    UPDATE t1 SET name = md5(name) WHERE id = 50;
    CREATE TABLE scratch (id int); DROP TABLE scratch;
    COMMIT;
    PERFORM pg_sleep(0.002);
  END LOOP; END $$;";

fn database_of(server: &Postgres, tables: usize) -> String {
    let database = server.fresh_database();
    let script = format!(
        "SELECT format('CREATE TABLE t%s (id int PRIMARY KEY, name varchar(40))', n)
         FROM generate_series(1, {tables}) n \\gexec
         INSERT INTO t1 SELECT n, 'row ' || n FROM generate_series(1, 100) n;
         CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql AS 'SELECT n * 2';
         CREATE VIEW inner_view AS SELECT id, twice(id), t1.name FROM t1 LEFT JOIN t2 USING (id);
         CREATE VIEW outer_view AS TABLE inner_view;
         ANALYZE pg_class, pg_attribute, pg_type, pg_depend, pg_index, pg_constraint, t1, t2"
    );
    server.psql(&database, &script);
    database
}

async fn milliseconds(gate: &Gate, sql: &str) -> f64 {
    let call = Call {
        caller: Caller::Agent { client: "benchmark".into(), project: "/".into(), token: None },
        connection: None,
        scope: Scope::default(),
        request: Request::Query { sql: sql.into(), max_rows: None, ask_person: None },
        cancel: Default::default(),
    };
    let started = Instant::now();
    let finding = gate.serve(&call).await.finding;
    assert!(matches!(finding, Finding::Rows { .. }), "{finding:?}");
    started.elapsed().as_secs_f64() * 1000.0
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let server = Postgres::start().ok_or("PostgreSQL is not installed")?;
    let home = tempfile::tempdir()?;
    let [small, large] = [10, 10_000].map(|tables| database_of(&server, tables));
    let open = |database: &str| {
        let gate = Gate::open(&home.path().join(database), Presence::Person)?;
        gate.with_unsaved(&server.url(database), Sharing::All, Vec::new(), None)
    };
    let gates = [open(&small)?, open(&large)?];
    let mut writer = server.psql_command(&large).stdin(Stdio::piped()).spawn()?;
    writer.stdin.take().ok_or("psql has no input")?.write_all(WRITER.as_bytes())?;

    let mut worst = 0.0_f64;
    for sql in READS {
        let mut times = [Vec::new(), Vec::new()];
        for turn in 0..2 * ROUNDS {
            times[turn % 2].push(milliseconds(&gates[turn % 2], sql).await);
        }
        let [small, large] = times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times[ROUNDS / 2]
        });
        println!(
            "{sql}\n  10 tables {small:.2} ms, 10,000 tables {large:.2} ms: {:.2}x",
            large / small
        );
        worst = worst.max(large / small);
    }
    assert!(writer.try_wait()?.is_none(), "the writer stopped early");
    writer.kill()?;
    if worst > TARGET { Err(format!("The target is {TARGET}x.").into()) } else { Ok(()) }
}
