//! A temporary folder and the servers that run in it, none of which outlive the test process.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard, PoisonError},
};

use crate::{output_of, wait_until};

/// Waits for its input to close, which the OS does however the test process ends.
const SUPERVISOR: &str = r#"
trap '' INT TERM HUP
cat >/dev/null
for record in "$1"/*.running; do
  [ -f "$record" ] || continue
  read -r signal pid <"$record"
  kill -s "$signal" "$pid"
  tries=0
  while kill -0 "$pid" && [ $((tries += 1)) -lt 50 ]; do sleep 0.1; done
done
rm -rf "$1"
"#;

pub struct Sandbox {
    path: PathBuf,
    /// The user and group for servers that refuse to run as root.
    guest: Option<(u32, u32)>,
    supervisor: Child,
    servers: Mutex<HashMap<String, (Child, &'static str)>>,
}

impl Sandbox {
    pub fn new(label: &str) -> Self {
        // Not the user's own temporary folder, whose path can be too long for a socket.
        let folder =
            tempfile::Builder::new().prefix(&format!("sluice-{label}-")).tempdir_in("/tmp");
        let path = folder.expect("a temporary folder").keep();
        let supervisor = detached(Command::new("sh").args(["-c", SUPERVISOR, "sh"]).arg(&path))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("a shell");
        let id = |args: &[&str]| -> u32 {
            output_of(Command::new("id").args(args)).parse().expect("a numeric id")
        };
        let guest = (id(&["-u"]) == 0).then(|| (id(&["-u", "nobody"]), id(&["-g", "nobody"])));
        let sandbox = Self { path, guest, supervisor, servers: Mutex::default() };
        sandbox.hand_over(&sandbox.path);
        sandbox
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file that only the servers' user may read.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path.join(name);
        fs::write(&path, contents).expect("a writable sandbox");
        self.hand_over(&path);
        path
    }

    /// A command that runs in the folder with a bare environment, and never as root.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.own_command(program);
        #[cfg(unix)]
        if let Some((user, group)) = self.guest {
            use std::os::unix::process::CommandExt;
            command.uid(user).gid(group);
        }
        command
    }

    /// The same, as the user who runs the tests.
    pub fn own_command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.path).env_clear().stdin(Stdio::null());
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin");
        command.env("HOME", &self.path).env("LC_ALL", "C");
        command
    }

    /// Starts a server and waits until it is `ready`. `signal`, such as `TERM`, is what ends it.
    /// The error is the log of a server that exited instead.
    pub fn serve(
        &self,
        name: &str,
        command: &mut Command,
        signal: &'static str,
        mut ready: impl FnMut() -> bool,
    ) -> Result<(), String> {
        let log = fs::File::create(self.path.join(format!("{name}.log"))).expect("a log file");
        command.stdout(log.try_clone().expect("a log file")).stderr(log);
        let mut child = detached(command).spawn().map_err(|cause| format!("{name}: {cause}"))?;
        let record = self.write(&format!("{name}.running"), format!("{signal} {}\n", child.id()));
        let mut exited = false;
        wait_until(&format!("{name} to start"), || {
            exited = matches!(child.try_wait(), Ok(Some(_)));
            exited || ready()
        });
        if exited {
            fs::remove_file(record).ok();
            return Err(self.log(name));
        }
        self.servers().insert(name.to_owned(), (child, signal));
        Ok(())
    }

    /// Ends a server and waits for it.
    pub fn stop(&self, name: &str) {
        let Some((mut child, signal)) = self.servers().remove(name) else { return };
        let mut kill = Command::new("sh");
        kill.args(["-c", r#"kill -s "$0" "$1""#, signal, &child.id().to_string()]).status().ok();
        child.wait().ok();
        fs::remove_file(self.path.join(format!("{name}.running"))).ok();
    }

    /// What a server has printed since it last started.
    pub fn log(&self, name: &str) -> String {
        let log = fs::read(self.path.join(format!("{name}.log"))).unwrap_or_default();
        String::from_utf8_lossy(&log).into_owned()
    }

    fn servers(&self) -> MutexGuard<'_, HashMap<String, (Child, &'static str)>> {
        self.servers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(unix)]
    fn hand_over(&self, path: &Path) {
        use std::os::unix::fs::{PermissionsExt, chown};
        let mode = if path.is_dir() { 0o700 } else { 0o600 };
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).expect("a file of our own");
        if let Some((user, group)) = self.guest {
            chown(path, Some(user), Some(group)).expect("root may give files away");
        }
    }

    #[cfg(not(unix))]
    fn hand_over(&self, _: &Path) {}
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let names: Vec<String> = self.servers().keys().cloned().collect();
        for name in names {
            self.stop(&name);
        }
        // Waiting closes the supervisor's input first.
        self.supervisor.wait().ok();
    }
}

/// Out of the test's process group, so that a signal to the group cannot cut the clean-up short.
fn detached(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command
}
