use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sluice_engines::{Bounds, Role};
use sluice_testkit::{Sshd, wait_until};
use sluice_types::{Code, Diagnostic, Link, Scope, Secrets, Target};

use crate::{
    client::{CLIENT_NAME, Client, failure, lines},
    relay::{Relay, held_port},
    rig::{ENDLESS_WORK, ServerRig},
    tunnel::by_key,
};

const PUNCTUATED: &str = "a@b#c/d%e:f";

fn password(text: &str) -> Secrets {
    Secrets { password: Some(text.to_owned()), ssh: None }
}

/// A login that may read only `opened`, which holds a 7.
fn limited(rig: &impl ServerRig, prefix: &str) -> Target {
    rig.sql(
        "CREATE TABLE shut (id INT PRIMARY KEY);
         CREATE TABLE opened (id INT PRIMARY KEY, shut_id INT, FOREIGN KEY (shut_id) REFERENCES shut (id));
         INSERT INTO opened VALUES (7, NULL);",
    );
    Target { user: Some(rig.limited_login(prefix, PUNCTUATED, "opened")), ..rig.address().0 }
}

pub async fn a_wrong_password_is_named_and_not_shown(rig: impl ServerRig) {
    let target = rig.address().0;
    let refused = Client::reach(&target, &password("not-the-right-one")).await;
    let error = failure(refused, Code::Login, &["password", target.user.as_ref().unwrap()]);
    assert!(!error.message.contains("not-the-right-one"));
    failure(Client::reach(&target, &Secrets::default()).await, Code::Login, &["password"]);
}

pub async fn a_missing_database_is_named(rig: impl ServerRig) {
    let (target, secrets) = rig.address();
    let absent = Target { database: Some("absent".to_owned()), ..target.clone() };
    failure(Client::reach(&absent, &secrets).await, Code::NoDatabase, &["absent"]);

    let scope = Scope { database: target.database.clone(), schema: None };
    let mut client = Client::open_in(&absent, &secrets, Role::Reader, scope).await.unwrap();
    assert_eq!(client.server().database, target.database);
    assert!(client.databases().await.unwrap().contains(&target.database.unwrap()));
}

pub async fn a_closed_port_is_named(rig: impl ServerRig) {
    let ((target, secrets), (_held, port)) = (rig.address(), held_port());
    let refused = Client::reach(&Target { port: Some(port), ..target }, &secrets).await;
    failure(refused, Code::Unreachable, &[&port.to_string(), "refused", "running"]);
}

pub async fn a_silent_server_times_out(rig: impl ServerRig) {
    let ((mut target, secrets), (held, port)) = (rig.address(), held_port());
    let _listening = held.listen(1).unwrap();
    (target.host, target.port) = ("127.0.0.1".to_owned(), Some(port));
    target.options.insert("connect_timeout".to_owned(), "1".to_owned());
    failure(Client::reach(&target, &secrets).await, Code::Unreachable, &["no answer within 1 s"]);
}

pub async fn punctuation_logs_in_by_form_and_by_url(rig: impl ServerRig) {
    let target = limited(&rig, "an@n:é ");
    let mut by_form = Client::reach(&target, &password(PUNCTUATED)).await.unwrap();
    assert_eq!(by_form.rows("SELECT id FROM opened").await, "7");

    let url = rig.url();
    let (scheme, server) = (url.split_once("://").unwrap().0, url.rsplit_once('@').unwrap().1);
    let user = utf8_percent_encode(target.user.as_ref().unwrap(), NON_ALPHANUMERIC);
    for written in ["a%40b%23c%2Fd%25e%3Af", PUNCTUATED] {
        let url = format!("{scheme}://{user}:{written}@{server}");
        let mut by_url = Client::open(&url, Role::Reader).await.unwrap();
        assert_eq!(by_url.rows("SELECT id FROM opened").await, "7");
    }
}

pub async fn an_ipv6_address_connects(rig: impl ServerRig) {
    let (mut target, secrets) = rig.address();
    let Some(_relay) = Relay::before(&mut target, "::1").await else { return };
    assert_eq!(Client::reach(&target, &secrets).await.unwrap().rows("SELECT 1").await, "1");
}

pub async fn a_password_comes_from_a_command(rig: impl ServerRig) {
    let (mut target, secrets) = rig.address();
    let token = tempfile::NamedTempFile::new().unwrap();
    target.password_command = Some(format!("cat '{}'", token.path().display()));
    std::fs::write(&token, format!("{}\n", secrets.password.as_ref().unwrap())).unwrap();
    let mut client = Client::reach(&target, &password("an old one")).await.unwrap();
    assert_eq!(client.rows("SELECT 1").await, "1");

    std::fs::write(&token, "expired\n").unwrap();
    failure(Client::reach(&target, &secrets).await, Code::Login, &[]);
}

pub async fn the_server_knows_who_is_calling(rig: impl ServerRig) {
    let reader = rig.reader().await;
    assert_eq!(rig.client_names(), CLIENT_NAME);
    let version = &reader.server().version;
    assert!(version.starts_with(char::is_alphabetic) && version.contains('.'), "{version}");
}

