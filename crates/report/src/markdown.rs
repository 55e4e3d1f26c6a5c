//! The report that a person reads.

use std::fmt::Write;

use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Cell, Claim, Finding, Liveness, Outcome, Reuse, Run, Table, Verdict, Writer};

use crate::phrases::local;
use crate::references::References;
use crate::{audit, escape, review};

const LONGEST_TITLE: usize = 300;
const MOST_UNREAD_SHOWN: usize = 20;

pub fn markdown(run: &Run) -> String {
    let references = References::of(run);
    let mut report = format!("# {}\n", escape::text(&shortened(&run.question, LONGEST_TITLE)));
    if run.writer == Writer::Audited {
        report += &audit::body(run, &references);
    } else if run.claims.is_empty() {
        report += &nothing_found(run);
    } else {
        let _ = writeln!(report, "\n*{}*", standfirst(run, &references));
    }
    for (place, finding) in run.findings.iter().enumerate().filter(|_| run.writer != Writer::Audited) {
        report += &section(run, finding, place == 0, &references);
    }
    report += &disagreements(run, &references);
    report += &list(
        local(run, "Open questions"),
        run.open_questions.iter().filter(|_| !run.claims.is_empty()).map(|open| escape::text(open)),
    );
    report += &assumptions(run);
    report.extend(run.review.iter().map(|review| review::sections(run, review)));
    report + &references.section(local(run, "Sources")) + &unread(run) + &notes(run)
}

fn standfirst(run: &Run, references: &References) -> String {
    let partial = if run.outcome == Some(Outcome::Partial) { "Partial report: see the notes. " } else { "" };
    let writer = match run.writer {
        Writer::Extractive => "Extractive report: every sentence is a source's own, and no model wrote any of it.",
        Writer::Mixed => {
            "Written by a model and checked against its sources; sentences in quotation marks are the sources' own."
        }
        Writer::Model | Writer::Audited => "Written by a model and checked against its sources.",
    };
    let (claims, sources) = (counted(run.claims.len(), "claim"), counted(references.independent(), "source"));
    format!("{partial}{} {claims} from {sources}: {}.", local(run, writer), run.tally)
}

fn section(run: &Run, finding: &Finding, is_summary: bool, references: &References) -> String {
    let claims: Vec<&Claim> = finding.claims.iter().filter_map(|id| run.claim(id)).collect();
    let mut section =
        format!("\n#{} {}\n", "#".repeat(finding.level.into()), escape::text(local(run, &finding.heading)));
    let ruling = finding.ruling.map(|ruling| format!("**Ruling: {ruling}.** ")).unwrap_or_default();
    section.extend(finding.remark.iter().map(|remark| format!("\n{ruling}{}\n", escape::text(remark))));
    if let Some(own) = &finding.table {
        return section + &grid(run, own, references);
    }
    let sentence = |claim: &&Claim| sentence(run, claim, references);
    let paragraph = |claims: &[&Claim]| claims.iter().map(sentence).collect::<Vec<_>>().join(" ");
    if claims.iter().all(|claim| claim.verbatim) {
        // Excerpts run on only where they did in their source; joining others would suggest an argument.
        let groups = claims.chunk_by(|before, after| follows(before, after));
        let (opening, between) = if is_summary { ("\n", "\n\n") } else { ("\n- ", "\n- ") };
        for (place, group) in groups.enumerate() {
            section += &format!("{}{}", if place == 0 { opening } else { between }, paragraph(group));
        }
    } else {
        section += &format!("\n{}", paragraph(&claims));
    }
    section.trim_end().to_owned() + "\n"
}

fn grid(run: &Run, own: &Table, references: &References) -> String {
    let cell = |cell: &Cell| match cell {
        Cell::Label { text } => escape::text(text),
        Cell::NotFound => format!("*{}*", local(run, "not found")),
        Cell::Claims { claims } => claims
            .iter()
            .filter_map(|id| run.claim(id))
            .map(|claim| sentence(run, claim, references))
            .collect::<Vec<_>>()
            .join(" "),
    };
    let columns: Vec<_> = own.columns.iter().map(|column| escape::text(column)).collect();
    table(
        &columns.iter().map(String::as_str).collect::<Vec<_>>(),
        own.rows.iter().map(|row| row.iter().map(cell).collect()),
    )
}

/// The cells must be escaped already.
pub(crate) fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    format!("\n| {} |\n|{}\n{rows}", columns.join(" | "), "---|".repeat(columns.len()))
}

fn assumptions(run: &Run) -> String {
    let lines = run.clarifications.iter().map(|point| match &point.answer {
        Some(answer) => format!("{} {answer}", point.question),
        None => point.assumption.replace('`', ""),
    });
    list(local(run, "Assumptions"), lines.map(|line| escape::text(&line)))
}

