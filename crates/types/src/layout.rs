//! What tracing a value needs to know of a table or view.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableName {
    pub schema: String,
    pub table: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout {
    /// In the order of `*`.
    pub columns: Vec<LayoutColumn>,
    /// The query that fills a materialized view.
    pub query: Option<String>,
    /// The other tables through which some of its rows can be read, by partitioning or
    /// inheritance. Its ancestors come first.
    pub relatives: Vec<TableName>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LayoutColumn {
    pub name: String,
    /// Left out of `*`.
    pub hidden: bool,
    /// The expression that computes it.
    pub generated: Option<String>,
}
