//! Tells which program a file belongs to, and has it read.

use std::path::Path;

use serde_json::Value;
use sluice_types::{Code, Context, Error, Result};

use super::{
    archive, dbeaver, dotenv,
    found::{Found, bad},
    my_cnf, pg_service, pgpass, screening,
};

#[derive(Clone, Copy)]
pub(super) enum Source {
    Sluice,
    Dbeaver,
    Pgpass,
    PgService,
    MyCnf,
    Dotenv,
}

impl Source {
    pub fn title(self) -> &'static str {
        match self {
            Self::Sluice => "a Sluice export",
            Self::Dbeaver => "a DBeaver file",
            Self::Pgpass => "a .pgpass file",
            Self::PgService => "a pg_service.conf file",
            Self::MyCnf => "a MySQL option file",
            Self::Dotenv => "a .env file",
        }
    }
}

/// The connections, fit to be saved; `None` while a passphrase is missing.
pub(super) fn read(path: &Path, passphrase: Option<&str>) -> Result<(Source, Option<Vec<Found>>)> {
    let shown = path.display();
    let text = read_lines(path)?;
    let path = &std::path::absolute(path).context(Code::BadInput, "Cannot resolve the path")?;
    let folder = path.parent().unwrap_or(path);
    let file_name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let opens_json = |line: &str| line.trim_start().starts_with('{');
    let json = if file_name.ends_with(".json") || text.trim_start().lines().take(2).any(opens_json)
    {
        serde_json::from_str(&text).context(Code::BadInput, format_args!("{shown} is not JSON"))?
    } else {
        Value::Null
    };
    let source = recognise(&file_name, &text, &json).ok_or_else(|| {
        bad(format!(
            "{shown} is not a file that Sluice imports: its own export, .pgpass, pg_service.conf, \
             .my.cnf, .env or DBeaver's data-sources.json."
        ))
    })?;
    let found = match source {
        Source::Sluice => match archive::open(&json, passphrase)? {
            Some(found) => found,
            None => return Ok((source, None)),
        },
        Source::Dbeaver => dbeaver::read(&json, folder),
        Source::Pgpass => pgpass::read(&text, folder),
        Source::PgService => pg_service::read(&text, folder)?,
        Source::MyCnf => my_cnf::read(&text, folder)?,
        Source::Dotenv => dotenv::read(&text, folder, &file_name)?,
    };
    if found.is_empty() {
        let message = format!("{shown} was read as {}, and has no connection.", source.title());
        return Err(Error::new(Code::NotFound, message));
    }
    let from_sluice = matches!(source, Source::Sluice);
    Ok((source, Some(screening::screen(found, from_sluice))))
}

/// The text, with every line ended by `\n`.
pub(super) fn read_lines(path: &Path) -> Result<String> {
    Ok(crate::read_text(path)?.replace("\r\n", "\n"))
}

/// By its content, since a copy may have any name. The name settles what the content leaves open.
fn recognise(file_name: &str, text: &str, json: &Value) -> Option<Source> {
    if json["format"] == archive::FORMAT {
        return Some(Source::Sluice);
    }
    if !json.is_null() {
        return json["connections"].is_object().then_some(Source::Dbeaver);
    }
    let named = |part| file_name.contains(part);
    let lines = || text.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';']));
    let first = lines().find(|line| !line.is_empty()).unwrap_or_default();
    let starts = |starts: &[&str]| {
        lines().any(|line| starts.iter().any(|start| line.to_lowercase().starts_with(start)))
    };
    Some(match () {
        _ if named("pgpass") => Source::Pgpass,
        _ if named("pg_service") => Source::PgService,
        _ if named(".cnf") || named("my.ini") => Source::MyCnf,
        _ if named(".env") || dotenv::is_assignment(first) => Source::Dotenv,
        _ if first.starts_with('[') && starts(&["dbname"]) => Source::PgService,
        _ if starts(&["[client", "[mysql]", "[mysqld]", "[mariadb-client]"]) => Source::MyCnf,
        _ if first.starts_with('[') && starts(&["host"]) => Source::PgService,
        _ if pgpass::is_line(first) => Source::Pgpass,
        _ => return None,
    })
}
