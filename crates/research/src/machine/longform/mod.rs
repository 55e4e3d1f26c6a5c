//! A long report by a chat model.
//!
//! ```text
//! brief ─▶ workers ─▶ outline ─▶ sections ─▶ sections that draw them together ─▶ summary ─▶ review
//!                                    ▲─────────────── needs that are not met ────────────────┘
//! ```
//!
//! Each section is checked and mended as soon as it is written. Each call has a fallback, so a model that fails or a
//! budget that runs out makes the report plainer and never loses what was read.

mod brief;
mod revision;
mod writer;

use researchx_core::Plan;
use researchx_core::text::{one_line, shortened};
use researchx_workflow::{Replayed, join};

pub(super) use self::brief::brief;
pub(crate) use self::revision::Revision;
pub(super) use self::revision::revise;
use self::writer::{PAGES_FOR_A_GAP, Writer, section_of};
use super::estimate::Work;
use super::gather::by_rank;
use super::needs;
use super::news;
use super::planning::Study;
use super::replay::Replay;
use super::sections::Section;
use super::worker::{Worker, titles};
use super::writing::{CALLS_A_PIECE, Written};
use crate::calls::outline::{Leaf, MOST_SEARCHES, Outline, Outlined};
use crate::evidence::Origin;

/// The summary's share of the report's words, within these bounds.
const SUMMARY_SHARE: usize = 9;
const SUMMARY_WORDS: (usize, usize) = (60, 350);
const LEAST_SECTION_WORDS: usize = 40;
/// The most sections that a review may add.
const MOST_ADDED: usize = 2;

/// Adds the work of writing a report to that of its workers.
pub(super) fn estimate(plan: &Plan, work: &mut Work) {
    // Besides a section for each part there may be one that draws them together, and there is the summary.
    let sections = plan.sub_questions.len() + 2;
    work.searches += sections * MOST_SEARCHES;
    work.pages += sections * MOST_SEARCHES * PAGES_FOR_A_GAP;
    work.calls += 2 + sections * CALLS_A_PIECE;
}

/// The report on `pool`, which is what the workers of the plan's `parts` have read, or the part of it that may be cited.
pub(super) fn report(
    replay: &mut Replay,
    study: &Study,
    parts: &[Worker],
    pool: Vec<Origin>,
) -> Replayed<Vec<Section>> {
    if pool.is_empty() {
        return Ok(Vec::new());
    }
    let words = study.research.words.unwrap_or(study.methodology.outline.words);
    let summary_words = (words / SUMMARY_SHARE).clamp(SUMMARY_WORDS.0, SUMMARY_WORDS.1);
    let Outlined { thesis, leaves } = outline(replay, study, parts, &pool, words.saturating_sub(summary_words))?;
    let mut writer = Writer::new(study, pool, &thesis, &leaves);
    news::outlined(replay, "summary", &study.methodology.outline.summary.heading);

    let mut sections = writer.sections(replay, "section", &leaves, &[])?;
    if !sections.iter().any(Written::cites_a_source) {
        return Ok(Vec::new());
    }
    let rejected_before = replay.notes.rejected.len();
    let mut summary = writer.summary(replay, "summary", summary_words, &sections)?;
    let mut review = needs::review(replay, study, "review", &needs::findings(replay, &summary, &sections), MOST_ADDED)?;
    if let Some(missing) = review.missing.filter(|missing| !missing.is_empty() && !study.is_edited) {
        // The first summary is replaced, and what was removed from it with it.
        replay.notes.rejected.truncate(rejected_before);
        let missing: Vec<_> = missing.iter().map(|leaf| Leaf { words: summary_words, ..leaf.clone() }).collect();
        writer.announce(&missing);
        sections.extend(writer.sections(replay, "added", &missing, &sections)?);
        summary = writer.summary(replay, "summary/2", summary_words, &sections)?;
        review = needs::review(replay, study, "review/2", &needs::findings(replay, &summary, &sections), 0)?;
    }
    needs::note(replay, study, review, &needs::findings(replay, &summary, &sections))?;
    replay.notes.title = summary.heading.take();
    summary.heading = Some(study.methodology.outline.summary.heading.clone());
    Ok(std::iter::once(summary).chain(sections).map(|written| section_of(written, study)).collect())
}

/// The sections to write, whose lengths add up to `words` at most.
fn outline(replay: &mut Replay, study: &Study, parts: &[Worker], pool: &[Origin], words: usize) -> Replayed<Outlined> {
    let Plan { needs, sub_questions, .. } = study.plan;
    let cards = join(parts.iter().map(|part| {
        let own: Vec<_> = part.pool.iter().filter(|origin| pool.contains(origin)).cloned().collect();
        part.cards(replay, &part.id, &own)
    }))?;
    let call = Outline {
        needs: needs.clone(),
        parts: sub_questions.iter().map(|part| format!("{}: {}", part.heading, part.question)).collect(),
        is_fixed: study.is_edited,
        words,
        sources: titles(replay.spec.role_models.planner.as_ref(), pool),
        cards: by_rank(&cards),
    };
    let Outlined { thesis, leaves: proposed } = replay.ask("outline", call)?.cloned().unwrap_or_default();
    let mut leaves = proposed.clone();
    if study.is_edited || leaves.is_empty() {
        let leaf = |place: usize| {
            let (part, researched) = (&sub_questions[place], &parts[place]);
            let plain = || Leaf { look_for: researched.queries.clone(), words: words / parts.len(), ..Leaf::default() };
            let own = proposed.iter().find(|leaf| leaf.part == Some(place)).cloned().unwrap_or_else(plain);
            let covers = format!("{} {}", part.question, own.covers);
            Leaf { part: Some(place), heading: part.heading.clone(), covers, ..own }
        };
        leaves = (0..parts.len()).map(leaf).collect();
    }
    let share = |leaf: &Leaf| leaf.words.clamp(LEAST_SECTION_WORDS, words.max(LEAST_SECTION_WORDS));
    // A length that a person asked for is filled. Otherwise the planner may find that less will do.
    let planned: usize = leaves.iter().map(share).sum();
    let planned = if study.research.words.is_some() { planned } else { planned.max(words) };
    for leaf in &mut leaves {
        leaf.words = (share(leaf) * words / planned).max(LEAST_SECTION_WORDS);
        leaf.heading = shortened(&one_line(&leaf.heading), 120);
        leaf.covers = shortened(&one_line(&leaf.covers), 1_500);
    }
    Ok(Outlined { thesis, leaves })
}
