mod rig;
mod values;

pub use rig::PostgresRig;

conformance!(PostgresRig::new());
server_conformance!(PostgresRig::new());
