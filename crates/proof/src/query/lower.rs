//! Rewrites one part of a query into the core grammar, keeping every table and every call.
//!
//! sqlparser is given only the keywords that are emitted here. Any other word reaches it as a name,
//! so it cannot mistake a call for the syntax of some other database.

use std::ops::Range;

use sluice_types::Dialect::{Mssql, Oracle, Postgres, Sqlite};
use sqlparser::{
    keywords::Keyword::{
        self, BY, CASE, ELSE, END, FROM, GROUP, HAVING, JOIN, ON, ORDER, SELECT, THEN, WHEN, WHERE,
    },
    tokenizer::Token,
};

use super::{
    Clauses, Examination, Form,
    grammar::{Core, RUN},
    parts::{AFTER_QUERY, holds_query},
    rules::{self, Place, Rule, Then},
};
use crate::{
    hold::{Held, Why},
    lex::Kind,
    tokens::{MAX_DEPTH, Tokens},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    Select,
    From,
    On,
    /// The expression of `AS OF`, which an alias may follow.
    Period,
    Condition,
    Group,
    Order,
    Windows,
    Paging,
    Keywords(Clauses),
}

pub struct Lowering<'e, 'a> {
    pub(super) exam: &'e mut Examination<'a>,
    pub tokens: &'a Tokens<'a>,
    pub core: Core,
    pub at: usize,
    pub end: usize,
    /// The part starts the statement, so it sees no other query's columns.
    pub outermost: bool,
    pub clause: Clause,
    /// Parentheses that are open in `core`.
    pub depth: usize,
    cases: usize,
    /// An operand has just ended.
    pub operand: bool,
}

pub(super) fn lower(exam: &mut Examination, form: Form, range: Range<usize>) -> Held {
    let mut lowering = Lowering {
        tokens: exam.tokens,
        exam,
        core: Core::with_capacity(range.len().min(RUN) + 8),
        at: range.start,
        end: range.end,
        outermost: range.start == 0,
        clause: Clause::Select,
        depth: 0,
        cases: 0,
        operand: false,
    };
    lowering.start(form)?;
    while lowering.at < lowering.end {
        lowering.step()?;
        lowering.keep_short()?;
    }
    if lowering.at > lowering.end {
        return lowering.tokens.unparsed(lowering.end);
    }
    lowering.allow_empty_select();
    lowering.parse()
}

impl Lowering<'_, '_> {
    fn start(&mut self, form: Form) -> Held {
        let (tokens, first) = (self.tokens, self.at);
        let (clause, keywords) = match (form, tokens.at(first)) {
            (Form::Clauses(clauses), _) => (Clause::Keywords(clauses), 0),
            _ if first >= self.end => return tokens.unparsed(first),
            (Form::Items, _) => (Clause::Select, 0),
            (Form::Tables, _) => (Clause::From, 0),
            (Form::Condition, _) => (Clause::Condition, 0),
            (_, "select" | "values") => (Clause::Select, 1),
            (_, "table") => (Clause::From, 1),
            _ if holds_query(tokens, first)
                && (tokens.skip(first) == self.end
                    || tokens.among(tokens.skip(first), AFTER_QUERY)) =>
            {
                (Clause::Condition, 0)
            }
            _ => return tokens.unparsed(first),
        };
        self.open(clause);
        self.at += keywords;
        Ok(())
    }

    /// Begins a fresh SELECT that stands at the start of this clause.
    fn open(&mut self, clause: Clause) {
        (self.clause, self.operand) = (clause, false);
        let keywords: &[Keyword] = match clause {
            Clause::Keywords(_) => return,
            Clause::Select => &[],
            Clause::From | Clause::On | Clause::Period => &[FROM],
            Clause::Group => &[GROUP, BY],
            Clause::Order => &[ORDER, BY],
            Clause::Condition | Clause::Windows | Clause::Paging => &[WHERE],
        };
        self.core.keyword(SELECT, self.at);
        if !keywords.is_empty() {
            self.core.constant(self.at);
            keywords.iter().for_each(|&keyword| self.core.keyword(keyword, self.at));
        }
    }

