//! Each client's configuration, as text to paste.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sluice_types::Client;
use ts_rs::TS;

use super::Launch;

/// Codex gives a server few of its own variables. These reach the keychain and the desktop.
const DESKTOP_VARIABLES: [&str; 5] =
    ["DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR"];

#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct ConfigForm {
    pub client: Client,
    pub http: bool,
    /// For an agent inside WSL, with Sluice on Windows.
    pub wsl: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct ClientConfig {
    /// Where the text goes.
    pub instructions: String,
    pub text: String,
}

pub fn render(form: ConfigForm, launch: &Launch) -> ClientConfig {
    let (transport, server) = match launch {
        Launch::Stdio { program, environment } => {
            ("stdio", stdio_server(form, program, environment))
        }
        Launch::Http { port, token } => (
            "http",
            json!({ "url": sluice_tools::url_on(*port), "headers": { "Authorization": format!("Bearer {token}") } }),
        ),
    };
    let powershell = cfg!(windows) && !form.wsl;
    let (place, text) = match form.client {
        Client::ClaudeCode if powershell => (
            "Run this in PowerShell.",
            claude_command(&server, |word| format!("'{}'", word.replace('\'', "''"))),
        ),
        Client::ClaudeCode => (
            "Run this in a terminal.",
            claude_command(&server, |word| shell_words::quote(word).into()),
        ),
        Client::Codex => ("Add this to ~/.codex/config.toml.", codex_table(server, form)),
        Client::Cursor => (
            "Add this to ~/.cursor/mcp.json.",
            json_file("mcpServers", Some(transport).filter(|_| !form.http), server),
        ),
        Client::VsCode => (
            "Run \"MCP: Open User Configuration\" in VS Code, and add this.",
            json_file("servers", Some(transport), server),
        ),
        Client::ClaudeDesktop => (
            "Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude Desktop.",
            json_file("mcpServers", None, server),
        ),
    };
    let caveat = match (form.http, form.wsl) {
        (false, _) => "",
        (true, false) => " HTTP works while the window or `sluice mcp --http` is running.",
        (true, true) => {
            " HTTP works while the window or `sluice mcp --http` is running, and needs WSL's mirrored networking."
        }
    };
    ClientConfig {
        instructions: format!(
            "{place} It holds a token, so keep it out of version control.{caveat}"
        ),
        text,
    }
}

fn stdio_server(form: ConfigForm, program: &str, environment: &[(&str, String)]) -> Value {
    let mut variables: Map<_, _> =
        environment.iter().map(|(name, value)| ((*name).to_owned(), json!(value))).collect();
    let arguments: &[&str] = match form.client {
        Client::ClaudeDesktop => &["mcp", "--no-project"],
        // Cursor does not start its servers in the workspace.
        Client::Cursor if !form.wsl => &["mcp", "--project", "${workspaceFolder}"],
        _ => &["mcp"],
    };
    if form.wsl {
        // Only the variables named here cross from WSL to a Windows program.
        let names: Vec<_> = environment.iter().map(|(name, _)| *name).collect();
        variables.insert("WSLENV".into(), names.join(":").into());
    }
    json!({ "command": if form.wsl { as_mounted_in_wsl(program) } else { program.into() }, "args": arguments, "env": variables })
}

fn as_mounted_in_wsl(path: &str) -> String {
    match path.split_once(":\\") {
        Some((drive, rest)) if drive.len() == 1 => {
            format!("/mnt/{}/{}", drive.to_lowercase(), rest.replace('\\', "/"))
        }
        _ => path.to_owned(),
    }
}

fn claude_command(server: &Value, quote: impl Fn(&str) -> String) -> String {
    let word = |value: &Value| quote(value.as_str().unwrap_or_default());
    let pairs = |field: &str, flag: &str, between: &str| -> String {
        let pair = |(name, value): (&String, &Value)| {
            format!(
                " {flag} {}",
                quote(&format!("{name}{between}{}", value.as_str().unwrap_or_default()))
            )
        };
        server[field].as_object().into_iter().flatten().map(pair).collect()
    };
    match server["args"].as_array() {
        Some(arguments) => {
            let command: Vec<_> =
                [&json!("--"), &server["command"]].into_iter().chain(arguments).map(word).collect();
            format!(
                "claude mcp add -s user sluice{} {}",
                pairs("env", "-e", "="),
                command.join(" ")
            )
        }
        None => format!(
            "claude mcp add -s user -t http sluice {}{}",
            word(&server["url"]),
            pairs("headers", "-H", ": ")
        ),
    }
}

fn codex_table(mut server: Value, form: ConfigForm) -> String {
    if !form.http && !form.wsl && cfg!(target_os = "linux") {
        server["env_vars"] = json!(DESKTOP_VARIABLES);
    }
    let line = |(key, value): (&String, &Value)| {
        let key = if key == "headers" { "http_headers" } else { key };
        toml::Value::try_from(value).map(|value| format!("\n{key} = {value}")).unwrap_or_default()
    };
    server
        .as_object()
        .into_iter()
        .flatten()
        .map(line)
        .fold("[mcp_servers.sluice]".into(), |text, line| text + &line)
}

fn json_file(list: &str, transport: Option<&str>, server: Value) -> String {
    let mut fields: Map<_, _> =
        transport.map(|transport| ("type".to_owned(), json!(transport))).into_iter().collect();
    fields.extend(server.as_object().cloned().unwrap_or_default());
    format!("{:#}", json!({ list: { "sluice": fields } }))
}
