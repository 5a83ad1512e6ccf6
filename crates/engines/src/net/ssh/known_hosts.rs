//! OpenSSH's `known_hosts`. The SSH library's own reader knows no wildcards or markers, and gives up
//! at a line that it cannot parse.

use std::{io::ErrorKind, path::Path};

use aws_lc_rs::hmac;
use russh::keys::{
    PublicKey,
    ssh_key::known_hosts::{HostPatterns, KnownHosts, Marker},
};
use sluice_types::{Code, Context, Result};

/// What the file says of one server.
#[derive(Default)]
pub(super) struct Record {
    pub keys: Vec<PublicKey>,
    pub revoked: Vec<PublicKey>,
}

impl Record {
    pub fn read(file: &Path, host: &str, port: u16) -> Result<Self> {
        let bytes = match std::fs::read(file) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.context(Code::Ssh, format!("Could not read {}", file.display()))?,
        };
        let host = host.to_lowercase();
        let name = if port == 22 { host } else { format!("[{host}]:{port}") };
        let mut record = Self::default();
        for entry in KnownHosts::new(&String::from_utf8_lossy(&bytes)).flatten() {
            match entry.marker() {
                Some(Marker::Revoked) => record.revoked.push(entry.into()),
                None if covers(entry.host_patterns(), &name) => record.keys.push(entry.into()),
                _ => {}
            }
        }
        Ok(record)
    }
}

fn covers(hosts: &HostPatterns, name: &str) -> bool {
    match hosts {
        HostPatterns::HashedName { salt, hash } => {
            let key = hmac::Key::new(hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, salt);
            hmac::verify(&key, name.as_bytes(), hash).is_ok()
        }
        HostPatterns::Patterns(patterns) => {
            let fits = |pattern: &str| matches(pattern.to_lowercase().as_bytes(), name.as_bytes());
            let mut excluded = patterns.iter().filter_map(|pattern| pattern.strip_prefix('!'));
            patterns.iter().any(|pattern| fits(pattern)) && !excluded.any(fits)
        }
    }
}

fn matches(pattern: &[u8], name: &[u8]) -> bool {
    match (pattern, name) {
        ([b'*', rest @ ..], _) => (0..=name.len()).any(|skipped| matches(rest, &name[skipped..])),
        ([sign, rest @ ..], [letter, others @ ..]) => {
            (*sign == b'?' || sign == letter) && matches(rest, others)
        }
        _ => pattern.is_empty() && name.is_empty(),
    }
}
