//! What every imported connection passes. A file may be somebody else's, so whatever would run a
//! program or open data to agents is left out, and whatever else the address hides is said.

use std::{collections::HashSet, mem::take, path::Path};

use sluice_types::{Engine, Secrets, Sharing, SshLogin, Target, TlsMode};

use super::found::Found;

/// Leaves room for a number within the longest name that a connection may have.
const LONGEST_STEM: usize = 74;

/// Sluice's own names are valid as they are, and its own file says which are production.
pub(super) fn screen(mut all: Vec<Found>, from_sluice: bool) -> Vec<Found> {
    let mut taken = HashSet::new();
    for found in &mut all {
        if !from_sluice {
            found.name = name_for(found);
            found.rules.production |= sounds_like_production(found);
        }
        let stem = found.name.clone();
        for number in 2.. {
            if taken.insert(found.name.to_lowercase()) {
                break;
            }
            found.name = format!("{stem}-{number}");
        }
        let left_out = leave_out(found);
        match &found.login {
            Ok((target, secrets)) => {
                found.remarks.splice(0..0, left_out);
                found.remarks.extend(beyond_the_address(target, secrets));
            }
            Err(_) => found.remarks.clear(),
        }
    }
    all
}

fn name_for(found: &Found) -> String {
    let given = found.name.replace(char::is_control, " ");
    let name = match (given.trim(), &found.login) {
        ("", Ok((target, _))) => {
            let usual_port = format!(":{}/", Target::new(target.engine).port_or_default());
            target.to_string().replace(&usual_port, "/").trim_end_matches('/').to_owned()
        }
        ("", Err(_)) => "unnamed".to_owned(),
        (given, _) => given.to_owned(),
    };
    name.chars().take(LONGEST_STEM).collect::<String>().trim_end().to_owned()
}

fn sounds_like_production(found: &Found) -> bool {
    let address = found.login.as_ref().map(|(target, _)| target.to_string()).unwrap_or_default();
    let text = format!("{} {address}", found.name).to_lowercase();
    text.split(|it: char| !it.is_alphabetic())
        .any(|word| ["prod", "prd", "production", "live"].contains(&word))
}

fn leave_out(found: &mut Found) -> Vec<String> {
    let mut remarks = Vec::new();
    if let Ok((target, _)) = &mut found.login {
        // Its text is not shown, since an argument may be a secret.
        if target.password_command.take().is_some() {
            remarks.push(
                "Its password command is left out, since it would run on this computer. \
                 Enter it again in the connection's settings."
                    .to_owned(),
            );
        }
        found.rules.read_only |=
            target.engine == Engine::Sqlite && target.options.contains_key("mode");
    }
    let folders: Vec<_> = take(&mut found.rules.grants).into_iter().map(|it| it.folder).collect();
    if !folders.is_empty() {
        remarks.push(format!("Its grants to outside agents are left out: {}.", folders.join(", ")));
    }
    if take(&mut found.rules.sharing) != Sharing::None {
        remarks.push("It shared row values with the assistant. Here it shares none.".to_owned());
    }
    if !found.notes.is_empty() {
        remarks.push(format!("Agents will be told its notes: {}", found.notes));
    }
    remarks
}

fn beyond_the_address(target: &Target, secrets: &Secrets) -> Vec<String> {
    let mut remarks = Vec::new();
    if target.engine == Engine::Sqlite {
        if !Path::new(target.database.as_deref().unwrap_or_default()).is_file() {
            remarks.push("There is no file at that path on this computer.".to_owned());
        }
        return remarks;
    }
    if let Some(ssh) = &target.ssh {
        let with = match (ssh.login, &ssh.key_file) {
            (SshLogin::Agent, _) => "your SSH agent".to_owned(),
            (SshLogin::Key, Some(file)) => format!("the key {file}"),
            (SshLogin::Key, None) => "your key".to_owned(),
            (SshLogin::Password, _) => "a password".to_owned(),
        };
        remarks.push(format!("It goes through the SSH server {}, with {with}.", ssh.host));
        let trusted = [&ssh.host_key, &ssh.known_hosts_file].into_iter().flatten();
        remarks.extend(trusted.map(|it| format!("It trusts that server's key by {it}.")));
    }
    if target.tls.mode == TlsMode::Disable {
        remarks.push("TLS is turned off.".to_owned());
    }
    if let Some(file) = &target.tls.cert_file {
        remarks.push(format!("It signs in with the certificate {file}."));
    }
    if let Some(options) = target.options.get("options") {
        remarks.push(format!("It starts each session with the options {options}."));
    }
    if target.options.get("auth").is_some_and(|auth| auth == "windows") {
        remarks.push("It signs in with a Windows account.".to_owned());
    } else if secrets.password.is_none() {
        remarks.push("It comes with no password.".to_owned());
    }
    remarks
}
