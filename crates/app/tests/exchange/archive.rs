//! Sluice's own file.

use std::fs;

use serde_json::{Value, json};
use sluice_app::{
    App,
    exchange::{self, ImportChoice},
};
use sluice_gate::{Gate, Presence};
use sluice_types::{
    Access, Address, Code, ConnectionDraft, Grant, Policy, Rules, Sharing, SshLogin, TlsMode,
};

use crate::desk::{Desk, PASSWORD, assert_remark};

/// Never to be made again: it stands for the files that people already have.
const VERSION_1: &str = include_str!("samples/version-1.sluice");
const PASSPHRASE: &str = "caf\u{e9} au lait";

fn add(desk: &Desk, name: &str, rules: Rules, password_command: Option<&str>) {
    let url =
        format!("postgres://app:a%40b%23c%2Fd%25e%3Af@db.example.test/{name}?sslmode=require");
    let (mut target, secrets) = sluice_gate::resolve_address(Address::Url { url }).expect("a URL");
    target.password_command = password_command.map(str::to_owned);
    let address = Address::Fields { target: Box::new(target), secrets };
    let draft = ConnectionDraft { name: name.into(), address, rules, notes: String::new() };
    desk.gate.add_connection(draft).expect("a new connection");
}

fn exported(desk: &Desk) -> String {
    exchange::export(&desk.gate, &desk.path("out"), PASSPHRASE).expect("an export");
    fs::read_to_string(desk.path("out")).expect("the file")
}

#[test]
fn connections_come_back_as_they_were_and_taken_names_are_skipped() {
    let (home, work) = (Desk::new(), Desk::new());
    let strict = Rules { production: true, policy: Policy::Off, max_rows: 7, ..Rules::default() };
    add(&home, "orders", strict, None);
    add(&home, "stock", Rules::default(), None);
    add(&work, "STOCK", Rules::default(), None);

    let file = exported(&home);
    for clear in [PASSWORD, "orders", "example.test"] {
        assert!(!file.contains(clear) && !file.contains(&hex::encode(clear)), "{clear}");
    }
    let (entries, summary) = work.import("any name", &file, Some(PASSPHRASE));
    assert_eq!(entries.iter().map(|it| it.exists).collect::<Vec<_>>(), [false, true]);
    assert!(!format!("{entries:?}").contains(PASSWORD));
    assert_eq!(json!(summary), json!({"imported": ["orders"], "skipped": ["stock"], "failed": []}));
    let ((before, secret), (after, secret_after)) = (home.saved("orders"), work.saved("orders"));
    assert_eq!((after.target, after.rules, secret_after), (before.target, before.rules, secret));
    assert_eq!(work.saved("stock").0.target.database.as_deref(), Some("STOCK"));
}

#[test]
fn a_password_command_grants_and_sharing_are_left_out_and_said() {
    let (theirs, mine) = (Desk::new(), Desk::new());
    let folder = theirs.path("").display().to_string();
    let grants = vec![Grant { folder, access: Access::ReadWrite, sharing: Sharing::All }];
    let open = Rules { sharing: Sharing::All, grants, ..Rules::default() };
    add(&theirs, "orders", open, Some("vault read --token=hidden-secret"));

    let (entries, _) = mine.import("gift", exported(&theirs), Some(PASSPHRASE));
    for part in ["password command", "grants", "shares none"] {
        assert_remark(&entries[0], part);
    }
    assert!(!format!("{entries:?}").contains("hidden-secret"));
    let (connection, _) = mine.saved("orders");
    assert_eq!((connection.target.password_command, connection.rules), (None, Rules::default()));
}

#[test]
fn a_version_1_file_opens_however_the_accent_is_typed() {
    let desk = Desk::new();
    let (entries, summary) = desk.import("old", VERSION_1, Some("cafe\u{301} au lait"));
    for part in ["Amounts are in cents.", "bastion.example.test", "SHA256:abc", "/certs/app.pem"] {
        assert_remark(&entries[0], part);
    }
    let (connection, secrets) = desk.saved("orders");
    let (target, rules) = (connection.target, connection.rules);
    assert_eq!(target.to_string(), "app@db.example.test:6432/订单");
    assert_eq!((target.tls.mode, &*target.options["schema"]), (TlsMode::VerifyFull, "sales"));
    let ssh = target.ssh.expect("a tunnel");
    assert_eq!((ssh.port, &*ssh.user, ssh.login), (Some(2222), "ops", SshLogin::Key));
    assert_eq!(json!(secrets), json!({"password": PASSWORD, "ssh": "key phrase"}));
    assert_eq!((rules.production, rules.read_only, rules.policy), (true, true, Policy::Ask));
    assert_eq!((rules.max_rows, rules.timeout_seconds), (50, 5));

    assert_eq!(summary.failed[0].name, "from a later release");
    assert!(!format!("{summary:?}").contains("hidden-secret"));
}

#[test]
fn the_person_picks_entries_and_decides_which_are_production() {
    let desk = Desk::new();
    let path = desk.write("old", VERSION_1);
    let choices =
        ["orders", "absent"].map(|it| ImportChoice { name: it.into(), production: false });
    let summary =
        exchange::import(&desk.gate, &path, Some(PASSPHRASE), &choices).expect("a summary");
    assert_eq!((summary.imported.len(), summary.failed.len()), (1, 1));
    assert_eq!(summary.failed[0].name, "absent");
    assert!(!desk.saved("orders").0.rules.production);
}

