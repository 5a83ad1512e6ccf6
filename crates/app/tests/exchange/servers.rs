//! One file logs in with the engine's own client, and with Sluice once it is imported.
#![cfg(unix)]

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf, process::Command};

use serde_json::json;
use sluice_app::exchange;
use sluice_testkit::{Flavor, Mysql, Postgres, Sshd, output_of};
use sluice_types::{Address, Code, ConnectionDraft, Link, Rules, Server, Ssh, SshLogin};

use crate::desk::{Desk, PASSWORD};

/// Imports a file with one entry, and connects.
async fn connect(desk: &Desk, name: &str, content: &str, passphrase: Option<&str>) -> Server {
    let (_, summary) = desk.import(name, content, passphrase);
    assert_eq!(summary.imported.len(), 1, "{content}: {summary:?}");
    let server = desk.gate.test_connection(&summary.imported[0]).await;
    server.unwrap_or_else(|error| panic!("{content}: {error}"))
}

/// The clients ignore a file that others can read or write.
fn private(desk: &Desk, name: &str, content: &str) -> PathBuf {
    let path = desk.write(name, content);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).expect("a mode");
    path
}

/// A client with none of this account's settings.
fn client(like: &Command, desk: &Desk) -> Command {
    let mut client = Command::new(like.get_program());
    client.env_clear().env("HOME", desk.path(""));
    client
}

fn postgres_login(server: &Postgres, user: &str, password: &str) -> String {
    let database = server.fresh_database();
    server.psql(&database, &format!("CREATE ROLE {user} LOGIN PASSWORD $p${password}$p$"));
    database
}

fn mysql_login(server: &Mysql, user: &str, password: &str) -> String {
    let database = server.fresh_database();
    let password = password.replace('\\', r"\\").replace('\'', "''");
    server.sql(&database, &format!("CREATE USER {user} IDENTIFIED BY '{password}'"));
    server.sql(&database, &format!("GRANT SELECT ON {database}.* TO {user}"));
    database
}

