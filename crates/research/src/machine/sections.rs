//! The sections of a report, and who writes each: a model, or the extractive fallback.

use std::ops::Range;

use researchx_core::report::Figure;
use researchx_core::{FactRuling, SubQuestion, WorkerState};
use researchx_retrieve::{Comparison, Query};
use researchx_workflow::{Replayed, join};

use super::claims::Kept;
use super::evidence::{Ranking, find_cards, select, select_answer};
use super::gather::by_rank;
use super::news;
use super::planning::Study;
use super::replay::Replay;
use super::writing::{Material, Piece, Prose, WORDS_A_CLAIM, write};
use crate::calls::section::Setting;
use crate::evidence::{Evidence, Excerpt, Origin};
use crate::fallback::aspects::AspectQuery;
use crate::fallback::cues::NO_RESULT;
use crate::fallback::plan;
use crate::methodology::{Aspect, Part};
use crate::steps::sift::Sift;

/// A section before the repeats between sections are taken out. It is left out if it is empty and has no remark.
pub(crate) struct Section {
    pub(super) heading: String,
    pub(super) level: u8,
    pub(super) body: Body,
    pub(super) remark: Option<String>,
    pub(super) ruling: Option<FactRuling>,
}

impl Section {
    pub(super) fn new(heading: &str, body: Body) -> Self {
        Self { heading: heading.into(), level: 1, body, remark: None, ruling: None }
    }
}

pub(super) enum Body {
    /// Checked claims, but for those that the report has made before.
    UnlessRepeated(Vec<Kept>),
    /// Sources' sentences, best first, of which the first `most` that repeat nothing are used.
    Extracted {
        sentences: Vec<Excerpt>,
        most: usize,
    },
    /// Claims that must stand here even if the report has said them before.
    Fixed(Vec<Kept>),
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<Slot>>,
    },
    /// A table of dates and what happened then.
    Timeline {
        columns: Vec<String>,
        rows: Vec<Vec<Slot>>,
    },
    /// Plots, after a table of the numbers that they are drawn from, if there is one. Each row has its study's key.
    Plots {
        columns: Vec<String>,
        rows: Vec<(String, Vec<Slot>)>,
        figures: Vec<Figure>,
    },
    /// Paragraphs, lists, tables and code, as a writer arranged them.
    Prose(Prose),
}

pub(super) enum Slot {
    Label(String),
    /// `None` where it was looked for and not found.
    Claim(Option<Kept>),
    Ruling(FactRuling),
    /// What was written here failed its checks.
    Blank,
}

impl Slot {
    pub(super) fn claim(&self) -> Option<&Kept> {
        if let Self::Claim(kept) = self { kept.as_ref() } else { None }
    }
}

impl Body {
    /// A model's prose if there is any, and else the sources' sentences.
    pub(super) fn either(prose: Option<Prose>, sentences: &[Excerpt], most: usize) -> Self {
        prose.map_or_else(|| Self::Extracted { sentences: sentences.to_vec(), most }, Self::Prose)
    }
}

/// A section that a procedure has planned by itself, for a model to write.
pub(super) struct Planned<'p> {
    pub(super) heading: &'p str,
    /// Instructions for the writer.
    pub(super) covers: String,
    /// Its length.
    pub(super) claims: usize,
    /// What fetches its cards from `pool`.
    pub(super) queries: Vec<String>,
    pub(super) pool: &'p [Origin],
    /// What other sections have found, if it draws on them.
    pub(super) findings: Vec<Material<'p>>,
}

/// A heading with the sentences that could go under it.
pub(super) type Extract = (String, Vec<Excerpt>);

