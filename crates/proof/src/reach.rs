//! What a statement names: the starting points of the catalog proof.

/// A possibly qualified name, without its quotes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    /// Outermost first, never empty. An unquoted part is folded as its engine folds it: to lower
    /// case by PostgreSQL (which also cuts any part to 63 bytes), to upper case by Oracle, and not
    /// at all by the others. The middle part of SQL Server's `shop..orders` is empty.
    pub parts: Vec<String>,
    /// In characters from 0.
    pub position: usize,
}

impl Name {
    /// The last part.
    pub fn object(&self) -> &str {
        self.parts.last().map_or("", String::as_str)
    }

    /// The part before the last, unless it is missing or empty.
    pub fn schema(&self) -> Option<&str> {
        self.parts.iter().rev().nth(1).map(String::as_str).filter(|part| !part.is_empty())
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.parts.join("."))
    }
}

/// A call of a scalar, aggregate, window or table function.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Call {
    pub name: Name,
    /// As written, with those of WITHIN GROUP. `count(*)` has none.
    pub arguments: usize,
    /// Spelled like a pure built-in. PostgreSQL may still resolve it to a user's overload.
    pub builtin: bool,
    /// False for a PostgreSQL call with a named or VARIADIC argument.
    pub positional: bool,
}

/// Everything that a query names, in no particular order. A name may appear more than once.
/// It is complete only when the verdict is a read or doubtful.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reach {
    /// Tables and views. A name bound by a CTE in scope is left out.
    pub relations: Vec<Name>,
    pub functions: Vec<Call>,
    /// PostgreSQL only. Operators by their catalog names (`<>`, `~~`), with those implied by IN,
    /// BETWEEN, LIKE, CASE, NULLIF, IS DISTINCT FROM, USING and NATURAL. Each is listed once.
    pub operators: Vec<Name>,
    /// PostgreSQL only. Types in casts, typed literals and column definitions, by their catalog
    /// names and without array brackets: `integer` is `pg_catalog.int4`.
    pub types: Vec<Name>,
    /// PostgreSQL only. The `x` of `t.x` and `(t).x`, which calls `x(t)` if `t` has no such column.
    pub attributes: Vec<Name>,
    /// The `t` of some attribute may be a single value instead of a row.
    pub scalar_attributes: bool,
    /// The text is held for nothing but the `functions` that are not `builtin`, so the catalog
    /// may clear it. Never set for EXPLAIN ANALYZE.
    pub only_unknown_functions: bool,
    /// The statement is a plain EXPLAIN of a write: it is planned, with its rules, but not run.
    pub explains_write: bool,
}
