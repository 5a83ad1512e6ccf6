//! Model providers and the turn loop
#![allow(dead_code)]
mod cli;
mod provider;
pub use provider::{sign_in, status};