    fn parse(&mut self) -> Held {
        let loose = matches!(self.clause, Clause::Keywords(_));
        self.core.parse(loose, self.at, self.tokens, &mut self.exam.names)
    }

    fn reopen(&mut self, clause: Clause) -> Held {
        self.parse()?;
        self.open(clause);
        Ok(())
    }

    /// Parses what can be parsed already, so that no tree grows with the length of the text.
    pub fn keep_short(&mut self) -> Held {
        if self.core.len() <= RUN {
            return Ok(());
        }
        let loose = self.is(Place::InClauses);
        if loose {
            self.core.parse_finished(self.at, self.tokens, &mut self.exam.names)?;
        }
        if self.core.last().is_some_and(|last| matches!(last, Token::Plus | Token::Comma)) {
            self.core.fold(loose, self.at, self.tokens, &mut self.exam.names)?;
        }
        Ok(())
    }

    fn step(&mut self) -> Held {
        let tokens = self.tokens;
        if !tokens.is(self.at, Kind::Word) && !tokens.is(self.at, Kind::Symbol) {
            return if self.clause_word()? { Ok(()) } else { self.operand_token() };
        }
        let qualifies = tokens.at(self.at + 1) == "." && tokens.is(self.at, Kind::Word);
        if self.clause_word()?
            || (!qualifies && (self.special()? || self.rule()? || self.structure()?))
        {
            return Ok(());
        }
        self.operand_token()
    }

