//! A run with something of every kind that a report can show.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use researchx_core::{
    Cell, Citation, Claim, Decider, Dials, Digest, Disagreement, FactRuling, Fate, Finding, Format, Liveness,
    LoggedSearch, Metadata, Outcome, Plan, Rejected, Retraction, RetractionStatus, Review, Run, RunId, Screening,
    Source, Standing, Table, Tally, Unread, Verdict, Writer,
};
use researchx_export::{Picture, Presentation};

pub(crate) const QUESTION: &str = "Do β-blockers prevent falls?";

pub(crate) fn run() -> Run {
    run_with("")
}

/// With `extra` at the end of every text that a user, a page or a model supplies.
pub(crate) fn run_with(extra: &str) -> Run {
    let text = |text: &str| format!("{text}{extra}");
    let at = "2026-01-02T03:04:05Z".parse().unwrap();
    let source = |id: &str, title: &str, format| Source {
        id: id.into(),
        url: text(&format!("https://example.org/{id}")),
        title: text(title),
        sha256: Digest::of(id),
        raw_sha256: Digest::of(id),
        format,
        retrieved_at: at,
        metadata: Metadata::default(),
        standing: Standing { liveness: Liveness::Live, ..Standing::default() },
        duplicate_of: None,
        abstract_only: false,
    };
    let paper = Source {
        metadata: Metadata {
            authors: vec![text("Ada Lind"), text("van Dijk, Carla")],
            published: Some("2019-03-07".into()),
            publisher: Some(text("BMJ Open")),
            doi: Some(text("10.5555/falls")),
            language: Some(text("en")),
            ..Metadata::default()
        },
        ..source("s1", "Falls after mRNA therapy", Format::Pdf)
    };
    let retraction = Retraction { status: RetractionStatus::Retracted, detail: Some(text("Crossref says so")) };
    let page = Source {
        standing: Standing { liveness_reason: Some(text("blocked")), retraction, ..Standing::default() },
        ..source("s2", "Rebuttal", Format::Html)
    };
    let cite =
        |source: &str, quote, page| Citation { source: source.into(), quote: text(quote), start: 0, end: 1, page };
    let (fell, rose) = (cite("s1", "Treatment cut falls by 23%.", Some(27)), cite("s2", "Falls rose by 5%.", None));
    let claim = |id: &str, words, verdict, citation: &Citation| Claim {
        id: id.into(),
        text: text(words),
        verdict,
        confidence: 0.75,
        reason: text("Judged so by the checker."),
        citations: vec![citation.clone()],
        verbatim: false,
        premises: Vec::new(),
        remarks: Vec::new(),
        sums: Vec::new(),
        edit: None,
    };
    let claims = vec![
        claim("c1", "Tumbles dropped by 23%.", Verdict::Supported, &fell),
        Claim { remarks: vec![text("lone source")], ..claim("c2", "They may climb.", Verdict::Partial, &rose) },
        Claim { verbatim: true, ..claim("c3", "Падения стали реже.", Verdict::Unchecked, &fell) },
        claim("c4", "Doses were low.", Verdict::Inference, &fell),
    ];
    let finding = |heading: String, claims: &[&str], table| Finding {
        heading,
        level: 1,
        claims: claims.iter().map(|&id| id.into()).collect(),
        table,
        ..Finding::default()
    };
    let label = |words| Cell::Label { text: text(words) };
    let cells = [label("Oslo"), Cell::Claims { claims: vec!["c4".into()] }].into_iter().chain(vec![Cell::NotFound; 4]);
    let wide = Table {
        columns: ["Trial", "Dose", "Age", "Size", "Harms", "Funder"].map(text).into(),
        rows: vec![cells.collect()],
    };
    let dated = Table { columns: vec!["Date".into(), "Work".into()], rows: vec![vec![label("1998"), label("Pilot")]] };
    let ruled = Finding {
        ruling: Some(FactRuling::Mixed),
        remark: Some(text("Both have backing.")),
        ..finding(text("Elders"), &["c3"], None)
    };
    let record = Screening {
        key: "a7".into(),
        proposal: None,
        has_full_text: false,
        id: "r1".into(),
        title: text("Murine gait"),
        url: text("javascript:alert(1)"),
        fate: Fate::ExcludedOnFullText,
        reason: text("Wrong population"),
        decided_by: Decider::Model,
    };
    let search = LoggedSearch {
        database: text("pubmed"),
        query: Some(text("blockers AND gait")),
        records: 1,
        failure: None,
        is_whole: false,
    };
    crate::composed(Run {
        writer: Writer::Mixed,
        outcome: Some(Outcome::Partial),
        findings: vec![
            finding("Answer".into(), &["c1", "c2"], None),
            ruled,
            finding(text("Trials"), &["c4"], Some(wide)),
            finding("Timeline".into(), &[], Some(dated)),
        ],
        tally: Tally::of(&claims),
        claims,
        sources: vec![paper, page],
        disagreements: vec![Disagreement { first: fell, second: rose, reason: text("Opposite directions.") }],
        rejected: vec![Rejected {
            text: "Nobody ever stumbles.".into(),
            reason: "Invented.".into(),
            replacement: None,
        }],
        open_questions: vec![text("What about children?")],
        plan: Some(Plan { include: vec![text("Randomised")], ..Plan::default() }),
        review: Some(Review::new(at, vec![search], vec![record], 0)),
        unread: vec![Unread::new(text("https://example.org/slow"), text("timed out"))],
        warnings: vec![text("The budget ran dry.")],
        ..Run::queued(RunId::from_random(1), text(QUESTION), text("rapid-answer"), Dials::default(), at)
    })
}

/// Of one pixel.
pub(crate) fn png() -> Vec<u8> {
    let encoded = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==";
    BASE64_STANDARD.decode(encoded).unwrap()
}

pub(crate) fn illustrated(picture: Vec<u8>) -> Presentation {
    Presentation { pictures: [("s2".into(), Picture::sniff(picture).unwrap())].into(), ..Presentation::default() }
}
