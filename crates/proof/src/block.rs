//! Tells a semicolon that ends a statement from one inside a routine's body.

use sluice_types::Dialect::{self, Mssql, Mysql, Oracle, Postgres, Sqlite};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    First,
    /// After CREATE, until the kind of object is known.
    Creating,
    /// After a first word that may or may not open a block.
    Second,
    Plain,
    Body,
}

/// Follows one statement, token by token.
pub struct Blocks {
    dialect: Dialect,
    stage: Stage,
    previous: String,
    current: String,
    parentheses: usize,
    blocks: usize,
    cases: usize,
    /// WHEN and ELSEIF words whose THEN is still to come.
    branches: usize,
    /// The last END closed a block.
    closed: bool,
}

impl Blocks {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            stage: Stage::First,
            previous: String::new(),
            current: String::new(),
            parentheses: 0,
            blocks: 0,
            cases: 0,
            branches: 0,
            closed: false,
        }
    }

    /// Takes the next token, and says whether it is the semicolon that ends the statement.
    pub fn ends_at(&mut self, token: &str) -> bool {
        if self.stage == Stage::Plain {
            return token == ";";
        }
        let mut word = std::mem::take(&mut self.current);
        word.clear();
        word.extend(token.chars().take(16).map(|c| c.to_ascii_lowercase()));
        if self.stage != Stage::Body {
            self.stage = self.next_stage(&word);
        }
        let ends = if self.stage == Stage::Body { self.follow_body(&word) } else { word == ";" };
        self.current = std::mem::replace(&mut self.previous, word);
        ends
    }

    fn next_stage(&self, word: &str) -> Stage {
        match (self.stage, self.dialect, word) {
            (Stage::First, _, "create") | (Stage::First, Mysql | Mssql, "alter") => Stage::Creating,
            (Stage::First, Oracle, "declare" | "begin" | "<<")
            | (Stage::First, Mysql, "if" | "case" | "while" | "loop" | "repeat") => Stage::Body,
            (Stage::First, Oracle, "with") | (Stage::First, Mysql, "begin") => Stage::Second,
            (Stage::Second, Oracle, "function" | "procedure")
            | (Stage::Second, Mysql, "not")
            | (Stage::Creating, Postgres, "function" | "procedure" | "rule")
            | (Stage::Creating, Mysql, "function" | "procedure" | "trigger" | "event")
            | (Stage::Creating, Mssql, "function" | "procedure" | "proc" | "trigger")
            | (Stage::Creating, Sqlite, "trigger")
            | (Stage::Creating, Oracle, "function" | "procedure" | "trigger" | "package")
            | (Stage::Creating, Oracle, "type" | "library" | "java") => Stage::Body,
            (
                Stage::Creating,
                _,
                "or" | "replace" | "alter" | "temp" | "temporary" | "aggregate",
            )
            | (
                Stage::Creating,
                Oracle,
                "editionable" | "noneditionable" | "and" | "compile" | "resolve",
            )
            | (Stage::Creating, Mysql, "definer" | "=" | "(" | ")") => Stage::Creating,
            (Stage::Creating, Mysql, _) if self.previous == "=" || word.starts_with('@') => {
                Stage::Creating
            }
            _ => Stage::Plain,
        }
    }

    fn follow_body(&mut self, word: &str) -> bool {
        let previous = self.previous.as_str();
        let after_closing_end = std::mem::take(&mut self.closed);
        match (self.dialect, word) {
            // Only a separator line ends these.
            (Oracle | Mssql, _) => {}
            (Sqlite, ";") => return after_closing_end,
            (Sqlite, _) => self.closed = word == "end" && previous == ";",
            (_, ";") => {
                (self.cases, self.branches) = (0, 0);
                return self.blocks == 0 && (self.parentheses == 0 || self.dialect == Mysql);
            }
            (_, "(") => self.parentheses += 1,
            (_, ")") => self.parentheses = self.parentheses.saturating_sub(1),
            _ if previous == "." || self.parentheses > 0 => {}
            (_, "atomic") if previous == "begin" || previous == "not" => self.blocks += 1,
            (_, "end") if matches!(previous, ";" | "atomic" | "begin") || self.cases > 0 => {
                self.cases = self.cases.saturating_sub(1);
                self.blocks = self.blocks.saturating_sub(1);
            }
            (Postgres, _) => {}
            // MariaDB's FOR loop was not counted when it opened.
            (_, "for") if previous == "end" => self.blocks += 1,
            (_, "not") if previous == "begin" => self.blocks = self.blocks.saturating_sub(1),
            (_, "repeat") if previous == "end" => self.blocks = self.blocks.saturating_sub(1),
            _ if previous == "end" && matches!(word, "case" | "loop" | "while") => {}
            (_, "case") => (self.blocks, self.cases) = (self.blocks + 1, self.cases + 1),
            (_, "when" | "elseif") => self.branches += 1,
            (_, "then") if self.branches > 0 => self.branches -= 1,
            // IF is also a function and a part of IF EXISTS, so its block is counted at THEN.
            (_, "then" | "loop" | "while") => self.blocks += 1,
            (_, "begin") if !matches!(previous, "," | "select" | "set" | "=") => self.blocks += 1,
            _ => {}
        }
        // REPEAT before a parenthesis is the string function.
        if self.dialect == Mysql && previous == "repeat" && word != "(" && !after_closing_end {
            self.blocks += 1;
        }
        self.closed |= previous == "end" && word == "repeat";
        false
    }
}