    /// Syntax that a fixed phrase cannot describe.
    fn special(&mut self) -> Held<bool> {
        let (tokens, at) = (self.tokens, self.at);
        match (tokens.at(at), tokens.dialect) {
            ("case", _) => {
                if tokens.at(at + 1) != "when" {
                    self.exam.names.implied("=", at);
                }
                if self.cases == MAX_DEPTH {
                    return Err(tokens.hold(Why::TooDeep, at));
                }
                self.separate();
                self.cases += 1;
                self.keywords(&[CASE], 1);
            }
            ("when", _) if self.cases > 0 && self.core.is_long_case() => {
                self.keywords(&[END], 0);
                self.symbol(Token::Plus);
                self.keep_short()?;
                self.keywords(&[CASE, WHEN], 1);
            }
            ("when", _) if self.cases > 0 => self.keywords(&[WHEN], 1),
            ("then", _) if self.cases > 0 => self.keywords(&[THEN], 1),
            ("else", _) if self.cases > 0 => self.keywords(&[ELSE], 1),
            ("end", _) if self.cases > 0 && self.operand => {
                self.cases -= 1;
                self.keywords(&[END], 1);
                self.operand = true;
            }
            ("grouping", Postgres | Mssql | Oracle) if tokens.says(at + 1, "sets (") => {
                self.stub(at + 2, Form::Clauses(Clauses::Grouping));
            }
            ("model", Oracle)
                if self.is(Place::Between) && tokens.among(at + 1, super::clauses::MODEL_START) =>
            {
                let end = tokens.find(at..self.end, &["order", "offset", "fetch"]);
                let end = end
                    .filter(|&end| !tokens.among(end - 1, "sequential|automatic"))
                    .unwrap_or(self.end);
                self.exam.later(Form::Clauses(Clauses::Model), at + 1..end);
                self.at = end;
            }
            ("operator" | "using", Postgres) => return Ok(self.spelled_operator()),
            (_, Mssql) => return self.tsql(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn is(&self, place: Place) -> bool {
        let outside = self.depth == 0 && self.cases == 0;
        let in_clauses = matches!(self.clause, Clause::Keywords(_));
        let within = |clause| outside && self.clause == clause;
        match place {
            Place::Before => !self.operand && !within(Clause::From),
            Place::After => self.operand && !within(Clause::From),
            Place::AfterCall => self.is(Place::After) && self.core.last() == Some(&Token::RParen),
            Place::AfterOperator => self.core.last() == Some(&Token::Plus),
            Place::AfterSelect => self.core.ends_with(SELECT),
            Place::Between => self.operand && outside && !in_clauses,
            Place::BeforeTable => !self.operand && within(Clause::From),
            Place::AfterTable => self.operand && within(Clause::From),
            Place::AfterJoined => {
                self.operand && [Clause::From, Clause::On, Clause::Period].into_iter().any(within)
            }
            Place::GroupItem => {
                (within(Clause::Group) || within(Clause::Keywords(Clauses::Grouping)))
                    && matches!(self.core.last(), None | Some(Token::Comma))
                    || within(Clause::Group) && self.core.ends_with(BY)
            }
            Place::InPaging => self.operand && within(Clause::Paging),
            Place::InWindows => within(Clause::Windows),
            Place::InPeriod => self.operand && within(Clause::Period),
            Place::InClauses => outside && in_clauses,
        }
    }

    fn rule(&mut self) -> Held<bool> {
        let (tokens, start) = (self.tokens, self.at);
        let fits = |rule: &'static Rule| {
            let end = self.is(rule.place).then(|| tokens.phrase(start, rule.pattern))??;
            (end <= self.end).then_some((rule, end))
        };
        let Some((rule, end)) =
            rules::starting_with(tokens.dialect, tokens.at(start)).find_map(fits)
        else {
            return Ok(false);
        };
        if rule.pattern.contains("<group>") {
            let clauses = Clauses::after_keyword(tokens.at(start));
            for open in tokens.level(start..end).filter(|&open| tokens.at(open) == "(") {
                self.set_aside(open, Form::Clauses(clauses));
            }
        }
        if (rule.place, rule.then) == (Place::BeforeTable, Then::Stub) {
            self.exam.names.computed_table();
            if tokens.at(start) == "table" {
                self.collection(start + 1)?;
            }
        }
        self.apply(rule.then)?;
        self.at = end;
        Ok(true)
    }

    /// In Oracle's `TABLE(f)`, a lone name may be a function of no arguments.
    fn collection(&mut self, mut open: usize) -> Held {
        let tokens = self.tokens;
        while let Some(inside) = tokens.phrase(open + 1, "cast|treat? (") {
            open = inside - 1;
        }
        let name = open + 1;
        if tokens.is_name(name) && !tokens.among(name + 1, ".|(") && !holds_query(tokens, open) {
            self.exam.names.call(name..name + 1, true)?;
        }
        Ok(())
    }

    pub fn apply(&mut self, then: Then) -> Held {
        match then {
            Then::Drop => {}
            Then::Operator(implied) => {
                implied.iter().for_each(|symbol| self.exam.names.implied(symbol, self.at));
                self.symbol(Token::Plus);
            }
            Then::Constant => self.constant(),
            Then::Stub => self.placeholder(),
            Then::Comma => self.symbol(Token::Comma),
            Then::Join => {
                if self.core.len() > RUN {
                    self.reopen(Clause::From)?;
                    self.placeholder();
                }
                self.keywords(&[JOIN], 0);
                self.clause = Clause::From;
            }
            Then::NaturalJoin => {
                self.exam.names.implied("=", self.at);
                self.apply(Then::Join)?;
            }
            Then::Using => {
                self.exam.names.implied("=", self.at);
                self.join_condition(Clause::On)?;
                self.constant();
            }
            Then::Reshape => {
                self.apply(Then::Join)?;
                self.placeholder();
            }
            Then::Period => self.join_condition(Clause::Period)?,
            Then::Condition => self.reopen(Clause::Condition)?,
            Then::Paging => self.reopen(Clause::Paging)?,
            Then::Windows => {
                self.reopen(Clause::Windows)?;
                self.constant();
            }
        }
        Ok(())
    }

    /// Each ON gets a join of its own, so that stacked ON clauses need no nesting.
    fn join_condition(&mut self, clause: Clause) -> Held {
        if self.clause != Clause::From || !self.core.is_joining() {
            self.apply(Then::Reshape)?;
        }
        self.keywords(&[ON], 0);
        self.clause = clause;
        Ok(())
    }

    /// The keywords that start a clause, and the commas of its list.
    fn structure(&mut self) -> Held<bool> {
        let (tokens, at) = (self.tokens, self.at);
        let word = tokens.at(at);
        let (clause, keywords, length): (_, &[Keyword], _) = match word {
            "," => return self.comma().map(|()| true),
            "on" if self.is(Place::AfterJoined) => {
                self.join_condition(Clause::On)?;
                self.at += 1;
                return Ok(true);
            }
            "order" if self.depth > 0 && tokens.at(at + 1) == "by" => {
                self.symbol(Token::Comma);
                self.at += 2;
                return Ok(true);
            }
            "from" => (Clause::From, &[FROM], 1),
            "where" => (Clause::Condition, &[WHERE], 1),
            "having" => (Clause::Condition, &[HAVING], 1),
            "group" if tokens.at(at + 1) == "by" => (Clause::Group, &[GROUP, BY], 2),
            "order" if tokens.at(at + 1) == "by" => (Clause::Order, &[ORDER, BY], 2),
            "order" if tokens.says(at + 1, "siblings by") => (Clause::Order, &[ORDER, BY], 3),
            "for" | "with" if tokens.dialect == Sqlite => return Ok(false),
            "select" | "table" | "into" | "for" | "with" | "union" | "on" | "join" => {
                return tokens.unparsed(at);
            }
            _ => return Ok(false),
        };
        self.allow_empty_select();
        if !self.is(Place::Between) {
            return tokens.unparsed(at);
        }
        // Oracle takes HAVING before GROUP BY.
        if tokens.dialect == Oracle && clause == Clause::Group {
            self.reopen(clause)?;
            self.at += length;
        } else {
            self.keywords(keywords, length);
            self.clause = clause;
        }
        Ok(true)
    }

    fn comma(&mut self) -> Held {
        if self.is(Place::AfterJoined) {
            self.clause = Clause::From;
        }
        if self.is(Place::InPaging)
            || (self.is(Place::Between)
                && self.core.len() > RUN
                && self.clause != Clause::Condition)
        {
            self.reopen(self.clause)?;
        } else {
            self.symbol(Token::Comma);
        }
        self.at += 1;
        Ok(())
    }

    fn allow_empty_select(&mut self) {
        if self.tokens.dialect == Postgres && self.is(Place::AfterSelect) {
            self.constant();
        }
    }

    /// Emits these keywords in the place of so many tokens.
    pub fn keywords(&mut self, keywords: &[Keyword], length: usize) {
        keywords.iter().for_each(|&keyword| self.core.keyword(keyword, self.at));
        self.at += length;
        self.operand = false;
    }

    pub fn symbol(&mut self, symbol: Token) {
        self.operand = symbol == Token::RParen;
        self.core.push(symbol, self.at);
    }

    /// Among keywords, one operand may follow another.
    pub fn separate(&mut self) {
        if self.operand && self.is(Place::InClauses) {
            self.symbol(Token::Comma);
        }
    }

    pub fn constant(&mut self) {
        self.core.constant(self.at);
        self.operand = true;
    }

    /// Stands for a table or a value that is examined apart.
    pub fn placeholder(&mut self) {
        if self.is(Place::BeforeTable) {
            self.core.name(self.at..self.at);
            self.operand = true;
        } else {
            self.constant();
        }
    }

    /// Has what is in the brackets that open here examined later: as a query if it is one.
    pub fn set_aside(&mut self, open: usize, form: Form) {
        let form = if holds_query(self.tokens, open) { Form::Query } else { form };
        self.exam.later(form, self.tokens.inside(open));
    }

    /// Sets a group aside, and goes on after it.
    pub fn stub(&mut self, open: usize, form: Form) {
        self.set_aside(open, form);
        self.placeholder();
        self.at = self.tokens.skip(open);
    }
}
