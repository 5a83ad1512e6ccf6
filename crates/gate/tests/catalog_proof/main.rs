#![allow(clippy::unwrap_used)]

mod mysql;
mod postgres;
mod round_trips;
mod sqlite;
mod sqlserver;
mod staleness;
mod subject;
mod trust;
