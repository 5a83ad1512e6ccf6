//! What an outside agent's token and folder entitle it to.

use std::{path::Path, process::Command};

use serde_json::{Value, json};
use sluice_gate::canonical_folder;
use sluice_testkit::output_of;
use sluice_types::{Access, Caller, Client, ClientGrant, Code, Grant, Holder, Sharing};

use crate::world::{RAISE, World, query, write};

const CURSOR: Holder = Holder::Client(Client::Cursor);

fn bearer(world: &World, holder: &Holder) -> Caller {
    world.gate.bearer(&world.gate.token(holder).unwrap(), "impostor", "").unwrap()
}

async fn rights(world: &World, caller: &Caller) -> Value {
    world.reply(caller, json!({ "tool": "list_connections" })).await["connections"][0]["rights"]
        .clone()
}

#[tokio::test]
async fn a_token_reads_only_what_is_granted_to_its_client() {
    let world = World::sqlite();
    let (cursor, codex) = (bearer(&world, &CURSOR), bearer(&world, &Holder::Client(Client::Codex)));
    assert_eq!(rights(&world, &cursor).await, Value::Null);

    world.set(|rules| {
        rules.bridge = vec![ClientGrant { client: Client::Cursor, sharing: Sharing::All }]
    });
    assert_eq!(rights(&world, &codex).await, Value::Null);
    let namesake = Caller::Agent { client: "cursor".into(), project: String::new(), token: None };
    assert_eq!(rights(&world, &namesake).await, Value::Null);
    assert_eq!(world.reply(&cursor, write(&[RAISE])).await["error"], "gate.read_only");
    assert_eq!(world.reply(&cursor, query("SELECT 1")).await["rows"], json!([[1]]));
    assert_eq!(world.gate.audit_tail(1).unwrap()[0].caller, "agent cursor");

    world.set(|rules| rules.bridge.clear());
    assert_eq!(world.reply(&cursor, query("SELECT 1")).await["error"], "input.not_found");
}

#[tokio::test]
async fn rotating_a_token_stops_its_running_agent_and_voids_its_proposals() {
    let world = World::sqlite();
    world.grant(Access::ReadWrite, Sharing::None);
    let old = world.gate.token(&CURSOR).unwrap();
    let cursor = world.gate.bearer(&old, "", &world.project).unwrap();
    assert_eq!(world.reply(&cursor, write(&[RAISE])).await["status"], "waiting");

    world.unattended().rotate_token(&CURSOR).unwrap();
    assert_eq!(world.reply(&cursor, query("SELECT 1")).await["error"], "gate.unknown_token");
    assert_eq!(world.gate.bearer(&old, "", "").unwrap_err().code, Code::UnknownToken);
    assert_eq!(world.gate.waiting_proposals().unwrap(), []);
    assert_eq!(world.gate.token(&CURSOR).unwrap().len(), 64);
}

#[test]
fn a_token_is_in_no_file_and_only_a_person_learns_another_s() {
    let world = World::sqlite();
    let token = world.gate.token(&CURSOR).unwrap();
    assert_eq!(world.other(sluice_gate::Presence::Person).token(&CURSOR).unwrap(), token);
    for file in world.gate.store().home().read_dir().unwrap() {
        let bytes = std::fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains(&token));
    }
    assert!(!world.whole_log().contains(&token));

    let unattended = world.unattended();
    for holder in [CURSOR, Holder::Folder("/".into())] {
        assert_eq!(unattended.token(&holder).unwrap_err().code, Code::NeedsPerson);
    }
    unattended.token(&Holder::Folder(world.project.clone())).unwrap();
    unattended.set_http_port(Some(20_001)).unwrap();
    assert_eq!(unattended.set_http_port(Some(20_002)).unwrap_err().code, Code::NeedsPerson);
    world.gate.set_http_port(None).unwrap();
    assert_eq!(unattended.set_http_port(Some(20_001)).unwrap_err().code, Code::NeedsPerson);

    let of_unsaved = unattended.token(&Holder::Unsaved(world.project.clone())).unwrap();
    assert_eq!(world.gate.bearer(&of_unsaved, "", "").unwrap_err().code, Code::UnknownToken);
}

#[tokio::test]
async fn a_grant_reaches_the_project_s_git_worktrees_and_no_imitation_of_one() {
    let world = World::sqlite();
    let root = Path::new(&world.project);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.current_dir(root).env("GIT_CONFIG_GLOBAL", root.join("none"));
        output_of(
            git.args(["-c", "user.name=Test", "-c", "user.email=test@example.test"])
                .args(arguments.split(' ')),
        )
    };
    git("init -q shop");
    git("-C shop commit -q --allow-empty -m first");
    git("-C shop worktree add -q ../branch");
    for folder in ["branch/src", "imitation"] {
        std::fs::create_dir(root.join(folder)).unwrap();
    }
    std::fs::copy(root.join("branch/.git"), root.join("imitation/.git")).unwrap();

    let folder = |name| canonical_folder(&root.join(name)).unwrap();
    let grant = |name, access| Grant { folder: folder(name), access, sharing: Sharing::None };
    let agent =
        |name| Caller::Agent { client: "tester".into(), project: folder(name), token: None };
    world.set(|rules| rules.grants = vec![grant("shop", Access::ReadWrite)]);
    assert_eq!(rights(&world, &agent("branch/src")).await, "read, propose writes");
    assert_eq!(rights(&world, &agent("imitation")).await, Value::Null);

    world.set(|rules| rules.grants.push(grant("branch", Access::ReadOnly)));
    assert_eq!(rights(&world, &agent("branch/src")).await, "read only");
    let widened = world
        .unattended()
        .edit_connection(&world.place.connection, None, |it| drop(it.rules.grants.pop()));
    assert_eq!(widened.unwrap_err().code, Code::NeedsPerson);
}
