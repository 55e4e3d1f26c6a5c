//! The events that tell of journal entries, for whoever watches a run.

use researchx_core::{EventKind, Run, SubQuestion};
use researchx_sources::Direction;

use crate::output::{Amendments, Done, Output};
use crate::step::{Consultation, Lookup, Task};

/// What happened in one step. A decision has no task.
pub(crate) fn of_step(task: Option<&Task>, done: &Done) -> Vec<EventKind> {
    let planned =
        |subs: &[SubQuestion]| EventKind::Planned { questions: subs.iter().map(|sub| sub.question.clone()).collect() };
    let event = match (task, &done.output) {
        (_, Output::Approved(plan)) => Some(planned(&plan.sub_questions)),
        (Some(Task::Consult(Consultation::Reflect { .. })), Output::Proposed(subs)) if !subs.is_empty() => {
            Some(planned(subs))
        }
        (_, Output::Indexed { documents, unread }) => {
            Some(EventKind::Indexed { documents: *documents, unreadable: unread.len() })
        }
        (Some(Task::Search(lookup)), Output::Searched(found)) => {
            let query = match lookup {
                Lookup::Words { query, .. } => Some(query.clone()),
                Lookup::Related { paper, direction: Direction::References, .. } => {
                    Some(format!("references of {}", paper.title))
                }
                Lookup::Related { paper, .. } => Some(format!("citations of {}", paper.title)),
                Lookup::Titled { .. } | Lookup::Everything { .. } => None,
            };
            let provider = found.counts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" and ");
            query.filter(|_| !provider.is_empty()).map(|query| EventKind::Searched {
                query,
                provider,
                hits: found.leads.len(),
            })
        }
        (_, Output::Recalled(recalled)) => {
            return recalled
                .iter()
                .map(|one| EventKind::Recalled { run: one.run.clone(), question: one.question.clone() })
                .collect();
        }
        (_, Output::Amended(Amendments { added, excluded })) => {
            Some(EventKind::Amended { added: added.clone(), excluded: excluded.clone() })
        }
        (_, Output::SearchFailed(error)) => Some(EventKind::Warning { message: format!("A search failed: {error}.") }),
        (_, Output::Read(page)) => {
            Some(EventKind::Read { url: page.origin.url.clone(), title: page.origin.title.clone() })
        }
        (_, Output::Unread(page)) => Some(EventKind::Unread { url: page.url.clone(), reason: page.reason.clone() }),
        (Some(Task::Consult(Consultation::Write { focus, .. })), Output::Drafted(draft)) => {
            Some(EventKind::Drafted { heading: focus.clone(), claims: draft.sentences.len() })
        }
        (
            Some(Task::Check { claim, .. } | Task::Audit { claim, .. } | Task::Infer { claim, .. }),
            Output::Checked(checked),
        ) => Some(EventKind::Checked { text: claim.clone(), verdict: checked.ruling.verdict }),
        _ => None,
    };
    event
        .into_iter()
        .chain(done.warnings.iter().map(|message| EventKind::Warning { message: message.clone() }))
        .collect()
}

/// What is known only once the report is assembled, leaving out what `told` has said already.
pub(crate) fn of_ending(run: &Run, told: &[&Done]) -> Vec<EventKind> {
    let was_told = |url: &String| {
        told.iter().any(|done| match &done.output {
            Output::Unread(page) => page.url == *url,
            _ => false,
        })
    };
    let unread = run.unread.iter().filter(|page| !was_told(&page.url));
    let unread = unread.map(|page| EventKind::Unread { url: page.url.clone(), reason: page.reason.clone() });
    let quoted = run.claims.iter().filter(|claim| claim.verbatim);
    let quoted = quoted.map(|claim| EventKind::Checked { text: claim.text.clone(), verdict: claim.verdict });
    let rejected =
        run.rejected.iter().map(|one| EventKind::Rejected { text: one.text.clone(), reason: one.reason.clone() });
    unread.chain(quoted).chain(rejected).collect()
}
