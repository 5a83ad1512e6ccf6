//! A FROM clause: brings its tables into scope, and works out what `*` means.

use std::{mem::take, ops::Range};

use sluice_types::{
    Dialect::{self, Mssql, Mysql, Postgres, Sqlite},
    Sources,
};

use super::{
    Traced,
    reader::{Named, Reader},
    table::{Column, Table},
};
use crate::{lex::Kind, query::holds_query};

fn joins_of(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Mysql => &[",", "natural? inner|cross|left|right? outer? join", "straight_join"],
        Mssql => &[",", "inner|cross|left|right|full? outer? join", "cross|outer apply"],
        _ => &[",", "natural? inner|cross|left|right|full? outer? join"],
    }
}

/// What may stand before or after an alias. In another dialect, each may be an alias itself.
fn hints_of(dialect: Dialect) -> &'static [&'static str] {
    match dialect {
        Postgres => &["with ordinality", "*", "tablesample <name> <group>"],
        Mysql => {
            &["partition <group>", "use|force|ignore index|key for? join|order|group? by? <group>"]
        }
        Mssql => &["with <group>", "( nolock )", "tablesample system? <group>"],
        _ => &["not indexed", "indexed by <name>"],
    }
}

/// Words that follow a table and are not its alias.
const NOT_ALIASES: &str =
    "on|using|with|tablesample|use|force|ignore|indexed|not|partition|for|pivot|unpivot";

#[derive(Default)]
pub struct From {
    pub star: Table,
    /// Of its joins. SQLite lets them use the items' aliases, so they are read later.
    pub conditions: Vec<Range<usize>>,
}

impl Reader<'_, '_> {
    pub fn from(&mut self, range: Range<usize>) -> Traced<From> {
        let (tokens, mut from) = (self.tokens, From::default());
        // SQLite's comma binds as tightly as JOIN.
        let lists = match tokens.dialect {
            Sqlite => vec![range],
            _ => self.between_commas(range),
        };
        for list in lists {
            let star = self.joins(list, &mut from.conditions)?;
            from.star.append(star);
        }
        Ok(from)
    }

    fn join_end(&self, at: usize) -> Option<usize> {
        let tokens = self.tokens;
        let joined = joins_of(tokens.dialect).iter().find_map(|join| tokens.phrase(at, join));
        joined.filter(|_| !tokens.keyword(at).is_empty() && tokens.before(at) != "for")
    }

    fn joins(&mut self, range: Range<usize>, conditions: &mut Vec<Range<usize>>) -> Traced<Table> {
        let tokens = self.tokens;
        let (mut left, mut at) = self.table(range.start, false, conditions)?;
        let mut may_nest = false;
        while at < range.end {
            let Some(start) = self.join_end(at) else { return self.lost(at) };
            let says = |word| (at..start).any(|it| tokens.at(it) == word);
            let (is_natural, is_right) = (says("natural"), says("right"));
            let (right, after) = self.table(start, says("apply"), conditions)?;
            let next = tokens.level(after..range.end).find(|&it| self.join_end(it).is_some());
            at = next.unwrap_or(range.end);
            let shared = match tokens.at(after) {
                _ if is_natural && after == at => Some(self.common_names(&mut left, &right)),
                _ if after == at => None,
                "on" if tokens.find(after + 1..at, &["on", "using"]).is_none() => {
                    conditions.push(after + 1..at);
                    None
                }
                "using" if tokens.phrase(after + 1, "<flat>") == Some(at) => {
                    Some(tokens.inside(after + 1).step_by(2).map(|it| self.name(it)).collect())
                }
                _ => return self.lost(after),
            };
            // After a join with no condition, MySQL may join the tables that follow it first.
            may_nest |= tokens.dialect == Mysql && shared.is_none() && after == at;
            match shared {
                None => left.append(right),
                Some(names) => {
                    let is_swapped = is_right && tokens.dialect == Mysql;
                    let (first, second) = if is_swapped { (right, left) } else { (left, right) };
                    left = self.merge(first, second, names);
                    if may_nest {
                        left.open.get_or_insert_default();
                    }
                }
            }
        }
        Ok(left)
    }

    /// The columns that NATURAL compares. If a name is in doubt, that may be any of them.
    fn common_names(&mut self, left: &mut Table, right: &Table) -> Vec<String> {
        let names = |table: &Table| -> Option<Vec<String>> {
            let names = table.columns.iter().map(|it| it.naming.certain.clone());
            let names: Vec<_> = names.collect::<Option<_>>().filter(|_| table.open.is_none())?;
            let is_odd = |name: &String| name.contains(':') || !name.is_ascii();
            (!names.iter().any(is_odd)).then_some(names)
        };
        let repeats =
            |names: &[String]| (1..names.len()).any(|at| names[..at].contains(&names[at]));
        if let (Some(mut common), Some(others)) = (names(left), names(right))
            && !(self.tokens.dialect == Sqlite && repeats(&common) && repeats(&others))
        {
            common.retain(|name| others.contains(name));
            return common;
        }
        self.frame().shaping.add(&left.whole_row());
        self.frame().shaping.add(&right.whole_row());
        left.open.get_or_insert_default();
        Vec::new()
    }

