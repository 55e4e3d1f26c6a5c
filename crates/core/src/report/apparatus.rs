//! Composes a report: puts its method, sources and notes around the body that a writer made.

use std::collections::HashSet;

use super::{Block, EmptyReason, Note, Report, Section, SectionRole, body, findings, flow};
use crate::{Claim, Liveness, Messages, Outcome, Run, Verdict, Writer};

/// The parts of the catalogue that a report carries, for a renderer that has no catalogue of its own.
const RENDERED: [&str; 8] = ["count.", "empty.", "intro.", "label.", "legend.", "phase.", "ruling.", "text."];

impl Run {
    /// The messages in which its report is worded.
    pub fn messages(&self) -> Messages {
        match self.document.version {
            0 => Messages::first(self.options.language.as_ref()),
            _ => Messages::of(self.document.language.as_ref()),
        }
    }

    /// Sets `document`, and `findings` to match it. Call it once everything else about the run is settled, and again
    /// with [`Report::body`] if that changes. The version and language of `document` are kept.
    ///
    /// An audit has no body of its own: its sections are made from its claims, and its `findings` are left alone.
    pub fn compose_report(&mut self, title: String, body: Vec<Section>) {
        let (mut sections, messages) = (Vec::new(), Messages::of(self.document.language.as_ref()));
        let labels_quotes = self.document.version > 0 && self.writer != Writer::Audited;
        let quoted = claim_ids(self, |claim| labels_quotes && claim.verbatim && claim.verdict == Verdict::Supported);
        self.document.quoted = quoted.unwrap_or_default();
        if self.writer == Writer::Audited {
            // An audit is shown by verdict, so its findings alone keep the headings of the report that it checked.
            if !body.is_empty() {
                self.findings = findings::of(&Report { sections: body::prepared(self, body), ..Report::default() });
            }
            sections.extend(audit(self));
            let is_own =
                |part: &Section| matches!(part.role, SectionRole::Manuscript | SectionRole::ManuscriptReferences);
            sections.extend(std::mem::take(&mut self.document.sections).into_iter().filter(is_own));
        } else {
            if self.claims.is_empty() && !self.queries.is_empty() {
                let queries = Block::Queries { queries: self.queries.clone() };
                sections.push(section(SectionRole::Searches, messages.text("heading.searches"), queries));
            }
            sections.extend(body::prepared(self, body));
        }
        sections.extend(apparatus(self, messages));

        let cited = self.cited_sources();
        let originals: HashSet<_> = cited.iter().map(|one| one.duplicate_of.as_ref().unwrap_or(&one.id)).collect();
        self.document = Report {
            title,
            empty_reason: self.claims.is_empty().then(|| empty_reason(self)),
            references: cited.iter().map(|source| source.id.clone()).collect(),
            independent_sources: originals.len(),
            sections,
            messages: messages.translations(&RENDERED),
            ..self.document.clone()
        };
        self.title.clone_from(&self.document.title);
        if self.writer != Writer::Audited {
            self.findings = findings::of(&self.document);
        }
    }
}

fn empty_reason(run: &Run) -> EmptyReason {
    match run {
        Run { error: Some(_), .. } => EmptyReason::Failed,
        Run { writer: Writer::Audited, .. } => EmptyReason::NothingCited,
        Run { outcome: Some(Outcome::Partial), .. } => EmptyReason::Stopped,
        _ if run.sources.is_empty() && run.unread.is_empty() => EmptyReason::NothingFound,
        _ if run.sources.is_empty() => EmptyReason::NothingRead,
        Run { review: Some(_), .. } => EmptyReason::NothingIncluded,
        _ => EmptyReason::NothingRelevant,
    }
}

/// Someone else's sentences, the worst first, and then what is wrong with their citations.
fn audit(run: &Run) -> Vec<Section> {
    let by_verdict = Verdict::ALL.iter().rev().filter_map(|&verdict| {
        let heading = match verdict {
            Verdict::Contradicted => "Contradicted by the source",
            Verdict::Unsupported => "Not supported",
            Verdict::Unchecked => "Could not be checked",
            Verdict::Inference => "Inferences",
            Verdict::Partial => "Supported in part",
            Verdict::Supported => "Supported",
        };
        let block = Block::Audited { verdict, claims: claim_ids(run, |claim| claim.verdict == verdict)? };
        Some(Section { id: verdict.to_string(), ..section(SectionRole::Audited, heading, block) })
    });
    let dead = some(run.unread.iter().filter(|page| page.liveness == Liveness::Dead).cloned());
    let dead = dead.map(|pages| section(SectionRole::DeadLinks, "Dead links", Block::Unread { pages }));
    let uncited = some(run.uncited.iter().cloned());
    let uncited =
        uncited.map(|texts| section(SectionRole::Uncited, "Facts without a citation", Block::Texts { texts }));
    by_verdict.chain(dead).chain(uncited).collect()
}

