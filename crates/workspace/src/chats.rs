//! A chat's own record. Its turns are stored as its children.

use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::links::Link;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Chat {
    /// Empty until the first message.
    pub title: String,
    /// What every answer is drawn from, besides what is open.
    pub pins: Vec<Link>,
    /// The ids of the tasks and parts of the plan that a person made from within it. They go with it to a new workspace.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub planned: Vec<String>,
}

impl Record for Chat {
    const KIND: &'static str = "chat";
}
