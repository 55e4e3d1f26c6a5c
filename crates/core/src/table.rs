//! A table in a report. Whatever a cell says of the world is a claim.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Table {
    pub columns: Vec<String>,
    /// Each has one cell for each column.
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Cell {
    /// A name, title, date or count, which no model wrote unguarded.
    Label { text: String },
    /// Ids of claims, at least one.
    Claims { claims: Vec<String> },
    /// It was looked for, and no source that was read gives it.
    NotFound,
}
