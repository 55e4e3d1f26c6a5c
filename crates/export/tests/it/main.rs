//! Every format, from one run that has a little of everything.
#![allow(clippy::unwrap_used)]

mod bibliography;
mod bundle;
mod documents;
mod rich;
mod typeset;

use researchx_core::{
    Citation, Claim, Dials, Digest, Disagreement, Finding, Format, Liveness, Metadata, Outcome, Rejected,
    RetractionStatus, Run, RunId, Source, Standing, Tally, Unread, Verdict, Writer,
};

const TEXTS: [&str; 2] = ["A trial. β-blockers cut falls by 23%.", "Falls rose by 5%."];

fn sample() -> Run {
    let at = "2026-01-02T03:04:05Z".parse().unwrap();
    let source = |id: &str, title: &str, text: &str| Source {
        id: id.into(),
        url: format!("https://example.org/{id}"),
        title: title.into(),
        sha256: Digest::of(text),
        raw_sha256: Digest::of(format!("<p>{text}")),
        format: Format::Html,
        retrieved_at: at,
        metadata: Metadata::default(),
        standing: Standing { liveness: Liveness::Live, ..Standing::default() },
        duplicate_of: None,
        abstract_only: false,
    };
    let first =
        Citation { source: "s1".into(), quote: TEXTS[0][9..].into(), start: 9, end: TEXTS[0].len(), page: Some(27) };
    let second = Citation { source: "s2".into(), quote: TEXTS[1].into(), start: 0, end: TEXTS[1].len(), page: None };
    let claim = |id: &str, text: &str, verdict, citation: &Citation| Claim {
        id: id.into(),
        text: text.into(),
        verdict,
        confidence: 0.75,
        reason: "The checker's reason.".into(),
        citations: vec![citation.clone()],
        verbatim: false,
        premises: Vec::new(),
        remarks: Vec::new(),
        sums: Vec::new(),
        edit: None,
    };

    let question = "Do <b>β-blockers</b> prevent falls?";
    let mut run = Run::queued(RunId::from_random(1), question.into(), "rapid-answer".into(), Dials::default(), at);
    run.sources =
        vec![source("s1", "A [trial](http://evil.example)", TEXTS[0]), source("s2", "A | rebuttal", TEXTS[1])];
    run.sources[1].standing.retraction.status = RetractionStatus::Retracted;
    run.claims = vec![
        claim("c1", "Falls dropped by 23% on β-blockers.", Verdict::Supported, &first),
        claim("c2", "# Falls *may* rise [9].", Verdict::Partial, &second),
    ];
    run.findings = vec![Finding {
        id: "f1".into(),
        heading: "Answer".into(),
        level: 1,
        claims: vec!["c1".into(), "c2".into()],
        ..Finding::default()
    }];
    run.disagreements = vec![Disagreement { first, second, reason: "One says cut, the other rose.".into() }];
    run.rejected =
        vec![Rejected { text: "Falls ended for good.".into(), reason: "Not in the source.".into(), replacement: None }];
    run.unread = vec![Unread::new("https://example.org/slow", "no answer within 10 s")];
    (run.writer, run.outcome, run.tally) = (Writer::Model, Some(Outcome::Answered), Tally::of(&run.claims));
    composed(run)
}

/// `run` with a report made from its question and findings.
fn composed(mut run: Run) -> Run {
    let (title, body) = (run.question.clone(), researchx_core::report::sections_from_findings(&run));
    researchx_export::assemble_report(&mut run, title, body);
    run
}
