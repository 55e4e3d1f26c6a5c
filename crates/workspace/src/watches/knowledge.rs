//! Telling of the claims and entities that have joined the workspace's knowledge since a watch's last check.

use std::collections::HashSet;

use researchx_core::Result;
use researchx_core::text::counted;
use researchx_retrieve::Gist;

use super::checking::{Check, Finding, Seen};
use super::evidence::TOPIC_SHARE;
use super::hits::NewlyKnown;
use super::{News, Subject};
use crate::knowledge::{ListedClaim, everything};

/// Of each kind, in one hit. Its summary counts them all.
const MOST_LISTED: usize = 20;
const MOST_QUOTED: usize = 3;

impl Check<'_> {
    /// All that is new on the subject makes one hit, since a single run can bring hundreds of claims.
    pub(super) async fn knowledge(&mut self, seen: &mut Seen) -> Result<()> {
        if !self.wants(News::Knowledge) {
            seen.known_until = Some(researchx_store::now());
            return Ok(());
        }
        let (mut entities, mut claims) = everything(&self.services.workspace).await?;
        let since = seen.known_until.or(self.watch.checked_at).unwrap_or(self.watch.created_at);
        let latest = claims.iter().map(|it| it.claim.created_at).chain(entities.iter().map(|it| it.created_at)).max();
        seen.known_until = latest.max(Some(since));
        self.checked += usize::from(latest.is_some());

        let topic = Gist::of(&self.watch.query);
        let is_on_topic = |text: &str| topic.share_in(&Gist::of(text)) >= TOPIC_SHARE;
        claims.retain(|listed| match &self.watch.subject {
            Subject::Entity { entity } => listed.entities.contains(entity),
            Subject::Topic { .. } | Subject::Claim { .. } => is_on_topic(&listed.claim.text),
        });
        let named: HashSet<String> = claims.iter().flat_map(|listed| listed.entities.clone()).collect();
        // A check that was cut off may have told of some already.
        let told: HashSet<String> = self.hits.iter().flat_map(|hit| &hit.known).map(|it| it.id.clone()).collect();
        claims.retain(|listed| listed.claim.created_at > since && !told.contains(&listed.claim.id));
        entities.retain(|entity| {
            let is_new = entity.created_at > since && !told.contains(&entity.id);
            is_new && (named.contains(&entity.id) || entity.names().any(|name| is_on_topic(name)))
        });
        if claims.is_empty() && entities.is_empty() {
            return Ok(());
        }

        let summary = summary(claims.len(), entities.len());
        let mut known = Vec::new();
        for ListedClaim { claim, .. } in claims.iter().take(MOST_LISTED) {
            known.push(NewlyKnown { id: claim.id.clone(), text: claim.text.clone(), verdict: Some(claim.verdict) });
        }
        for entity in entities.iter().take(MOST_LISTED) {
            known.push(NewlyKnown { id: entity.id.clone(), text: entity.name.clone(), verdict: None });
        }
        let quoted = claims.iter().take(MOST_QUOTED).filter_map(|listed| listed.claim.evidence.first());
        let after = quoted.map(|testimony| testimony.quote.clone()).collect();
        let finding = Finding { news: News::Knowledge, summary, before: Vec::new(), after };
        self.report_known(finding, known).await
    }
}

fn summary(claims: usize, entities: usize) -> String {
    let mut parts = Vec::new();
    if claims > 0 {
        parts.push(counted(claims, "new claim"));
    }
    if entities > 0 {
        parts.push(format!("{entities} new {}", if entities == 1 { "entity" } else { "entities" }));
    }
    format!("The knowledge has {} on it.", parts.join(" and "))
}
