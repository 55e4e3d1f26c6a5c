//! `manage_research`: for a large request, the chat's model lays the work out in the workspace's plan and hands its parts
//! to the workers of one Deep Report.

use researchx_core::{Error, Plan, Result, SubQuestion};
use serde::Deserialize;
use serde_json::{Value, json};

use super::toolbox::START_RUN;
use crate::Action;
use crate::actions::plan::CreatePlanPart;

pub(super) const MANAGE: &str = "manage_research";
pub(super) const SUMMARY: &str = "For a large request: writes its milestones and a checklist of what it must deliver into \
    the workspace's plan, and starts a long report in which a worker takes each milestone. It ends the turn.";
pub(super) const ARGUMENTS: &str =
    "{title, question, milestones: [{heading, question, queries: [keywords]}], checklist: [deliverable], collections?}";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Project {
    title: String,
    question: String,
    milestones: Vec<SubQuestion>,
    checklist: Vec<String>,
    collections: Option<Vec<String>>,
}

/// The tools that carry the project out, each with its input.
pub(super) fn steps(input: &Value) -> Result<Vec<(&'static str, Value)>> {
    let Project { title, question, milestones, checklist, collections } =
        Project::deserialize(input).map_err(|cause| {
            Error::invalid(format!("bad input for {MANAGE}: {cause}"), format!("Give {ARGUMENTS}.")).caused_by(cause)
        })?;
    let plan = Plan { title: Some(title), needs: checklist, sub_questions: milestones, ..Plan::default() };
    plan.validate(false)?;
    let milestone = |part: &SubQuestion| json!({"kind": "milestone", "title": part.heading, "text": part.question});
    let points: Vec<_> = plan.needs.iter().map(|need| json!({"text": need})).collect();
    let checklist = (!points.is_empty()).then(|| json!({"kind": "checklist", "title": plan.title, "points": points}));
    let parts = plan.sub_questions.iter().map(milestone).chain(checklist);
    let run = json!({"question": question, "method": "deep-report", "collections": collections, "plan": plan});
    Ok(parts.map(|part| (CreatePlanPart::NAME, json!({"part": part}))).chain([(START_RUN, run)]).collect())
}
