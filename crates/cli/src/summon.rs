//! Opens the window when an outside agent needs the person's answer.

use std::{
    ffi::OsString,
    process::{Command, Stdio},
    sync::Arc,
    time::Duration,
};

use sluice_app::bridge::{TOKEN_VARIABLE, program_beside};
use sluice_gate::Gate;

/// A window that is still starting has not yet marked itself open.
const STARTING: Duration = Duration::from_secs(15);

/// The window has the person's rights, so of an agent's environment it gets only the variables
/// that start so. It then finds programs as it does when started from an icon.
const DESKTOP_VARIABLES: &[&str] = &[
    "HOME",
    "USER",
    "SHELL",
    "LANG",
    "LC_",
    "TMPDIR",
    "XDG_",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS",
    "SSH_AUTH_SOCK",
    "GDK_",
    "WEBKIT_DISABLE_",
];

pub async fn on_each_proposal(gate: Arc<Gate>) {
    loop {
        gate.next_proposal().await;
        if gate.waiting_proposals().is_ok_and(|waiting| !waiting.is_empty()) && window(&gate) {
            tokio::time::sleep(STARTING).await;
        }
    }
}

/// Whether one was started. With no desktop or no window program, `sluice approvals` remains.
pub fn window(gate: &Gate) -> bool {
    let has_desktop = cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"]
            .iter()
            .any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty()));
    let home = gate.store().home();
    if !has_desktop || sluice_app::is_window_open(home) {
        return false;
    }
    let Ok(program) = program_beside("sluice-desktop") else { return false };
    let mut command = Command::new(program);
    if cfg!(unix) {
        let of_desktop = |name: &OsString| {
            DESKTOP_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start))
        };
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| of_desktop(name)));
    }
    command.env("SLUICE_HOME", home).env_remove(TOKEN_VARIABLE).current_dir(home);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // It must outlive the agent, which may end its whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    tokio::process::Command::from(command).spawn().is_ok()
}
