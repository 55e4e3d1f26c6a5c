//! A model's answer in one piece: the answer first, and then any details.

use researchx_core::WorkerState;
use researchx_workflow::Replayed;

use super::evidence::{Ranking, find_cards, select};
use super::gather::by_rank;
use super::news;
use super::planning::Study;
use super::replay::Replay;
use super::sections::{Body, Section, titled};
use super::worker::{Worker, pooled};
use super::writing::{Material, Piece, Prose, WORDS_A_CLAIM, write};
use crate::calls::section::{Coverage, Setting};
use crate::fallback::rivals;
use crate::prose::Shape;

pub(super) const DIRECTLY: &str = "Answer in the first sentence. Use a list, a table or a command where the request asks for \
    one or it reads better than prose, and no subheading.";

/// The sections of the answer from what `workers` have read, and none if that lacks it. There is no answer at all where
/// the sources' own sentences must stand in.
pub(super) fn answer(replay: &mut Replay, study: &Study, workers: &[Worker]) -> Replayed<Option<Vec<Section>>> {
    if study.writer.is_none() {
        return Ok(None);
    }
    let (outline, topic, pool) = (&study.methodology.outline, replay.topic.clone(), pooled(workers));
    // Each thing that the question compares gets its share of the cards.
    let own = [vec![topic.clone()], rivals::unsought(&topic, &[])].concat();
    let queries = by_rank(&[vec![own], workers.iter().map(Worker::interests).collect()].concat());
    let found = find_cards(replay, "answer", &queries, &pool, study.methodology.reading.cards, Ranking::Meaning)?;
    let cards = by_rank(&[found.to_vec(), workers.iter().flat_map(Worker::looked_up).collect()]);
    news::outlined(replay, "answer", &outline.summary.heading);
    news::found(replay, "answer", cards.iter().map(|card| &card.excerpt));

    let material: Vec<_> = cards.iter().map(Material::Card).collect();
    let covers = DIRECTLY.into();
    let words = study.research.words.unwrap_or(WORDS_A_CLAIM * (outline.summary.claims + outline.findings.claims));
    let piece = Piece { heading: outline.summary.heading.clone(), covers, words, setting: Setting::Answer(Vec::new()) };
    let written =
        replay.working("1", &topic, WorkerState::Writing, |replay| write(replay, "answer", piece, None, &material));
    // The sentences among which disagreements are looked for.
    let others = select(replay, "all", &study.query(&topic), &pool)?;
    replay.notes.evidence.extend(&others.sentences);

    let (written, Some(coverage)) = written? else { return Ok(None) };
    news::written(replay, "answer", &outline.summary.heading, &written.prose);
    if coverage != Coverage::All && !others.missing.is_empty() {
        let missing = others.missing.join(replay.messages().text("format.or"));
        replay.warn(replay.messages().say("outcome.unmentioned", &[("words", &missing)]));
    }
    if coverage == Coverage::Some {
        replay.falls_short(replay.messages().text("outcome.answered_in_part"));
    }
    // The answer is the first paragraph, with any list, table or code that follows it.
    let (mut opening, is_paragraph) = (written.prose, |shape: &Shape| matches!(shape, Shape::Paragraph(_)));
    let length = opening.shapes.iter().skip(1).position(is_paragraph).map_or(opening.shapes.len(), |later| later + 1);
    let details = Prose { shapes: opening.shapes.split_off(length), ..opening.clone() };
    Ok(Some(vec![titled(&outline.summary, Body::Prose(opening)), titled(&outline.findings, Body::Prose(details))]))
}
