//! Walks a parsed block against the allow-list of shapes.
//!
//! Every struct is taken apart in full and every `match` ends in a hold, so a field that sqlparser
//! gains is a compile error, and a kind of node that it gains is held. Nodes are consumed from a
//! work list, so a long chain needs no stack.

use sqlparser::ast::{
    CaseWhen, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArgumentList,
    FunctionArguments, GroupByExpr, Join, JoinConstraint, JoinOperator, ObjectName, ObjectNamePart,
    OrderBy, OrderByExpr, OrderByKind, Query, Select, SelectFlavor, SelectItem, SetExpr,
    TableFactor, TableFunctionArgs, TableWithJoins,
};

use super::{grammar::origin, names::Names};
use crate::{hold::Held, tokens::Tokens};

pub struct Walk<'w, 'a> {
    tokens: &'w Tokens<'w>,
    names: &'w mut Names<'a>,
    /// The token to blame for a shape that is not allowed.
    end: usize,
    pending: Vec<Expr>,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(tokens: &'w Tokens<'w>, names: &'w mut Names<'a>, end: usize) -> Self {
        Self { tokens, names, end, pending: Vec::new() }
    }

    fn unknown<T>(&self) -> Held<T> {
        self.tokens.unparsed(self.end.saturating_sub(1))
    }

    fn require(&self, allowed: bool) -> Held {
        if allowed { Ok(()) } else { self.unknown() }
    }

    pub fn query(&mut self, query: Query) -> Held {
        let Query {
            with: None,
            body,
            order_by,
            limit_clause: None,
            fetch: None,
            locks,
            for_clause: None,
            settings: None,
            format_clause: None,
            pipe_operators,
        } = query
        else {
            return self.unknown();
        };
        self.require(locks.is_empty() && pipe_operators.is_empty())?;
        let SetExpr::Select(select) = *body else { return self.unknown() };
        self.select(*select)?;
        match order_by {
            None => Ok(()),
            Some(OrderBy { kind: OrderByKind::Expressions(keys), interpolate: None }) => {
                keys.into_iter().try_for_each(|key| match key {
                    OrderByExpr { expr, options: _, with_fill: None } => self.expression(expr),
                    _ => self.unknown(),
                })
            }
            Some(_) => self.unknown(),
        }
    }

    fn select(&mut self, select: Select) -> Held {
        let Select {
            select_token: _,
            optimizer_hints: _,
            distinct: None,
            select_modifiers: None,
            top: None,
            top_before_distinct: _,
            projection,
            exclude: None,
            into: None,
            from,
            lateral_views,
            prewhere: None,
            selection,
            connect_by,
            group_by: GroupByExpr::Expressions(groups, group_modifiers),
            cluster_by,
            distribute_by,
            sort_by,
            having,
            named_window,
            qualify: None,
            window_before_qualify: _,
            value_table_mode: None,
            flavor: SelectFlavor::Standard,
        } = select
        else {
            return self.unknown();
        };
        self.require(
            lateral_views.is_empty() && connect_by.is_empty() && group_modifiers.is_empty(),
        )?;
        self.require(cluster_by.is_empty() && distribute_by.is_empty() && sort_by.is_empty())?;
        self.require(named_window.is_empty())?;
        for item in projection {
            match item {
                SelectItem::UnnamedExpr(expr) | SelectItem::ExprWithAlias { expr, alias: _ } => {
                    self.expression(expr)?
                }
                _ => return self.unknown(),
            }
        }
        for TableWithJoins { relation, joins } in from {
            self.table(relation)?;
            joins.into_iter().try_for_each(|join| self.join(join))?;
        }
        selection.into_iter().chain(groups).chain(having).try_for_each(|expr| self.expression(expr))
    }

    fn join(&mut self, join: Join) -> Held {
        let Join { relation, global: false, join_operator: JoinOperator::Join(constraint) } = join
        else {
            return self.unknown();
        };
        self.table(relation)?;
        match constraint {
            JoinConstraint::On(condition) => self.expression(condition),
            JoinConstraint::None => Ok(()),
            _ => self.unknown(),
        }
    }

    fn table(&mut self, table: TableFactor) -> Held {
        let TableFactor::Table {
            name,
            alias,
            args,
            with_hints,
            version: None,
            with_ordinality: false,
            partitions,
            json_path: None,
            sample: None,
            index_directives,
            inheritance: None,
        } = table
        else {
            return self.unknown();
        };
        self.require(
            with_hints.is_empty() && partitions.is_empty() && index_directives.is_empty(),
        )?;
        self.require(alias.is_none_or(|alias| alias.columns.is_empty()))?;
        match args {
            None => match self.name(&name)? {
                placeholder if placeholder.is_empty() => Ok(()),
                name => self.names.relation(name),
            },
            Some(TableFunctionArgs { args, settings: None }) => {
                self.call(&name, args, true)?;
                self.drain()
            }
            Some(_) => self.unknown(),
        }
    }

    fn name(&self, name: &ObjectName) -> Held<std::ops::Range<usize>> {
        match name.0.as_slice() {
            [ObjectNamePart::Identifier(name)] => Ok(origin(name)),
            _ => self.unknown(),
        }
    }

    fn call(&mut self, name: &ObjectName, arguments: Vec<FunctionArg>, as_table: bool) -> Held {
        let name = self.name(name)?;
        self.require(!name.is_empty())?;
        self.names.call(name, as_table)?;
        for argument in arguments.into_iter().rev() {
            let FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) = argument else {
                return self.unknown();
            };
            self.pending.push(expr);
        }
        Ok(())
    }

    pub fn expression(&mut self, expr: Expr) -> Held {
        self.node(expr)?;
        self.drain()
    }

    fn drain(&mut self) -> Held {
        while let Some(expr) = self.pending.pop() {
            self.node(expr)?;
        }
        Ok(())
    }

    fn node(&mut self, expr: Expr) -> Held {
        match expr {
            Expr::Value(_) => {}
            Expr::Identifier(name) => self.names.column(origin(&name))?,
            Expr::Nested(inner) => self.pending.push(*inner),
            Expr::Tuple(items) => items.into_iter().try_for_each(|item| self.node(item))?,
            Expr::BinaryOp { left, op: _, right } => {
                self.node(*right)?;
                self.pending.push(*left);
            }
            Expr::Case { case_token: _, end_token: _, operand, conditions, else_result } => {
                self.pending.extend(operand.into_iter().chain(else_result).map(|expr| *expr));
                for CaseWhen { condition, result } in conditions {
                    self.node(condition)?;
                    self.node(result)?;
                }
            }
            Expr::Function(Function {
                name,
                uses_odbc_syntax: false,
                parameters: FunctionArguments::None,
                args:
                    FunctionArguments::List(FunctionArgumentList {
                        duplicate_treatment: None,
                        args,
                        clauses,
                    }),
                within_group,
                filter: None,
                null_treatment: None,
                over: None,
            }) if clauses.is_empty() && within_group.is_empty() => self.call(&name, args, false)?,
            _ => return self.unknown(),
        }
        Ok(())
    }
}
