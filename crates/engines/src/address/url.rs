//! `user:password@host:port/database?options`. A URL library would refuse or misread a password
//! that was pasted without percent-encoding, which is how most are pasted.

use percent_encoding::percent_decode_str;
use sluice_types::{Engine, Result};

use super::{Draft, bad, options, pairs};

pub(super) fn parse(mut draft: Draft, text: &str) -> Result<Draft> {
    let is_sql_server = draft.target.engine == Engine::SqlServer;
    // JDBC and Prisma give SQL Server's options after a semicolon.
    let listed = text.match_indices(';').map(|(at, _)| at).find(|&at| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        is_sql_server
            && (after.is_empty() || pairs::starts_like_pairs(after) || !text.contains('@'))
            && !before.contains('?')
    });
    let (text, listed) = listed.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));

    let (login, rest) = split_login(text)?;
    if let Some(login) = login {
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        draft.target.user = Some(decode(user)).filter(|user| !user.is_empty());
        draft.password = Some(decode(password));
    }
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (server, path) = rest.split_once('/').unwrap_or((rest, ""));
    match server.rsplit_once(':').filter(|_| decode(server).starts_with('/')) {
        Some((socket, port)) => draft.set_server(&decode(socket)).and(draft.set_port(port))?,
        None => draft.set_server(&decode(server))?,
    }
    if path.contains([';', '&']) && path.contains('=') {
        return Err(bad("Options in this URL must follow a ?, with & between them."));
    }

    options::apply(&mut draft, query_pairs(query))?;
    options::apply(&mut draft, pairs::split(listed, ';')?)?;
    let path = decode(path.trim_end_matches('/'));
    match &draft.target.database {
        _ if path.is_empty() => {}
        None => draft.target.database = Some(path),
        // Go's driver puts the instance where others put the database.
        Some(database) if is_sql_server && *database != path => draft.keep("instance", &path),
        Some(_) => {}
    }
    Ok(draft)
}

/// The login ends at the last `@` that is not in an option's value.
fn split_login(text: &str) -> Result<(Option<&str>, &str)> {
    let in_option = |at: usize| {
        let Some((_, query)) = text[..at].rsplit_once('?') else { return false };
        let option = query.rsplit('&').next().and_then(|option| option.split_once('='));
        option.is_some_and(|(name, _)| options::is_known(name))
    };
    let mut signs = text.rmatch_indices('@').map(|(at, _)| at);
    let Some(at) = signs.find(|&at| !in_option(at)) else { return Ok((None, text)) };
    let (login, rest) = (&text[..at], &text[at + 1..]);
    // Either the password or the database's name holds both signs. A guess could send the password
    // to the wrong host.
    let has_path = login.split_once('@').map_or(login.split(':').next(), |(_, after)| Some(after));
    if has_path.is_some_and(|it| it.contains('/')) && !rest.contains(['/', ':']) {
        return Err(bad(
            "It is not clear which @ in the URL comes before the host. Write the others as %40, or use the form.",
        ));
    }
    Ok((Some(login), rest))
}

pub(super) fn query_pairs(query: &str) -> Vec<(String, String)> {
    let options = query.split('&').filter(|option| !option.is_empty());
    let pairs = options.map(|option| option.split_once('=').unwrap_or((option, "")));
    pairs.map(|(name, value)| (decode(name), decode(value))).collect()
}

/// A `%` that starts no escape stands for itself.
pub(super) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8().map_or_else(|_| text.to_owned(), Into::into)
}
