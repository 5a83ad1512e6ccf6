//! SSH tunnels, through a real OpenSSH server to PostgreSQL.

use sluice_testkit::Sshd;
use sluice_types::{Ssh, SshLogin};

pub fn by_key(sshd: &Sshd) -> Ssh {
    Ssh {
        host: "127.0.0.1".to_owned(),
        port: Some(sshd.port()),
        user: Sshd::USER.to_owned(),
        login: SshLogin::Key,
        key_file: Some(sshd.file("ed25519")),
        known_hosts_file: Some(sshd.file("known_hosts")),
        host_key: None,
    }
}
