//! The PRISMA 2020 flow diagram of a systematic review.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Decider, Fate, Messages, Review, named_enum};

/// One row of the diagram.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FlowStage {
    pub phase: FlowPhase,
    /// The box of what reached this stage.
    pub reached: Vec<FlowCount>,
    /// The box beside it, of what went no further. It is empty in the last stage.
    pub dropped: Vec<FlowCount>,
}

named_enum! {
    pub enum FlowPhase {
        Identification = "identification",
        Screening = "screening",
        Included = "included",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FlowCount {
    /// PRISMA's wording, or the reason for which reports were excluded.
    pub label: String,
    pub count: usize,
    /// Whether it is a share of the count above it.
    pub is_part: bool,
}

/// The diagram, from top to bottom.
pub fn flow_stages(review: &Review, messages: Messages) -> Vec<FlowStage> {
    let flow = review.flow;
    let imported: usize =
        review.searches.iter().filter(|search| search.query.is_none()).map(|search| search.records).sum();
    let with = |fate| review.records.iter().filter(move |record| record.fate == fate);
    let automated = with(Fate::ExcludedOnAbstract).filter(|record| record.decided_by != Decider::Person).count();
    let whole = |key, count| FlowCount { label: messages.text(key).into(), count, is_part: false };
    let part = |key, count| FlowCount { is_part: true, ..whole(key, count) };

    let mut excluded = vec![whole("flow.reports_excluded", flow.excluded_on_full_text)];
    for record in with(Fate::ExcludedOnFullText) {
        let reason = match record.reason.starts_with("Another report") {
            true => messages.text("flow.same_study").to_owned(),
            false => messages.reason(&record.reason),
        };
        match excluded.iter_mut().find(|known| known.is_part && known.label == reason) {
            Some(known) => known.count += 1,
            None => excluded.push(FlowCount { label: reason, count: 1, is_part: true }),
        }
    }
    let stage = |phase, reached, dropped| FlowStage { phase, reached, dropped };
    // PRISMA has no box for unfinished work, so that shows only while there is some.
    let and_open = |mut counts: Vec<FlowCount>, key, open| {
        counts.extend((open > 0).then(|| whole(key, open)));
        counts
    };
    vec![
        stage(
            FlowPhase::Identification,
            vec![
                whole("flow.identified", flow.identified),
                part("flow.searched", flow.identified.saturating_sub(imported)),
                part("flow.imported", imported),
            ],
            and_open(
                vec![whole("flow.duplicates", flow.duplicates), whole("flow.beyond_limit", flow.beyond_limit)],
                "flow.undecided",
                flow.undecided,
            ),
        ),
        stage(
            FlowPhase::Screening,
            vec![whole("flow.screened", flow.screened)],
            vec![whole("flow.records_excluded", flow.excluded_on_abstract), part("flow.automated", automated)],
        ),
        stage(
            FlowPhase::Screening,
            vec![whole("flow.sought", flow.sought)],
            and_open(
                vec![whole("flow.not_retrieved", flow.not_retrieved)],
                "flow.awaiting_full_text",
                flow.awaiting_full_text,
            ),
        ),
        stage(FlowPhase::Screening, vec![whole("flow.assessed", flow.assessed)], excluded),
        stage(FlowPhase::Included, vec![whole("flow.included", flow.included)], Vec::new()),
    ]
}
