//! Whether the report delivers what was asked. A run is `answered` only if every need is met.

use researchx_core::NeedStatus;
use researchx_workflow::{Replayed, join};

use crate::calls::outline::Leaf;
use crate::calls::review::ReviewNeeds;
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::writing::{Material, Written, fitted};
use crate::steps::guard::Guard;

pub(super) struct Review<'a> {
    /// For each need, its status and the texts of the claims that meet it. None if no model could review the report.
    grades: Option<Vec<(NeedStatus, Vec<String>)>>,
    /// The sections that might meet the rest.
    pub(super) missing: Option<&'a [Leaf]>,
}

/// A plan that names no needs has its questions for them.
fn needs_of(study: &Study) -> Vec<String> {
    let questions = || study.plan.sub_questions.iter().map(|part| part.question.clone()).collect();
    if study.plan.needs.is_empty() { questions() } else { study.plan.needs.clone() }
}

/// The statements of a long report, as many as the reviewer has room for.
pub(super) fn findings<'w>(replay: &Replay, summary: &'w Written, sections: &'w [Written]) -> Vec<Material<'w>> {
    let all = std::iter::once(summary.prose.findings("the summary")).chain(sections.iter().map(Written::findings));
    fitted(all.collect(), replay.spec.role_models.planner.as_ref())
}

/// `room` is how many sections may still be added.
pub(super) fn review<'a>(
    replay: &mut Replay<'a>,
    study: &Study,
    id: &str,
    findings: &[Material],
    room: usize,
) -> Replayed<Review<'a>> {
    let call = ReviewNeeds { needs: needs_of(study), findings: findings.iter().map(Material::shown).collect(), room };
    let Ok(reviewed) = replay.ask(id, call)? else { return Ok(Review { grades: None, missing: None }) };
    let text = |&place: &usize| match findings[place] {
        Material::Finding(kept, _) => Some(kept.text.clone()),
        Material::Card(_) => None,
    };
    let grades: Vec<_> =
        reviewed.needs.iter().map(|(status, places)| (*status, places.iter().filter_map(text).collect())).collect();
    let lacks_something = grades.iter().any(|(status, _)| *status != NeedStatus::Met);
    Ok(Review { grades: Some(grades), missing: lacks_something.then_some(&reviewed.missing) })
}

/// Reviews a report to which nothing can be added, if there is a model for that.
pub(super) fn conclude(replay: &mut Replay, study: &Study, findings: Vec<Vec<Material>>) -> Replayed<()> {
    let findings = fitted(findings, replay.spec.role_models.planner.as_ref());
    if !replay.has_planner() || findings.is_empty() {
        return Ok(());
    }
    let review = review(replay, study, "review", &findings, 0)?;
    note(replay, study, review, &findings)
}

/// Puts the review into the run, and names in the report what it does not deliver.
pub(super) fn note(replay: &mut Replay, study: &Study, review: Review, findings: &[Material]) -> Replayed<()> {
    let Some(grades) = review.grades else {
        replay.falls_short(replay.messages().text("outcome.unreviewed"));
        return Ok(());
    };
    // A need is a planner's wording unless a person wrote it, so it passes the guards before it is repeated.
    let known: Vec<_> = findings.iter().map(Material::shown).chain([replay.topic.clone()]).collect();
    let texts = join(needs_of(study).into_iter().zip(1..).map(|(need, number)| {
        let guard = || Guard { text: need.clone(), known: known.clone() };
        let passes = (!study.plan.needs.is_empty() && study.is_trusted(&need))
            || replay.step(&format!("need/{number}"), guard)?.fault.is_none();
        Ok(if passes { need } else { format!("Need {number} of the plan") })
    }))?;
    for (text, (status, claims)) in texts.into_iter().zip(grades) {
        let text_alone = text.trim_end_matches('.');
        match status {
            NeedStatus::Met => {}
            NeedStatus::Partly => {
                replay.falls_short(replay.messages().say("outcome.partly_met", &[("need", &text_alone)]));
            }
            NeedStatus::Unmet => replay.falls_short(replay.messages().say("outcome.unmet", &[("need", &text_alone)])),
        }
        replay.notes.needs.push(researchx_core::Need { text, status, claims });
    }
    Ok(())
}
