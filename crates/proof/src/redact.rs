//! Takes passwords and literals out of a statement, for the log and for models.

use std::{borrow::Cow, ops::Range};

use sluice_types::Dialect;

use crate::lex::{Kind, Lexer, Token};

const MASK: &str = "***";
/// Text that has none of these has no password.
const SIGNS: [&str; 17] = [
    "pass",
    "pwd",
    "secret",
    "identified",
    "://",
    "key",
    "crypt",
    "sp_add",
    "sp_setapprole",
    "openrowset",
    "identity_value",
    "token",
    "encode",
    "decode",
    "sp_change_users_login",
    "authentication_string",
    "sp_defaultdb",
];
/// How many levels of SQL within strings are followed. A deeper string is masked whole.
const MAX_NESTING: usize = 4;

/// The statement with every literal replaced and every comment dropped, even if it is cut short.
pub fn without_literals(dialect: Dialect, sql: &str) -> String {
    let mut out = String::with_capacity(sql.len());
    let mut previous_end = None;
    for token in Lexer::new(dialect, sql).filter(|token| token.kind != Kind::Comment) {
        if previous_end.replace(token.end).is_some_and(|end| end < token.start) {
            out.push(' ');
        }
        let text = &sql[token.start..token.end];
        // SQLite reads a double-quoted word as a string when no column has that name.
        let is_literal =
            matches!(token.kind, Kind::Text | Kind::Number | Kind::Unclear | Kind::Unclosed)
                || (dialect == Dialect::Sqlite && text.starts_with('"'));
        out.push_str(if is_literal { "?" } else { text });
    }
    out
}

/// The statement with every password in it replaced, for the log.
pub fn without_passwords(dialect: Dialect, sql: &str) -> Cow<'_, str> {
    redact(dialect, sql, 0)
}

/// Which values are secret at this point of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Secret {
    None,
    /// The next string.
    String,
    /// The next value, even a bare word.
    Value,
    /// All strings until the statement ends.
    Rest,
    /// All strings while parentheses are open this deep.
    Within(usize),
}

fn redact(dialect: Dialect, sql: &str, nesting: usize) -> Cow<'_, str> {
    let lower = sql.to_ascii_lowercase();
    if !SIGNS.iter().any(|sign| lower.contains(sign)) {
        return Cow::Borrowed(sql);
    }
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    let mut scan =
        Scan { dialect, secret: Secret::None, head: "", previous: "", depth: 0, identified: false };
    for token in Lexer::new(dialect, sql) {
        let bytes = token.start..token.end;
        if token.kind != Kind::Comment
            && scan.is_secret(token.kind, &lower[bytes.clone()], &lower[token.end..])
        {
            edits.push((bytes, format!("'{MASK}'")));
        } else if let Some(text) = redact_inside(dialect, sql, token, nesting) {
            edits.push((bytes, text));
        }
    }
    replace(sql, edits)
}

struct Scan<'a> {
    dialect: Dialect,
    secret: Secret,
    head: &'a str,
    previous: &'a str,
    depth: usize,
    identified: bool,
}

impl<'a> Scan<'a> {
    fn is_secret(&mut self, kind: Kind, text: &'a str, rest: &str) -> bool {
        let previous = std::mem::replace(&mut self.previous, text);
        if self.head.is_empty() {
            self.head = text;
        }
        let is_string = matches!(kind, Kind::Text | Kind::Unclosed)
            || (kind == Kind::Quoted
                && text.starts_with('"')
                && self.dialect != Dialect::Postgres
                && !names_secret(text));
        let is_account = self.dialect == Dialect::Mysql && rest.starts_with('@');
        let secret = match self.secret {
            Secret::None => false,
            Secret::String => is_string || (kind == Kind::Number && text.starts_with("0x")),
            Secret::Value => kind != Kind::Symbol && text != "values",
            Secret::Rest => {
                (is_string && !is_account) || (self.head != "select" && text.starts_with("0x"))
            }
            Secret::Within(_) => is_string,
        };
        match text {
            "(" => self.depth += 1,
            ")" => self.depth = self.depth.saturating_sub(1),
            ";" if self.depth == 0 => {
                (self.secret, self.head, self.identified) = (Secret::None, "", false)
            }
            "identified" => self.identified = true,
            _ => {}
        }
        self.secret = match self.secret {
            Secret::Rest => Secret::Rest,
            Secret::Within(depth) if self.depth >= depth => self.secret,
            // Strings that follow one another are one string.
            _ if secret && kind == Kind::Text => Secret::String,
            _ if secret => Secret::None,
            Secret::String | Secret::Value
                if matches!(text, "=" | ":=" | "=>" | "(" | "values" | "-")
                    || text.starts_with('_') =>
            {
                self.secret
            }
            _ => self.opened_by(kind, text, previous),
        };
        secret
    }