#[test]
fn a_changed_file_is_refused_with_the_cause() {
    let original: Value = serde_json::from_str(VERSION_1).expect("JSON");
    let data = original["aes_256_gcm"].as_str().expect("hex");
    let cases = [
        ("/aes_256_gcm", json!(data[..data.len() - 2]), "was changed"),
        ("/aes_256_gcm", json!(""), "was changed"),
        ("/aes_256_gcm", json!("not hex"), "damaged"),
        ("/scrypt/salt", json!("00"), "was changed"),
        ("/scrypt/log_n", json!(9), "was changed"),
        ("/scrypt/log_n", json!(20), "more memory"),
        ("/scrypt/log_n", json!(255), "more memory"),
        ("/scrypt/r", json!(65_535), "more memory"),
        ("/scrypt/p", json!(17), "more memory"),
        ("/scrypt/p", json!(u32::MAX), "damaged"),
        ("/scrypt/r", json!(0), "damaged"),
        ("/version", json!(0), "damaged"),
        ("/version", json!(2), "newer release"),
    ];
    let desk = Desk::new();
    for (pointer, value, cause) in cases {
        let mut file = original.clone();
        *file.pointer_mut(pointer).expect("a field") = value;
        let path = desk.write("changed", file.to_string());
        let error = exchange::inspect(&desk.gate, &path, Some(PASSPHRASE)).expect_err(pointer);
        assert!(error.message.contains(cause), "{pointer}: {error}");
    }
}

#[test]
fn nothing_opens_without_the_passphrase() {
    let desk = Desk::new();
    let path = desk.write("old", VERSION_1);
    let preview = exchange::inspect(&desk.gate, &path, None).expect("a preview");
    assert!(preview.locked && preview.entries.is_empty());
    for passphrase in [None, Some(""), Some("cafe au lait")] {
        let error = exchange::import(&desk.gate, &path, passphrase, &[]).expect_err("a refusal");
        assert!(error.message.contains("passphrase"), "{error}");
    }
}

#[test]
fn an_export_needs_a_person_a_connection_and_eight_characters() {
    let desk = Desk::new();
    let path = desk.path("out");
    let refusal =
        |gate, passphrase| exchange::export(gate, &path, passphrase).expect_err("no").code;
    assert_eq!(refusal(&desk.gate, PASSPHRASE), Code::NotFound);
    add(&desk, "orders", Rules::default(), None);
    assert_eq!(refusal(&desk.gate, "订单订单订单订"), Code::BadInput);
    let unattended = Presence::Unattended { folder: desk.path("") };
    let agent = Gate::open(&desk.root.path().join("data"), unattended).expect("a gate");
    assert_eq!(refusal(&agent, PASSPHRASE), Code::NeedsPerson);
    assert!(!path.exists());
    assert_eq!(exchange::export(&desk.gate, &path, "订单订单订单订单"), Ok(1));
}

#[cfg(unix)]
#[test]
fn an_export_is_owner_only_even_over_a_public_file() {
    use std::os::unix::fs::PermissionsExt;

    let desk = Desk::new();
    add(&desk, "orders", Rules::default(), None);
    let path = desk.write("out", "old");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o666)).expect("a mode");
    assert_ne!(exported(&desk), "old");
    assert_eq!(fs::metadata(&path).expect("the file").permissions().mode() & 0o777, 0o600);
    assert_eq!(fs::read_dir(desk.path("")).expect("the folder").count(), 1);
}

#[cfg(unix)]
#[test]
fn an_export_replaces_only_a_file() {
    let desk = Desk::new();
    add(&desk, "orders", Rules::default(), None);
    let link = desk.path("link");
    std::os::unix::fs::symlink(desk.write("notes", "mine"), &link).expect("a link");
    let error = exchange::export(&desk.gate, &link, PASSPHRASE).expect_err("a refusal");
    assert!(error.message.contains("Name a file"), "{error}");
    assert_eq!(fs::read_to_string(link).expect("the notes"), "mine");
}

#[tokio::test]
async fn the_window_imports_and_exports() {
    let desk = Desk::new();
    let app = App::open(&desk.root.path().join("data")).expect("the app");
    let path = desk.write(".pgpass", "db.example.test:5432:shop:app:secret\n");
    let preview = app.call("inspect_import", json!({"path": path, "passphrase": null})).await;
    let name = &preview.expect("a preview")["entries"][0]["name"];
    let choices = json!([{"name": name, "production": true}]);
    let arguments = json!({"path": path, "passphrase": null, "choices": choices});
    let summary = app.call("import_connections", arguments).await.expect("a summary");
    assert_eq!(summary["imported"], json!(["app@db.example.test/shop"]));
    assert!(desk.saved("app@db.example.test/shop").0.rules.production);

    let arguments = json!({"path": desk.path("out"), "passphrase": PASSPHRASE});
    let with_the_sample = json!(2);
    assert_eq!(app.call("export_connections", arguments).await, Ok(with_the_sample));
}
