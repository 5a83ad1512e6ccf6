//! The option file of MySQL's and MariaDB's clients: one connection from the groups that the client
//! always reads, and one more for each `--defaults-group-suffix` that the file provides for.

use std::{collections::HashMap, path::Path};

use sluice_types::{Engine, Result};

use super::{
    found::{Found, from_options},
    ini::{Section, sections},
};

const GROUPS: [&str; 5] = ["client", "mysql", "client-server", "client-mariadb", "mariadb-client"];
/// Options that bear on safety and that Sluice has no setting for.
const NOT_KEPT: [&str; 9] = [
    "init-command",
    "safe-updates",
    "i-am-a-dummy",
    "ssl-capath",
    "ssl-cipher",
    "ssl-crl",
    "ssl-crlpath",
    "ssl-fp",
    "tls-version",
];

/// An option with no `=` has no value.
type Options = HashMap<String, Option<String>>;

pub(super) fn read(text: &str, folder: &Path) -> Result<Vec<Found>> {
    let sections = sections(text)?;
    let mut suffixes = vec![String::new()];
    for group in sections.iter().map(|section| section.name.to_lowercase()) {
        let suffix = group.strip_prefix("client").filter(|_| !GROUPS.contains(&group.as_str()));
        suffixes.extend(suffix.map(str::to_owned).filter(|suffix| !suffixes.contains(suffix)));
    }
    let includes = text.lines().any(|line| line.trim_start().starts_with("!include"));
    let connection = |suffix: &String| {
        let options = options_for(&sections, suffix);
        let names_one = ["host", "user", "password", "database"].map(|it| options.contains_key(it));
        let mut found = names_one.contains(&true).then(|| connection(&options, folder))?;
        found.name = suffix.trim_start_matches(['_', '-', '.']).to_owned();
        found.remarks.extend(includes.then(|| "The files that it includes are not read.".into()));
        Some(found)
    };
    Ok(suffixes.iter().filter_map(connection).collect())
}

/// The last in the file wins, whichever of the groups it is in.
fn options_for(sections: &[Section], suffix: &str) -> Options {
    let applies = |section: &&Section| {
        let name = section.name.to_lowercase();
        GROUPS.contains(&name.as_str())
            || name.strip_suffix(suffix).is_some_and(|group| GROUPS.contains(&group))
    };
    let lines = sections.iter().filter(applies).flat_map(|section| &section.lines);
    lines.map(|(_, line)| option(line)).collect()
}

fn option(line: &str) -> (String, Option<String>) {
    let line = without_comment(line);
    let (name, value) = line.split_once('=').map_or((line, None), |(name, it)| (name, Some(it)));
    let name = name.trim().to_lowercase().replace('_', "-");
    let name = name.strip_prefix("loose-").unwrap_or(&name);
    match name.split_once('-') {
        Some(("skip" | "disable", "password")) => ("password".to_owned(), None),
        Some(("skip" | "disable", name)) => (name.to_owned(), Some("0".to_owned())),
        Some(("enable", name)) => (name.to_owned(), None),
        // MariaDB takes the start of a name, and this is the one that people shorten.
        _ if name == "pass" => ("password".to_owned(), value.map(unquoted)),
        _ => (name.to_owned(), value.map(unquoted)),
    }
}

/// A `#` outside quotes starts a comment, even in the middle of a word.
fn without_comment(line: &str) -> &str {
    let (mut quote, mut escaped) = (None, false);
    for (at, letter) in line.char_indices() {
        match (letter, quote) {
            ('#', None) => return &line[..at],
            ('"' | '\'', None) => quote = Some(letter),
            (_, Some(open)) if letter == open && !escaped => quote = None,
            _ => {}
        }
        escaped = quote.is_some() && letter == '\\' && !escaped;
    }
    line
}

fn unquoted(value: &str) -> String {
    let value = value.trim_ascii();
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    let mut letters = inside('"').or_else(|| inside('\'')).unwrap_or(value).chars();
    let mut text = String::new();
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => text.push(letter),
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some('r') => text.push('\r'),
            Some('b') => text.push('\u{8}'),
            Some('s') => text.push(' '),
            Some(same @ ('"' | '\'' | '\\')) => text.push(same),
            Some(other) => text.extend(['\\', other]),
        }
    }
    text
}

fn connection(options: &Options, folder: &Path) -> Found {
    let value = |name: &str| options.get(name)?.as_deref().filter(|value| !value.is_empty());
    let switch = |name: &str| {
        let is_off = |it: &str| ["0", "off", "false"].contains(&it.to_lowercase().as_str());
        options.get(name).map(|value| !value.as_deref().is_some_and(is_off))
    };
    let mut remarks = Vec::new();
    let by_socket = value("host").is_none_or(|host| host == "localhost")
        && !value("protocol").is_some_and(|protocol| protocol.eq_ignore_ascii_case("tcp"));
    let socket = value("socket").filter(|socket| by_socket && socket.starts_with('/'));
    if by_socket && socket.is_none() {
        remarks.push("It names no socket, so Sluice reaches localhost over TCP.".to_owned());
    }
    let implied_mode = match switch("ssl") {
        Some(false) => Some("disable"),
        _ if switch("ssl-verify-server-cert") == Some(true) => Some("verify-full"),
        _ if value("ssl-ca").is_some() => Some("verify-ca"),
        Some(true) => Some("require"),
        None => None,
    };
    let given = [
        ("host", socket.or(value("host"))),
        ("port", value("port").filter(|port| *port != "0")),
        ("user", value("user")),
        ("password", value("password")),
        ("database", value("database")),
        ("sslmode", value("ssl-mode").or(implied_mode)),
        ("sslca", value("ssl-ca")),
        ("sslcert", value("ssl-cert")),
        ("sslkey", value("ssl-key")),
        ("connect_timeout", value("connect-timeout")),
    ];
    let given: Vec<_> = given.iter().filter_map(|&(name, value)| Some((name, value?))).collect();
    let not_kept: Vec<_> = NOT_KEPT.into_iter().filter(|it| switch(it) == Some(true)).collect();
    if !not_kept.is_empty() {
        remarks.push(format!("These options are left out: {}.", not_kept.join(", ")));
    }
    Found::new("", from_options(Engine::Mysql, &given, folder)).remarking(remarks)
}
