//! The entities and claims of a workspace, with the mentions that link them.

use std::collections::HashMap;

use researchx_core::Result;
use researchx_store::{Filed, QueryWords, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use super::{Entity, KnownClaim, Names, unlearned};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Knowledge {
    /// The most mentioned first.
    pub entities: Vec<ListedEntity>,
    /// Newest first.
    pub claims: Vec<ListedClaim>,
    /// How many match, listed or not.
    pub entity_count: usize,
    pub claim_count: usize,
    /// Whether `knowledge.learn` has runs to take in.
    pub has_unlearned_runs: bool,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ListedEntity {
    #[serde(flatten)]
    pub entity: Filed<Entity>,
    /// How many claims mention it.
    pub mentions: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ListedClaim {
    #[serde(flatten)]
    pub claim: Filed<KnownClaim>,
    /// The ids of those that it mentions.
    pub entities: Vec<String>,
}

impl Knowledge {
    /// What has all the words of `text`, and of the claims those that mention `entity`. It lists `limit` of each kind.
    pub async fn of(workspace: &Workspace, text: Option<String>, entity: Option<String>, limit: usize) -> Result<Self> {
        let (entities, mut claims) = everything(workspace).await?;
        let mut mentions: HashMap<String, usize> = HashMap::new();
        claims.iter().flat_map(|listed| &listed.entities).for_each(|id| *mentions.entry(id.clone()).or_default() += 1);
        let wanted = text.unwrap_or_default().to_lowercase();
        let words = QueryWords::of(&wanted)?;
        let has_words = |text: &str| {
            let lower = text.to_lowercase();
            wanted.split_whitespace().all(|part| lower.contains(part)) || words.are_in(text)
        };
        claims.retain(|listed| has_words(&listed.claim.text) && entity.iter().all(|id| listed.entities.contains(id)));
        let entities = entities.into_iter().filter(|entity| entity.names().any(|name| has_words(name)));
        let listed =
            |entity: Filed<Entity>| ListedEntity { mentions: mentions.get(&entity.id).copied().unwrap_or(0), entity };
        let mut entities: Vec<_> = entities.map(listed).collect();
        entities.sort_by_key(|listed| std::cmp::Reverse(listed.mentions));
        let (entity_count, claim_count) = (entities.len(), claims.len());
        entities.truncate(limit);
        claims.truncate(limit);
        let has_unlearned_runs = !unlearned(workspace, 1).await?.is_empty();
        Ok(Self { entities, claims, entity_count, claim_count, has_unlearned_runs })
    }
}

/// Every entity, and every claim from the newest. A claim is as new as the latest run that made it, since runs are taken
/// in late and in any order. Those of one run keep the order of its report.
pub(crate) async fn everything(workspace: &Workspace) -> Result<(Vec<Filed<Entity>>, Vec<ListedClaim>)> {
    let (entities, mut claims) = (workspace.all().await?, workspace.all::<KnownClaim>().await?);
    let dates = workspace.run_dates().await?;
    researchx_research::compute(move || {
        claims.sort_by_cached_key(|claim| {
            let asked = claim.questions.iter().map(|question| {
                question.run.as_ref().and_then(|run| dates.get(run)).copied().unwrap_or(claim.created_at)
            });
            std::cmp::Reverse(asked.max().unwrap_or(claim.created_at))
        });
        let names = Names::of(&entities);
        let listed = claims.into_iter().map(|claim| ListedClaim { entities: names.mentioned_in(&claim.text), claim });
        let listed = listed.collect();
        (entities, listed)
    })
    .await
}
