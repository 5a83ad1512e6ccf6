//! SSH tunnels, through a real OpenSSH server to PostgreSQL.

use std::{fs, process::Command};

use sluice_testkit::{Sshd, output_of, wait_until};
use sluice_types::{Code, Result, Secrets, Ssh, SshLogin, Target};
use tempfile::TempDir;

use crate::{
    client::{Client, failure},
    postgres::PostgresRig,
    probe::read_in_own_process,
    relay::{Relay, held_port},
    rig::Rig,
};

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

struct Scene {
    sshd: &'static Sshd,
    target: Target,
    secrets: Secrets,
    home: TempDir,
}

impl Scene {
    fn new() -> Option<Self> {
        let (sshd, (target, secrets)) = (Sshd::shared()?, PostgresRig::new()?.address());
        let target = Target { ssh: Some(by_key(sshd)), ..target };
        Some(Self { sshd, target, secrets, home: tempfile::tempdir().unwrap() })
    }

    fn ssh(&mut self) -> &mut Ssh {
        self.target.ssh.as_mut().unwrap()
    }

    fn knowing(&mut self, lines: &str) {
        let file = self.home.path().join("known_hosts");
        fs::write(&file, lines).unwrap();
        self.ssh().known_hosts_file = Some(file.display().to_string());
    }

    async fn connect(&self) -> Result<()> {
        let mut client = Client::reach(&self.target, &self.secrets).await?;
        assert_eq!(client.rows("SELECT 1").await, "1");
        Ok(())
    }

    fn connect_with(&self, variable: &str, value: &str) -> Result<String> {
        read_in_own_process(&self.target, &self.secrets, "SELECT 1", &[(variable, value)])
    }
}

#[tokio::test]
async fn each_kind_of_key_signs_in() {
    let Some(mut scene) = Scene::new() else { return };
    for key in ["ed25519", "ecdsa", "rsa"] {
        scene.ssh().key_file = Some(scene.sshd.file(key));
        scene.connect().await.unwrap();
    }
    for (key, cause) in
        [("stranger", "refused the key"), ("absent", "absent"), ("rsa.pub", "rsa.pub")]
    {
        scene.ssh().key_file = Some(scene.sshd.file(key));
        failure(scene.connect().await, Code::Ssh, &[cause]);
    }
}

#[tokio::test]
async fn a_locked_key_needs_its_passphrase() {
    let Some(mut scene) = Scene::new() else { return };
    scene.ssh().key_file = Some(scene.sshd.file("locked"));
    for wrong in [None, Some("wrong".to_owned())] {
        scene.secrets.ssh = wrong;
        failure(scene.connect().await, Code::Ssh, &["passphrase"]);
    }
    scene.secrets.ssh = Some(Sshd::PASSPHRASE.to_owned());
    scene.connect().await.unwrap();
}

#[tokio::test]
async fn a_password_signs_in() {
    let Some(mut scene) = Scene::new() else { return };
    scene.ssh().login = SshLogin::Password;
    scene.secrets.ssh = Some("wrong".to_owned());
    failure(scene.connect().await, Code::Ssh, &["refused the password", Sshd::USER]);
    scene.secrets.ssh = Some(Sshd::PASSWORD.to_owned());
    scene.connect().await.unwrap();
}

#[test]
fn the_agent_offers_each_of_its_keys() {
    let Some(mut scene) = Scene::new() else { return };
    scene.ssh().login = SshLogin::Agent;
    let through = |socket: String| scene.connect_with("SSH_AUTH_SOCK", &socket);
    let sshd = scene.sshd;
    assert_eq!(through(sshd.agent("full", &["stranger", "rsa"])).unwrap(), "1");
    failure(through(sshd.agent("foreign", &["stranger"])), Code::Ssh, &["refused every key"]);
    failure(through(sshd.agent("empty", &[])), Code::Ssh, &["ssh-add"]);
    failure(through(sshd.file("no-agent")), Code::Ssh, &["SSH agent", "running"]);
}

#[test]
fn the_usual_files_are_found_in_the_home_folder() {
    let Some(mut scene) = Scene::new() else { return };
    (scene.ssh().key_file, scene.ssh().known_hosts_file) = (None, None);
    let (home, folder) = (scene.home.path().to_str().unwrap(), scene.home.path().join(".ssh"));
    failure(scene.connect_with("HOME", home), Code::HostKey, &["known_hosts"]);
    fs::create_dir(&folder).unwrap();
    fs::copy(scene.sshd.file("known_hosts"), folder.join("known_hosts")).unwrap();
    failure(scene.connect_with("HOME", home), Code::Ssh, &["no SSH key"]);
    fs::copy(scene.sshd.file("ecdsa"), folder.join("id_ecdsa")).unwrap();
    assert_eq!(scene.connect_with("HOME", home).unwrap(), "1");
}

