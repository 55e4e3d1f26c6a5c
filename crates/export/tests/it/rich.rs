//! A report with every kind of block that a writer may hand over.

use researchx_core::report::{Block, Chart, ListStyle, Section, SectionRole};
use researchx_core::{Cell, Citation, Claim, Digest, Run, Table, Tally, Verdict};
use researchx_export::{assemble_report, bundle, refresh_report, spreadsheet};
use serde_json::json;

pub(crate) const CODE: &str =
    "pgloader \\\n    --with \"batch rows = 10000\" \\\n    sqlite:///app.db postgresql:///app";
pub(crate) const COLUMNS: [&str; 7] = ["Host", "Price", "Storage", "Backups", "Failover", "Regions", "Support"];
const PAGE: &str = "The facts are all on this page.";

/// With `extra` at the end of every text that a user, a page or a model supplies.
pub(crate) fn run_with(extra: &str) -> Run {
    let mut run = crate::sample();
    let text = |text: &str| format!("{text}{extra}");
    run.question = text("Our 40 GB SQLite file gets “database is locked” errors. Should we move, where to, and how?");
    (run.disagreements, run.rejected, run.unread) = (Vec::new(), Vec::new(), Vec::new());
    run.sources.truncate(1);
    let source = &mut run.sources[0];
    (source.title, source.sha256, source.raw_sha256) = (text("Hosting guide"), Digest::of(PAGE), Digest::of(PAGE));

    let mut claims: Vec<Claim> = Vec::new();
    let mut add = |words: &str, premises: &[&str]| {
        let quote = Citation { source: "s1".into(), quote: PAGE.into(), start: 0, end: PAGE.len(), page: None };
        let (id, is_fact) = (format!("c{}", claims.len() + 1), premises.is_empty());
        claims.push(Claim {
            id: id.clone(),
            text: text(words),
            verdict: if is_fact { Verdict::Supported } else { Verdict::Inference },
            confidence: 0.75,
            reason: text(if is_fact { "The source says so." } else { "It follows from its premises." }),
            citations: if is_fact { vec![quote] } else { Vec::new() },
            verbatim: false,
            premises: premises.iter().map(|&id| id.into()).collect(),
            remarks: Vec::new(),
            sums: Vec::new(),
            edit: None,
        });
        id
    };
    let answer = vec![
        add("SQLite allows one writer at a time.", &[]),
        add("PostgreSQL lets many writers work at once.", &[]),
        add("Your errors therefore come from the design, and tuning will not end them.", &["c1"]),
        add("Moving to PostgreSQL is the better course.", &["c2", "c3"]),
    ];
    let hosts = [
        ("Alder", "$25 a month", "Up to 8 TB", "Nightly, kept for seven days"),
        ("Birch", "$60 a month", "Grows by itself", "Continuous"),
        ("Cedar", "$140 a month", "Up to 64 TB", "Continuous, in two regions"),
    ];
    let rows = hosts.map(|(host, price, storage, backups)| {
        let mut row = vec![Cell::Label { text: text(host) }];
        row.extend([price, storage, backups].map(|words| Cell::Claims { claims: vec![add(words, &[])] }));
        row.push(Cell::Claims { claims: vec![add("Automatic.", &[]), add("Costs extra.", &[])] });
        row.into_iter().chain([Cell::NotFound, Cell::Claims { claims: Vec::new() }]).collect::<Vec<_>>()
    });
    let table = Table { columns: COLUMNS.map(text).into(), rows: rows.into() };
    let advice = vec![add("Alder is the cheapest, and has room for your file.", &["c5", "c6"])];
    let mut list =
        |style, items: [&str; 2]| Block::List { style, items: items.map(|item| vec![add(item, &[])]).into() };
    let steps = list(ListStyle::Numbers, ["Stop all writes.", "Copy the data."]);
    let risks = list(ListStyle::Bullets, ["Dates are stored as text.", "Types are not enforced."]);
    let checks = list(ListStyle::Checklist, ["Compare the row counts.", "Reset the sequences with `setval()`."]);
    let code = Block::Code { language: Some(text("sh")), claim: add(CODE, &[]) };
    claims[6].verdict = Verdict::Partial;

    let chart = Chart::of_column(&table, 1, &without(&claims, extra)).unwrap();
    let checking = Section::body(text("Afterwards"), vec![checks]);
    let parts = vec![
        Section { sections: vec![checking], ..Section::body(text("What can go wrong"), vec![risks]) },
        Section::body(text("The command"), vec![code]),
    ];
    let comparison = vec![Block::Table { table }, Block::Chart { chart }, Block::Paragraph { claims: advice }];
    let body = vec![
        Section::summary("Answer", vec![Block::Paragraph { claims: answer }]),
        Section::body(text("Hosts compared"), comparison),
        Section { sections: parts, ..Section::body(text("How to move"), vec![steps]) },
    ];
    (run.tally, run.claims) = (Tally::of(&claims), claims);
    assemble_report(&mut run, text("Moving from SQLite to PostgreSQL"), body);
    run
}

