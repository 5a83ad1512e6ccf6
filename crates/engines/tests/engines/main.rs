#![allow(clippy::unwrap_used)]

#[macro_use]
mod conformance;

mod client;
mod postgres;
mod probe;
mod relay;
mod rig;
mod sqlite;
mod tunnel;
