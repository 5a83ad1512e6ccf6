//! Prints the URL of an empty database on a throwaway server, which lives until stdin closes.

use std::{io, process::ExitCode};

use sluice_testkit::{Flavor, Mysql, Postgres};

/// The exit status for a server that is not installed, so that a caller can skip its tests.
const SKIPPED: u8 = 77;

fn main() -> ExitCode {
    let served = match std::env::args().nth(1).as_deref() {
        Some("postgres") => {
            Postgres::start().map(|server| hold(&server.url(&server.fresh_database())))
        }
        Some(name @ ("mariadb" | "mysql")) => {
            let flavor = if name == "mysql" { Flavor::Mysql } else { Flavor::MariaDb };
            Mysql::start(flavor).map(|server| hold(&server.url(&server.fresh_database())))
        }
        _ => {
            eprintln!("usage: sluice-test-server postgres|mariadb|mysql");
            return ExitCode::FAILURE;
        }
    };
    served.map_or(ExitCode::from(SKIPPED), |()| ExitCode::SUCCESS)
}

fn hold(url: &str) {
    println!("{url}");
    io::copy(&mut io::stdin(), &mut io::sink()).ok();
}
