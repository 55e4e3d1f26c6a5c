//! A tool's result in short. Some clients show their model only the text and others only the structured content, so each
//! must be small, and of use by itself.

use researchx_core::text::{counted, shortened};
use researchx_core::{Run, Source, Status};
use serde_json::{Value, json};

const LONGEST: usize = 6_000;
/// Of sources, and of warnings.
const MOST_LISTED: usize = 10;
const LONGEST_WARNING: usize = 400;

/// How much of a run the caller wants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Brief,
    /// The whole report, however long.
    Report,
    /// The run as the HTTP API gives it.
    Full,
}

pub(super) fn of_value(value: &Value) -> String {
    shortened(&value.as_str().map_or_else(|| value.to_string(), String::from), LONGEST)
}

pub(super) fn of_run(run: &Run, detail: Detail) -> String {
    let Run { id, status, .. } = run;
    let outcome = run.outcome.map(|outcome| format!(" ({outcome})")).unwrap_or_default();
    let rest = match next_step(run, detail) {
        Some(next) if is_too_long(run, detail) => {
            let sources: String = first_sources(run).map(|one| format!("- {} ({})\n", one.title, one.url)).collect();
            format!("{}\n\nClaims: {}. {next} Among its sources:\n{sources}", run.summary, run.tally)
        }
        Some(next) => next,
        None if run.claims.is_empty() && run.error.is_some() => String::new(),
        None => run.report.clone(),
    };
    let error =
        run.error.as_ref().map(|error| format!("{}: {error}. {}\n", error.code, error.hint)).unwrap_or_default();
    format!("Run {id} is {status}{outcome}.\n{error}\n{rest}").trim_end().into()
}

/// The structured content. A field that the whole run has too means the same in both.
pub(super) fn fields_of_run(run: &Run, detail: Detail) -> Value {
    if detail == Detail::Full {
        return json!(run);
    }
    let Run { id, status, phase, outcome, title, tally, usage, error, .. } = run;
    let warnings: Vec<_> = run.warnings.iter().take(MOST_LISTED).map(|one| shortened(one, LONGEST_WARNING)).collect();
    let mut fields = json!({
        "id": id, "status": status, "phase": phase, "outcome": outcome, "title": title, "tally": tally, "usage": usage,
        "warnings": warnings, "error": error, "next": next_step(run, detail),
    });
    if is_too_long(run, detail) {
        fields["summary"] = json!(run.summary);
        fields["cited"] = first_sources(run).map(|one| json!({ "title": one.title, "url": one.url })).collect();
    } else {
        fields["report"] = json!(run.report);
    }
    fields
}

fn is_too_long(run: &Run, detail: Detail) -> bool {
    detail != Detail::Report && run.report.len() > LONGEST
}

fn first_sources(run: &Run) -> impl Iterator<Item = &Source> {
    run.cited_sources().into_iter().take(MOST_LISTED)
}

/// What stands between the caller and the whole report, if anything.
fn next_step(run: &Run, detail: Detail) -> Option<String> {
    Some(match run.status {
        Status::AwaitingApproval => {
            let plan = run.next_round.iter().chain(&run.plan).take(1).flat_map(|plan| &plan.sub_questions);
            let plan: String = plan.map(|sub| format!("- {}\n", sub.question)).collect();
            format!("{plan}A person approves it in the studio, or has you call runs_approve if that is offered.")
        }
        Status::AwaitingInput => {
            let questions: String = run.clarifications.iter().map(|point| format!("- {}\n", point.question)).collect();
            format!("{questions}A person answers in the studio, or has you call runs_answer if that is offered.")
        }
        Status::Paused => "A person resumes it in the studio, or has you call runs_resume if that is offered.".into(),
        status if status.is_under_way() => {
            let read = counted(run.sources.len(), "source");
            format!("It is {}, with {read} read. Call research_get with wait_for_completion for the report.", run.phase)
        }
        _ if is_too_long(run, detail) => "Call research_get with detail `report` for the whole report.".into(),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use researchx_core::Dials;

    use super::*;

    #[test]
    fn a_report_is_given_whole_up_to_six_thousand_bytes_or_on_request() {
        let (id, at) = ("7fvpc40y".to_owned().try_into().unwrap(), "2026-01-02T03:04:05Z".parse().unwrap());
        let queued = Run::queued(id, "Why?".into(), "rapid-answer".into(), Dials::default(), at);
        for (size, detail, is_whole) in
            [(6_000, Detail::Brief, true), (6_001, Detail::Brief, false), (60_000, Detail::Report, true)]
        {
            let run = Run { status: Status::Completed, report: "a".repeat(size), ..queued.clone() };
            for said in [of_run(&run, detail), fields_of_run(&run, detail).to_string()] {
                assert_eq!((said.contains(&run.report), said.contains("detail `report`")), (is_whole, !is_whole));
            }
        }
    }
}
