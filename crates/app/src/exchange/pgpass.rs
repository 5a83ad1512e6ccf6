//! libpq's password file: `host:port:database:user:password` a line.

use std::path::Path;

use sluice_types::{Engine, Target};

use super::found::{Found, bad, from_options, odd_password};

struct Line {
    /// Host, port, database and user; `None` is the wildcard.
    pattern: [Option<String>; 4],
    password: String,
}

impl Line {
    /// A backslash escapes any character, and a further colon ends the password.
    fn parse(text: &str) -> Option<Self> {
        let mut letters = text.trim_start().chars();
        let mut field = || {
            let is_wildcard = letters.as_str().starts_with("*:");
            let mut value = String::new();
            while let Some(letter) = letters.next() {
                match letter {
                    ':' => return (value, is_wildcard, true),
                    '\\' => value.push(letters.next().unwrap_or('\\')),
                    _ => value.push(letter),
                }
            }
            (value, false, false)
        };
        let mut pattern = [const { None }; 4];
        for part in &mut pattern {
            let (value, is_wildcard, has_colon) = field();
            *part = has_colon.then_some((!is_wildcard).then_some(value))?;
        }
        Some(Self { pattern, password: field().0 })
    }

    fn covers(&self, wanted: &[Option<String>; 4]) -> bool {
        self.pattern.iter().zip(wanted).all(|(part, wanted)| part.is_none() || part == wanted)
    }
}

/// With their numbers, and `None` for a line that has too few fields.
fn lines(text: &str) -> impl Iterator<Item = (usize, Option<Line>)> {
    let counts = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    (1..)
        .zip(text.lines())
        .filter(move |(_, line)| counts(line))
        .map(|(number, line)| (number, Line::parse(line)))
}

pub(super) fn is_line(text: &str) -> bool {
    Line::parse(text)
        .is_some_and(|line| line.pattern[1].as_ref().is_none_or(|port| port.parse::<u16>().is_ok()))
}

/// The password that psql would send to `target`.
pub(super) fn password_for(text: &str, target: &Target) -> Option<String> {
    let wanted = [
        Some(target.host.clone()),
        Some(target.port_or_default().to_string()),
        target.database.clone().or(target.user.clone()),
        target.user.clone(),
    ];
    let line = lines(text).filter_map(|(_, line)| line).find(|line| line.covers(&wanted));
    line.map(|line| line.password).filter(|password| !password.is_empty())
}

pub(super) fn read(text: &str, folder: &Path) -> Vec<Found> {
    let mut earlier: Vec<(usize, Line)> = Vec::new();
    let mut all = Vec::new();
    for (number, line) in lines(text) {
        let failed = |error| Found::new(format!("line {number}"), Err(error));
        let Some(line) = line else {
            all.push(failed(bad("The line is not host:port:database:user:password.")));
            continue;
        };
        // psql takes the first line that matches.
        let first = earlier.iter().find(|(_, other)| other.covers(&line.pattern));
        if first.is_some_and(|(_, other)| other.pattern == line.pattern) {
            continue;
        }
        let password = &first.map_or(&line, |(_, other)| other).password;
        let mut remarks = Vec::from_iter(odd_password(password));
        if let Some((first, _)) = first.filter(|_| *password != line.password) {
            remarks.push(format!("The password is that of line {first}, which psql finds first."));
        }
        let names = ["host", "port", "dbname", "user"].into_iter();
        let given = names.zip(&line.pattern).filter_map(|(name, it)| Some((name, it.as_deref()?)));
        let options: Vec<_> = given.chain([("password", password.as_str())]).collect();
        let login = match line.pattern[0] {
            Some(_) => from_options(Engine::Postgres, &options, folder),
            None => Err(bad("The line is for any host (*), so it names no server.")),
        };
        all.push(login.map_or_else(failed, |login| Found::new("", Ok(login)).remarking(remarks)));
        earlier.push((number, line));
    }
    all
}
