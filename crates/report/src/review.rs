//! The parts of a systematic review that account for its method: protocol, search log, flow and decisions.

use researchx_core::text::shortened;
use researchx_core::{Decider, Fate, Flow, Review, Run, Screening};

use crate::escape;
use crate::markdown::table;

/// Records that were not read are listed only up to this many. The screening export has all.
const MOST_RECORDS_SHOWN: usize = 30;
const BOX_WIDTH: usize = 38;

pub(crate) fn sections(run: &Run, review: &Review) -> String {
    protocol(run) + &log(review) + &flow(review) + &decisions(run, review)
}

fn protocol(run: &Run) -> String {
    let Some(plan) = &run.plan else { return String::new() };
    let (dates, quality) = (String::from(run.dials.recency), run.dials.quality);
    let lines = [
        ("Include", plan.include.join("; ")),
        ("Exclude", plan.exclude.join("; ")),
        ("Limits", format!("dates: {dates}; source quality: {quality}")),
    ];
    let line = |(name, text): (_, String)| (!text.is_empty()).then(|| format!("- {name}: {}\n", escape::text(&text)));
    format!("\n## Protocol\n\n{}", lines.into_iter().filter_map(line).collect::<String>())
}

fn log(review: &Review) -> String {
    let rows = review.searches.iter().map(|search| {
        let query = search.query.as_ref().map_or("imported".into(), |query| escape::text(query));
        let records =
            search.failure.as_ref().map_or(search.records.to_string(), |why| format!("failed: {}", escape::text(why)));
        vec![escape::text(&search.database), query, records]
    });
    let note = format!(
        "Searched on {}. Each search takes a database's best hits, not all.",
        review.searched_at.strftime("%Y-%m-%d")
    );
    format!("\n## Search log\n\n{note}\n{}", table(&["Database", "Query", "Records"], rows))
}

/// Boxes drawn in text, so that the diagram shows wherever the report does.
fn flow(review: &Review) -> String {
    let Flow { identified, duplicates, screened, excluded_on_abstract, sought, not_retrieved, assessed, .. } =
        review.flow;
    let imported: usize =
        review.searches.iter().filter(|search| search.query.is_none()).map(|search| search.records).sum();
    let automated =
        |fate| review.records.iter().filter(|one| one.fate == fate && one.decided_by != Decider::Person).count();
    let n = |label: &str, count: usize| format!("{label} (n = {count})");

    let mut reasons: Vec<(&str, usize)> = Vec::new();
    for record in review.records.iter().filter(|record| record.fate == Fate::ExcludedOnFullText) {
        let reason =
            if record.reason.starts_with("Another report") { "Another report of a study" } else { &record.reason };
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, count)) => *count += 1,
            None => reasons.push((reason, 1)),
        }
    }
    let reasons =
        reasons.iter().map(|(reason, count)| n(&format!("  {}", shortened(&reason.replace('`', "'"), 44)), *count));
    let stages = [
        (
            vec![
                n("Records identified", identified),
                n("  by searches", identified - imported),
                n("  from imported files", imported),
            ],
            vec![n("Duplicates removed", duplicates), n("Removed as ranked past the limit", review.flow.beyond_limit)],
        ),
        (
            vec![n("Records screened", screened)],
            vec![
                n("Records excluded", excluded_on_abstract),
                n("  by automation", automated(Fate::ExcludedOnAbstract)),
            ],
        ),
        (vec![n("Reports sought for retrieval", sought)], vec![n("Reports not retrieved", not_retrieved)]),
        (
            vec![n("Reports assessed", assessed)],
            std::iter::once(n("Reports excluded", review.flow.excluded_on_full_text)).chain(reasons).collect(),
        ),
        (vec![n("Studies included", review.flow.included)], Vec::new()),
    ];
    let draw = |(inside, beside): &(Vec<String>, Vec<String>)| {
        let (edge, width) = ("─".repeat(BOX_WIDTH), BOX_WIDTH - 1);
        let line = |place: usize| {
            let arrow = if place == 0 && !beside.is_empty() { "├─▶ " } else { "│   " };
            let [inside, beside] = [inside, beside].map(|lines| lines.get(place).map_or("", String::as_str));
            format!("│ {inside:width$}{arrow}{beside}").trim_end().to_owned() + "\n"
        };
        format!("┌{edge}┐\n{}└{edge}┘\n", (0..inside.len().max(beside.len())).map(line).collect::<String>())
    };
    let down = format!("{:>1$}\n", "▼", BOX_WIDTH / 2);
    format!("\n## PRISMA 2020 flow\n\n```text\n{}```\n", stages.iter().map(draw).collect::<Vec<_>>().join(&down))
}

fn decisions(run: &Run, review: &Review) -> String {
    let is_shown = |record: &&Screening| record.fate != Fate::Duplicate || record.decided_by == Decider::Person;
    let mut records: Vec<_> = review.records.iter().filter(is_shown).collect();
    records.sort_by_key(|record| {
        (record.decided_by != Decider::Person && record.fate < Fate::NotRetrieved, std::cmp::Reverse(record.fate))
    });
    let read = records.iter().filter(|record| record.fate >= Fate::NotRetrieved).count();
    records.truncate(read.max(MOST_RECORDS_SHOWN));
    if records.is_empty() {
        return String::new();
    }
    let row = |record: &&Screening| {
        let by = match record.decided_by {
            Decider::Person => "a person".into(),
            automated => format!("automated ({automated})"),
        };
        let (title, fate) =
            (escape::link(&shortened(&record.title, 90), &record.url), record.fate.as_str().replace('_', " "));
        vec![record.id.clone(), title, fate, escape::text(&record.reason), by]
    };
    let (id, shown, all) = (&run.id, records.len(), review.records.len());
    format!(
        "\n## Screening decisions\n\n{shown} of {all} records. `researchx export {id} --format screening` lists all, and \
         `researchx runs overrule {id}` changes any.\n{}",
        table(&["Record", "Title", "Decision", "Reason", "By"], records.iter().map(row))
    )
}
