//! The people, products and other things that some statements name.

use researchx_core::Phase;
use researchx_core::text::{one_line, shortened};
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Form, ModelCall};
use crate::role_models::Role;
use crate::spec::Spec;

#[derive(Debug, Serialize)]
pub(crate) struct FindEntities {
    pub(crate) statements: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Found {
    pub(crate) entities: Vec<NamedEntity>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct NamedEntity {
    pub name: String,
    pub kind: String,
}

impl Record for Found {
    const KIND: &'static str = "entities";
}

impl ModelCall for FindEntities {
    const NAME: &'static str = "Entities";
    const TEMPLATE: &'static str = include_str!("../../prompts/entities.txt");
    const ROLE: Role = Role::Writer;
    const PHASE: Phase = Phase::Extracting;
    const FALLBACK: &'static str = "Entities were found by rule";

    type Reply = Found;
    type Output = Found;

    fn passages(&self) -> Vec<String> {
        self.statements.iter().map(|statement| shortened(statement, 500)).collect()
    }

    fn prepare(&self, _: &Spec, form: &mut Form) {
        form.reply_tokens = 800;
    }

    /// A kind is one word, since nothing checks it.
    fn read(&self, reply: Found, _: usize, _: &mut Vec<String>) -> Found {
        let tidied = |NamedEntity { name, kind }| NamedEntity {
            name: one_line(&name),
            kind: kind.to_lowercase().chars().take_while(|c| c.is_alphabetic()).take(20).collect(),
        };
        Found { entities: reply.entities.into_iter().map(tidied).collect() }
    }
}
