//! The parts of a systematic review that account for its method: protocol, search log, flow and decisions.

use researchx_core::text::shortened;
use researchx_core::{Decider, Fate, Review, Run, Screening};

use super::{list, section, table};
use crate::model::{Block, Count, Inline, Role, Section, Stage};

/// Records that were not read are listed only up to this many. The screening export has all.
const MOST_RECORDS_SHOWN: usize = 30;

pub(super) fn sections<'a>(run: &Run, review: &Review) -> Vec<Section<'a>> {
    let flow = section(Role::Apparatus, "PRISMA 2020 flow", vec![Block::Flow(stages(review))]);
    protocol(run).into_iter().chain([log(review), flow]).chain(decisions(run, review)).collect()
}

fn protocol<'a>(run: &Run) -> Option<Section<'a>> {
    let plan = run.plan.as_ref()?;
    let (dates, quality) = (String::from(run.dials.recency), run.dials.quality);
    let lines = [
        ("Include: ", plan.include.join("; ")),
        ("Exclude: ", plan.exclude.join("; ")),
        ("Limits: ", format!("dates: {dates}; source quality: {quality}")),
    ];
    let lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
    list(Role::Apparatus, "Protocol", lines.map(|(name, text)| vec![Inline::own(name), Inline::Text(text)]))
}

fn log<'a>(review: &Review) -> Section<'a> {
    let rows = review.searches.iter().map(|search| {
        let query = search.query.as_ref().map_or(Inline::own("imported"), Inline::text);
        let records = match &search.failure {
            Some(why) => vec![Inline::own("failed: "), Inline::text(why)],
            None => vec![Inline::Own(search.records.to_string())],
        };
        vec![vec![Inline::text(&search.database)], vec![query], records]
    });
    let note = format!(
        "Searched on {}. Each search takes a database's best hits, not all.",
        review.searched_at.strftime("%Y-%m-%d")
    );
    let blocks = vec![Block::Paragraph(vec![Inline::Own(note)]), table(&["Database", "Query", "Records"], rows)];
    section(Role::Apparatus, "Search log", blocks)
}

fn stages(review: &Review) -> Vec<Stage> {
    let flow = review.flow;
    let imported: usize =
        review.searches.iter().filter(|search| search.query.is_none()).map(|search| search.records).sum();
    let with = |fate| review.records.iter().filter(move |record| record.fate == fate);
    let automated = with(Fate::ExcludedOnAbstract).filter(|record| record.decided_by != Decider::Person).count();
    let whole = |label: &str, count| Count { label: label.into(), count, is_part: false };
    let part = |label: &str, count| Count { is_part: true, ..whole(label, count) };

    let mut excluded = vec![whole("Reports excluded", flow.excluded_on_full_text)];
    for record in with(Fate::ExcludedOnFullText) {
        let reason =
            if record.reason.starts_with("Another report") { "Another report of a study" } else { &record.reason };
        match excluded.iter_mut().find(|known| known.is_part && known.label == reason) {
            Some(known) => known.count += 1,
            None => excluded.push(part(reason, 1)),
        }
    }
    let stage = |phase, reached, dropped| Stage { phase, reached, dropped };
    vec![
        stage(
            "Identification",
            vec![
                whole("Records identified", flow.identified),
                part("by searches", flow.identified - imported),
                part("from imported files", imported),
            ],
            vec![
                whole("Duplicates removed", flow.duplicates),
                whole("Removed as ranked past the limit", flow.beyond_limit),
            ],
        ),
        stage(
            "Screening",
            vec![whole("Records screened", flow.screened)],
            vec![whole("Records excluded", flow.excluded_on_abstract), part("by automation", automated)],
        ),
        stage(
            "Screening",
            vec![whole("Reports sought for retrieval", flow.sought)],
            vec![whole("Reports not retrieved", flow.not_retrieved)],
        ),
        stage("Screening", vec![whole("Reports assessed", flow.assessed)], excluded),
        stage("Included", vec![whole("Studies included", flow.included)], Vec::new()),
    ]
}

fn decisions<'a>(run: &Run, review: &Review) -> Option<Section<'a>> {
    let is_shown = |record: &&Screening| record.fate != Fate::Duplicate || record.decided_by == Decider::Person;
    let mut records: Vec<_> = review.records.iter().filter(is_shown).collect();
    records.sort_by_key(|record| {
        (record.decided_by != Decider::Person && record.fate < Fate::NotRetrieved, std::cmp::Reverse(record.fate))
    });
    let read = records.iter().filter(|record| record.fate >= Fate::NotRetrieved).count();
    records.truncate(read.max(MOST_RECORDS_SHOWN));
    if records.is_empty() {
        return None;
    }
    let row = |record: &&Screening| {
        let by = match record.decided_by {
            Decider::Person => "a person".into(),
            automated => format!("automated ({automated})"),
        };
        let title = Inline::Link { label: shortened(&record.title, 90), url: record.url.clone() };
        let fate = Inline::Own(record.fate.as_str().replace('_', " "));
        [Inline::text(&record.id), title, fate, Inline::text(&record.reason), Inline::Own(by)]
            .map(|cell| vec![cell])
            .into()
    };
    let note = vec![
        Inline::Own(format!("{} of {} records. ", records.len(), review.records.len())),
        Inline::Code(format!("researchx export {} --format screening", run.id)),
        Inline::own(" lists all, and "),
        Inline::Code(format!("researchx runs overrule {}", run.id)),
        Inline::own(" changes any."),
    ];
    let decisions = table(&["Record", "Title", "Decision", "Reason", "By"], records.iter().map(row));
    Some(section(Role::Apparatus, "Screening decisions", vec![Block::Paragraph(note), decisions]))
}
