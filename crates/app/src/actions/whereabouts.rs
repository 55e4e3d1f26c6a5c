//! Which workspace a link leads to.

use researchx_core::{Result, RunId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Access, Action, Context, Effects, Route};

/// Says which of your workspaces hold something. Whatever is in the trash, or in one that is not yours, is in none.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Locate {
    /// That of a run, task, chat, review, comparison, note or the like.
    pub id: Option<String>,
    /// A collection's name, which several workspaces may use.
    pub collection: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Whereabouts {
    /// Their ids.
    pub workspaces: Vec<String>,
}

impl Action for Locate {
    type Output = Whereabouts;
    const NAME: &'static str = "workspaces.locate";
    const ACCESS: Access = Access::User;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/whereabouts");

    async fn run(self, context: Context<'_>) -> Result<Whereabouts> {
        let database = &context.app.database;
        let mut holders = Vec::new();
        // Every id is spelled as a run's is.
        if let Some(id) = self.id.and_then(|id| RunId::try_from(id).ok()) {
            holders.extend(database.workspace_of(&id).await?);
            holders.extend(database.workspace_of_record(id.as_str()).await?);
            holders.extend(database.workspace_of_task(id.as_str()).await?);
        }
        let mut workspaces = Vec::new();
        for membership in context.actor.memberships(database).await? {
            let mut is_there = holders.contains(&membership.id);
            if let Some(name) = &self.collection {
                let collections = database.workspace(&membership.id).collections().await?;
                is_there |= collections.iter().any(|collection| collection.name == *name);
            }
            if is_there {
                workspaces.push(membership.id);
            }
        }
        Ok(Whereabouts { workspaces })
    }
}
