//! Compares the peak memory of reading 500,000 rows and 5,000,000, on each engine. Linux only.
//!
//! Each read runs in a process of its own, which is this program given `ROLE ROWS`.

use std::{env, error::Error, fs, ops::ControlFlow, process::Command};

use sluice_engines::{
    Bounds, Collector, Opening, Role, Session, Sink, connect, create_sqlite_file, parse_address,
};
use sluice_testkit::{Flavor, Mysql, Postgres, output_of};
use sluice_types::{Column, Scope, Value};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const FEW: usize = 500_000;
const MANY: usize = 5_000_000;
const URL: &str = "SLUICE_BENCH_URL";

#[tokio::main(flavor = "current_thread")]
async fn main() -> Outcome {
    if let [role, rows] = &env::args().skip(1).collect::<Vec<_>>()[..] {
        return read(role, rows.parse()?).await;
    }
    println!("| Engine | Session | 500,000 rows | 5,000,000 rows | Ratio |\n|---|---|---|---|---|");
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("bench.db");
    create_sqlite_file(&file, "")?;
    compare(&file.display().to_string()).await?;
    if let Some(server) = Postgres::start() {
        compare(&server.url(&server.fresh_database())).await?;
    }
    for server in [Flavor::MariaDb, Flavor::Mysql].into_iter().filter_map(Mysql::start) {
        compare(&server.url(&server.fresh_database())).await?;
    }
    if let Ok(url) = env::var("SLUICE_TEST_SQLSERVER_URL") {
        compare(&url).await?;
    }
    Ok(())
}

async fn compare(url: &str) -> Outcome {
    let mut session = open(url, Role::Writer).await?;
    let version = session.server().version.clone();
    let numbers: Vec<String> = (1..=1000).map(|n| format!("({n})")).collect();
    let mut run =
        async |sql: &str| session.execute(sql, &Bounds::default(), &mut Collector::default()).await;
    run("CREATE TABLE sluice_bench (n INT)").await?;
    run(&format!("INSERT INTO sluice_bench VALUES {}", numbers.join(","))).await?;
    for role in ["reader", "writer"] {
        let (few, many) = (peak(url, role, FEW)?, peak(url, role, MANY)?);
        println!("| {version} | {role} | {few:.1} MiB | {many:.1} MiB | {:.2} |", many / few);
    }
    // Shows that the measure would notice.
    println!("| {version} | keeping the rows | {:.1} MiB | | |", peak(url, "keeper", FEW)?);
    Ok(run("DROP TABLE sluice_bench").await?)
}

/// In MiB.
fn peak(url: &str, role: &str, rows: usize) -> Outcome<f64> {
    let mut reading = Command::new(env::current_exe()?);
    Ok(output_of(reading.args([role, &rows.to_string()]).env(URL, url)).parse::<f64>()? / 1024.0)
}

/// Prints the process's peak resident memory, in KiB.
async fn read(role: &str, rows: usize) -> Outcome {
    let sql = format!(
        "SELECT a.n, b.n, '{}' FROM sluice_bench a, sluice_bench b, sluice_bench c \
         WHERE b.n <= 500 AND c.n <= {}",
        "x".repeat(100),
        rows / FEW
    );
    let (url, bounds) = (env::var(URL)?, Bounds::default());
    let mut sink = Counter { rows: 0, kept: (role == "keeper").then(Vec::new) };
    match role {
        "writer" => open(&url, Role::Writer).await?.execute(&sql, &bounds, &mut sink).await?,
        _ => open(&url, Role::Reader).await?.read(&sql, None, &bounds, &mut sink).await?,
    }
    assert_eq!(sink.rows, rows);
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    println!("{}", peak.trim_end_matches("kB").trim());
    Ok(())
}

async fn open(url: &str, role: Role) -> Outcome<Box<dyn Session>> {
    let (target, secrets) = parse_address(url)?;
    let opening = Opening { role, scope: Scope::default(), client_name: "Sluice".to_owned() };
    Ok(connect(&target, &secrets, &opening).await?)
}

struct Counter {
    rows: usize,
    kept: Option<Vec<Vec<Value>>>,
}

impl Sink for Counter {
    fn columns(&mut self, _: Vec<Column>) {}

    fn row(&mut self, row: Vec<Value>) -> ControlFlow<()> {
        self.rows += 1;
        if let Some(kept) = &mut self.kept {
            kept.push(row);
        }
        ControlFlow::Continue(())
    }

    fn done(&mut self, _: Option<u64>) {}

    fn notice(&mut self, _: String) {}
}