#[tokio::test]
async fn psql_and_sluice_agree_on_libpq_files() {
    let Some(server) = Postgres::shared() else { return };
    let port = server.port();
    // The password; after the user in .pgpass; the lines in the service.
    let cases = [
        (PASSWORD, r"a@b#c/d%e\:f", "password=a@b#c/d%e:f\npassword=later"),
        (r"b\c\", r"b\\\c\", r"  password=b\c\  "),
        (" 'é' # x", " 'é' # x:cut\r", "password= 'é' # x\r"),
        ("from .pgpass ", "from .pgpass ", "# none"),
    ];
    for (number, (password, in_pgpass, in_service)) in cases.into_iter().enumerate() {
        let (desk, user) = (Desk::new(), format!("libpq_{number}"));
        let database = postgres_login(server, &user, password);
        let psql = |to: &str| {
            let mut psql = client(&server.psql_command(&database), &desk);
            psql.env("PGHOST", "127.0.0.1").env("PGPORT", port.to_string());
            output_of(psql.args(["-XAtw", "-c", "SELECT user || ' ' || current_database()", to]))
        };
        let pgpass = format!("# note\n127.0.0.1:{port}:{database}:{user}:{in_pgpass}\n");
        let service = format!(
            "[s]\nhost=127.0.0.1\nport={port}\ndbname={database}\nuser={user}\n{in_service}\n"
        );
        let files = [
            (".pg_service.conf", service, "service=s".to_owned()),
            (".pgpass", pgpass, format!("user={user} dbname={database}")),
        ];
        if password.starts_with("from") {
            private(&desk, ".pgpass", &files[1].1);
        }
        for (name, content, to) in files {
            private(&desk, name, &content);
            assert_eq!(psql(&to), format!("{user} {database}"));
            assert_eq!(connect(&desk, name, &content, None).await.database, Some(database.clone()));
        }
    }
}

#[tokio::test]
async fn the_mariadb_client_and_sluice_agree_on_option_files() {
    let Some(server) = Mysql::shared(Flavor::MariaDb) else { return };
    let cases = [
        (PASSWORD, r#"password = "a@b#c/d%e:f" # note"#),
        ("cut", "password=cut#here"),
        (r"a b\c\qd\", r"password=a\sb\\c\qd\"),
        ("it's # x", "password=it's # x"),
        (r#"a"b#c"#, r#"password="a\"b#c""#),
        ("two words ;x", "password=  two words ;x  \r"),
        ("\"open", "password=\"open"),
        ("later", "password=first\n[mysqldump]\npassword=dump\n[mysql]\nloose_password='later'"),
        ("short", "pass=short"),
    ];
    for (number, (password, lines)) in cases.into_iter().enumerate() {
        let (desk, user) = (Desk::new(), format!("cnf_{number}"));
        let database = mysql_login(server, &user, password);
        let (route, link) = match number {
            0 => (format!("socket={}", server.socket().display()), Link::Local),
            _ => (format!("host=127.0.0.1\nport={}", server.port()), Link::Unencrypted),
        };
        let content = format!("[client]\n{route}\nuser={user}\ndatabase={database}\n{lines}\n");
        let mut mariadb = client(&server.client_command(&database), &desk);
        mariadb.arg(format!("--defaults-file={}", private(&desk, ".my.cnf", &content).display()));
        let said = output_of(mariadb.args(["-NBe", "SELECT current_user(), database()"]));
        assert_eq!(said, format!("{user}@%\t{database}"));
        let reached = connect(&desk, ".my.cnf", &content, None).await;
        assert_eq!((reached.database, reached.link), (Some(database), link));
    }
}

#[tokio::test]
async fn env_dbeaver_and_exported_connections_log_in() {
    let postgres = Postgres::shared()
        .map(|it| ("postgresql", it.port(), postgres_login(it, "moved", PASSWORD)));
    let mariadb = Mysql::shared(Flavor::MariaDb)
        .map(|it| ("mariadb", it.port(), mysql_login(it, "moved", PASSWORD)));
    for (engine, port, database) in postgres.into_iter().chain(mariadb) {
        let configuration = json!({
            "host": "127.0.0.1", "port": port.to_string(), "database": database,
            "user": "moved", "password": PASSWORD,
        });
        let dbeaver =
            json!({"connections": {"a": {"driver": engine, "configuration": configuration}}});
        let files = [
            format!(
                "DATABASE_URL={engine}://moved:a%40b%23c%2Fd%25e%3Af@127.0.0.1:{port}/{database}"
            ),
            format!(
                "DB_TYPE={engine}\nDB_HOST=127.0.0.1\nDB_PORT={port}\nDB_NAME={database}\n\
                 DB_USER=moved\nDB_PASS='{PASSWORD}'"
            ),
            dbeaver.to_string(),
        ];
        let desks = [(); 3].map(|()| Desk::new());
        for (desk, content) in desks.iter().zip(files) {
            assert_eq!(
                connect(desk, "file", &content, None).await.database,
                Some(database.clone())
            );
        }
        assert_eq!(moved(&desks[0]).await.database, Some(database));
    }
}

/// Exports a desk's one connection, and connects with it on another.
async fn moved(desk: &Desk) -> Server {
    exchange::export(&desk.gate, &desk.path("out"), "passphrase").expect("an export");
    let file = fs::read_to_string(desk.path("out")).expect("the file");
    connect(&Desk::new(), "in", &file, Some("passphrase")).await
}

#[tokio::test]
async fn an_exported_tunnel_opens_with_its_keys_passphrase() {
    let (Some(server), Some(sshd)) = (Postgres::shared(), Sshd::shared()) else { return };
    let url = Address::Url { url: server.url("postgres") };
    let (mut target, mut secrets) = sluice_gate::resolve_address(url).expect("a URL");
    target.ssh = Some(Ssh {
        host: "127.0.0.1".into(),
        port: Some(sshd.port()),
        user: Sshd::USER.into(),
        login: SshLogin::Key,
        key_file: Some(sshd.file("locked")),
        known_hosts_file: Some(sshd.file("known_hosts")),
        host_key: None,
    });
    secrets.ssh = Some(Sshd::PASSPHRASE.into());
    let desk = Desk::new();
    let address = Address::Fields { target: Box::new(target), secrets };
    let draft = ConnectionDraft {
        name: "a".into(),
        address,
        rules: Rules::default(),
        notes: String::new(),
    };
    desk.gate.add_connection(draft).expect("a connection");
    assert_eq!(moved(&desk).await.link, Link::Verified);
}

#[tokio::test]
async fn a_service_that_requires_tls_still_refuses_a_server_without_it() {
    let Some(server) = Postgres::shared() else { return };
    let desk = Desk::new();
    let file = format!("[s]\nhost=127.0.0.1\nport={}\nsslmode=require\n", server.port());
    desk.import("pg_service.conf", file, None);
    assert_eq!(desk.gate.test_connection("s").await.expect_err("a refusal").code, Code::Tls);
}