/// The claims as they would be without `extra`, which could spoil the figures of a chart.
fn without(claims: &[Claim], extra: &str) -> Vec<Claim> {
    claims.iter().map(|claim| Claim { text: claim.text.strip_suffix(extra).unwrap().into(), ..claim.clone() }).collect()
}

pub(crate) fn run() -> Run {
    run_with("")
}

#[test]
fn as_markdown() {
    insta::assert_snapshot!(run().report);
}

#[test]
fn the_findings_are_the_body_as_a_flat_list() {
    let run = run();
    let outline: Vec<_> = run.findings.iter().map(|finding| (finding.id.as_str(), finding.level)).collect();
    assert_eq!(outline, [("f1", 1), ("f2", 1), ("f3", 1), ("f4", 2), ("f5", 3), ("f6", 2)]);
    let listed = run.findings.iter().flat_map(|finding| &finding.claims);
    assert!(listed.eq(run.claims.iter().map(|claim| &claim.id)));
}

#[test]
fn a_claim_that_is_withdrawn_leaves_the_tree_with_whatever_it_empties() {
    let mut run = run();
    let unchanged = run.clone();
    refresh_report(&mut run);
    assert_eq!(run, unchanged);

    run.claims.retain(|claim| ![CODE, "$60 a month", "Stop all writes."].contains(&claim.text.as_str()));
    run.warnings.push("Three claims were withdrawn.".into());
    refresh_report(&mut run);
    assert!(!run.report.contains("The command") && run.report.contains("| Birch | *not found* |"), "{}", run.report);
    assert!(run.report.contains("1. Copy the data.") && !run.report.contains("| Birch | █"), "{}", run.report);
    assert!(run.report.contains("- Three claims were withdrawn."));
    assert_eq!(run.document.sections.iter().filter(|section| section.role == SectionRole::Notes).count(), 1);
}

#[test]
fn code_cannot_close_its_own_fence() {
    use pulldown_cmark::{Event, Parser};
    let extra = "\n```\n# Heading\n````";
    let report = run_with(extra).report;
    let is_whole = |event: Event| matches!(event, Event::Text(text) if *text == format!("{CODE}{extra}\n"));
    assert!(Parser::new(&report).any(is_whole), "{report}");
}

#[test]
fn its_bundle_holds_and_its_table_is_a_spreadsheet() {
    let (run, blobs) = (run(), [(Digest::of(PAGE), PAGE.into())].into());
    assert_eq!(bundle::check(&bundle::write(&run, &[], blobs).unwrap()).unwrap().problems, [""; 0]);
    let csv = String::from_utf8(spreadsheet::table(&run).unwrap()).unwrap();
    assert!(csv.contains("\nBirch,$60 a month,https://example.org/s1,supported,"), "{csv}");
}

/// The studio's test of these blocks shows this very report. `WRITE_REFERENCES=1` writes its copy again.
#[test]
fn the_studio_is_tested_on_the_same_report() {
    let Run { question, document, findings, claims, sources, tally, writer, .. } = run();
    let shown = json!({
        "question": question, "document": document, "findings": findings, "claims": claims, "sources": sources,
        "tally": tally, "writer": writer,
    });
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/e2e/rich-report.json");
    if std::env::var_os("WRITE_REFERENCES").is_some() {
        std::fs::write(path, format!("{shown}\n")).unwrap();
    }
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap(), shown);
}
