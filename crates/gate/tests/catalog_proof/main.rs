#![allow(clippy::unwrap_used)]

mod mysql;
mod postgres;
mod round_trips;
mod sqlite;
mod staleness;
mod subject;
mod trust;
