//! The methodologies that this installation has.

use researchx_core::{Dials, Result, Role};
use researchx_engine::{Card, Methodology};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Action, Context, Effects};

/// Lists the methodologies.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListMethods {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MethodList {
    pub methods: Vec<Method>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Method {
    pub id: String,
    #[serde(flatten)]
    pub card: Card,
    pub dials: Dials,
}

impl Action for ListMethods {
    type Output = MethodList;
    const NAME: &'static str = "methods.list";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, _: Context<'_>) -> Result<MethodList> {
        let methods =
            Methodology::all()?.into_iter().map(|one| Method { id: one.id, card: one.card, dials: one.dials });
        Ok(MethodList { methods: methods.collect() })
    }
}
