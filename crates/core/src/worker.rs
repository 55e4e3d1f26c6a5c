//! One line of inquiry within a run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Usage, named_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Worker {
    /// `2.1` follows up on `2`.
    pub id: String,
    pub question: String,
    pub state: WorkerState,
    pub queries: Vec<String>,
    /// The URLs of what it has read.
    pub finds: Vec<String>,
    /// Work that several workers share counts for each.
    pub usage: Usage,
}

named_enum! {
    pub enum WorkerState {
        Searching = "searching",
        Reading = "reading",
        Reflecting = "reflecting",
        Writing = "writing",
        Done = "done",
    }
}
