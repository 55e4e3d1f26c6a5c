//! Filling and browsing a workspace's knowledge.

mod canvas_notes;
mod claims;
mod entities;
mod graph;

use researchx_core::{Paging, Result, RunId};
pub use researchx_workspace::knowledge::canvas::{Canvas, CanvasNote, Group, Place};
pub use researchx_workspace::knowledge::graph::{Edge, EdgeKind, Graph, Node, NodeKind};
pub use researchx_workspace::knowledge::{
    Entity, Knowledge, KnownClaim, Learned, ListedClaim, ListedEntity, Stance, Testimony,
};
use researchx_workspace::knowledge::{Learning, unlearned};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::canvas_notes::{CreateCanvasNote, DeleteCanvasNote, UpdateCanvasNote};
pub use self::claims::{CreateClaim, DeleteClaim, GetClaim, UpdateClaim};
pub use self::entities::{CreateEntity, DeleteEntity, GetEntity, MergeEntities, UpdateEntity};
pub use self::graph::{Arrange, GetGraph};
use crate::action::describe;
use crate::settings::agents::ENTITIES;
use crate::{Access, Action, Context, Descriptor, Effects, Route};

const RUNS_A_CALL: usize = 10;

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<Learn>(),
        describe::<GetKnowledge>(),
        describe::<CreateEntity>(),
        describe::<GetEntity>(),
        describe::<UpdateEntity>(),
        describe::<MergeEntities>(),
        describe::<DeleteEntity>(),
        describe::<CreateClaim>(),
        describe::<GetClaim>(),
        describe::<UpdateClaim>(),
        describe::<DeleteClaim>(),
        describe::<GetGraph>(),
        describe::<Arrange>(),
        describe::<CreateCanvasNote>(),
        describe::<UpdateCanvasNote>(),
        describe::<DeleteCanvasNote>(),
    ]
}

/// Takes the checked claims of a run or a chat into the workspace's knowledge, and finds their entities. With neither,
/// it takes the newest 10 completed runs that have not been taken yet.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Learn {
    pub run: Option<RunId>,
    pub chat: Option<String>,
    /// Finds entities without a model.
    #[serde(default)]
    pub by_rule: bool,
}

impl Action for Learn {
    type Output = Learned;
    const NAME: &'static str = "knowledge.learn";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/knowledge/learn");

    async fn run(self, context: Context<'_>) -> Result<Learned> {
        let mut runs = Vec::from_iter(self.run);
        if runs.is_empty() && self.chat.is_none() {
            runs = unlearned(context.workspace(), RUNS_A_CALL + 1).await?;
        }
        let (mut reader, mut warnings) = (None, Vec::new());
        if !self.by_rule && (self.chat.is_some() || !runs.is_empty()) {
            match context.chat_agent(ENTITIES, None).await {
                Ok(chat_agent) => {
                    warnings.extend(crate::role_models::cloud_note(&chat_agent.role_models));
                    reader = chat_agent.role_models.writer.filter(|_| !chat_agent.is_weak);
                }
                Err(error) => warnings.push(format!("Entities were found by rule: {error}.")),
            }
        }
        let mut learning = Learning::new(&context.runtime.services, context.actor.user(), reader);
        for id in runs.iter().take(RUNS_A_CALL) {
            learning.of_run(&context.runtime.engine(), &context.ended(id).await?).await?;
        }
        if let Some(chat) = self.chat {
            for turn in context.turns(&context.workspace().record(&chat).await?, 0).await? {
                learning.of_turn(&chat, &turn.text, &turn.sentences()).await?;
            }
        }
        let learned = learning.finish().await?;
        Ok(Learned { has_more: runs.len() > RUNS_A_CALL, warnings: [warnings, learned.warnings].concat(), ..learned })
    }
}

/// Lists the workspace's entities and checked claims, with their ids.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GetKnowledge {
    /// Only what has all of these words.
    pub text: Option<String>,
    /// Only the claims that mention the entity of this id.
    pub entity: Option<String>,
    /// Of each kind. The default is 100.
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
}

impl Action for GetKnowledge {
    type Output = Knowledge;
    const NAME: &'static str = "knowledge.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/knowledge");

    async fn run(self, context: Context<'_>) -> Result<Knowledge> {
        let limit = Paging::new(self.limit, None)?.limit;
        Knowledge::of(context.workspace(), self.text, self.entity, limit).await
    }

    fn brief(known: &Knowledge) -> Option<String> {
        let entities = known.entities.iter().take(15).map(|it| format!("entity:{} {}\n", it.entity.id, it.entity.name));
        let claims =
            known.claims.iter().map(|it| format!("claim:{} {} ({})\n", it.claim.id, it.claim.text, it.claim.verdict));
        Some(entities.chain(claims).collect())
    }
}
