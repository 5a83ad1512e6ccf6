//! Follows a statement token by token, and says which of its values are secret.

use std::collections::HashSet;

use sluice_types::Dialect;

use crate::lex::Kind;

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
    /// All strings of the value that is assigned or compared, which stands this deep.
    Operand(usize),
}

pub struct Scan<'a> {
    dialect: Dialect,
    secret: Secret,
    head: &'a str,
    previous: &'a str,
    depth: usize,
    identified: bool,
    /// The statement creates or alters a login.
    of_login: bool,
    row: Row,
}

/// The columns of an INSERT, so that a value can be told by its place.
#[derive(Default)]
struct Row {
    secret_columns: HashSet<usize>,
    column: usize,
    in_values: bool,
}

impl Row {
    fn is_secret(&mut self, kind: Kind, text: &str, depth: usize) -> bool {
        match (text, depth) {
            ("values" | "value", 0) => self.in_values = true,
            ("(", 0) => self.column = 0,
            (",", 1) => self.column += 1,
            (_, 1) if !self.in_values && kind != Kind::Text && names_secret(text) => {
                self.secret_columns.insert(self.column);
            }
            _ => {}
        }
        self.in_values && depth > 0 && self.secret_columns.contains(&self.column)
    }
}

impl<'a> Scan<'a> {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            secret: Secret::None,
            head: "",
            previous: "",
            depth: 0,
            identified: false,
            of_login: false,
            row: Row::default(),
        }
    }

    /// Takes the next token, in lower case, with the text after it.
    pub fn is_secret(&mut self, kind: Kind, text: &'a str, rest: &str) -> bool {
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
            Secret::Value => kind != Kind::Symbol && !matches!(text, "values" | "null"),
            Secret::Rest => {
                (is_string && !is_account) || (self.head != "select" && text.starts_with("0x"))
            }
            Secret::Within(_) | Secret::Operand(_) => is_string,
        };
        let in_secret_column =
            matches!(self.head, "insert" | "replace") && self.row.is_secret(kind, text, self.depth);
        match text {
            "(" => self.depth += 1,
            ")" => self.depth = self.depth.saturating_sub(1),
            ";" if self.depth == 0 => *self = Self::new(self.dialect),
            "user" | "role" | "login" if matches!(previous, "create" | "alter") => {
                self.of_login = true
            }
            "identified" => self.identified = true,
            _ => {}
        }
        self.secret = match self.secret {
            Secret::Rest => Secret::Rest,
            Secret::Within(depth) if self.depth >= depth => self.secret,
            Secret::Operand(depth)
                if self.depth > depth || (self.depth == depth && !ends_operand(text)) =>
            {
                self.secret
            }
            Secret::String if matches!(text, "=" | ":=" | "=>") => Secret::Operand(self.depth),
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
        secret || (in_secret_column && is_string)
    }

    fn opened_by(&self, kind: Kind, text: &str, previous: &str) -> Secret {
        let name = text.trim_matches(['[', ']', '"', '`']);
        match (text, self.dialect) {
            ("by" | "replace", Dialect::Oracle) if self.identified => Secret::Value,
            ("password", Dialect::Oracle) if previous == "authenticated" => Secret::Value,
            ("password", Dialect::Postgres) if self.of_login => Secret::Value,
            ("identified", Dialect::Mysql) => Secret::Rest,
            ("by", _) if previous == "identified" => Secret::Value,
            ("password", Dialect::Mysql) if previous == "set" && self.head == "set" => Secret::Rest,
            ("key", Dialect::Sqlite) if self.head == "attach" => Secret::Rest,
            (_, Dialect::Sqlite) if self.head == "pragma" && name.ends_with("key") => Secret::Value,
            ("(", _) if takes_key(previous, self.dialect) => Secret::Within(self.depth),
            (";", Dialect::Mssql) if self.depth > 0 => Secret::Within(self.depth),
            _ if takes_password(name) || (kind == Kind::Text && awaits_password(text)) => {
                Secret::Rest
            }
            // A declaration has a type before its value.
            _ if kind == Kind::Variable && names_secret(name) => Secret::Operand(self.depth),
            _ if kind != Kind::Text && names_secret(name) => Secret::String,
            _ => Secret::None,
        }
    }
}

fn ends_operand(token: &str) -> bool {
    matches!(token, "," | "where" | "and" | "or" | "from" | "then" | "select" | "set" | "exec")
}

/// SQL in a string, to which a password is joined or given.
fn awaits_password(string: &str) -> bool {
    let filler = |c: char| !c.is_alphabetic();
    let start = string.trim_end_matches(filler);
    let start = start.strip_suffix("%l").or(start.strip_suffix("%s")).unwrap_or(start);
    ["password", "identified by"].iter().any(|end| start.trim_end_matches(filler).ends_with(end))
        && ["create ", "alter "].iter().any(|verb| string.contains(verb))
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
