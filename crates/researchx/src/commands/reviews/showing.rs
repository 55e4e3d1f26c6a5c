//! A review and its parts, as a terminal shows them.

use console::style;
use researchx_app::actions::Filed;
use researchx_app::actions::reviews::{Protocol, RecordList, RecordView, ReviewResults, ReviewView, Shelf, StudyView};
use researchx_core::text::{one_line, shortened};

use crate::commands::pool::described;
use crate::commands::screen::stopping_line;
use crate::output::{headed, table};

pub(super) fn list(reviews: &[Filed<Protocol>]) -> String {
    if reviews.is_empty() {
        return "No reviews. Start one with `researchx reviews create QUESTION --records FILE`.\n".into();
    }
    headed(
        ["ID", "BY", "QUESTION"],
        reviews.iter().map(|one| [one.id.clone(), one.owner.clone(), shortened(&one.question, 90)]),
    )
}

pub(super) fn review(ReviewView { protocol, flow, counts, progress, kappa, stopping, .. }: &ReviewView) -> String {
    let mut text = format!("{}\nReview {}\n", style(&protocol.question).bold(), protocol.id);
    text.extend(protocol.criteria.include.iter().map(|one| format!("Include: {one}\n")));
    text.extend(protocol.criteria.exclude.iter().map(|one| format!("Exclude: {one}\n")));
    let boxes = [
        ("Identified", flow.identified),
        ("Duplicates", flow.duplicates),
        ("Set aside by rank", flow.beyond_limit),
        ("Undecided", flow.undecided),
        ("Excluded on abstract", flow.excluded_on_abstract),
        ("Awaiting full text", flow.awaiting_full_text),
        ("Not retrieved", flow.not_retrieved),
        ("Excluded on full text", flow.excluded_on_full_text),
        ("Included", flow.included),
        ("Conflicts", counts[&Shelf::Conflicts]),
    ];
    text += &format!("\n{}\n", table(&boxes.map(|(name, count)| [name.into(), count.to_string()])));
    text.extend(progress.iter().map(|one| {
        format!("{} has decided {} by abstract and {} by full text.\n", one.name, one.abstracts, one.full_texts)
    }));
    text.extend(kappa.map(|kappa| format!("Cohen's kappa is {kappa:.2}.\n")));
    text.extend((flow.undecided > 0 && flow.screened > 0).then(|| stopping_line(*stopping) + "\n"));
    text.extend(protocol.outcomes.iter().map(|one| {
        format!("Outcome {}: {}, {} against {} ({})\n", one.id, one.name, one.treated, one.control, one.measure)
    }));
    text
}

pub(super) fn records(RecordList { records, total }: &RecordList) -> String {
    let entry = |RecordView { record, fate, reason, same_as, votes, proposal, .. }: &RecordView| {
        let year = record.year.map(|year| format!(" ({year})")).unwrap_or_default();
        let mut lines =
            vec![format!("{}  {}{year}", record.id, shortened(&record.title, 200)), format!("{fate} {reason}")];
        lines.extend(same_as.iter().map(|first| format!("like {}: {}", first.id, shortened(&first.title, 200))));
        lines.extend(
            votes.iter().map(|vote| format!("{} on {}: {} {}", vote.name, vote.stage, vote.choice, vote.reason)),
        );
        let kind = |included| if included { "include" } else { "exclude" };
        lines.extend(
            proposal
                .iter()
                .map(|one| format!("A model proposes to {}. {} “{}”", kind(one.included), one.reason, one.quote)),
        );
        lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n    ") + "\n"
    };
    format!("{}{} of {total}.\n", records.iter().map(entry).collect::<String>(), records.len())
}

pub(super) fn heading(StudyView { trial, title, has_full_text, .. }: &StudyView) -> String {
    let text = if *has_full_text { "" } else { " (no full text)" };
    format!(
        "{}  {}\n",
        style(one_line(&trial.label)).bold(),
        one_line(&format!("{} {}{text}", trial.record, shortened(title, 100)))
    )
}

pub(super) fn studies(studies: &[StudyView]) -> String {
    let mut text = if studies.is_empty() { "No studies.\n".to_owned() } else { String::new() };
    let quoted =
        |quote: &researchx_core::Citation| format!("      {}\n", style(shortened(&one_line(&quote.quote), 300)).dim());
    for study in studies {
        text += &heading(study);
        for (outcome, numbers) in &study.trial.numbers {
            for (field, number) in numbers {
                let by = number.confirmed_by.as_ref().map(|name| format!(", confirmed by {name}")).unwrap_or_default();
                text += &format!(
                    "  {outcome} {field} {}: {}{by}. {}\n",
                    number.value,
                    number.verdict,
                    one_line(&number.reason)
                );
                text.extend(number.quotes.first().map(quoted));
            }
        }
        for (domain, one) in &study.trial.bias {
            let proposed = one.proposed.map(|risk| format!(" (a model proposes {risk})")).unwrap_or_default();
            text += &format!(
                "  {domain}: {}{proposed} {}\n",
                one.judged.map_or("not judged", |risk| risk.as_str()),
                one.reason
            );
            text.extend(one.quotes.iter().map(quoted));
        }
    }
    text
}

pub(super) fn results(ReviewResults { syntheses, traffic_lights }: &ReviewResults) -> String {
    let mut text = if syntheses.is_empty() {
        "No outcomes. Add one with `researchx reviews outcome`.\n".to_owned()
    } else {
        String::new()
    };
    for one in syntheses {
        text += &format!("{}\n", style(&one.outcome.name).bold());
        text.extend(one.pooled.as_ref().map(described));
        text.extend(one.error.iter().map(|error| format!("Not pooled: {error}. {}\n", error.hint)));
        text.extend(one.remarks.iter().map(|remark| one_line(remark) + "\n").chain(["\n".into()]));
    }
    if let Some(figure) = traffic_lights {
        text += &table(
            &figure.rows.iter().map(|row| [one_line(&row.label), row.drawing.sketch.clone()]).collect::<Vec<_>>(),
        );
        text += &format!("{}\n", figure.caption);
    }
    text
}
