mod catalog;
mod login;
mod pooler;
mod reports;
mod rig;
mod statements;
mod tls;
mod values;
mod wall;

pub use rig::PostgresRig;

conformance!(PostgresRig::new());
server_conformance!(PostgresRig::new());
