//! An executive report: a summary, a section for each sub-question and follow-up, and what is still open.

use crate::machine::claims::{passes, wording};
use crate::machine::explore::{Branch, PASSAGES_TO_REFLECT_ON, explore, pooled, select_public};
use crate::machine::planning::{Study, tidied};
use crate::machine::replay::{Consulted, Replay};
use crate::machine::sections::Section;
use crate::output::{Origin, Output};
use crate::step::Consultation;

const MOST_OPEN: usize = 3;

/// Each section is started as soon as its own sources have been read.
pub(super) fn conduct(replay: &mut Replay, study: &Study) -> Option<Vec<Section>> {
    let branches = explore(replay, study);
    let pool = pooled(&branches);
    let summary = pool.as_ref().and_then(|pool| study.summary(replay, pool));
    let findings = study.findings(replay, &branches);
    open_questions(replay, study, &branches, &pool?)?;
    Some(std::iter::once(summary?).chain(findings?).collect())
}

/// What one more round would have asked.
fn open_questions(replay: &mut Replay, study: &Study, branches: &[Branch], pool: &[Origin]) -> Option<()> {
    let topic = replay.topic.clone();
    let evidence = select_public(replay, "all", &study.query(&topic), pool)?;
    if evidence.passages.is_empty() {
        return Some(());
    }
    let asked = questions(branches);
    let passages = evidence.passages.iter().take(PASSAGES_TO_REFLECT_ON).cloned().collect();
    let shown = asked.iter().take(12).cloned().collect();
    let call = Consultation::Reflect { focus: topic.clone(), asked: shown, breadth: MOST_OPEN, passages };
    let is_new = |text: &str| asked.iter().all(|earlier| !earlier.to_lowercase().contains(&text.to_lowercase()));
    let open: Vec<String> = match replay.consult("reflect/all", call)? {
        Consulted::Replied(Output::Proposed(proposed)) => {
            let proposed = tidied(proposed, &topic, MOST_OPEN, study.methodology).into_iter().map(|sub| sub.question);
            // Only a question asserts nothing, and so needs no source.
            let questions = proposed.filter(|question| question.ends_with(['?', '？']) && is_new(question));
            questions.filter(|question| passes(replay, question, &wording(&evidence.passages), None)).collect()
        }
        Consulted::Twin => {
            let leads = evidence.leads.iter().filter(|lead| is_new(lead)).take(MOST_OPEN);
            leads.map(|lead| format!("Raised by the sources and not followed up: {lead}")).collect()
        }
        _ => Vec::new(),
    };
    replay.notes.open_questions.extend(open);
    Some(())
}

fn questions(branches: &[Branch]) -> Vec<String> {
    let own = branches.iter().map(|branch| branch.assignment.sub.question.clone());
    own.chain(branches.iter().filter_map(|branch| branch.children.as_deref()).flat_map(questions)).collect()
}
