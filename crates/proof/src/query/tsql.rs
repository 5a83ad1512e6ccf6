//! SQL Server's hints, output clauses and variables.

use sluice_types::Dialect::Mssql;
use sqlparser::tokenizer::Token;

use super::{
    Clauses, Form,
    lower::{Clause, Lowering},
    rules::Place,
};
use crate::{
    builtins::listed,
    hold::{Held, Why},
    lex::Kind,
};

impl Lowering<'_, '_> {
    pub fn tsql(&mut self) -> Held<bool> {
        let (tokens, at) = (self.tokens, self.at);
        let open = at + usize::from(tokens.at(at) == "with");
        if self.is(Place::AfterTable) && tokens.at(open) == "(" {
            if tokens.before(at) == ")"
                && tokens.among(tokens.partner(at - 1).wrapping_sub(1), "openjson|openxml")
            {
                self.set_aside(open, Form::Clauses(Clauses::Columns));
            } else {
                self.table_hints(open)?;
            }
            self.at = tokens.skip(open);
        } else if self.is(Place::InPeriod) && tokens.says(at, "with (") {
            self.table_hints(open)?;
            self.at = tokens.skip(open);
        } else if self.is(Place::Between)
            && tokens.says(at, "option (")
            && tokens.skip(at + 1) == self.end
        {
            self.query_hints(at + 1)?;
            self.at = self.end;
        } else if self.is(Place::Between) && tokens.says(at, "for xml|json|browse") {
            self.at += 2;
            while listed(Mssql, "output", tokens.at(self.at)) && self.at < self.end {
                self.at = tokens.phrase(self.at + 1, "( <string> )").unwrap_or(self.at + 1);
            }
        } else if self.is(Place::Before)
            && tokens.says(at, "match (")
            && self.is_graph_pattern(at + 1)
        {
            self.constant();
            self.at = tokens.skip(at + 1);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Aliases, arrows and counts. A user's scalar function would need a dot.
    fn is_graph_pattern(&self, open: usize) -> bool {
        let tokens = self.tokens;
        tokens.inside(open).all(|at| {
            (tokens.is_name(at) && tokens.at(at) != "select")
                || tokens.is(at, Kind::Number)
                || tokens.among(at, "(|)|-|->|<|>|+|{|}|,|=")
        })
    }

    /// Hints may stand without WITH, where they look like arguments or column names.
    /// A derived table takes none, and may have a column named `index`.
    pub fn old_style_hints(&self, open: usize, derived: bool) -> bool {
        let tokens = self.tokens;
        tokens.dialect == Mssql
            && ((!derived && self.is_hint(open + 1, "hints"))
                || tokens.level(tokens.inside(open)).any(|at| self.is_hint(at, "locking-hints")))
    }

    fn is_hint(&self, index: usize, heading: &str) -> bool {
        listed(Mssql, heading, self.tokens.at(index).trim_matches(['[', ']', '"']))
    }

    fn table_hints(&self, open: usize) -> Held {
        let tokens = self.tokens;
        let mut hints = tokens.level(tokens.inside(open));
        if let Some(lock) = hints.find(|&at| self.is_hint(at, "locking-hints")) {
            return Err(tokens.hold(Why::Lock, lock));
        }
        for at in tokens.level(tokens.inside(open)) {
            // The parentheses of INDEX and FORCESEEK take only the names of indexes and columns.
            let argument = tokens.before(at) == "="
                || (tokens.at(at) == "(" && tokens.among(at - 1, "index|forceseek"));
            if !self.is_hint(at, "hints") && !tokens.among(at, ",|=") && !argument {
                return tokens.unparsed(at);
            }
        }
        Ok(())
    }

    /// OPTION takes no expression, so a parenthesis in it follows one of a few keywords.
    fn query_hints(&self, open: usize) -> Held {
        let tokens = self.tokens;
        for at in tokens.inside(open) {
            if self.is_hint(at, "locking-hints") {
                return Err(tokens.hold(Why::Lock, at));
            }
            if tokens.at(at) == "querytraceon" {
                return Err(tokens.hold(Why::SettingHint, at));
            }
            let bracket = tokens.at(at) == "(" && !tokens.among(at - 1, "hint|for|index|forceseek");
            if bracket || tokens.at(at) == "select" {
                return tokens.unparsed(at);
            }
        }
        Ok(())
    }

    /// At the start of a select item, `@name = x` and `@name += x` assign.
    pub fn variable(&mut self) -> Held {
        let (tokens, at) = (self.tokens, self.at);
        let starts_item = self.clause == Clause::Select
            && self.depth == 0
            && (self.is(Place::AfterSelect) || self.core.last() == Some(&Token::Comma));
        let compound = tokens.is(at + 1, Kind::Symbol) && tokens.at(at + 2) == "=";
        if starts_item && (tokens.among(at + 1, "=|^=") || compound) {
            return Err(tokens.hold_all(Why::Assignment, at..at + 2 + usize::from(compound)));
        }
        self.placeholder();
        self.at += 1;
        Ok(())
    }
}
