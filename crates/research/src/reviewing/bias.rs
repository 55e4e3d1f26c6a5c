//! What a trial's report says on each domain of its risk of bias.

use std::collections::BTreeMap;

use researchx_core::Result;
use researchx_screen::{Assessment, Domain};
use researchx_workflow::Done;

use crate::calls::bias::{AssessBias, MOST_QUOTES};
use crate::evidence::Excerpt;
use crate::executor::Ranking;
use crate::fallback::aspects::AspectQuery;
use crate::methodology::Aspect;
use crate::steps::cards::FindCards;
use crate::steps::sift::Sift;
use crate::{ReadSource, RoleModels, Services};

const CARDS: usize = 35;

/// The terms in which CONSORT asks trials to report on it.
fn cues(domain: Domain) -> &'static str {
    match domain {
        Domain::Randomisation => {
            "randomly, randomisation, randomization, random number*, computer-generated, sequence, allocat*, conceal*, \
             sealed, opaque, stratif*, block*, baseline characteristics"
        }
        Domain::Deviations => {
            "blind*, double-blind*, mask*, identical, open-label, unblinded, intention-to-treat, intention to treat, \
             intent-to-treat, per-protocol, per protocol, adherence, compliance, crossed over"
        }
        Domain::MissingData => {
            "lost to follow*, loss to follow*, withdr*, dropped out, dropout*, drop-out*, missing, imput*, discontinued, \
             completed the, attrition, carried forward"
        }
        Domain::Measurement => {
            "assessor*, adjudicat*, unaware, blinded to, masked to, independent*, validated, self-report*, was measured, \
             were measured, was assessed, were assessed, was defined"
        }
        Domain::Selection => {
            "registered, registration, clinicaltrials*, isrctn*, prespecified, pre-specified, predefined, a priori, \
             analysis plan, post hoc, post-hoc, primary outcome*, primary endpoint*, primary end point*"
        }
    }
}

impl Services {
    /// The quotes for each domain, and the writer's proposal if there is a writer.
    pub async fn appraise(
        &self,
        role_models: &RoleModels,
        question: &str,
        text: &ReadSource,
    ) -> Result<Done<BTreeMap<Domain, Assessment>>> {
        let (executor, origin) = (self.executor_with(role_models.clone(), question)?, &text.0.origin);
        let aspects = Domain::ALL.iter().map(|&domain| Aspect::new(domain.as_str(), cues(domain))).collect();
        let sift =
            Sift { query: AspectQuery { aspects, ..AspectQuery::default() }, scope: vec![(origin.clone(), None)] };
        let queries = Domain::ALL.iter().map(|&domain| cues(domain).into()).collect();
        let find = FindCards { queries, pool: vec![origin.clone()], limit: CARDS, ranking: Ranking::Keywords };
        let (sifted, cards) = (executor.perform(sift).await?.output.0, executor.perform(find).await?.output.0);

        let mut done = Done::from(BTreeMap::new());
        let opinions = executor.consult(AssessBias { cards: cards.clone() }, &mut done).await?;
        for (&domain, by_rule) in Domain::ALL.iter().zip(sifted) {
            let opinion = opinions.iter().flat_map(|all| &all.domains).find(|one| one.domain == domain);
            let sentences = opinion
                .iter()
                .flat_map(|one| &one.sentences)
                .map(|words| words.trim())
                .filter(|words| !words.is_empty());
            let chosen: Vec<Excerpt> =
                sentences.filter_map(|words| cards.iter().find_map(|card| card.excerpt.part(words))).collect();
            let quotes = if chosen.is_empty() { by_rule } else { chosen };
            let quotes = quotes.iter().take(MOST_QUOTES).map(|quote| quote.cited(String::new())).collect();
            done.output
                .insert(domain, Assessment { quotes, proposed: opinion.map(|one| one.risk), ..Assessment::default() });
        }
        Ok(done)
    }
}
