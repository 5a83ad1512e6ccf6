mod catalog;
mod files;
mod rig;
mod statements;
mod values;

pub use rig::SqliteRig;

conformance!(SqliteRig::new());
