//! The outline of a report, and who writes each section: a model, or the extractive twin.

use researchx_core::ReportFormat;
use researchx_retrieve::Query;

use super::claims::{self, Kept};
use super::explore::{Branch, by_rank, pooled, select};
use super::planning;
use super::replay::{Consulted, Replay, all};
use crate::Methodology;
use crate::methodology::Part;
use crate::step::{Consultation, Evidence, Excerpt, Origin, Output};

/// A section before the repeats between sections are taken out.
pub(super) struct Section {
    pub(super) heading: Heading,
    pub(super) level: u8,
    pub(super) body: Body,
}

pub(super) enum Heading {
    /// The words of the methodology, the user or a source.
    Given(String),
    /// A model's words, which give way to `otherwise` if they fail the guards.
    Proposed { text: String, otherwise: String },
}

pub(super) enum Body {
    /// Checked claims, in their order.
    Written(Vec<Kept>),
    /// Sources' sentences, best first, of which the first `most` that repeat nothing are used.
    Extracted { sentences: Vec<Excerpt>, most: usize },
}

/// The summary, then the other sections. Each is started as soon as its own sources have been read.
pub(super) fn write(replay: &mut Replay, methodology: &Methodology, branches: &[Branch]) -> Option<Vec<Section>> {
    let writer = Writer { methodology, branches };
    if replay.spec.dials.format == ReportFormat::Memo {
        return writer.memo(replay);
    }
    let summary = writer.summary(replay);
    let sections = all(branches.iter().map(|branch| writer.with_follow_ups(replay, branch)));
    Some(std::iter::once(summary?).chain(sections?.into_iter().flatten()).collect())
}

struct Writer<'w> {
    methodology: &'w Methodology,
    branches: &'w [Branch],
}

