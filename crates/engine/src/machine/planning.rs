//! From a question to an approved plan, by a model or by its model-free twin.

use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Oversight, Plan, ReportFormat, SubQuestion};
use researchx_retrieve::{Comparison, Query, keywords};

use super::Awaited;
use super::claims::{passes, reject};
use super::replay::{Consulted, Replay};
use crate::Methodology;
use crate::journal::Entry;
use crate::methodology::Aspect;
use crate::output::Output;
use crate::spec::Research;
use crate::step::Consultation;
use crate::twins::plan::{QUERY_WORDS, check_of, side_by_side, sub_questions};
use crate::twins::{players, rivals, statements, vagueness};

/// A run's research once its plan is approved.
pub(super) struct Study<'a> {
    pub(super) research: &'a Research,
    pub(super) methodology: &'a Methodology,
    pub(super) plan: &'a Plan,
    pub(super) assignments: Vec<Assignment>,
}

impl Study<'_> {
    /// The whole question, with any other wordings that a model gave it.
    pub(super) fn query(&self, topic: &str) -> Query {
        let variants = self.assignments.iter().flat_map(|assignment| assignment.query(topic).variants).collect();
        Query { variants, ..Query::plain(topic) }
    }

    /// The columns of the report's table, as `headings` or else the methodology names them.
    pub(super) fn columns(&self, headings: &[String]) -> Vec<Aspect> {
        let usual = &self.methodology.outline.columns;
        if headings.is_empty() {
            usual.clone()
        } else {
            headings.iter().map(|name| Aspect::called(name, usual)).collect()
        }
    }
}

/// A sub-question, with whether a model chose its heading, which must then pass the guards.
#[derive(Debug, Clone)]
pub(super) struct Assignment {
    pub(super) sub: SubQuestion,
    pub(super) by_model: bool,
}

impl Assignment {
    pub(super) fn query(&self, topic: &str) -> Query {
        let variants = if self.by_model { self.sub.queries.clone() } else { Vec::new() };
        Query { topic: topic.into(), focus: self.sub.question.clone(), variants }
    }
}

/// The approved plan, or `Some(None)` if the run was halted before it had one.
pub(super) fn approved<'a>(replay: &mut Replay<'a>, research: &'a Research) -> Option<Option<Study<'a>>> {
    let (spec, methodology) = (replay.spec, &research.methodology);
    let is_attended = !research.approved && spec.dials.oversight != Oversight::Auto;
    if spec.cast.writer.is_none() {
        replay.notes.remarks.push(methodology.card.with_model.clone());
    }
    clarify(replay, research, is_attended)?;
    let proposed = match &research.repeated {
        Some((plan, _)) => plan.sub_questions.clone(),
        None => by_model(replay, research)?,
    };

    if let Some(plan) = replay.journal.approved() {
        replay.notes.plan = Some(plan.clone());
        let assign = |sub: &SubQuestion| Assignment {
            sub: sub.clone(),
            by_model: proposed.iter().any(|one| one.heading == sub.heading),
        };
        return Some(Some(Study {
            research,
            methodology,
            plan,
            assignments: plan.sub_questions.iter().map(assign).collect(),
        }));
    }
    if replay.is_halted() {
        return Some(None);
    }
    let plan =
        research.repeated.as_ref().map_or_else(|| drafted(replay, methodology, proposed), |(plan, _)| plan.clone());
    if is_attended {
        replay.awaited = Some(Awaited::Plan(plan.clone()));
    } else {
        replay.decide(Entry::approval(plan.clone()));
    }
    replay.notes.plan = Some(plan);
    None
}

/// Settles the topic. What a vague question leaves open is asked if someone is there, and else assumed.
fn clarify(replay: &mut Replay, research: &Research, is_attended: bool) -> Option<()> {
    let spec = replay.spec;
    let mut additions = Vec::new();
    if let Some(earlier) = &research.earlier {
        additions.extend(vagueness::antecedent(&spec.question, &earlier.question));
    } else if spec.dials.format != ReportFormat::FactCheck {
        replay.notes.clarifications = vagueness::clarifications(&spec.question, &spec.dials);
    }
    let open = &mut replay.notes.clarifications;
    match research.repeated.as_ref().map(|(_, answers)| answers.as_slice()).or(replay.journal.answers()) {
        Some(answers) => {
            for (point, answer) in open.iter_mut().zip(answers).filter(|(_, answer)| !answer.is_empty()) {
                point.answer = Some(answer.clone());
                additions.push(answer.clone());
            }
        }
        None if is_attended && !open.is_empty() && replay.journal.halted().is_none() => {
            replay.awaited = Some(Awaited::Answers(open.len()));
            return None;
        }
        None => {}
    }
    if !additions.is_empty() {
        // Inside the question mark, the additions stay with the last clause when a question is split.
        let bare = spec.question.trim_end_matches('?');
        replay.topic = format!("{bare} ({}){}", additions.join("; "), &spec.question[bare.len()..]);
    }
    Some(())
}

