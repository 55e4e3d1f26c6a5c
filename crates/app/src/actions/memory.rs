//! Seeing and clearing what is remembered of earlier runs.

use researchx_core::{Error, Result, Role, RunId};
pub use researchx_library::{MemoryScope, Remembered};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::registry::describe;
use crate::{Action, Context, Descriptor, Effects};

pub(crate) fn descriptors() -> Vec<Descriptor> {
    vec![describe::<ListMemories>(), describe::<Forget>()]
}

/// Lists the runs that this workspace remembers, newest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListMemories {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MemoryList {
    /// As it is configured now.
    pub scope: MemoryScope,
    pub memories: Vec<Remembered>,
}

impl Action for ListMemories {
    type Output = MemoryList;
    const NAME: &'static str = "memory.list";
    const LEAST_ROLE: Role = Role::Viewer;
    const EFFECTS: Effects = Effects::NONE;

    async fn run(self, context: Context<'_>) -> Result<MemoryList> {
        Ok(MemoryList { scope: context.app.settings.memory.scope, memories: context.app.services.memory.list().await? })
    }
}

/// Keeps later runs from reusing one run, or any. The runs themselves stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forget {
    /// The default is every run.
    pub id: Option<RunId>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Forgotten {
    pub forgotten: usize,
}

impl Action for Forget {
    type Output = Forgotten;
    const NAME: &'static str = "memory.forget";
    const LEAST_ROLE: Role = Role::Editor;
    const EFFECTS: Effects = Effects::NONE.writes();

    async fn run(self, context: Context<'_>) -> Result<Forgotten> {
        match (context.app.services.memory.forget(self.id.as_ref()).await?, self.id) {
            (0, Some(id)) => Err(Error::not_found(
                format!("run `{id}` is not remembered"),
                "`researchx memory list` shows those that are.",
            )),
            (forgotten, _) => Ok(Forgotten { forgotten }),
        }
    }
}
