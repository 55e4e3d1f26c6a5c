//! Making, changing and merging entities by hand.

use researchx_core::{Error, Result};
use researchx_store::Filed;
use researchx_workspace::bounds::{exchange, exchange_members, to_merge};
use researchx_workspace::knowledge::{Names, folded};
use researchx_workspace::watches::follow_merge;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Entity;
use crate::actions::Gone;
use crate::{Access, Action, Context, Effects, Policy, Route};

/// Makes an entity. If one is known by that name already, that one is given instead, unless the kind, an alias
/// or the note would be lost: then it fails with `CONFLICT`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateEntity {
    pub name: String,
    #[serde(default)]
    pub kind: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(default)]
    pub note: String,
}

impl Action for CreateEntity {
    type Output = Filed<Entity>;
    const NAME: &'static str = "entities.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable();
    const ROUTE: Route = Route::post("/entities");
    const POLICY: Policy = Policy::USUAL.open_to_models();

    async fn run(self, context: Context<'_>) -> Result<Filed<Entity>> {
        let (workspace, Self { name, kind, aliases, note }) = (context.workspace(), self);
        let mut entity = Entity { name, kind, aliases, note };
        entity.tidy()?;
        if let Some(id) = Names::of(&workspace.all().await?).exactly(&entity.name) {
            let known = workspace.record::<Entity>(id).await?;
            let differs = |given: &str, held: &str| !given.is_empty() && given != held;
            let is_new = |alias: &String| known.names().all(|name| folded(name) != folded(alias));
            if differs(&entity.kind, &known.kind)
                || differs(&entity.note, &known.note)
                || entity.aliases.iter().any(is_new)
            {
                let message = format!("an entity is known as {} already", entity.name);
                return Err(Error::conflict(
                    message,
                    format!("Change that one, with `researchx knowledge entity --edit {id}`."),
                ));
            }
            return Ok(known);
        }
        let entity = context.workspace().add(context.actor.user(), None, &entity).await?;
        context.undone_unless_changed(&DeleteEntity { entity: entity.id.clone() }, &entity)?;
        Ok(entity)
    }

    fn brief(entity: &Filed<Entity>) -> Option<String> {
        Some(format!("Entity {}: {}", entity.id, entity.name))
    }
}

/// Gives an entity.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetEntity {
    pub entity: String,
}

impl Action for GetEntity {
    type Output = Filed<Entity>;
    const NAME: &'static str = "entities.get";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/entities/{entity}");

    async fn run(self, context: Context<'_>) -> Result<Filed<Entity>> {
        context.workspace().record(&self.entity).await
    }
}

/// Changes an entity. What is left out stays as it is.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateEntity {
    pub entity: String,
    pub name: Option<String>,
    pub kind: Option<String>,
    /// All the aliases, in place of those that it has.
    pub aliases: Option<Vec<String>>,
    #[serde(default)]
    pub add_aliases: Vec<String>,
    #[serde(default)]
    pub remove_aliases: Vec<String>,
    pub note: Option<String>,
}

impl Action for UpdateEntity {
    type Output = Filed<Entity>;
    const NAME: &'static str = "entities.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::patch("/entities/{entity}");
    const POLICY: Policy = Policy::USUAL.open_to_models();

    async fn run(mut self, context: Context<'_>) -> Result<Filed<Entity>> {
        let change = |entity: &mut Entity| {
            exchange(&mut self.name, &mut entity.name);
            exchange(&mut self.kind, &mut entity.kind);
            exchange_members(&mut entity.aliases, &mut self.aliases, &mut self.add_aliases, &mut self.remove_aliases)?;
            exchange(&mut self.note, &mut entity.note);
            entity.tidy()
        };
        let (entity, ()) = context.editing().change(&self.entity, change).await?;
        context.undone_unless_changed(&self, &entity)?;
        Ok(entity)
    }

    fn brief(entity: &Filed<Entity>) -> Option<String> {
        CreateEntity::brief(entity)
    }
}

/// Merges entities into the first of them, which takes their names as aliases, their notes and their watches.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MergeEntities {
    pub entities: Vec<String>,
}

impl Action for MergeEntities {
    type Output = Filed<Entity>;
    const NAME: &'static str = "entities.merge";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES;
    const ROUTE: Route = Route::post("/merge/entities");

    async fn run(self, context: Context<'_>) -> Result<Filed<Entity>> {
        let ((first, rest), workspace) = (to_merge(&self.entities)?, context.workspace());
        let (merged, ()) = workspace.merge(first, rest, Entity::absorb).await?;
        follow_merge(workspace, rest, first).await?;
        Ok(merged)
    }
}

/// Deletes an entity. The claims that mention it stay.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteEntity {
    pub entity: String,
}

impl Action for DeleteEntity {
    type Output = Gone;
    const NAME: &'static str = "entities.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.undoable().checks_revision();
    const ROUTE: Route = Route::delete("/entities/{entity}");

    async fn run(self, context: Context<'_>) -> Result<Gone> {
        context.delete(&self.entity, |entity: &Entity| &entity.name).await
    }
}