/// All that follows the body. Only the notes are there even when they are empty.
fn apparatus(run: &Run, messages: Messages) -> impl Iterator<Item = Section> {
    use SectionRole as Role;
    let section = |role: Role, block| section(role, messages.text(&format!("heading.{role}")), block);
    let (review, is_audit) = (run.review.as_ref(), run.writer == Writer::Audited);
    let open_questions = run.open_questions.iter().filter(|_| !run.claims.is_empty()).cloned();
    let assumptions = run.clarifications.iter().map(|point| match &point.answer {
        Some(answer) => format!("{} {answer}", point.question),
        None => point.assumption.clone(),
    });
    let inferences = claim_ids(run, |claim| !is_audit && claim.verdict == Verdict::Inference);
    // An audit has listed its dead links already, and shows its quotes beside its sentences.
    let unread = some(run.unread.iter().filter(|page| !is_audit || page.liveness != Liveness::Dead).cloned());
    let reworded = claim_ids(run, |claim| !is_audit && !claim.verbatim && !claim.citations.is_empty());
    [
        run.disagreements.first().map(|_| section(Role::Disagreements, Block::Disagreements)),
        some(open_questions).map(|texts| section(Role::OpenQuestions, Block::Texts { texts })),
        some(assumptions).map(|texts| section(Role::Assumptions, Block::Texts { texts })),
        review.and(run.plan.as_ref()).map(|_| section(Role::Protocol, Block::Protocol)),
        review.map(|_| section(Role::SearchLog, Block::SearchLog)),
        review.map(|review| section(Role::Flow, Block::Flow { stages: flow::flow_stages(review, messages) })),
        review.filter(|review| !review.records.is_empty()).map(|_| section(Role::Screening, Block::Screening)),
        run.cited_sources().first().map(|_| section(Role::Sources, Block::References)),
        inferences.map(|claims| section(Role::Inferences, Block::Inferences { claims })),
        unread.map(|pages| section(Role::Unread, Block::Unread { pages })),
        Some(section(Role::Notes, Block::Notes { notes: notes(run) })),
        reworded.map(|claims| section(Role::Evidence, Block::Evidence { claims })),
    ]
    .into_iter()
    .flatten()
}

fn notes(run: &Run) -> Vec<Note> {
    let mut notes: Vec<_> = run.warnings.iter().map(|text| Note::Warning { text: text.clone() }).collect();
    notes.extend(run.notes.iter().map(|text| Note::Method { text: text.clone() }));
    notes.extend(run.reused.iter().map(|reuse| Note::Reused { reuse: reuse.clone() }));
    let quoted = &run.document.quoted;
    notes.extend((!quoted.is_empty()).then_some(Note::Quoted));
    let shown = || run.claims.iter().filter(|claim| !quoted.contains(&claim.id));
    let used = Verdict::ALL.iter().filter(|&&verdict| shown().any(|claim| claim.verdict == verdict));
    notes.extend(used.map(|&verdict| Note::Legend { verdict }));
    notes.extend((!run.rejected.is_empty()).then_some(Note::Rejected { count: run.rejected.len() }));
    notes.extend(run.verified_at.map(|at| Note::CheckedAgain { at }));
    notes
}

fn section(role: SectionRole, heading: &str, block: Block) -> Section {
    Section { id: role.to_string(), role, heading: heading.into(), blocks: vec![block], sections: Vec::new() }
}

fn claim_ids(run: &Run, is_wanted: impl Fn(&Claim) -> bool) -> Option<Vec<String>> {
    some(run.claims.iter().filter(|claim| is_wanted(claim)).map(|claim| claim.id.clone()))
}

/// The items, if there is at least one.
fn some<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(items.collect::<Vec<_>>()).filter(|items| !items.is_empty())
}
