mod rig;
mod values;

pub use rig::SqliteRig;

conformance!(SqliteRig::new());
