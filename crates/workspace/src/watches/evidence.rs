//! The quotes on which a workspace's claims about a watch's subject rest.

use researchx_core::{AttachedQuote, Result};
use researchx_research::Engine;
use researchx_retrieve::Gist;
use researchx_store::Workspace;

use super::Subject;
use crate::knowledge::{KnownClaim, Names, everything, unlearned};

/// A claim is on a topic if it has this share of the topic's terms.
pub(super) const TOPIC_SHARE: f32 = 0.6;

/// The newest first. A completed run counts at once, whether or not its claims have been taken into the knowledge.
pub async fn quotes_on(
    workspace: &Workspace,
    engine: &Engine,
    subject: &Subject,
    query: &str,
) -> Result<Vec<AttachedQuote>> {
    let (entities, claims) = everything(workspace).await?;
    let (topic, names) = (Gist::of(query), Names::of(&entities));
    let is_on_subject = |text: &str| match subject {
        Subject::Topic { .. } => topic.share_in(&Gist::of(text)) >= TOPIC_SHARE,
        Subject::Entity { entity } => names.mentioned_in(text).contains(entity),
        Subject::Claim { claim } => claims.iter().any(|listed| listed.claim.id == *claim && listed.claim.text == text),
    };
    let evidence = |claim: KnownClaim| claim.evidence.into_iter().map(|testimony| testimony.quote);

    let mut quotes = Vec::new();
    for id in unlearned(workspace, usize::MAX).await? {
        let Some(run) = workspace.result(&id).await? else { continue };
        let relevant = run.claims.iter().filter(|claim| is_on_subject(&claim.text));
        let found: Vec<_> = relevant.flat_map(|claim| evidence(KnownClaim::new(run.attached(claim), None))).collect();
        if !found.is_empty() {
            // A web page that was read from the library is the user's own too, which only the run's journal records.
            let readings = engine.readings(&id).await?;
            let is_own = |url: &str| readings.iter().any(|reading| reading.url() == url && reading.is_own());
            quotes.extend(
                found.into_iter().map(|quote| AttachedQuote { is_own: quote.is_own || is_own(&quote.url), ..quote }),
            );
        }
    }
    for listed in &claims {
        let is_wanted = match subject {
            Subject::Claim { claim } => listed.claim.id == *claim,
            _ => is_on_subject(&listed.claim.text),
        };
        if is_wanted {
            quotes.extend(evidence(listed.claim.body.clone()));
        }
    }
    Ok(quotes)
}
