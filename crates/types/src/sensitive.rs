use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Code, Error, Result};

/// A column whose values are hidden under `masked` sharing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct SensitiveColumn {
    /// `None` is the table of that name in every schema.
    pub schema: Option<String>,
    pub table: String,
    pub column: String,
}

impl std::str::FromStr for SensitiveColumn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (schema, table, column) = match text.trim().split('.').collect::<Vec<_>>()[..] {
            [table, column] => (None, table, column),
            [schema, table, column] => (Some(schema.to_owned()), table, column),
            _ => return Err(Error::new(Code::BadInput, "Write a column as TABLE.COLUMN.")),
        };
        Ok(Self { schema, table: table.into(), column: column.into() })
    }
}

impl std::fmt::Display for SensitiveColumn {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(schema) = &self.schema {
            write!(f, "{schema}.")?;
        }
        write!(f, "{}.{}", self.table, self.column)
    }
}
