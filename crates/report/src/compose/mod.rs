//! Decides what a report says, and in what order.

mod audit;
mod findings;
pub(crate) mod references;
mod review;

use researchx_core::text::{counted, shortened};
use researchx_core::{Citation, Liveness, Outcome, Reuse, Run, Unread, Verdict, Writer};

use self::references::References;
use crate::model::{Block, Inline, Line, Report, Role, Section, Table};
use crate::phrases::local;

const LONGEST_TITLE: usize = 300;
const MOST_UNREAD_SHOWN: usize = 20;

impl<'a> Report<'a> {
    pub fn of(run: &'a Run) -> Self {
        let references = References::of(run);
        let (lead, mut sections) = if run.writer == Writer::Audited {
            (Block::Aside(audit::standfirst(run)), audit::sections(run, &references))
        } else if run.claims.is_empty() {
            let searches = list(Role::Apparatus, "Searches", run.queries.iter().map(|q| vec![Inline::Code(q.clone())]));
            let sections = searches.into_iter().chain(findings::sections(run, &references));
            (Block::Paragraph(nothing_found(run)), sections.collect())
        } else {
            (Block::Aside(standfirst(run, &references)), findings::sections(run, &references))
        };
        let open = run.open_questions.iter().filter(|_| !run.claims.is_empty()).map(|open| vec![Inline::text(open)]);
        sections.extend(disagreements(run, &references));
        sections.extend(list(Role::Finding, local(run, "Open questions"), open));
        sections.extend(assumptions(run));
        sections.extend(run.review.iter().flat_map(|review| review::sections(run, review)));
        sections.extend(references.section(local(run, "Sources")));
        sections.extend(unread(run));
        sections.extend(notes(run));
        Self { title: shortened(&run.question, LONGEST_TITLE), lead: vec![lead], sections }
    }

    /// Adds each claim beside its quotes, after the sources. A report that only quotes has no need of that.
    pub fn with_evidence(mut self, run: &'a Run) -> Self {
        let references = References::of(run);
        let reworded = run.claims.iter().filter(|claim| !claim.verbatim && !claim.citations.is_empty());
        let rows = reworded.map(|claim| {
            let mark = Inline::Mark { verdict: Some(claim.verdict), remarks: &[] };
            let quotes = claim.citations.iter().map(|citation| quoted(citation, &references));
            vec![vec![Inline::text(&claim.text), Inline::own(" "), mark], spaced(quotes)]
        });
        let columns = ["Claim", "The source's words"].map(|column| local(run, column));
        let rows: Vec<_> = rows.collect();
        if run.writer != Writer::Audited && !rows.is_empty() {
            self.sections.push(section(Role::Apparatus, local(run, "Evidence"), vec![table(&columns, rows)]));
        }
        self
    }
}

fn standfirst<'a>(run: &Run, references: &References) -> Line<'a> {
    let partial = if run.outcome == Some(Outcome::Partial) { "Partial report: see the notes. " } else { "" };
    let writer = match run.writer {
        Writer::Extractive => "Extractive report: every sentence is a source's own, and no model wrote any of it.",
        Writer::Mixed => {
            "Written by a model and checked against its sources; sentences in quotation marks are the sources' own."
        }
        Writer::Model | Writer::Audited => "Written by a model and checked against its sources.",
    };
    let (claims, sources) = (counted(run.claims.len(), "claim"), counted(references.independent(), "source"));
    vec![Inline::Own(format!("{partial}{} {claims} from {sources}: {}.", local(run, writer), run.tally))]
}

fn nothing_found<'a>(run: &Run) -> Line<'a> {
    let why = match (&run.error, run.sources.len()) {
        (Some(error), _) => {
            let opening = Inline::own("The run ended with nothing to report: ");
            return vec![opening, Inline::text(&error.message), Inline::own(".")];
        }
        _ if run.outcome == Some(Outcome::Partial) => {
            return vec![Inline::own("The run was stopped before it found any evidence.")];
        }
        (None, 0) if run.unread.is_empty() => "The searches found nothing that bears on the question.".into(),
        (None, 0) => "Nothing that bears on the question could be read.".into(),
        (None, _) if run.review.is_some() => "No record met the review's criteria.".into(),
        (None, read) => format!("Nothing in the {} read bears on the question.", counted(read, "source")),
    };
    let is_filtered = !run.options.allow_domains.is_empty() || !run.options.deny_domains.is_empty();
    let advice = match (&run.review, is_filtered) {
        (Some(_), _) => "",
        (None, true) => " Try it without the domain filter, or in other words.",
        (None, false) => " Sources are found by their words, so other or fewer words may find more.",
    };
    vec![Inline::Strong(vec![Inline::own("No evidence.")]), Inline::Own(format!(" {why}{advice}"))]
}

