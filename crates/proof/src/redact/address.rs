//! Finds the password in a connection string.

use std::borrow::Cow;

use super::{MASK, replace};

/// Masks `password=...` and the password of `scheme://user:password@host`.
pub fn in_connection_strings(text: &str) -> Cow<'_, str> {
    let lower = text.to_ascii_lowercase();
    let semicolons = text.contains(';');
    let mut edits = Vec::new();
    let mut done = 0;
    for (at, mark) in lower.match_indices(['=', ':']) {
        if at < done {
            continue;
        }
        let secret = if mark == ":" {
            let Some(address) = text[at..].strip_prefix("://") else { continue };
            let address = address.split([' ', '\'', '"', '\n']).next().unwrap_or_default();
            let (Some(colon), Some(host)) = (address.find(':'), address.rfind('@')) else {
                done = at + address.find('?').unwrap_or(address.len());
                continue;
            };
            at + 4 + colon..at + 3 + host
        } else {
            let key = lower[..at].trim_end();
            if !["password", "pwd", "passwd", "accountkey", "secret"]
                .iter()
                .any(|word| key.ends_with(word))
            {
                continue;
            }
            let value = text[at + 1..].trim_start();
            let start = text.len() - value.len();
            start..start + value_length(value, semicolons)
        };
        if secret.start < secret.end && !text[secret.clone()].contains(&format!("'{MASK}'")) {
            done = secret.end;
            edits.push((secret, MASK.to_owned()));
        }
    }
    replace(text, edits)
}

fn value_length(value: &str, semicolons: bool) -> usize {
    let closer = match value.chars().next() {
        Some('{') => '}',
        Some(quote @ ('\'' | '"')) => quote,
        _ if semicolons => return value.find(';').unwrap_or(value.len()),
        _ => return value.find(char::is_whitespace).unwrap_or(value.len()),
    };
    let mut characters = value.char_indices().skip(1).peekable();
    while let Some((at, character)) = characters.next() {
        if character == '\\'
            || (character == closer && characters.peek().is_some_and(|&(_, next)| next == closer))
        {
            characters.next();
        } else if character == closer {
            return at + 1;
        }
    }
    value.len()
}
