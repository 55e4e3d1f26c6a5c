//! The parts of a systematic review that account for its method: protocol, search log and decisions.

use researchx_core::text::shortened;
use researchx_core::{Decider, Fate, Messages, Proposal, Review, Run, Screening};

use super::{bullets, filled, table};
use crate::model::{Block, Inline};

/// Records that were not read are listed only up to this many. The screening export has all.
const MOST_RECORDS_SHOWN: usize = 30;

pub(super) fn protocol<'a>(run: &Run) -> Vec<Block<'a>> {
    let Some(plan) = &run.plan else { return Vec::new() };
    let messages = run.messages();
    let named = |key| Inline::Own(format!("{}{}", messages.text(key), messages.text("format.colon")));
    let criteria = [("review.include", &plan.include), ("review.exclude", &plan.exclude)].into_iter();
    let criteria =
        criteria.filter(|(_, all)| !all.is_empty()).map(|(key, all)| vec![named(key), Inline::Text(all.join("; "))]);
    let limits = [("dates", Inline::text(run.dials.recency)), ("quality", Inline::own(run.dials.quality.as_str()))];
    bullets(criteria.chain([filled(messages, "review.limits", &limits)]))
}

pub(super) fn search_log<'a>(messages: Messages, review: &Review) -> Vec<Block<'a>> {
    let own = |key| Inline::own(messages.text(key));
    let rows = review.searches.iter().map(|search| {
        let query = search.query.as_ref().map_or(own("review.imported"), Inline::text);
        let records = match &search.failure {
            Some(why) => vec![own("review.failed"), own("format.colon"), Inline::text(why)],
            None => vec![Inline::Own(search.records.to_string())],
        };
        vec![vec![Inline::text(&search.database)], vec![query], records]
    });
    let is_whole = review.searches.iter().all(|search| search.is_whole);
    let note = messages.say(
        if is_whole { "review.searched_whole" } else { "review.searched" },
        &[("date", &messages.date(review.searched_at))],
    );
    let log = table(messages, &["column.database", "column.query", "column.records"], rows);
    vec![Block::Paragraph(vec![Inline::Own(note)]), log]
}

pub(super) fn decisions<'a>(run: &Run, review: &Review) -> Vec<Block<'a>> {
    let is_shown = |record: &&Screening| record.fate != Fate::Duplicate || record.decided_by == Decider::Person;
    let mut records: Vec<_> = review.records.iter().filter(is_shown).collect();
    records.sort_by_key(|record| {
        let is_proposed = record.proposal.as_ref().is_some_and(|proposal| proposal.included);
        (std::cmp::Reverse(record.fate), !is_proposed)
    });
    let read = records.iter().filter(|record| record.fate >= Fate::NotRetrieved).count();
    records.truncate(read.max(MOST_RECORDS_SHOWN));
    if records.is_empty() {
        return Vec::new();
    }
    let messages = run.messages();
    let row = |record: &&Screening| {
        let title = Inline::Link { label: shortened(&record.title, 90), url: record.url.clone() };
        let [fate, by] = [format!("fate.{}", record.fate), format!("decider.{}", record.decided_by)]
            .map(|key| Inline::own(messages.text(&key)));
        let (reason, by) = match &record.proposal {
            _ if record.fate != Fate::Undecided => (messages.reason(&record.reason), by),
            Some(Proposal { included, reason, quote }) => {
                let lead =
                    messages.text(if *included { "review.proposes_inclusion" } else { "review.proposes_exclusion" });
                (format!("{lead}. {} “{}”", messages.reason(reason), shortened(quote, 200)), Inline::own(""))
            }
            None => (record.reason.clone(), Inline::own("")),
        };
        [Inline::text(&record.id), title, fate, Inline::Text(reason), by].map(|cell| vec![cell]).into()
    };
    let change = review.stored_as.as_ref().map(|id| format!("researchx reviews decide {id}"));
    let change = change.unwrap_or_else(|| format!("researchx runs overrule {}", run.id));
    let values = [
        ("shown", Inline::Own(records.len().to_string())),
        ("all", Inline::Own(review.records.len().to_string())),
        ("export", Inline::Code(format!("researchx export {} --format screening", run.id))),
        ("overrule", Inline::Code(change)),
    ];
    let columns = ["column.record", "column.title", "column.decision", "column.reason", "column.by"];
    vec![
        Block::Paragraph(filled(messages, "review.shown", &values)),
        table(messages, &columns, records.iter().map(row)),
    ]
}
