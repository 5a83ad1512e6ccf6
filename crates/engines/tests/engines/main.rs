#![allow(clippy::unwrap_used)]

#[macro_use]
mod conformance;

mod address;
mod client;
mod mysql;
mod password_command;
mod postgres;
mod probe;
mod relay;
mod rig;
mod sqlite;
mod sqlserver;
mod tunnel;
