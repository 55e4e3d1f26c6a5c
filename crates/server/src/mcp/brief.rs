//! A tool's result as a short text. Some clients show their model nothing else, so it must be of use by itself.

use researchx_core::text::{counted, shortened};
use researchx_core::{Run, Status};
use serde_json::Value;

const LONGEST: usize = 6_000;

pub(super) fn of_value(value: &Value) -> String {
    shortened(&value.as_str().map_or_else(|| value.to_string(), String::from), LONGEST)
}

pub(super) fn of_run(run: &Run) -> String {
    let Run { id, status, .. } = run;
    let outcome = run.outcome.map(|outcome| format!(" ({outcome})")).unwrap_or_default();
    let rest = match status {
        Status::AwaitingApproval => {
            let plan = run.next_round.iter().chain(&run.plan).take(1).flat_map(|plan| &plan.sub_questions);
            let plan: String = plan.map(|sub| format!("- {}\n", sub.question)).collect();
            format!("{plan}A person approves it in the studio or with `researchx runs approve {id}`.")
        }
        Status::AwaitingInput => {
            let questions: String = run.clarifications.iter().map(|point| format!("- {}\n", point.question)).collect();
            format!("{questions}A person answers in the studio or with `researchx runs answer {id}`.")
        }
        Status::Paused => format!("`researchx runs resume {id}` lets it go on."),
        _ if status.is_under_way() => {
            let read = counted(run.sources.len(), "source");
            format!("It is {}, with {read} read. Call research_get with wait_for_completion for the report.", run.phase)
        }
        _ if run.claims.is_empty() && run.error.is_some() => String::new(),
        _ if run.report.len() <= LONGEST => run.report.clone(),
        _ => {
            let sources: String =
                run.cited_sources().iter().take(10).map(|one| format!("- {} ({})\n", one.title, one.url)).collect();
            format!(
                "{}\n\nClaims: {}. The whole report is in the details. Among its sources:\n{sources}",
                run.summary, run.tally
            )
        }
    };
    let error =
        run.error.as_ref().map(|error| format!("{}: {error}. {}\n", error.code, error.hint)).unwrap_or_default();
    format!("Run {id} is {status}{outcome}.\n{error}\n{rest}").trim_end().into()
}

#[cfg(test)]
mod tests {
    use researchx_core::Dials;

    use super::*;

    #[test]
    fn a_report_is_given_whole_up_to_six_thousand_bytes() {
        let (id, at) = ("7fvpc40y".to_owned().try_into().unwrap(), "2026-01-02T03:04:05Z".parse().unwrap());
        let queued = Run::queued(id, "Why?".into(), "rapid-answer".into(), Dials::default(), at);
        for (size, is_whole) in [(6_000, true), (6_001, false)] {
            let run = Run { status: Status::Completed, report: "a".repeat(size), ..queued.clone() };
            let text = of_run(&run);
            assert_eq!((text.contains(&run.report), text.contains("is in the details")), (is_whole, !is_whole));
        }
    }
}
