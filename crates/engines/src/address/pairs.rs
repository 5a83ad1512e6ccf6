//! Lists of `name=value`: libpq's, with spaces between, and those of ADO.NET, ODBC and JDBC, with
//! semicolons.

use sluice_types::{Engine, Result};

use super::{Draft, bad, file, options};

pub(super) fn starts_like_pairs(text: &str) -> bool {
    text.split_once('=').is_some_and(|(name, _)| options::is_known(name))
}

pub(super) fn parse(text: &str) -> Result<Draft> {
    let libpq_names =
        ["host", "hostaddr", "port", "user", "password", "dbname", "sslmode", "service"];
    let first = text.split('=').next().unwrap_or_default().trim();
    let has_list = text.match_indices(';').any(|(at, _)| starts_like_pairs(&text[at + 1..]));
    let (engine, pairs) = if !has_list && (libpq_names.contains(&first) || text.contains("dbname"))
    {
        (Engine::Postgres, split(text, ' ')?)
    } else {
        let pairs = split(text, ';')?;
        (guess_engine(&pairs), pairs)
    };
    if engine == Engine::Sqlite {
        return file::from_pairs(pairs);
    }
    let mut draft = Draft::new(engine, false);
    options::apply(&mut draft, pairs)?;
    Ok(draft)
}

/// Every .NET driver takes this form, and none names its engine.
fn guess_engine(pairs: &[(String, String)]) -> Engine {
    let value = |wanted: &[&str]| {
        let found = pairs.iter().find(|(name, _)| wanted.contains(&options::normal(name).as_str()));
        found.map(|(_, value)| value.to_ascii_lowercase())
    };
    let driver = value(&["driver", "provider"]).unwrap_or_default();
    let is_file = |source: String| {
        source.contains('/')
            || [".db", ".db3", ".sqlite", ".sqlite3", ":memory:"]
                .iter()
                .any(|it| source.ends_with(it))
    };
    match value(&["port"]).as_deref() {
        _ if driver.contains("postgres") => Engine::Postgres,
        _ if driver.contains("mysql") || driver.contains("mariadb") => Engine::Mysql,
        _ if driver.contains("sqlite")
            || value(&["datasource", "filename"]).is_some_and(is_file) =>
        {
            Engine::Sqlite
        }
        Some("3306") => Engine::Mysql,
        Some("1433") => Engine::SqlServer,
        Some("5432" | "6432") => Engine::Postgres,
        _ if value(&["host", "username", "searchpath"]).is_some() => Engine::Postgres,
        // SQL Server's own drivers have neither.
        _ if driver.is_empty() && value(&["port", "sslmode"]).is_some() => Engine::Mysql,
        _ => Engine::SqlServer,
    }
}

pub(super) fn split(mut text: &str, separator: char) -> Result<Vec<(String, String)>> {
    let is_libpq = separator == ' ';
    let separates = |it: char| it == separator || (is_libpq && it.is_whitespace());
    let malformed = || {
        bad(
            "The connection string is not a list of name=value. Put a value with spaces, semicolons or quotes in quotes.",
        )
    };
    let mut pairs = Vec::new();
    loop {
        text = text.trim_start_matches(|it: char| separates(it) || it.is_whitespace());
        if text.is_empty() {
            return Ok(pairs);
        }
        let (name, rest) = text.split_once('=').ok_or_else(malformed)?;
        if name.trim().contains(separates) {
            return Err(malformed());
        }
        let mut letters = rest.trim_start().chars();
        let close = match letters.clone().next() {
            Some('\'') => Some('\''),
            Some('"') if !is_libpq => Some('"'),
            Some('{') if !is_libpq => Some('}'),
            _ => None,
        };
        if close.is_some() {
            letters.next();
        }
        let mut value = String::new();
        loop {
            match letters.next() {
                Some('\\') if is_libpq => value.extend(letters.next()),
                // Doubled, it stands for itself.
                Some(it) if Some(it) == close && !is_libpq && letters.as_str().starts_with(it) => {
                    value.extend(letters.next());
                }
                Some(it) if close.map_or_else(|| separates(it), |close| it == close) => break,
                Some(it) => value.push(it),
                None if close.is_none() => break,
                None => return Err(malformed()),
            }
        }
        let value = if close.is_some() || is_libpq { value } else { value.trim_end().to_owned() };
        pairs.push((name.trim().to_owned(), value));
        text = letters.as_str();
    }
}