    /// Joins on columns of the same names, each of which `*` then gives once.
    fn merge(&mut self, mut left: Table, mut right: Table, names: Vec<String>) -> Table {
        let dialect = self.tokens.dialect;
        for name in &names {
            let compared = self.in_scope().filter_map(|it| it.table.find(dialect, name));
            for value in compared.collect::<Vec<_>>() {
                self.frame().shaping.add(&value.sources());
            }
            if !left.has(name) || !right.has(name) {
                left.open.get_or_insert_default();
            }
        }
        let place = |column: &Column| names.iter().position(|name| column.naming.is(name));
        right.columns.retain(|column| place(column).is_none());
        match dialect {
            Sqlite => {}
            Mysql => left.columns.sort_by_key(|column| place(column).is_none()),
            _ => left.columns.sort_by_key(|column| place(column).unwrap_or(usize::MAX)),
        }
        left.append(right);
        left
    }

    /// Gives what `*` takes from the table that starts here, and where it ends.
    fn table(
        &mut self,
        start: usize,
        is_applied: bool,
        conditions: &mut Vec<Range<usize>>,
    ) -> Traced<(Table, usize)> {
        let tokens = self.tokens;
        let is_prefixed = match tokens.at(start) {
            "lateral" => {
                tokens.dialect == Postgres
                    || (tokens.dialect == Mysql && tokens.at(start + 1) == "(")
            }
            word => word == "only" && tokens.dialect == Postgres,
        };
        let is_lateral = is_applied || (is_prefixed && tokens.at(start) == "lateral");
        let start = start + usize::from(is_prefixed);
        let (mut table, mut name, mut at);
        if tokens.at(start) == "(" && !holds_query(tokens, start) {
            if is_lateral {
                return self.lost(start);
            }
            let mut inner = self.deeper(|reader| reader.from(tokens.inside(start)))?;
            // Versions of SQLite differ on the order of such a join's columns.
            if tokens.dialect == Sqlite
                && tokens.inside(start).any(|at| tokens.among(at, "using|natural"))
            {
                inner.star.open.get_or_insert_default();
            }
            conditions.extend(inner.conditions);
            (table, name, at) = (inner.star, None, tokens.skip(start));
        } else {
            let beside = if is_lateral { Vec::new() } else { take(&mut self.frame().tables) };
            (table, at) = self.source(start)?;
            self.frame().tables.extend(beside);
            let last = if tokens.is_name(start) { tokens.name_end(start) - 1 } else { start };
            name = Some(self.name(last));
        }
        at = self.hints(at, &table);
        let alias = at + usize::from(tokens.at(at) == "as");
        let is_word = tokens.among(at, NOT_ALIASES) || self.starts_clause(at);
        let is_operator = tokens.among(at, "union|intersect|except") || self.join_end(at).is_some();
        if alias > at || (tokens.is_name(at) && !is_word && !is_operator) {
            if tokens.is_name(alias) {
                (name, at) = (Some(self.name(alias)), alias + 1);
            } else if tokens.at(alias) == "(" {
                at = alias;
            }
            if tokens.at(at) == "(" && !self.is_old_hint(start) {
                table.rename(self.column_names(at));
                at = tokens.skip(at);
            }
        }
        at = self.hints(at, &table);
        self.frame().shaping.add(&table.shaping);
        let star = table.visible();
        self.frame().tables.extend(name.map(|name| Named { name, table }));
        Ok((star, at))
    }

    /// In SQL Server, parentheses after a stored table or a CTE hold hints and not column names.
    fn is_old_hint(&self, table: usize) -> bool {
        self.tokens.dialect == Mssql
            && self.tokens.is_name(table)
            && !self.calls.contains_key(&table)
    }

    fn source(&mut self, start: usize) -> Traced<(Table, usize)> {
        let tokens = self.tokens;
        if tokens.at(start) == "(" {
            return Ok((self.query(tokens.inside(start))?, tokens.skip(start)));
        }
        self.unmet.remove(&start);
        let (end, nothing) = (tokens.name_end(start), Table::open(Sources::default()));
        if self.calls.contains_key(&start) && tokens.at(end) == "(" {
            // Its arguments decide how many rows it gives.
            self.frame().postponed.push(start..tokens.skip(end));
            return Ok((nothing, tokens.skip(end)));
        }
        let cte = self.cte_named(start).filter(|_| end == start + 1);
        let table = match (self.relations.get(&start), cte) {
            // What a function put in its table variable counts for its whole result.
            _ if tokens.is(start, Kind::Variable) => nothing,
            _ if !tokens.is_name(start) => return self.lost(start),
            (Some(wanted), None) => self.trace.relation(wanted),
            (None, Some(cte)) => self.cte(cte, start)?,
            (None, None) if tokens.at(start) == "dual" => Table::default(),
            _ => return self.lost(start),
        };
        Ok((table, end))
    }

    /// Returns where they end.
    fn hints(&mut self, mut at: usize, table: &Table) -> usize {
        let tokens = self.tokens;
        while let Some(mut end) =
            hints_of(tokens.dialect).iter().find_map(|it| tokens.phrase(at, it))
        {
            if tokens.at(at) == "tablesample" {
                end = tokens.phrase(end, "repeatable <group>").unwrap_or(end);
                self.frame().postponed.push(at..end);
            }
            // Reading by an index sorts by its columns.
            if (at..end).any(|it| tokens.among(it, "index|indexed|key|forceseek")) {
                self.frame().shaping.add(&table.whole_row());
            }
            at = end;
        }
        at
    }
}