fn disagreements<'a>(run: &'a Run, references: &References<'a>) -> Option<Section<'a>> {
    let rows = run.disagreements.iter().map(|pair| {
        vec![quoted(&pair.first, references), quoted(&pair.second, references), vec![Inline::text(&pair.reason)]]
    });
    let blocks = vec![table(&["One source", "Another", "Conflict"], rows)];
    (!run.disagreements.is_empty()).then(|| section(Role::Finding, local(run, "Where sources disagree"), blocks))
}

fn quoted<'a>(citation: &'a Citation, references: &References<'a>) -> Line<'a> {
    let quote = vec![Inline::own("“"), Inline::text(&citation.quote), Inline::own("”")];
    spaced([quote, references.markers(std::slice::from_ref(citation), None)])
}

fn assumptions(run: &Run) -> Option<Section<'_>> {
    let lines = run.clarifications.iter().map(|point| match &point.answer {
        Some(answer) => format!("{} {answer}", point.question),
        None => point.assumption.replace('`', ""),
    });
    list(Role::Apparatus, local(run, "Assumptions"), lines.map(|line| vec![Inline::Text(line)]))
}

fn unread(run: &Run) -> Option<Section<'_>> {
    // An audit has listed its dead links already.
    let is_listed = |liveness| run.writer == Writer::Audited && liveness == Liveness::Dead;
    let pages: Vec<_> = run.unread.iter().filter(|page| !is_listed(page.liveness)).collect();
    let lines = pages.iter().copied().take(MOST_UNREAD_SHOWN).map(unread_page);
    let more = pages.len().checked_sub(MOST_UNREAD_SHOWN).filter(|&more| more > 0);
    let more = more.map(|more| vec![Inline::Own(format!("and {more} more, listed in the ledger"))]);
    list(Role::Apparatus, local(run, "Not read"), lines.chain(more))
}

fn unread_page(page: &Unread) -> Line<'_> {
    vec![Inline::Code(page.url.clone()), Inline::own(": "), Inline::text(&page.reason)]
}

fn notes(run: &Run) -> Option<Section<'_>> {
    let marks = [
        (Verdict::Partial, run.tally.partial, "a claim that its quote backs only in part, or that the checker doubts"),
        (Verdict::Inference, run.tally.inference, "the writer's own reasoning from the supported claims before it"),
        (Verdict::Unchecked, run.tally.unchecked, "a claim whose meaning no checker has judged"),
    ];
    let marks = marks.into_iter().filter(|(_, count, _)| *count > 0 && run.writer != Writer::Audited).map(
        |(verdict, _, meaning)| {
            vec![Inline::Mark { verdict: Some(verdict), remarks: &[] }, Inline::Own(format!(" marks {meaning}."))]
        },
    );
    let rejected = (!run.rejected.is_empty()).then(|| {
        let count = counted(run.rejected.len(), "drafted statement");
        format!("{count} had to be removed or replaced, for failing a check or saying nothing new. The ledger has each, and why.")
    });
    let verified = run.verified_at.map(|at| format!("Checked again on {}.", at.strftime("%Y-%m-%d")));
    let reused = run.reused.iter().map(|Reuse { run, question, sources, claims }| {
        let (sources, claims) = (counted(sources.len(), "source"), counted(claims.len(), "claim"));
        let opening = format!("Reused {sources} and {claims} from run {run}: “");
        vec![Inline::Own(opening), Inline::Text(shortened(question, 120)), Inline::own("”")]
    });
    let told = run.warnings.iter().chain(&run.notes).map(|note| vec![Inline::text(note)]);
    let last = rejected.into_iter().chain(verified).map(|note| vec![Inline::Own(note)]);
    list(Role::Apparatus, local(run, "Notes"), told.chain(reused).chain(marks).chain(last))
}

fn section<'a>(role: Role, heading: &str, blocks: Vec<Block<'a>>) -> Section<'a> {
    Section { role, level: 1, heading: heading.into(), blocks }
}

/// A section that is one list, unless the list is empty.
fn list<'a>(role: Role, heading: &str, items: impl Iterator<Item = Line<'a>>) -> Option<Section<'a>> {
    let items: Vec<_> = items.collect();
    (!items.is_empty()).then(|| section(role, heading, vec![Block::List(items)]))
}

fn table<'a>(columns: &[&str], rows: impl IntoIterator<Item = Vec<Line<'a>>>) -> Block<'a> {
    Block::Table(Table { columns: columns.iter().map(|&name| name.into()).collect(), rows: rows.into_iter().collect() })
}

/// The lines that are not empty, with a space between them.
fn spaced<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Line<'a> {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&Inline::own(" "))
}