impl Study<'_> {
    /// The section as a model writes it, which is empty if the sources lack it. None where their sentences must stand in.
    pub(super) fn prose(&self, replay: &mut Replay, id: &str, planned: Planned) -> Replayed<Option<Prose>> {
        let Planned { heading, covers, claims, queries, pool, findings } = planned;
        if self.writer.is_none() {
            return Ok(None);
        }
        news::outlined(replay, id, heading);
        replay.working(id, heading, WorkerState::Writing, |replay| {
            let (cards_id, limit) = (format!("write/{id}"), self.methodology.reading.cards);
            let cards = find_cards(replay, &cards_id, &queries, pool, limit, Ranking::Meaning)?;
            news::found(replay, id, cards.iter().map(|card| &card.excerpt));
            let material: Vec<_> = findings.into_iter().chain(cards.iter().map(Material::Card)).collect();
            let setting = Setting::Report(vec![heading.into()]);
            let piece = Piece { heading: heading.into(), covers, words: claims * WORDS_A_CLAIM, setting };
            let (written, coverage) = write(replay, id, piece, None, &material)?;
            if coverage.is_some() {
                news::written(replay, id, heading, &written.prose);
            }
            Ok(coverage.map(|_| written.prose))
        })
    }

    /// The evidence for the whole question in all that was read.
    pub(super) fn overall<'a>(&self, replay: &mut Replay<'a>, pool: &[Origin]) -> Replayed<&'a Evidence> {
        let evidence = select(replay, "all", &self.query(&replay.topic), pool)?;
        note(replay, evidence, pool);
        Ok(evidence)
    }

    /// Like [`overall`](Self::overall), where the first sentences are to be the answer. The run falls short if they are not.
    pub(super) fn quoted_answer<'a>(&self, replay: &mut Replay<'a>, pool: &[Origin]) -> Replayed<&'a Evidence> {
        let evidence = select_answer(replay, "all", &self.query(&replay.topic), pool)?;
        note(replay, evidence, pool);
        // A comparison, or a question of several parts, is answered part by part.
        let is_simple = Comparison::of(&replay.topic).is_none() && plan::parts(&replay.topic).len() == 1;
        if evidence.is_doubtful && evidence.missing.is_empty() && is_simple {
            replay.falls_short(replay.messages().text("outcome.nearest"));
        }
        Ok(evidence)
    }

    /// A summary that answers each part of the question in turn, and those parts with their sentences.
    pub(super) fn extracted_summary(
        &self,
        replay: &mut Replay,
        pool: &[Origin],
        overall: &Evidence,
    ) -> Replayed<(Section, Vec<Extract>)> {
        let (outline, topic) = (&self.methodology.outline, replay.topic.clone());
        if let Some(comparison) = Comparison::of(&topic) {
            return self.compared(replay, &comparison, pool, overall);
        }
        let asked = plan::parts(&topic);
        let parts = if asked.len() > 1 && !overall.sentences.is_empty() {
            extracts(replay, asked, pool)?
        } else {
            vec![(outline.findings.heading.clone(), overall.sentences.clone())]
        };
        let sentences = by_rank(&parts.iter().map(|(_, sentences)| sentences.clone()).collect::<Vec<_>>());
        let body = Body::Extracted { sentences, most: outline.summary.claims.max(parts.len()) };
        // What does not seem to answer, or is on another name or year, must not be headed as if it did.
        let is_doubted = overall.is_doubtful && parts.len() == 1 && outline.summary.heading == "Answer";
        let heading =
            if is_doubted || !overall.missing.is_empty() { "Nearest evidence" } else { &outline.summary.heading };
        Ok((Section::new(heading, body), parts))
    }

    /// A summary of the sentences that make the comparison, or else of each side's best, and then all of those.
    fn compared(
        &self,
        replay: &mut Replay,
        comparison: &Comparison,
        pool: &[Origin],
        overall: &Evidence,
    ) -> Replayed<(Section, Vec<Extract>)> {
        let outline = &self.methodology.outline;
        let mut parts = extracts(replay, plan::sides(comparison), pool)?;
        let direct: Vec<_> = overall.sentences.iter().filter(|one| comparison.is_made_by(&one.text)).cloned().collect();
        let each = by_rank(&parts.iter().map(|(_, sentences)| sentences.clone()).collect::<Vec<_>>());
        for (side, _) in
            parts.iter().filter(|(_, sentences)| sentences.is_empty() && direct.is_empty() && !each.is_empty())
        {
            replay.falls_short(replay.messages().say("outcome.one_side", &[("subject", &side)]));
        }
        let remark =
            (direct.is_empty() && !each.is_empty()).then(|| replay.messages().text("remark.no_comparison").into());
        // What each side is good for comes nearer to a choice than a sentence that happens to have both.
        let (lead, rest) = each.split_at(if comparison.is_choice { each.len().min(parts.len()) } else { 0 });
        let sentences = [lead, &direct[..direct.len().min(outline.summary.claims)], rest].concat();
        let most = outline.summary.claims.max(parts.len() + direct.len().min(1));
        parts.push((outline.findings.heading.clone(), direct));
        Ok((Section { remark, ..titled(&outline.summary, Body::Extracted { sentences, most }) }, parts))
    }

    /// The sentences of `scope` that have the cues of one aspect.
    pub(super) fn on_aspect(&self, replay: &mut Replay, id: &str, cues: &str, scope: &Scope) -> Replayed<Vec<Kept>> {
        let most = self.methodology.outline.findings.claims.max(2);
        let sought = AspectQuery {
            topic: replay.topic.clone(),
            aspects: vec![Aspect { avoid: NO_RESULT.into(), ..Aspect::new(id, cues) }],
            stands_alone: true,
            subject: None,
        };
        Ok(sift_for_one(replay, id, sought, scope)?.iter().take(most).map(Kept::quoting).collect())
    }
}

