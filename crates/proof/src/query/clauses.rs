//! Parentheses in which keywords stand between expressions: `CAST(x AS t)`, `OVER (...)`, `PIVOT (...)`.
//!
//! All that is not a reserved word or a type is parsed as an expression. A keyword then passes as a
//! column would, and a call is found wherever it stands.

use std::ops::Range;

use sluice_types::Dialect::{self, Mssql, Mysql, Postgres, Sqlite};
use sqlparser::tokenizer::Token;

use super::{
    Form,
    lower::{Clause, Lowering},
    rules::Place,
    types::type_at,
};
use crate::{builtins::listed, hold::Held, tokens::Tokens};

pub const MODEL_START: &str = "partition|dimension|return|ignore|keep|unique|reference|main";
const MODEL_HEADINGS: &str = "by|measures|rules|iterate|until|order|upsert|update|all";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Clauses {
    Plain,
    /// A type follows AS.
    Cast,
    /// A type comes first in SQL Server, and second in MySQL.
    Convert,
    /// JSON_TABLE and XMLTABLE, which have COLUMNS.
    Table,
    /// Names, each with a type and options.
    Columns,
    /// PostgreSQL's `ROWS FROM`, in which columns follow AS.
    RowsFrom,
    Grouping,
    /// Oracle's MATCH_RECOGNIZE.
    Pattern,
    /// Oracle's MODEL.
    Model,
    /// What MERGE and ON CONFLICT would do.
    Actions,
}

impl Clauses {
    /// The kind of arguments that this function takes, if not a plain list.
    pub fn of_function(tokens: &Tokens, name: Range<usize>) -> Option<Self> {
        let word =
            (name.len() == 1 && tokens.before(name.start) != ".").then(|| tokens.at(name.start))?;
        match (word, tokens.dialect) {
            ("convert" | "try_convert", Mssql) | ("convert", Mysql) => Some(Self::Convert),
            _ if !listed(tokens.dialect, "keyword-arguments", word) => None,
            ("json_table" | "xmltable", _) => Some(Self::Table),
            (
                "cast" | "try_cast" | "parse" | "try_parse" | "treat" | "xmlcast" | "xmlserialize",
                _,
            )
            | (
                "weight_string"
                | "validate_conversion"
                | "column_get"
                | "column_create"
                | "column_add",
                _,
            ) => Some(Self::Cast),
            _ => Some(Self::Plain),
        }
    }

    pub fn after_keyword(keyword: &str) -> Self {
        match keyword {
            "rows" => Self::RowsFrom,
            "nested" => Self::Columns,
            "match_recognize" => Self::Pattern,
            _ => Self::Plain,
        }
    }

    /// The kind of a further pair of parentheses inside. There PostgreSQL takes ROLLUP for a call.
    pub fn nested(self, dialect: Dialect) -> Self {
        if self == Self::Grouping && dialect != Postgres { self } else { Self::Plain }
    }
}

impl Lowering<'_, '_> {
    /// Takes the types and headings that would otherwise look like calls.
    pub fn clause_word(&mut self) -> Held<bool> {
        let (Clause::Keywords(clauses), true) = (self.clause, self.is(Place::InClauses)) else {
            return Ok(false);
        };
        let (tokens, at) = (self.tokens, self.at);
        let first = self.core.len() == 0;
        // After these an expression starts, so a word before a parenthesis is a call.
        let introduced = tokens
            .among(at - 1, "passing|ref|value|key|path|document|content|version|rows|range|groups");
        let after_operand = !first && !introduced && (self.operand || self.core.ends_with_name());
        let before_group = tokens.at(at + 1) == "(";
        match (clauses, tokens.at(at)) {
            (Clauses::Cast, "as") if tokens.dialect == Sqlite => {
                let end = (at..self.end).find(|&index| !tokens.is_name(index)).unwrap_or(self.end);
                self.at = tokens.phrase(end, "<flat>").unwrap_or(end);
            }
            (Clauses::Cast, "as") => self.skip_type(at + 1),
            (Clauses::Convert, ",") if tokens.dialect == Mysql => self.skip_type(at + 1),
            (Clauses::Convert, _) if first && tokens.dialect == Mssql && tokens.is_name(at) => {
                self.skip_type(at)
            }
            (_, "returning") if after_operand || tokens.dialect == Postgres => {
                self.skip_type(at + 1)
            }
            (Clauses::Columns, word) if (first || tokens.before(at) == ",") && word != "nested" => {
                if !tokens.is_name(at) || before_group {
                    return tokens.unparsed(at);
                }
                self.skip_type(at + 1);
            }
            (Clauses::Table | Clauses::Columns, "columns") if after_operand => {
                if before_group {
                    self.columns(at + 1);
                } else {
                    self.exam.later(Form::Clauses(Clauses::Columns), at + 1..self.end);
                    self.at = self.end;
                }
            }
            (Clauses::RowsFrom, "as") if before_group => self.columns(at + 1),
            // A pattern names variables and quantifiers only.
            (Clauses::Pattern, "pattern") if tokens.says(at + 1, "<group> define|subset") => {
                self.heading();
                self.at = tokens.skip(self.at);
            }
            (Clauses::Pattern, "measures" | "define") if before_group => self.heading(),
            (Clauses::Model, _) if before_group && tokens.among(at, MODEL_HEADINGS) => {
                self.heading()
            }
            (Clauses::Actions, "insert" | "values" | "set" | "conflict")
                if before_group && tokens.among(at - 1, "then|)|insert|update|on") =>
            {
                self.heading();
            }
            (_, "rows" | "range" | "groups")
                if after_operand && tokens.says(at + 1, "<group> preceding") =>
            {
                self.heading()
            }
            (_, "passing" | "value") if before_group && after_operand => self.heading(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn heading(&mut self) {
        self.symbol(Token::Comma);
        self.at += 1;
    }

    fn columns(&mut self, open: usize) {
        self.exam.later(Form::Clauses(Clauses::Columns), self.tokens.inside(open));
        self.at = self.tokens.skip(open);
    }

    fn skip_type(&mut self, start: usize) {
        self.symbol(Token::Comma);
        self.constant();
        self.at = start;
        if self.tokens.is_name(start)
            && start < self.end
            && !self.tokens.among(start, "for|default")
        {
            let named = type_at(self.tokens, start);
            self.exam.names.data_type(&named);
            self.at = named.end;
        }
    }

    /// A bare word here may be a keyword, after which `day(1)` is a call and no suffix.
    pub fn leave_open_before_call(&mut self) {
        let (tokens, next) = (self.tokens, self.at);
        let infix = tokens.among(next, "in|and|or|between|not")
            || (tokens.dialect != Postgres && tokens.at(next) == "like")
            || (tokens.dialect == Mysql && tokens.among(next, "div|mod|xor"));
        if self.is(Place::InClauses) && tokens.is_name(next) && tokens.at(next + 1) == "(" && !infix
        {
            self.operand = false;
        }
    }
}
