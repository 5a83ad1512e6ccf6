//! libpq's service file: a `[name]` for each connection, over its parameters.

use std::path::Path;

use sluice_types::{Engine, Result};

use super::{
    found::{Found, Login, bad, from_options, is_wrapped, odd_password},
    ini::{Section, sections},
    pgpass,
    source::read_lines,
};

pub(super) fn read(text: &str, folder: &Path) -> Result<Vec<Found>> {
    let mut all: Vec<Found> = Vec::new();
    for section in sections(text)? {
        // psql stops at the end of the first section with the name.
        if all.iter().all(|found| found.name != section.name) {
            let mut remarks = Vec::new();
            let login = login(&section, folder, &mut remarks);
            all.push(Found::new(section.name, login).remarking(remarks));
        }
    }
    Ok(all)
}

fn login(section: &Section, folder: &Path, remarks: &mut Vec<String>) -> Result<Login> {
    let mut options = parameters(section)?;
    let mut remove = |wanted| options.extract_if(.., |(name, _)| *name == wanted).last();
    let (passfile, address) = (remove("passfile"), remove("hostaddr"));
    let (mut target, mut secrets) =
        from_options(Engine::Postgres, &options, folder).map_err(|error| {
            let wrapped =
                options.iter().find(|(name, value)| *name != "password" && is_wrapped(value));
            wrapped.map_or(error, |(name, _)| {
                bad(format!(
                    "Remove the quotes or the comment from {name}. This format has neither."
                ))
            })
        })?;
    remarks.extend(secrets.password.as_deref().and_then(odd_password));
    if secrets.password.is_none() && passfile.is_some() {
        remarks.push("The password file that it names is not read.".to_owned());
    } else if secrets.password.is_none() {
        // Only beside it, so that a downloaded file cannot call up the passwords at home.
        for file in [".pgpass", "pgpass.conf"].map(|name| folder.join(name)) {
            let text = if file.is_file() { read_lines(&file)? } else { continue };
            if let Some(password) = pgpass::password_for(&text, &target) {
                remarks.push(format!("Its password is from {}.", file.display()));
                secrets.password = Some(password);
                break;
            }
        }
    }
    // psql dials this address, whatever the host's name resolves to.
    if let Some((_, address)) = address.filter(|(_, address)| !address.is_empty()) {
        target.host = from_options(Engine::Postgres, &[("host", address)], folder)?.0.host;
    }
    Ok((target, secrets))
}

/// A value runs to the end of its line, with no quoting or comment, and the first of a name wins.
fn parameters<'a>(section: &Section<'a>) -> Result<Vec<(&'a str, &'a str)>> {
    let mut options: Vec<(&str, &str)> = Vec::new();
    for (number, line) in &section.lines {
        let (name, value) =
            line.split_once('=').ok_or_else(|| bad(format!("Line {number} is not name=value.")))?;
        // psql refuses `name = value`, which can mean only one thing.
        let value = if name.trim_end() == name { value } else { value.trim_start() };
        if options.iter().all(|(earlier, _)| *earlier != name.trim_end()) {
            options.push((name.trim_end(), value));
        }
    }
    Ok(options)
}
