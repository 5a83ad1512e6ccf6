//! Each address is given to psql too, and the two must agree on whether it connects.

use std::{fs, sync::LazyLock};

use sluice_engines::{Bounds, Role};
use sluice_testkit::{Certificates, Postgres, wait_until};
use sluice_types::{Code, Link};

use super::PostgresRig;
use crate::{
    client::{Client, failure},
    probe::read_in_own_process,
};

/// Before version 15, psql looks for an address only among the DNS names.
const HERE: &str = "subjectAltName=IP:127.0.0.1,DNS:127.0.0.1";
const ENCRYPTED: &str = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

static FILES: LazyLock<Certificates> = LazyLock::new(|| {
    let files = Certificates::default();
    files.self_signed("ca", "Authority");
    files.self_signed("other_ca", "Other");
    files.self_signed("namesake_ca", "Authority");
    files.self_signed("own", "127.0.0.1");
    files.issue("good", "db", "ca", HERE, 2);
    files.issue("elsewhere", "127.0.0.1", "ca", "subjectAltName=IP:192.0.2.1,DNS:db.example", 2);
    files.issue("expired", "db", "ca", HERE, -1);
    files.issue("bare", "127.0.0.1", "ca", "", 2);
    files.issue("bare_elsewhere", "db.example", "ca", "", 2);
    files.issue("bare_expired", "127.0.0.1", "ca", "", -1);
    files.issue("middle", "Middle", "ca", "basicConstraints=critical,CA:TRUE", 2);
    files.issue("chained", "db", "middle", HERE, 2);
    let read = |file| fs::read(files.path(file)).unwrap();
    fs::write(files.path("chained.crt"), [read("chained.crt"), read("middle.crt")].concat())
        .unwrap();
    files.issue("client", "holder", "ca", "extendedKeyUsage=clientAuth", 2);
    files.issue("bare_client", "holder", "ca", "", 2);
    files.issue("forged", "holder", "other_ca", "extendedKeyUsage=clientAuth", 2);
    files
});

/// `holder` signs in with a certificate, and `clear` only without TLS.
fn serve(certificate: &str, more_settings: &str) -> Option<Postgres> {
    let server = Postgres::start_with(|files| {
        FILES.install(&format!("{certificate}.crt"), files, "data/server.crt");
        FILES.install(&format!("{certificate}.key"), files, "data/server.key");
        FILES.install("ca.crt", files, "data/ca.crt");
        let settings = format!("ssl = on\nssl_ca_file = 'ca.crt'\n{more_settings}");
        files.write("data/postgresql.auto.conf", settings);
        files.write(
            "data/pg_hba.conf",
            "local all all trust
             hostssl all holder 127.0.0.1/32 cert
             hostnossl all clear 127.0.0.1/32 trust
             host all postgres 127.0.0.1/32 md5",
        );
    })?;
    server.psql("postgres", "CREATE USER holder; CREATE USER clear");
    Some(server)
}

/// In `options`, `@` stands for the folder of the certificates.
fn url(server: &Postgres, options: &str) -> String {
    format!("{}?{}", server.url("postgres"), options.replace('@', FILES.path("").to_str().unwrap()))
}