impl Writer<'_> {
    /// One piece of prose whose opening is the answer, or the best sentences for each part of the question.
    fn memo(&self, replay: &mut Replay) -> Option<Vec<Section>> {
        let (outline, pool) = (&self.methodology.outline, pooled(self.branches)?);
        let (evidence, question) = (self.overall(replay, &pool)?, &replay.spec.question);
        let mut prose =
            self.prose(replay, "memo", question, evidence, outline.summary.claims + outline.findings.claims)?;
        if !prose.is_empty() {
            let details = prose.split_off(prose.len().min(outline.summary.claims));
            return Some(vec![
                titled(&outline.summary, Body::Written(prose)),
                titled(&outline.findings, Body::Written(details)),
            ]);
        }
        let (summary, parts) = self.extracted_summary(replay, &pool, evidence)?;
        let most = if parts.len() > 1 { outline.findings.claims * 2 / 3 } else { outline.findings.claims };
        let details = parts.into_iter().map(|(heading, sentences)| Section {
            heading: Heading::Given(heading),
            level: 1,
            body: Body::Extracted { sentences, most },
        });
        Some(std::iter::once(summary).chain(details).collect())
    }

    fn summary(&self, replay: &mut Replay) -> Option<Section> {
        let (part, pool) = (&self.methodology.outline.summary, pooled(self.branches)?);
        let (evidence, question) = (self.overall(replay, &pool)?, &replay.spec.question);
        let prose = self.prose(replay, "summary", question, evidence, part.claims)?;
        if prose.is_empty() {
            Some(self.extracted_summary(replay, &pool, evidence)?.0)
        } else {
            Some(titled(part, Body::Written(prose)))
        }
    }

    /// The evidence for the whole question in all that was read.
    fn overall<'a>(&self, replay: &mut Replay<'a>, pool: &[Origin]) -> Option<&'a Evidence> {
        let question = &replay.spec.question;
        let variants = self.branches.iter().flat_map(|branch| branch.query(question).variants).collect();
        let evidence = select(replay, "all", &Query { variants, ..Query::plain(question) }, pool)?;
        replay.notes.evidence.extend(&evidence.sentences);
        if !evidence.missing.is_empty() && !pool.is_empty() {
            replay
                .notes
                .warnings
                .push(format!("No source that was read mentions “{}”.", evidence.missing.join("” or “")));
            replay.notes.is_partial |= !evidence.passages.is_empty();
        }
        Some(evidence)
    }

    /// A summary that answers each part of the question in turn, and those parts with their sentences.
    fn extracted_summary(
        &self,
        replay: &mut Replay,
        pool: &[Origin],
        overall: &Evidence,
    ) -> Option<(Section, Vec<Extract>)> {
        let (outline, question) = (&self.methodology.outline, &replay.spec.question);
        let asked = planning::parts(question);
        let parts = if asked.len() > 1 && !overall.sentences.is_empty() {
            all(asked.into_iter().zip(1..).map(|(part, number)| {
                let query = Query { focus: part.question, ..Query::plain(question) };
                Some((part.heading, select(replay, &format!("part/{number}"), &query, pool)?.sentences.clone()))
            }))?
        } else {
            vec![(outline.findings.heading.clone(), overall.sentences.clone())]
        };
        let sentences = by_rank(&parts.iter().map(|(_, sentences)| sentences.clone()).collect::<Vec<_>>());
        let body = Body::Extracted { sentences, most: outline.summary.claims.max(parts.len()) };
        Some((titled(&outline.summary, body), parts))
    }

    /// A sub-question's section, then one for each follow-up. Deeper rounds add evidence to those, not sections.
    fn with_follow_ups(&self, replay: &mut Replay, branch: &Branch) -> Option<Vec<Section>> {
        let own = self.section(replay, branch, branch.pool.as_ref()?, 1);
        let children = branch.children.as_ref()?;
        let follow_ups = all(children.iter().map(|child| self.section(replay, child, &child.whole_pool()?, 2)));
        Some(std::iter::once(own?).chain(follow_ups?).collect())
    }

    fn section(&self, replay: &mut Replay, branch: &Branch, pool: &[Origin], level: u8) -> Option<Section> {
        let (sub, findings) = (&branch.assignment.sub, &self.methodology.outline.findings);
        let is_own_pool = branch.pool.as_deref() == Some(pool);
        let id = if is_own_pool { branch.id.clone() } else { format!("{}/all", branch.id) };
        let evidence = select(replay, &id, &branch.query(&replay.spec.question), pool)?;
        replay.notes.evidence.extend(evidence.sentences.iter().take(findings.claims));
        let most = if level == 1 { findings.claims } else { findings.claims - 1 };
        let prose = self.prose(replay, &branch.id, &sub.question, evidence, most)?;
        let body = if prose.is_empty() {
            Body::Extracted { sentences: evidence.sentences.clone(), most }
        } else {
            Body::Written(prose)
        };
        let heading = match (sub.heading.clone(), branch.assignment.by_model) {
            (text, true) => Heading::Proposed { text, otherwise: format!("Findings {}", branch.id) },
            (text, false) => Heading::Given(text),
        };
        Some(Section { heading, level, body })
    }

    /// A model's checked sentences on `focus`. There are none without evidence or a model, or when none survives.
    fn prose(
        &self,
        replay: &mut Replay,
        id: &str,
        focus: &str,
        evidence: &Evidence,
        claims: usize,
    ) -> Option<Vec<Kept>> {
        if evidence.passages.is_empty() || replay.spec.cast.writer.is_none() {
            return Some(Vec::new());
        }
        let passages = &evidence.passages[..evidence.passages.len().min(self.methodology.reading.passages)];
        let call = Consultation::Write { focus: focus.into(), claims, passages: passages.to_vec() };
        let Consulted::Replied(Output::Drafted(draft)) = replay.consult(&format!("write/{id}"), call)? else {
            return Some(Vec::new());
        };
        let kept = claims::settle(replay, id, draft, passages)?;
        if kept.is_empty() {
            let warning =
                "Where none of the writer's sentences passed the checks, the sources' own sentences are used.";
            replay.notes.warnings.push(warning.into());
        }
        Some(kept)
    }
}

/// A heading with the sentences that could go under it.
type Extract = (String, Vec<Excerpt>);

fn titled(part: &Part, body: Body) -> Section {
    Section { heading: Heading::Given(part.heading.clone()), level: 1, body }
}