/// The planner's sub-questions. There are none without a planner, or when it fails.
fn by_model(replay: &mut Replay, research: &Research) -> Option<Vec<SubQuestion>> {
    let (dials, topic, methodology) = (&replay.spec.dials, replay.topic.clone(), &research.methodology);
    let breadth = usize::from(dials.breadth);
    let (call, breadth) = match dials.format {
        _ if research.each => return Some(Vec::new()),
        ReportFormat::FactCheck => (Consultation::Split { breadth }, breadth),
        // Its later steps come from what the first one finds.
        ReportFormat::Answer => (Consultation::Plan { brief: topic.clone(), breadth: 1 }, 1),
        _ => (Consultation::Plan { brief: topic.clone(), breadth }, breadth),
    };
    let Consulted::Replied(Output::Proposed(proposed)) = replay.consult("plan", call)? else { return Some(Vec::new()) };
    let mut proposed = tidied(proposed, &topic, breadth, methodology);
    if dials.format == ReportFormat::FactCheck {
        // A ruling on anything but the user's own statement would mislead, so one invention spoils the whole split.
        let is_faithful = proposed.iter().all(|sub| {
            let is_part = statements::is_part_of(&sub.question, &topic);
            if !is_part {
                reject(replay, &sub.question, "It is not a statement of the text that was to be checked.", None);
            }
            is_part && passes(replay, &sub.question, &[], None)
        });
        let checks = proposed.iter().map(|sub| check_of(&sub.question, &sub.queries, dials.counter_evidence));
        return Some(if is_faithful { checks.collect() } else { Vec::new() });
    }
    // Whatever the model made of the question, the question itself is searched.
    if let Some(first) = proposed.first_mut() {
        let own = keywords(&topic, QUERY_WORDS);
        first.queries.retain(|query| !query.eq_ignore_ascii_case(&own));
        first.queries.truncate((methodology.reading.queries - 1).max(1));
        first.queries.insert(0, own);
    }
    Some(proposed)
}

/// The plan around the planner's sub-questions, or around the twin's if there are none.
fn drafted(replay: &Replay, methodology: &Methodology, proposed: Vec<SubQuestion>) -> Plan {
    let (dials, topic, outline) = (&replay.spec.dials, replay.topic.as_str(), &methodology.outline);
    let headings = |aspects: &[Aspect]| aspects.iter().map(|aspect| aspect.heading.clone()).collect();
    let mut plan = Plan { sub_questions: proposed, ..Plan::default() };
    match dials.format {
        ReportFormat::Survey => plan.columns = headings(&outline.columns),
        ReportFormat::Review => {
            (plan.include, plan.exclude) = (headings(&outline.include), headings(&outline.exclude));
            plan.columns = headings(&outline.columns);
        }
        ReportFormat::Matrix => (plan.players, plan.columns) = (players::listed(topic), players::criteria(topic)),
        _ => {}
    }
    if plan.sub_questions.is_empty() && dials.format == ReportFormat::FactCheck {
        let checks = statements::split(topic).0.into_iter().take(dials.breadth.into());
        plan.sub_questions = checks.map(|statement| check_of(&statement, &[], dials.counter_evidence)).collect();
    } else if plan.sub_questions.is_empty()
        && matches!(dials.format, ReportFormat::Memo | ReportFormat::Executive)
        && let Some(comparison) = Comparison::of(topic)
    {
        plan.sub_questions = side_by_side(topic, &comparison, dials.breadth.into(), methodology);
    } else if plan.sub_questions.is_empty() {
        let breadth = if dials.format == ReportFormat::Answer { 1 } else { dials.breadth.into() };
        plan.sub_questions = sub_questions(topic, breadth, methodology);
    }
    if matches!(dials.format, ReportFormat::Memo | ReportFormat::Executive) {
        seek_rivals(topic, &mut plan.sub_questions);
    }
    plan
}

/// Shares out a query for each thing that the question compares. A full sub-question gives up its last query.
fn seek_rivals(question: &str, subs: &mut [SubQuestion]) {
    let planned: Vec<&str> = subs.iter().flat_map(|sub| &sub.queries).map(String::as_str).collect();
    for query in rivals::unsought(question, &planned).into_iter().rev() {
        if let Some(sub) = subs.iter_mut().min_by_key(|sub| sub.queries.len()) {
            sub.queries.insert(sub.queries.len().min(1), query);
            sub.queries.truncate(Plan::MAX_QUERIES);
        }
    }
}

/// What of the text a fact-check leaves unchecked.
pub(super) fn unchecked_parts(replay: &Replay, study: &Study) -> Vec<String> {
    let (checkable, others) = statements::split(&replay.topic);
    let mut notes: Vec<_> = others
        .iter()
        .map(|other| format!("“{}” was not checked: it states no fact that stands alone.", shortened(other, 120)))
        .collect();
    if checkable.len() > study.assignments.len() {
        let (all, checked) = (counted(checkable.len(), "statement"), study.assignments.len());
        notes.push(format!("The text has about {all}, and the plan has {checked}. Check the rest in another run."));
    }
    notes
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