    fn opened_by(&self, kind: Kind, text: &str, previous: &str) -> Secret {
        let name = text.trim_matches(['[', ']', '"', '`']);
        match (text, self.dialect) {
            ("by" | "replace", Dialect::Oracle) if self.identified => Secret::Value,
            ("password", Dialect::Oracle) if previous == "authenticated" => Secret::Value,
            ("identified", Dialect::Mysql) => Secret::Rest,
            ("by", _) if previous == "identified" => Secret::Value,
            ("password", Dialect::Mysql) if previous == "set" && self.head == "set" => Secret::Rest,
            ("key", Dialect::Sqlite) if self.head == "attach" => Secret::Rest,
            (_, Dialect::Sqlite) if self.head == "pragma" && name.ends_with("key") => Secret::Value,
            ("(", _) if takes_key(previous, self.dialect) => Secret::Within(self.depth),
            (";", Dialect::Mssql) if self.depth > 0 => Secret::Within(self.depth),
            _ if takes_password(name) => Secret::Rest,
            _ if kind != Kind::Text && names_secret(name) => Secret::String,
            _ => Secret::None,
        }
    }
}

fn names_secret(name: &str) -> bool {
    let name = name.trim_matches('"');
    ["password", "passwd", "pwd", "secret", "passphrase"].iter().any(|word| name.contains(word))
        || ["key_source", "identity_value", "authentication_string", "_key", "token"].iter().any(
            |word| {
                name.ends_with(word)
                    && (*word != "_key" || name.contains("access") || name.contains("api"))
            },
        )
}

fn takes_key(function: &str, dialect: Dialect) -> bool {
    function.contains("crypt")
        || function == "pwdcompare"
        || (dialect == Dialect::Mysql && matches!(function, "encode" | "decode"))
}

/// SQL Server procedures whose password may be given by position.
fn takes_password(procedure: &str) -> bool {
    matches!(
        procedure,
        "sp_addlogin"
            | "sp_password"
            | "sp_addlinkedsrvlogin"
            | "sp_addapprole"
            | "sp_setapprole"
            | "sp_approlepassword"
            | "sp_change_users_login"
            | "sp_xp_cmdshell_proxy_account"
    )
}

/// A string or a comment may hold a connection string, or more SQL.
fn redact_inside(dialect: Dialect, sql: &str, token: Token, nesting: usize) -> Option<String> {
    let text = &sql[token.start..token.end];
    if !matches!(
        token.kind,
        Kind::Text | Kind::Comment | Kind::Unclosed | Kind::Quoted | Kind::Unclear
    ) {
        return None;
    }
    let (open, closer) = delimiters(text, token.kind)?;
    let inner = text[open..].strip_suffix(closer).unwrap_or(&text[open..]);
    let doubles = token.kind != Kind::Comment && closer == "'";
    let plain = if doubles {
        Cow::Owned(inner.replace("''", "'").replace("\\'", "'"))
    } else {
        Cow::Borrowed(inner)
    };
    let lower = plain.to_ascii_lowercase();
    if !SIGNS.iter().any(|sign| lower.contains(sign)) {
        return None;
    }
    let clean = if nesting < MAX_NESTING {
        in_connection_strings(&redact(dialect, &plain, nesting + 1)).into_owned()
    } else {
        MASK.to_owned()
    };
    if clean == plain {
        return None;
    }
    let clean = if doubles { clean.replace('\'', "''") } else { clean };
    Some(format!("{}{clean}{}", &text[..open], &text[open + inner.len()..]))
}

/// The length of a token's opening mark, and its closing mark.
fn delimiters(text: &str, kind: Kind) -> Option<(usize, &str)> {
    Some(match text.as_bytes() {
        [b'/', b'*', ..] => (2, "*/"),
        [b'-', b'-', ..] => (2, ""),
        [b'#', ..] => (1, ""),
        [b'$', ..] => {
            let tag = text[1..].find('$')? + 2;
            (tag, &text[..tag])
        }
        _ if kind == Kind::Comment => return None,
        _ => {
            let quote = text.find(['\'', '"', '`', '['])?;
            if text[..quote].ends_with(['q', 'Q']) {
                (
                    text.ceil_char_boundary(quote + 2),
                    text.get(text.len().saturating_sub(2)..)
                        .filter(|_| kind == Kind::Text)
                        .unwrap_or(""),
                )
            } else {
                (quote + 1, if text[quote..].starts_with('[') { "]" } else { &text[quote..=quote] })
            }
        }
    })
}

/// Masks `password=...` and the password of `scheme://user:password@host`.
fn in_connection_strings(text: &str) -> Cow<'_, str> {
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

fn replace(text: &str, edits: Vec<(Range<usize>, String)>) -> Cow<'_, str> {
    if edits.is_empty() {
        return Cow::Borrowed(text);
    }
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        out.push_str(&text[copied..range.start]);
        out.push_str(&replacement);
        copied = range.end;
    }
    Cow::Owned(out + &text[copied..])
}
