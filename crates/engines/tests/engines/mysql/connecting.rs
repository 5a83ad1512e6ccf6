use sluice_testkit::Sshd;
use sluice_types::{Code, Link, Result, Secrets, Target, Tls, TlsMode};

use super::rig::{CERTIFICATES, MysqlRig};
use crate::{
    client::{Client, failure},
    rig::Rig,
    tunnel::by_key,
};

fn certificate(file: &str) -> Option<String> {
    Some(CERTIFICATES.path(file).display().to_string())
}

/// The link that Sluice reports, once the server has agreed that it is encrypted or is not.
async fn link(address: &(Target, Secrets), mode: TlsMode, ca_file: Option<String>) -> Result<Link> {
    let tls = Tls { mode, ca_file, ..address.0.tls.clone() };
    let mut client = Client::reach(&Target { tls, ..address.0.clone() }, &address.1).await?;
    let link = client.server().link;
    let encrypted = client.rows("SHOW SESSION STATUS LIKE 'Ssl_cipher'").await != "Ssl_cipher|";
    assert_eq!(encrypted, matches!(link, Link::Verified | Link::Unverified), "{mode}");
    Ok(link)
}

/// MariaDB 10 offers no TLS. MySQL makes an authority, and a certificate that names no host.
pub async fn tls_modes_on_a_stock_server(rig: MysqlRig) {
    // A first login to MySQL with no TLS takes an exchange of keys.
    let address = rig.account("first", "SELECT", "");
    assert_eq!(link(&address, TlsMode::Disable, None).await.unwrap(), Link::Unencrypted);
    let preferred = link(&address, TlsMode::Prefer, None).await.unwrap();
    if rig.sql("SHOW VARIABLES LIKE 'have_ssl'") == "have_ssl|DISABLED" {
        assert_eq!(preferred, Link::Unencrypted);
        failure(link(&address, TlsMode::Require, None).await, Code::Tls, &["does not offer TLS"]);
        return;
    }
    assert_eq!(preferred, Link::Unverified);
    failure(link(&address, TlsMode::VerifyFull, None).await, Code::Tls, &["CA file"]);
    if !rig.is_mariadb() {
        let ca = || Some(rig.server.folder().join("data/ca.pem").display().to_string());
        assert_eq!(link(&address, TlsMode::VerifyCa, ca()).await.unwrap(), Link::Verified);
        failure(link(&address, TlsMode::VerifyFull, ca()).await, Code::Tls, &["name"]);
    }
}

pub async fn tls_modes_with_an_authority(rig: MysqlRig) {
    use TlsMode::{Disable, Prefer, Require, VerifyCa, VerifyFull};
    let cases = [
        ("127.0.0.1", Disable, None, Err("TLS")),
        ("127.0.0.1", Prefer, None, Ok(Link::Unverified)),
        ("127.0.0.1", Require, None, Ok(Link::Unverified)),
        ("127.0.0.1", Require, Some("other.crt"), Err("CA file")),
        ("127.0.0.1", VerifyFull, None, Err("CA file")),
        ("127.0.0.1", VerifyFull, Some("absent.crt"), Err("absent.crt")),
        ("127.0.0.1", VerifyFull, Some("ca.crt"), Ok(Link::Verified)),
        ("localhost", VerifyFull, Some("ca.crt"), Err("localhost")),
        ("localhost", VerifyCa, Some("ca.crt"), Ok(Link::Verified)),
        ("localhost", VerifyCa, Some("other.crt"), Err("CA file")),
    ];
    let mut address = rig.address();
    for (host, mode, ca_file, expected) in cases {
        address.0.host = host.to_owned();
        let found = link(&address, mode, ca_file.and_then(certificate)).await;
        match expected {
            Ok(expected) => assert_eq!(found.unwrap(), expected, "{host} {mode}"),
            Err(words) => assert!(found.unwrap_err().message.contains(words), "{host} {mode}"),
        }
    }
}

pub async fn a_client_certificate_is_presented(rig: MysqlRig) {
    let mut address = rig.account("certified", "SELECT", "REQUIRE SUBJECT '/CN=person'");
    failure(link(&address, TlsMode::Require, None).await, Code::Login, &[]);
    address.0.tls.cert_file = certificate("client.crt");
    failure(link(&address, TlsMode::Require, None).await, Code::Tls, &["private key"]);
    address.0.tls.key_file = certificate("client.key");
    assert_eq!(link(&address, TlsMode::Require, None).await.unwrap(), Link::Unverified);
    let verified = link(&address, TlsMode::VerifyFull, certificate("ca.crt")).await;
    assert_eq!(verified.unwrap(), Link::Verified);
}

/// The tunnel's near end is 127.0.0.1 too, so the certificate's name would fit any far host.
pub async fn the_certificate_is_checked_through_a_tunnel(rig: MysqlRig) {
    let Some(sshd) = Sshd::shared() else { return };
    let mut address = rig.address();
    address.0.ssh = Some(by_key(sshd));
    let verified = link(&address, TlsMode::VerifyFull, certificate("ca.crt")).await;
    assert_eq!(verified.unwrap(), Link::Verified);
    let refused = link(&address, TlsMode::VerifyFull, certificate("other.crt")).await;
    failure(refused, Code::Tls, &["CA file"]);
}

pub async fn a_socket_connects(rig: MysqlRig) {
    let mut address = rig.address();
    address.0.host = rig.server.socket().display().to_string();
    assert_eq!(link(&address, TlsMode::Prefer, None).await.unwrap(), Link::Local);
}

pub async fn a_login_may_have_no_database(rig: MysqlRig) {
    rig.make_thousand();
    let (target, secrets) = rig.account("roaming", "SELECT", "");
    let mut reader = Client::reach(&Target { database: None, ..target }, &secrets).await.unwrap();
    assert_eq!(reader.server().database, None);
    assert_eq!(reader.databases().await.unwrap(), [rig.database.as_str()]);
    assert_eq!(reader.described(&rig.database, "thousand").await.columns.len(), 1);
    failure(reader.run("SELECT * FROM thousand").await, Code::SqlInvalid, &["No database"]);
}

pub async fn accounts_that_cannot_be_used_say_why(rig: MysqlRig) {
    for (name, rules, words) in
        [("old", "PASSWORD EXPIRE", "password"), ("shut", "ACCOUNT LOCK", "locked")]
    {
        let (target, secrets) = rig.account(name, "SELECT", rules);
        failure(Client::reach(&target, &secrets).await, Code::Login, &[words]);
    }
}

pub async fn an_ed25519_account_logs_in(rig: MysqlRig) {
    let (target, secrets) = rig.account("curve", "SELECT", "");
    rig.sql(&format!(
        "INSTALL SONAME 'auth_ed25519';
             ALTER USER {} IDENTIFIED VIA ed25519 USING PASSWORD('{}')",
        target.user.as_ref().unwrap(),
        secrets.password.as_ref().unwrap()
    ));
    assert_eq!(Client::reach(&target, &secrets).await.unwrap().rows("SELECT 1").await, "1");
}
