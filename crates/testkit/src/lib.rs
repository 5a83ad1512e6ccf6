//! Throwaway database servers for tests.

mod certificates;
mod installs;
mod mysql;
mod pgbouncer;
mod postgres;
mod sandbox;
mod sqlserver;
mod sshd;
mod support;

pub use certificates::Certificates;
pub use mysql::{Flavor, Mysql};
pub use pgbouncer::PgBouncer;
pub use postgres::Postgres;
pub use sandbox::Sandbox;
pub use sqlserver::SqlServer;
pub use sshd::Sshd;
pub use support::*;
