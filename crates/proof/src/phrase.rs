//! Matches a fixed run of tokens against a pattern such as `is not? distinct from`.
//!
//! Steps are separated by spaces. `a|b` is either token and a final `?` makes a step optional.
//! There is no backtracking. These steps stand for more than one spelling:
//!
//! - `<name>`, `<string>`, `<number>`: a dotted name, a string, a number.
//! - `<value>`: a string, a number or a variable.
//! - `<size>`: one or two numbers in parentheses.
//! - `<flat>`: names and values in parentheses, with no further brackets, so with no call.
//! - `<group>`: anything in parentheses. The caller must examine what is inside.
//! - `!a|b`: matches nothing, provided that the next token is neither.

use crate::{lex::Kind, tokens::Tokens};

impl Tokens<'_> {
    /// The index after the phrase, if it starts here.
    pub fn phrase(&self, start: usize, pattern: &str) -> Option<usize> {
        pattern.split(' ').try_fold(start, |at, step| match step.strip_suffix('?') {
            Some(optional) => Some(self.step(at, optional).unwrap_or(at)),
            None => self.step(at, step),
        })
    }

    pub fn says(&self, start: usize, pattern: &str) -> bool {
        self.phrase(start, pattern).is_some()
    }

    /// Whether the token is one of `a|b|c`.
    pub fn among(&self, index: usize, choices: &str) -> bool {
        let token = self.at(index);
        choices.as_bytes().split(|&byte| byte == b'|').any(|choice| choice == token.as_bytes())
    }

    fn step(&self, at: usize, step: &str) -> Option<usize> {
        let group = |allowed: &dyn Fn(usize) -> bool| {
            (self.at(at) == "(" && self.inside(at).all(allowed)).then(|| self.skip(at))
        };
        let one = |matches: bool| matches.then(|| at + 1);
        match step {
            "<name>" => self.is_name(at).then(|| self.name_end(at)),
            "<string>" => one(self.is(at, Kind::Text)),
            "<number>" => one(self.is(at, Kind::Number)),
            "<value>" => one(self.is_value(at)),
            "<size>" => group(&|index| self.is(index, Kind::Number) || self.at(index) == ","),
            "<flat>" => group(&|index| {
                (self.is_name(index) && !self.among(index, "select|table"))
                    || self.is_value(index)
                    || self.among(index, ",|-|+|*|.")
            }),
            "<group>" => (self.at(at) == "(").then(|| self.skip(at)),
            _ => match step.strip_prefix('!') {
                Some(unwanted) => (!self.among(at, unwanted)).then_some(at),
                None => one(self.among(at, step)),
            },
        }
    }
}