/// How the link is protected, or the error's code and a part of its message.
type Expected = Result<Link, (Code, &'static str)>;

async fn check(server: &Postgres, cases: &[(&str, Expected)]) {
    for (options, expected) in cases {
        let url = url(server, options);
        let by_psql = server.try_psql(&url, ENCRYPTED);
        assert_eq!(by_psql.is_ok(), expected.is_ok(), "psql with {options}: {by_psql:?}");
        match (Client::open(&url, Role::Reader).await, *expected) {
            (Ok(mut client), Ok(link)) => {
                assert_eq!(client.server().link, link, "{options}");
                assert_eq!(Ok(client.rows(ENCRYPTED).await), by_psql, "{options}");
            }
            (Err(error), Ok(_)) => panic!("{options}: {error}"),
            (opened, Err((code, cause))) => drop(failure(opened, code, &[cause])),
        }
    }
}

const UNTRUSTED: Expected = Err((Code::Tls, "not signed by a trusted authority"));

#[tokio::test]
async fn a_server_without_tls() {
    let Some(rig) = PostgresRig::new() else { return };
    let declined = Err((Code::Tls, "does not offer TLS"));
    let cases = [
        ("sslmode=prefer", Ok(Link::Unencrypted)),
        ("sslmode=require", declined),
        ("sslmode=verify-full&sslrootcert=@ca.crt", declined),
        ("channel_binding=require", Err((Code::Tls, "channel_binding"))),
    ];
    check(rig.server, &cases).await;
}

#[tokio::test]
async fn a_self_signed_certificate() {
    let Some(server) = serve("own", "") else { return };
    let cases = [
        ("sslmode=disable", Ok(Link::Unencrypted)),
        ("sslmode=prefer", Ok(Link::Unverified)),
        ("sslmode=require", Ok(Link::Unverified)),
        ("sslmode=verify-ca", UNTRUSTED),
        ("sslmode=verify-full", UNTRUSTED),
        ("sslmode=verify-full&sslrootcert=@ca.crt", UNTRUSTED),
        ("sslmode=verify-full&sslrootcert=@own.crt", Ok(Link::Verified)),
        ("user=clear&sslmode=prefer", Ok(Link::Unencrypted)),
        ("user=clear&sslmode=require", Err((Code::Login, "pg_hba.conf"))),
    ];
    check(&server, &cases).await;
}

#[tokio::test]
async fn an_authority_of_ones_own_and_client_certificates() {
    let Some(server) = serve("good", "") else { return };
    let cases = [
        ("sslmode=verify-full&sslrootcert=@ca.crt", Ok(Link::Verified)),
        ("sslmode=verify-full&sslrootcert=@other_ca.crt", UNTRUSTED),
        ("sslmode=require&sslrootcert=@ca.crt", Ok(Link::Verified)),
        ("sslmode=require&sslrootcert=@other_ca.crt", UNTRUSTED),
        ("sslmode=verify-ca&sslrootcert=@absent.crt", Err((Code::Tls, "absent.crt"))),
        ("sslmode=verify-ca&sslrootcert=@ca.key", Err((Code::Tls, "holds no certificate"))),
        ("user=holder&sslcert=@client.crt&sslkey=@client.key", Ok(Link::Unverified)),
        ("user=holder&sslcert=@bare_client.crt&sslkey=@bare_client.key", Ok(Link::Unverified)),
        ("user=holder&sslmode=require", Err((Code::Login, "client certificate"))),
        (
            "user=holder&sslcert=@forged.crt&sslkey=@forged.key",
            Err((Code::Tls, "client certificate")),
        ),
        (
            "user=holder&sslcert=@client.crt&sslkey=@good.key",
            Err((Code::Tls, "client certificate")),
        ),
        ("user=holder&sslcert=@client.crt&sslkey=@client.crt", Err((Code::Tls, "private key"))),
    ];
    check(&server, &cases).await;

    let bound = url(&server, "channel_binding=require&sslmode=require");
    server.psql(
        "postgres",
        &format!(
            "SET password_encryption = 'scram-sha-256'; ALTER USER postgres PASSWORD '{}'",
            Postgres::PASSWORD
        ),
    );
    Client::open(&bound, Role::Reader).await.unwrap();

    let (target, secrets) =
        sluice_engines::parse_address(&url(&server, "sslrootcert=system")).unwrap();
    let with_store = |file| {
        let store = FILES.path(file);
        read_in_own_process(
            &target,
            &secrets,
            ENCRYPTED,
            &[("SSL_CERT_FILE", store.to_str().unwrap())],
        )
    };
    assert_eq!(with_store("ca.crt").unwrap(), "t");
    failure(with_store("other_ca.crt"), Code::Tls, &["trusted authority"]);
}

#[tokio::test]
async fn a_certificate_for_another_host() {
    for (certificate, cause) in [("elsewhere", "192.0.2.1"), ("bare_elsewhere", "another host")] {
        let Some(server) = serve(certificate, "") else { return };
        let cases = [
            ("sslmode=verify-ca&sslrootcert=@ca.crt", Ok(Link::Verified)),
            ("sslmode=verify-full&sslrootcert=@ca.crt", Err((Code::Tls, cause))),
        ];
        check(&server, &cases).await;
    }
}

#[tokio::test]
async fn an_expired_certificate() {
    for certificate in ["expired", "bare_expired"] {
        let Some(server) = serve(certificate, "") else { return };
        let cases = [
            ("sslmode=require", Ok(Link::Unverified)),
            ("sslmode=verify-ca&sslrootcert=@ca.crt", Err((Code::Tls, "expired"))),
        ];
        check(&server, &cases).await;
    }
}

/// What `openssl x509 -req` makes with no more said: version 1, and only a common name.
#[tokio::test]
async fn a_bare_certificate_a_chain_and_an_older_protocol() {
    let older = "ssl_max_protocol_version = 'TLSv1.2'";
    for (certificate, settings) in [("bare", ""), ("bare", older), ("chained", older)] {
        let Some(server) = serve(certificate, settings) else { return };
        let cases = [
            ("sslmode=require", Ok(Link::Unverified)),
            ("sslmode=verify-full&sslrootcert=@ca.crt", Ok(Link::Verified)),
            ("sslmode=verify-full&sslrootcert=@other_ca.crt", UNTRUSTED),
            ("sslmode=verify-full&sslrootcert=@namesake_ca.crt", UNTRUSTED),
        ];
        check(&server, &cases).await;
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn large_messages_and_cancel_travel_over_tls() {
    let Some(server) = serve("good", "") else { return };
    let url = url(&server, "sslmode=verify-full&sslrootcert=@ca.crt");
    let mut client = Client::open(&url, Role::Writer).await.unwrap();
    let text = "x".repeat(5_000_000);
    assert!(client.rows(&format!("SELECT '{text}'")).await == text);

    let bounds = Bounds::default();
    let running = client.spawn("SELECT pg_sleep(600)", &bounds);
    let sleepers = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
    wait_until("the statement to start", || server.psql("postgres", sleepers) == "1");
    bounds.cancel.cancel();
    failure(running.await.unwrap().1, Code::Cancelled, &[]);
    assert_eq!(server.psql("postgres", sleepers), "0");
}
