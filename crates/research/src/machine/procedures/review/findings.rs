//! What the included studies of a review say, and which records are likeliest to join them.

use researchx_core::Review;
use researchx_workflow::{Replayed, join};

use crate::evidence::{Origin, Page};
use crate::fallback::aspects::AspectQuery;
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::rows::{label, row_by_rule};
use crate::machine::sections::{Body, Section, Slot, titled};

/// The summary and the table, or nothing while no study is included.
pub(super) fn of_included(replay: &mut Replay, study: &Study, included: &[&Page]) -> Replayed<Vec<Section>> {
    if included.is_empty() {
        return Ok(Vec::new());
    }
    let abstracts = included.iter().filter(|page| page.abstract_only).count();
    if abstracts > 0 {
        replay.warn(format!(
            "Included by the abstract alone, with no full text read: {abstracts} of {}.",
            included.len()
        ));
    }
    let outline = &study.methodology.outline;
    let pool: Vec<Origin> = included.iter().map(|page| page.origin.clone()).collect();
    let summary = study.results(replay, "summary", &pool, &outline.summary);
    let table = table(replay, study, included, |replay, number, sought, source| {
        study.row(replay, &format!("study{number}"), sought, source)
    })?;
    let remark = Some(replay.messages().counted("remark.met_criteria", included.len()));
    Ok(vec![titled(&outline.summary, summary?), Section { remark, ..titled(&outline.findings, table) }])
}

/// They are only quoted, since nobody has included them.
pub(super) fn of_candidates(replay: &mut Replay, study: &Study, candidates: &[&Page]) -> Replayed<Option<Section>> {
    if candidates.is_empty() {
        return Ok(None);
    }
    let table = table(replay, study, candidates, |replay, number, sought, source| {
        row_by_rule(replay, &format!("candidate{number}"), sought, source)
    })?;
    Ok(Some(Section {
        remark: Some(replay.messages().text("remark.candidates").into()),
        ..Section::new("Candidates", table)
    }))
}

fn table(
    replay: &mut Replay,
    study: &Study,
    pages: &[&Page],
    cells: impl Fn(&mut Replay, usize, &AspectQuery, &[Origin]) -> Replayed<Vec<Slot>>,
) -> Replayed<Body> {
    let aspects = study.columns(&study.plan.columns);
    let sought = AspectQuery { topic: replay.topic.clone(), aspects, ..AspectQuery::default() };
    let rows = join(pages.iter().zip(1..).map(|(page, number)| {
        let cells = cells(replay, number, &sought, std::slice::from_ref(&page.origin))?;
        Ok(std::iter::once(Slot::Label(label(page))).chain(cells).collect())
    }))?;
    let columns = std::iter::once("Study".into()).chain(sought.aspects.into_iter().map(|aspect| aspect.heading));
    Ok(Body::Table { columns: columns.collect(), rows })
}

/// A review is partial for as long as any record waits for a decision.
pub(super) fn conclude(replay: &mut Replay, review: Review) {
    let open = review.flow.undecided + review.flow.awaiting_full_text;
    if open > 0 {
        let warning = replay.messages().say("outcome.undecided", &[("count", &open)]);
        replay.notes.summary = (review.flow.included == 0).then(|| warning.clone());
        replay.falls_short(warning);
    }
    replay.notes.review = Some(review);
}