pub async fn notices_come_back<R: ServerRig>(rig: R) {
    let mut writer = rig.writer().await;
    let notices = writer.run(R::NOTICE).await.unwrap().notices;
    assert!(matches!(&notices[..], [one] if one.contains("sluice-notice")), "{notices:?}");
    assert_eq!(writer.run("SELECT 1").await.unwrap().notices, [""; 0]);
}

pub async fn an_ended_session_says_so_and_a_new_one_is_as_read_only(rig: impl ServerRig) {
    rig.make_thousand();
    let mut idle = rig.reader().await;
    let running = rig.reader().await.spawn(ENDLESS_WORK, &Bounds::default());
    wait_until("the statement to start", || rig.is_busy());
    rig.end_sessions();

    let (interrupted, ran) = running.await.unwrap();
    failure(ran, Code::LinkLost, &[]);
    failure(idle.run("SELECT 1").await, Code::LinkLost, &[]);
    assert!(idle.is_closed() && interrupted.is_closed());

    let mut fresh = rig.reader().await;
    assert!(fresh.run("DELETE FROM thousand").await.is_err());
    assert_eq!(fresh.rows("SELECT COUNT(*) FROM thousand").await, "1000");
}

pub async fn a_link_cut_during_commit_is_reported_as_lost(rig: impl ServerRig) {
    rig.sql("CREATE TABLE ledger (id INT);");
    let (mut target, secrets) = rig.address();
    let relay = Relay::before(&mut target, "127.0.0.1").await.unwrap();
    let writer = Client::open_in(&target, &secrets, Role::Writer, Scope::default()).await;
    let mut writer = writer.unwrap();
    writer.begin().await.unwrap();
    writer.result("INSERT INTO ledger VALUES (1)").await;

    relay.cut_at_next_answer();
    failure(writer.commit().await, Code::LinkLost, &[]);
    assert!(writer.is_closed());
    assert_eq!(rig.sql("SELECT COUNT(*) FROM ledger"), "1", "any other error would be a lie");
}

pub async fn a_limited_login_sees_what_it_may(rig: impl ServerRig) {
    let (target, schema) = (limited(&rig, "limited"), rig.schema());
    let mut reader = Client::reach(&target, &password(PUNCTUATED)).await.unwrap();
    assert!(reader.databases().await.unwrap().contains(&target.database.unwrap()));
    assert!(reader.schemas().await.unwrap().contains(&schema));
    for object in reader.listing(&schema).await {
        reader.describe(&object).await.unwrap();
    }
    assert_eq!(reader.described(&schema, "opened").await.columns.len(), 2);
    assert_eq!(reader.search(&["opened".to_owned()], None, 10).await.unwrap().len(), 1);
    assert!(reader.run("SELECT * FROM shut").await.is_err());
    assert_ne!(reader.plan("SELECT * FROM opened").await.unwrap().outline, "");

    for diagnostic in [Diagnostic::Activity, Diagnostic::BlockingLocks] {
        failure(reader.report(diagnostic).await, Code::Privilege, &["it needs"]);
    }
}

pub async fn a_blocked_session_is_reported(rig: impl ServerRig) {
    rig.sql("CREATE TABLE door (id INT PRIMARY KEY, n INT); INSERT INTO door VALUES (1, 0);");
    let mut holder = rig.writer().await;
    holder.begin().await.unwrap();
    holder.result("UPDATE door SET n = 1 WHERE id = 1").await;
    // The server is shared, so the statement names the database.
    let waits =
        format!("UPDATE door SET n = 2 WHERE '{}' <> ''", rig.address().0.database.unwrap());
    let waiting = rig.writer().await.spawn(&waits, &Bounds::default());

    let mut reader = rig.reader().await;
    for diagnostic in [Diagnostic::BlockingLocks, Diagnostic::Activity] {
        let mut tries = 0..100;
        let mut report = loop {
            let report = reader.report(diagnostic).await.unwrap();
            if lines(&report).contains(&waits) {
                break report;
            }
            assert!(tries.next().is_some(), "{diagnostic} never showed it: {report:?}");
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
        };
        let sql = report.columns.iter().position(|column| column.name == "sql").unwrap();
        report.rows.iter_mut().for_each(|row| drop(row.remove(sql)));
        assert!(!lines(&report).contains("UPDATE door"), "statement text outside its column");
    }
    holder.commit().await.unwrap();
    waiting.await.unwrap().1.unwrap();
    assert_eq!(rig.sql("SELECT n FROM door"), "2");
}

pub async fn a_tunnel_carries_reads_and_cancel(rig: impl ServerRig) {
    let Some(sshd) = Sshd::shared() else { return };
    rig.make_thousand();
    let (mut target, secrets) = rig.address();
    // The SSH server forwards to loopback only.
    let _relay = Relay::before(&mut target, "127.0.0.1").await;
    target.ssh = Some(by_key(sshd));
    let reader = Client::reach(&target, &secrets).await.unwrap();
    assert_eq!(reader.server().link, Link::Verified);

    let bounds = Bounds::default();
    let running = reader.spawn(ENDLESS_WORK, &bounds);
    wait_until("the statement to start", || rig.is_busy());
    bounds.cancel.cancel();
    let (mut reader, ran) = running.await.unwrap();
    failure(ran, Code::Cancelled, &[]);
    assert!(!rig.is_busy());
    assert_eq!(reader.rows("SELECT COUNT(*) FROM thousand").await, "1000");
}