#[tokio::test]
async fn an_unknown_server_is_refused_until_its_fingerprint_is_accepted() {
    let Some(mut scene) = Scene::new() else { return };
    let fingerprint = scene.sshd.fingerprint("host_ed25519");
    scene.knowing("");
    failure(scene.connect().await, Code::HostKey, &[&fingerprint]);
    scene.ssh().host_key = Some(scene.sshd.fingerprint("stranger"));
    failure(scene.connect().await, Code::HostKey, &["has changed"]);
    scene.ssh().host_key = Some(fingerprint);
    scene.connect().await.unwrap();
}

#[tokio::test]
async fn a_changed_or_revoked_key_cannot_be_accepted() {
    let Some(mut scene) = Scene::new() else { return };
    let sshd = scene.sshd;
    scene.ssh().host_key = Some(sshd.fingerprint("host_ed25519"));
    scene.knowing(&sshd.known_hosts_line("stranger"));
    let error = failure(scene.connect().await, Code::HostKey, &["has changed"]);
    assert!(!error.message.contains("SHA256:"));

    let line = sshd.known_hosts_line("host_ed25519");
    scene.knowing(&format!("{line}@revoked {line}"));
    failure(scene.connect().await, Code::HostKey, &["revoked"]);
}

#[tokio::test]
async fn known_hosts_is_read_in_each_form_that_ssh_reads() {
    let Some(mut scene) = Scene::new() else { return };
    let line = scene.sshd.known_hosts_line("host_ecdsa");
    let other = scene.sshd.known_hosts_line("stranger").replace("127.0.0.1", "bastion.example");
    let (host, key) = line.split_once(' ').unwrap();
    let forms = [
        line.clone(),
        format!("# a note\n\nnonsense\n{host} ssh-future AAAA\n{other}{line}"),
        format!("bastion.example,{host} {key}"),
        format!("  {}", line.replace(' ', "\t").replace('\n', "\r\n")),
        line.replace("127.0.0.1", "127.0.?.*"),
    ];
    for form in forms {
        scene.knowing(&form);
        scene.connect().await.unwrap_or_else(|error| panic!("{form}: {error}"));
    }
    scene.knowing(&line);
    output_of(Command::new("ssh-keygen").arg("-Hf").arg(scene.home.path().join("known_hosts")));
    scene.connect().await.unwrap();

    for form in
        [format!("*,!{host} {key}"), format!("127.0.0.1 {key}"), format!("@cert-authority {line}")]
    {
        scene.knowing(&form);
        failure(scene.connect().await, Code::HostKey, &["is not in"]);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_tunnel_carries_megabytes_and_its_end_closes_the_session() {
    let Some(mut scene) = Scene::new() else { return };
    let mut way = Target { port: Some(scene.sshd.port()), ..scene.target.clone() };
    let relay = Relay::before(&mut way, "127.0.0.1").await;
    scene.ssh().port = way.port;
    scene.ssh().host_key = Some(scene.sshd.fingerprint("host_ed25519"));
    let mut client = Client::reach(&scene.target, &scene.secrets).await.unwrap();

    let text = "x".repeat(3_000_000);
    assert!(client.rows(&format!("SELECT '{text}'")).await == text);
    assert!(!client.is_closed());
    drop(relay);
    wait_until("the session to notice", || client.is_closed());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_slow_cancel_gets_through_a_tunnel_full_of_rows() {
    let Some(mut scene) = Scene::new() else { return };
    let relay = Relay::before(&mut scene.target, "127.0.0.1").await.unwrap();
    let mut client = Client::reach(&scene.target, &scene.secrets).await.unwrap();
    relay.delay_new_links();
    for width in [1, 10_000] {
        let endless = format!("SELECT count(*), repeat('x', {width}), generate_series(1, 1e12)");
        assert!(client.capped(&endless, 5).await.truncated);
        assert_eq!(client.rows("SELECT 1").await, "1");
    }
}

#[tokio::test]
async fn the_leg_that_failed_is_named() {
    let Some(mut scene) = Scene::new() else { return };
    let (_held, port) = held_port();
    scene.target.port = Some(port);
    failure(scene.connect().await, Code::Unreachable, &["SSH server 127.0.0.1 could not reach"]);
    scene.ssh().port = Some(port);
    failure(scene.connect().await, Code::Ssh, &["Could not reach the SSH server"]);
}