fn follows(before: &Claim, after: &Claim) -> bool {
    let (Some(before), Some(after)) = (before.citations.last(), after.citations.first()) else { return false };
    before.source == after.source && (before.end..=before.end + 1).contains(&after.start)
}

fn sentence(run: &Run, claim: &Claim, references: &References) -> String {
    let text = escape::text(&claim.text);
    let text = if claim.verbatim && run.writer != Writer::Extractive { format!("“{text}”") } else { text };
    let verdict = (claim.verdict != Verdict::Supported).then(|| claim.verdict.to_string());
    let marks: Vec<_> = verdict.into_iter().chain(claim.remarks.iter().map(|remark| escape::text(remark))).collect();
    let mark = if marks.is_empty() { String::new() } else { format!("*({})*", marks.join("; ")) };
    one_line(&format!("{text} {} {mark}", references.markers(&claim.citations)))
}

fn nothing_found(run: &Run) -> String {
    let finding = match (&run.error, run.sources.len()) {
        (Some(error), _) => format!("The run ended with nothing to report: {}.", escape::text(&error.message)),
        _ if run.outcome == Some(Outcome::Partial) => "The run was stopped before it found any evidence.".into(),
        (None, 0) if run.unread.is_empty() => {
            "**No evidence.** The searches found nothing that bears on the question.".into()
        }
        (None, 0) => "**No evidence.** Nothing that bears on the question could be read.".into(),
        (None, _) if run.review.is_some() => "**No evidence.** No record met the review's criteria.".into(),
        (None, read) => {
            format!("**No evidence.** Nothing in the {} read bears on the question.", counted(read, "source"))
        }
    };
    format!("\n{finding}\n{}", list("Searches", run.queries.iter().map(|query| escape::code(query))))
}

fn disagreements(run: &Run, references: &References) -> String {
    if run.disagreements.is_empty() {
        return String::new();
    }
    let rows = run.disagreements.iter().map(|pair| {
        let [first, second] = [&pair.first, &pair.second]
            .map(|side| format!("“{}” {}", escape::text(&side.quote), references.markers(std::slice::from_ref(side))));
        vec![first, second, escape::text(&pair.reason)]
    });
    format!("\n## {}\n{}", local(run, "Where sources disagree"), table(&["One source", "Another", "Conflict"], rows))
}

fn unread(run: &Run) -> String {
    // An audit has listed its dead links already.
    let is_listed = |liveness| run.writer == Writer::Audited && liveness == Liveness::Dead;
    let pages: Vec<_> = run.unread.iter().filter(|page| !is_listed(page.liveness)).collect();
    let lines = pages
        .iter()
        .take(MOST_UNREAD_SHOWN)
        .map(|page| format!("{}: {}", escape::code(&page.url), escape::text(&page.reason)));
    let more = pages.len().checked_sub(MOST_UNREAD_SHOWN).filter(|&more| more > 0);
    list(local(run, "Not read"), lines.chain(more.map(|more| format!("and {more} more, listed in the ledger"))))
}

fn notes(run: &Run) -> String {
    let marks = [
        (run.tally.partial, "*(partial)* marks a claim that its quote backs only in part, or that the checker doubts."),
        (run.tally.inference, "*(inference)* marks the writer's own reasoning from the supported claims before it."),
        (run.tally.unchecked, "*(unchecked)* marks a claim whose meaning no checker has judged."),
    ];
    let marks = marks
        .into_iter()
        .filter(|(count, _)| *count > 0 && run.writer != Writer::Audited)
        .map(|(_, note)| note.to_owned());
    let rejected = (!run.rejected.is_empty()).then(|| {
        let count = counted(run.rejected.len(), "drafted statement");
        format!("{count} had to be removed or replaced, for failing a check or saying nothing new. The ledger has each, and why.")
    });
    let verified = run.verified_at.map(|at| format!("Checked again on {}.", at.strftime("%Y-%m-%d")));
    let reused = run.reused.iter().map(|Reuse { run, question, sources, claims }| {
        let (sources, claims) = (counted(sources.len(), "source"), counted(claims.len(), "claim"));
        format!("Reused {sources} and {claims} from run {run}: “{}”", escape::text(&shortened(question, 120)))
    });
    let told = run.warnings.iter().chain(&run.notes).map(|note| escape::text(note));
    list(local(run, "Notes"), told.chain(reused).chain(marks).chain(rejected).chain(verified))
}

/// A section that is one list, or nothing when the list is empty.
pub(crate) fn list(heading: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("- {item}\n")).collect();
    if items.is_empty() { items } else { format!("\n## {heading}\n\n{items}") }
}
