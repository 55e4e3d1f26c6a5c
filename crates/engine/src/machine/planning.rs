//! From a question to an approved plan, by a model or by its model-free twin.

use researchx_core::text::{one_line, shortened};
use researchx_core::{Dials, Oversight, Plan, ReportFormat, SourceClass, SubQuestion};
use researchx_retrieve::{clauses, keywords};

use super::replay::{Consulted, Replay};
use crate::Methodology;
use crate::journal::Entry;
use crate::spec::Research;
use crate::step::{Consultation, Output};

/// Search engines do best with about this many words at most.
const QUERY_WORDS: usize = 10;

/// A sub-question, with whether a model chose its heading, which must then pass the guards.
#[derive(Debug, Clone)]
pub(super) struct Assignment {
    pub(super) sub: SubQuestion,
    pub(super) by_model: bool,
}

/// The approved plan, or `Some(None)` if the run was halted before it had one.
pub(super) fn approved(replay: &mut Replay, research: &Research) -> Option<Option<Vec<Assignment>>> {
    let spec = replay.spec;
    replay.notes.warnings.extend(idle_dials(&spec.dials));
    let (breadth, methodology) = (usize::from(spec.dials.breadth), &research.methodology);
    let mut proposed = match replay.consult("plan", Consultation::Plan { breadth })? {
        Consulted::Replied(Output::Proposed(proposed)) => tidied(proposed, &spec.question, breadth, methodology),
        _ => Vec::new(),
    };
    // Whatever the model made of the question, the question itself is searched.
    if let Some(first) = proposed.first_mut() {
        let own = keywords(&spec.question, QUERY_WORDS);
        first.queries.retain(|query| !query.eq_ignore_ascii_case(&own));
        first.queries.truncate(methodology.reading.queries - 1);
        first.queries.insert(0, own);
    }

    if let Some(plan) = replay.journal.approved() {
        replay.notes.plan = Some(plan.clone());
        let by_model = |sub: &SubQuestion| proposed.iter().any(|one| one.heading == sub.heading);
        return Some(Some(
            plan.sub_questions.iter().map(|sub| Assignment { sub: sub.clone(), by_model: by_model(sub) }).collect(),
        ));
    }
    if replay.is_halted() {
        return Some(None);
    }
    let plan =
        Plan { sub_questions: if proposed.is_empty() { twin(&spec.question, breadth, methodology) } else { proposed } };
    if research.approved || spec.dials.oversight == Oversight::Auto {
        replay.decide(Entry::approval(plan.clone()));
    } else {
        replay.await_approval();
    }
    replay.notes.plan = Some(plan);
    None
}

/// The question's own parts if it has several, then the methodology's facets of it.
fn twin(question: &str, breadth: usize, methodology: &Methodology) -> Vec<SubQuestion> {
    let mut subs = parts(question);
    if !(2..=breadth).contains(&subs.len()) {
        let heading = methodology.outline.findings.heading.clone();
        subs = vec![SubQuestion { heading, question: question.into(), queries: vec![keywords(question, QUERY_WORDS)] }];
    }
    subs.extend(methodology.outline.facets.iter().map(|facet| aspect(question, &facet.heading, &facet.words)));
    subs.truncate(breadth);
    subs
}

/// Each question that `question` holds, to be searched together with the subject of the whole.
pub(super) fn parts(question: &str) -> Vec<SubQuestion> {
    let part = |clause: String| {
        let query = keywords(&format!("{} {clause}", keywords(question, 5)), QUERY_WORDS);
        SubQuestion { heading: shortened(&clause, 120), question: clause, queries: vec![query] }
    };
    clauses(question).into_iter().take(Plan::MAX_SUB_QUESTIONS).map(part).collect()
}

/// The sub-question of what `words` have to do with `question`.
pub(super) fn aspect(question: &str, heading: &str, words: &str) -> SubQuestion {
    let subject = keywords(question, 4);
    let query = keywords(&format!("{subject} {words}"), QUERY_WORDS);
    SubQuestion { heading: heading.into(), question: format!("{subject}: {words}"), queries: vec![query] }
}

/// A model's proposals, bounded, and without blanks or any address that the user did not give.
pub(super) fn tidied(
    proposed: &[SubQuestion],
    question: &str,
    breadth: usize,
    methodology: &Methodology,
) -> Vec<SubQuestion> {
    let is_usable = |text: &String| {
        text.contains(char::is_alphanumeric)
            && !["null", "none", "n/a", "undefined"].contains(&text.to_lowercase().as_str())
            && text.split(' ').all(|word| !is_address(word) || question.contains(word))
    };
    let clean = |text: &String, most| Some(shortened(&one_line(text), most)).filter(is_usable);
    let mut subs: Vec<SubQuestion> = Vec::new();
    for sub in proposed {
        let Some(asked) = clean(&sub.question, 400) else { continue };
        let mut queries: Vec<_> = sub.queries.iter().filter_map(|query| clean(query, Plan::MAX_QUERY_CHARS)).collect();
        queries.dedup();
        queries.truncate(methodology.reading.queries);
        if queries.is_empty() {
            queries.push(keywords(&asked, QUERY_WORDS));
        }
        let heading = shortened(&one_line(&sub.heading), 120);
        let heading = if heading.is_empty() { methodology.outline.findings.heading.clone() } else { heading };
        if subs.len() < breadth && subs.iter().all(|earlier| earlier.question != asked) {
            subs.push(SubQuestion { heading, question: asked, queries });
        }
    }
    subs
}

fn is_address(word: &str) -> bool {
    let word = word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let host = word.split('/').next().unwrap_or_default();
    word.contains("://")
        || ["www.", "site:"].iter().any(|start| word.starts_with(start))
        || [".com", ".org", ".edu", ".gov", ".example"].iter().any(|end| host.ends_with(end))
}

/// A dial that is stored but changes nothing must not look as if it did.
fn idle_dials(dials: &Dials) -> Vec<String> {
    let usual = Dials::default();
    let is_special = |class: &SourceClass| matches!(class, SourceClass::Scholarly | SourceClass::Code);
    let idle = [
        (dials.sources.iter().any(is_special), "sources", "scholarly and code sources are searched as the web"),
        (dials.recency != usual.recency, "recency", "sources of any date are used"),
        (dials.quality != usual.quality, "quality", "sources of any quality are used"),
        (dials.perspectives != usual.perspectives, "perspectives", "no viewpoints are sought"),
        (dials.counter_evidence != usual.counter_evidence, "counter_evidence", "no search is made for it"),
        (dials.corroboration != usual.corroboration, "corroboration", "one source is enough for a claim"),
        (
            !matches!(dials.format, ReportFormat::Memo | ReportFormat::Executive),
            "format",
            "an executive report is written",
        ),
        (dials.oversight == Oversight::Round, "oversight", "the plan is approved once"),
    ];
    let warn = |(_, dial, instead)| format!("This version does not support that value of the dial {dial}: {instead}.");
    idle.into_iter().filter(|(is_idle, ..)| *is_idle).map(warn).collect()
}