fn note<'a>(replay: &mut Replay<'a>, evidence: &'a Evidence, pool: &[Origin]) {
    replay.notes.evidence.extend(&evidence.sentences);
    if !evidence.missing.is_empty() && !pool.is_empty() {
        let missing = evidence.missing.join(replay.messages().text("format.or"));
        replay.warn(replay.messages().say("outcome.unmentioned", &[("words", &missing)]));
        replay.notes.is_partial |= !evidence.passages.is_empty();
    }
}

fn extracts(replay: &mut Replay, parts: Vec<SubQuestion>, pool: &[Origin]) -> Replayed<Vec<Extract>> {
    join(parts.into_iter().zip(1..).map(|(part, number)| {
        let query = Query { focus: part.question, ..Query::plain(&replay.topic) };
        Ok((part.heading, select_answer(replay, &format!("part/{number}"), &query, pool)?.sentences.clone()))
    }))
}

/// Passages, or whole sources where there is no range.
pub(super) type Scope = [(Origin, Option<Range<usize>>)];

pub(super) fn within<'e>(passages: impl IntoIterator<Item = &'e Excerpt>) -> Vec<(Origin, Option<Range<usize>>)> {
    passages.into_iter().map(|passage| (passage.origin.clone(), Some(passage.range.clone()))).collect()
}

pub(super) fn throughout(sources: &[Origin]) -> Vec<(Origin, Option<Range<usize>>)> {
    sources.iter().map(|origin| (origin.clone(), None)).collect()
}

/// The sources of `excerpts`, each once.
pub(super) fn sources_of<'e>(excerpts: impl IntoIterator<Item = &'e Excerpt>) -> Vec<Origin> {
    by_rank(&[excerpts.into_iter().map(|excerpt| excerpt.origin.clone()).collect()])
}

/// The best sentences for each aspect that is sought.
pub(super) fn sift<'a>(
    replay: &mut Replay<'a>,
    id: &str,
    sought: AspectQuery,
    scope: &Scope,
) -> Replayed<&'a [Vec<Excerpt>]> {
    Ok(&replay.step(&format!("sift/{id}"), || Sift { query: sought.clone(), scope: scope.to_vec() })?.0)
}

/// Like [`sift`], for a query with one aspect.
pub(super) fn sift_for_one<'a>(
    replay: &mut Replay<'a>,
    id: &str,
    sought: AspectQuery,
    scope: &Scope,
) -> Replayed<&'a [Excerpt]> {
    Ok(sift(replay, id, sought, scope)?.first().map_or(&[], Vec::as_slice))
}

pub(super) fn titled(part: &Part, body: Body) -> Section {
    Section::new(&part.heading, body)
}
