//! The bytes of one record.

use serde::{Deserialize, Serialize};

use crate::Event;

pub const FIRST_PREV: &str = "0000000000000000000000000000000000000000000000000000000000000000";
const HASH_KEY: &[u8] = br#","hash":""#;
const END: &[u8] = b"\"}\n";

/// The line, with its newline, and its hash.
pub fn compose(time: &str, event: &Event, prev: &str) -> serde_json::Result<(Vec<u8>, String)> {
    #[derive(Serialize)]
    struct Unhashed<'a> {
        time: &'a str,
        #[serde(flatten)]
        event: &'a Event<'a>,
        prev: &'a str,
    }
    let mut line = serde_json::to_vec(&Unhashed { time, event, prev })?;
    line.pop();
    let hash = blake3::hash(&line).to_hex().to_string();
    line.extend([HASH_KEY, hash.as_bytes(), END].concat());
    Ok((line, hash))
}

#[derive(Deserialize)]
pub struct Links {
    pub event: String,
    pub prev: String,
    pub hash: String,
}

/// `None` unless the line is a whole record that matches its own hash.
pub fn links(line: &[u8]) -> Option<Links> {
    let links: Links = serde_json::from_slice(line).ok()?;
    let hashed =
        line.strip_suffix(END)?.strip_suffix(links.hash.as_bytes())?.strip_suffix(HASH_KEY)?;
    (blake3::hash(hashed).to_hex().as_str() == links.hash).then_some(links)
}
