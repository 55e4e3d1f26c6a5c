//! The procedure that checks a person's wording of one claim. It has the checks that a model's wording has, but nothing
//! is mended or removed.

use researchx_core::report::Block;
use researchx_core::{Claim, Run, Source, Verdict};
use researchx_workflow::{Journal, Replayed};

use super::Next;
use super::claims::Kept;
use super::evidence::{Ranking, find_cards};
use super::replay::Replay;
use super::writing::{Material, examine_alone};
use crate::arithmetic::{mentions, sums_in};
use crate::earlier::excerpt_of;
use crate::evidence::{Excerpt, Origin, Page};
use crate::prose::{Kind, Statement};
use crate::ruling::{Checked, Ruling};
use crate::spec::Spec;
use crate::steps::cards::Card;

/// How many more passages are tried if a fact's own quotes do not bear out its new wording.
const MORE_PASSAGES: usize = 2;

/// New wording for a claim of `run`, whose sources are `pages`.
pub(crate) struct Rewording<'r> {
    pub(crate) run: &'r Run,
    pub(crate) pages: &'r [Page],
    pub(crate) claim: &'r Claim,
    pub(crate) kind: Kind,
    pub(crate) text: &'r str,
}

impl Rewording<'_> {
    /// What is next, which in the end is the claim with its new wording and verdict, and the warnings of its checks.
    pub(crate) fn next(&self, spec: &Spec, journal: &Journal) -> Next<(Claim, Vec<String>)> {
        let mut replay = Replay::new(spec, journal);
        // Reasoning may use the figures and names of the person's own case.
        let situation = self.run.plan.iter().flat_map(|plan| &plan.situation);
        for said in situation.chain(self.run.clarifications.iter().filter_map(|point| point.answer.as_ref())) {
            replay.topic = format!("{} {said}", replay.topic);
        }
        let checked = self.check(&mut replay).map(|kept| (self.reworded(&kept), replay.steps.warnings.clone()));
        replay.steps.next(checked, None)
    }

    fn check(&self, replay: &mut Replay) -> Replayed<Kept> {
        let statement = self.statement();
        let cards: Vec<Card> = self.quotes(self.claim).iter().map(Card::of).collect();
        let premises = self.premises();
        let mut material: Vec<Material> = cards.iter().map(Material::Card).collect();
        material.extend(premises.iter().map(|kept| Material::Finding(kept, "this report".into())));
        let first = examine_alone(replay, "own", &statement, &material)?;
        if self.kind != Kind::Fact || first.ruling.verdict == Verdict::Supported {
            return Ok(first);
        }

        // Only cited sources are searched, since only their standing has been looked into.
        let cited = self.run.cited_sources();
        let origins = self.pages.iter().map(|page| &page.origin);
        let pool: Vec<Origin> =
            origins.filter(|origin| cited.iter().any(|source| is_of(source, origin))).cloned().collect();
        let found = find_cards(replay, "more", &[self.text.to_owned()], &pool, MORE_PASSAGES, Ranking::Keywords)?;
        let wider: Vec<Material> = found.iter().chain(&cards).map(Material::Card).collect();
        let second = examine_alone(replay, "wider", &statement, &wider)?;
        let is_better = second.ruling.verdict == Verdict::Supported
            || (first.ruling.verdict == Verdict::Unsupported && !second.ruling.verdict.fails());
        Ok(if is_better { second } else { first })
    }

    fn statement(&self) -> Statement {
        let cell = self.run.document.blocks().find_map(|block| match block {
            Block::Table { table } => table.labels_of(&self.claim.id),
            _ => None,
        });
        let subject = cell.map(|(row, column)| format!("{row}, {column}")).unwrap_or_default();
        let is_analysis = self.kind == Kind::Analysis;
        // Reasoning keeps the sums whose results it still gives, and may spell out new ones.
        let mut sums = if is_analysis { [self.old_sums(), sums_in(self.text)].concat() } else { Vec::new() };
        sums.retain(|sum| sum.rsplit_once("= ").is_some_and(|(_, result)| !mentions(self.text, &[result]).is_empty()));
        sums.dedup();
        Statement { kind: self.kind, subject, cites_situation: is_analysis, sums, ..Statement::fact(self.text) }
    }

    /// A report of an earlier release has its sums only in its reasons.
    fn old_sums(&self) -> Vec<String> {
        if self.claim.sums.is_empty() { sums_in(&self.claim.reason) } else { self.claim.sums.clone() }
    }

    fn quotes(&self, claim: &Claim) -> Vec<Excerpt> {
        claim.citations.iter().filter_map(|citation| excerpt_of(self.run, self.pages, citation)).collect()
    }

    /// Those that stand. One that has failed after an edit of its own bears nothing out.
    fn premises(&self) -> Vec<Kept> {
        let kept = |premise: &Claim| {
            let ruling = Ruling::certain(premise.verdict, &premise.reason);
            Kept::new(&premise.text, Checked { ruling, quotes: self.quotes(premise) })
        };
        let premises = self.claim.premises.iter().filter_map(|id| self.run.claim(id));
        premises.filter(|premise| !premise.verdict.fails()).map(kept).collect()
    }

    /// Wording that fails keeps the old quotes and sums, so that a reader can see why, and the next edit can go by them.
    fn reworded(&self, kept: &Kept) -> Claim {
        let cite = |quote: &Excerpt| {
            let source = self.run.sources.iter().find(|source| is_of(source, &quote.origin))?;
            Some(quote.cited(source.id.clone()))
        };
        let (messages, mut claim) = (self.run.messages(), self.claim.clone());
        claim.text = self.text.to_owned();
        (claim.verdict, claim.confidence) = (kept.ruling.verdict, kept.ruling.confidence);
        (claim.reason, claim.verbatim) = (messages.reason(&kept.ruling.reason), kept.is_verbatim);
        claim.sums = sums_in(&kept.ruling.reason);
        if !claim.verdict.fails() {
            claim.citations = kept.quotes.iter().filter_map(cite).collect();
        } else if claim.sums.is_empty() {
            claim.sums = self.old_sums();
        }
        let remarks = kept.remarks.iter().map(|remark| messages.reason(remark));
        claim.remarks.extend(remarks.filter(|remark| !self.claim.remarks.contains(remark)));
        claim
    }
}

fn is_of(source: &Source, origin: &Origin) -> bool {
    source.url == origin.url && source.sha256 == origin.snapshot.text
}
