//! The variables of a `.env` file. The dotenv libraries fill `${NAME}` from the process's own
//! environment, which would let a file send any secret there to a server of its choice.

use sluice_types::Result;

use crate::exchange::found::bad;

/// Stops a file whose variables double one another.
const LONGEST_EXPANSION: usize = 64 * 1024;

pub(super) struct Variable {
    pub name: String,
    pub value: String,
    /// It refers to a variable that the file does not set before it.
    pub incomplete: bool,
}

pub(in crate::exchange) fn is_assignment(line: &str) -> bool {
    assignment(line).is_some()
}

/// The name, and everything after the `=`.
fn assignment(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start_matches(is_blank);
    let text = text.strip_prefix("export").filter(|it| it.starts_with(is_blank)).unwrap_or(text);
    let text = text.trim_start_matches(is_blank);
    let end = text.find(|it: char| !is_name(it) && !".-".contains(it))?;
    let rest = text[end..].trim_start_matches(is_blank).strip_prefix('=')?;
    (end > 0).then_some((&text[..end], rest))
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() && letter != '\n'
}

fn is_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// In the file's order. The last value of a name wins, and a line that sets nothing is passed over.
pub(super) fn variables(text: &str) -> Result<Vec<Variable>> {
    let mut all: Vec<Variable> = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        if let Some((name, after)) = assignment(rest) {
            let (written, quote, after) = value(after).ok_or_else(|| {
                let line = text[..text.len() - rest.len()].matches('\n').count() + 1;
                bad(format!("The quotes around the value on line {line} do not close at its end."))
            })?;
            let mut variable =
                Variable { name: name.to_owned(), value: String::new(), incomplete: false };
            match quote {
                Some('\'' | '`') => variable.value = written.to_owned(),
                _ => variable.expand(written, quote.is_some(), &all),
            }
            all.retain(|earlier| earlier.name != name);
            all.push(variable);
            rest = after;
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next);
    }
    Ok(all)
}

/// The value as written, its quote, and the text after it. Only a quoted value may span lines.
fn value(text: &str) -> Option<(&str, Option<char>, &str)> {
    let start = text.trim_start_matches(is_blank);
    let Some(quote) = start.chars().next().filter(|it| "\"'`".contains(*it)) else {
        let (line, after) = text.split_at(text.find('\n').unwrap_or(text.len()));
        let comment = line.match_indices('#').find(|(at, _)| line[..*at].ends_with(is_blank));
        return Some((line[..comment.map_or(line.len(), |(at, _)| at)].trim(), None, after));
    };
    let inside = &start[1..];
    let closes = |&(at, _): &(usize, &str)| {
        let backslashes = inside[..at].chars().rev().take_while(|it| *it == '\\').count();
        let after = inside[at + 1..].trim_start_matches(|it| is_blank(it) || it == ';');
        (quote != '"' || backslashes % 2 == 0)
            && (after.is_empty() || after.starts_with(['\n', '#']))
    };
    let (end, _) = inside.match_indices(quote).find(closes)?;
    let written = &inside[..end];
    // A quote that was left open would swallow the lines up to the next quoted value.
    let swallows = written.lines().skip(1).filter_map(assignment).any(|(_, it)| it.contains(quote));
    (!swallows).then_some((written, Some(quote), &inside[end + 1..]))
}

impl Variable {
    fn expand(&mut self, written: &str, has_escapes: bool, earlier: &[Variable]) {
        let named = |name: &str| earlier.iter().find(|variable| variable.name == name);
        let mut letters = written.chars();
        while let Some(letter) = letters.next() {
            let rest = letters.as_str();
            match (letter, rest.chars().next()) {
                ('\\', Some('$')) => self.value.extend(letters.next()),
                ('\\', Some('"' | '\\')) if has_escapes => self.value.extend(letters.next()),
                ('\\', Some('n')) if has_escapes => self.value.extend(letters.next().map(|_| '\n')),
                ('$', Some('{')) if let Some((inside, after)) = rest[1..].split_once('}') => {
                    let (name, default) =
                        inside.split_once(":-").map_or((inside, None), |(a, b)| (a, Some(b)));
                    match (named(name), default) {
                        (Some(it), _) if default.is_none() || !it.value.is_empty() => self.add(it),
                        (_, Some(default)) if !default.contains('$') => self.value += default,
                        _ => {
                            self.incomplete = true;
                            self.value.push('$');
                        }
                    }
                    letters = after.chars();
                }
                // Any other `$` is far more often a part of a password than a missing variable.
                ('$', _) if let Some(it) = rest.split(|it| !is_name(it)).next().and_then(named) => {
                    self.add(it);
                    letters = rest[it.name.len()..].chars();
                }
                _ => self.value.push(letter),
            }
        }
    }

    fn add(&mut self, other: &Variable) {
        let fits = self.value.len() + other.value.len() <= LONGEST_EXPANSION;
        self.incomplete |= other.incomplete || !fits;
        self.value += if fits { &other.value } else { "" };
    }
}
