//! `researchx runs ...`

use researchx_app::actions::{
    AnswerRun, ApproveRun, CancelRun, ContinueRun, DeleteRun, GetRun, ListEvents, ListRuns, OverruleRun, PauseRun,
    RepeatRun,
};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{Event, Result, Run, RunSummary, Status};

use super::execute;
use crate::approval;
use crate::cli::{Id, Runs, Start};
use crate::output::{Exit, markdown, table};
use crate::session::Session;

pub(super) async fn dispatch(session: &Session, command: Runs) -> Result<Exit> {
    let show = |run: Run| session.output.show(&run, || standing(&run));
    match command {
        Runs::List { limit } => {
            let list = session.call(ListRuns { limit }).await?;
            session.output.show(&list, || listing(&list.runs))
        }
        Runs::Show(Id { id }) => show(session.call(GetRun { id }).await?),
        Runs::Events { run: Id { id }, after } => {
            let list = session.call(ListEvents { id, after }).await?;
            session.output.show(&list, || list.events.iter().map(event_line).collect())
        }
        Runs::Approve { run: Id { id }, plan } => {
            let run = session.call(ApproveRun { id, plan: plan.as_deref().map(approval::read).transpose()? }).await?;
            execute::finish(session, &run.id, false).await
        }
        Runs::Answer { run: Id { id }, answers } => {
            execute::finish(session, &session.call(AnswerRun { id, answers }).await?.id, false).await
        }
        Runs::Continue { run: Id { id }, question, start: Start { model, yes } } => {
            let run =
                session.call(ContinueRun { id, question, model, approve: yes || !approval::is_possible() }).await?;
            execute::finish(session, &run.id, yes).await
        }
        Runs::Rerun { run: Id { id }, start: Start { model, yes } } => {
            execute::finish(session, &session.call(RepeatRun { id, model }).await?.id, yes).await
        }
        Runs::Overrule { run: Id { id }, include, exclude, reason } => {
            execute::finish(session, &session.call(OverruleRun { id, include, exclude, reason }).await?.id, true).await
        }
        Runs::Pause(Id { id }) => show(session.call(PauseRun { id }).await?),
        Runs::Resume(Id { id }) => execute::finish(session, &id, false).await,
        Runs::Cancel(Id { id }) => show(session.call(CancelRun { id }).await?),
        Runs::Delete(Id { id }) => {
            let deleted = session.call(DeleteRun { id }).await?;
            session.output.show(&deleted, || format!("Deleted run {}.\n", deleted.deleted))
        }
    }
}

/// The report of a run that has ended, or else how far it has come and what can be done next.
fn standing(run: &Run) -> String {
    if run.status.has_ended() {
        return markdown(&run.report);
    }
    let (id, read) = (&run.id, counted(run.sources.len(), "source"));
    let plan = approval::proposed(run).map(|plan| format!("\n{}", approval::describe(run, plan)));
    let questions = || run.clarifications.iter().map(|point| format!("\n{}\n", point.question)).collect();
    let (plan, next) = (plan.unwrap_or_else(questions), approval::next_step(run));
    format!("{}\nRun {id} is {} (phase: {}), with {read} read.\n{plan}\n{next}\n", run.question, run.status, run.phase)
}

fn listing(runs: &[RunSummary]) -> String {
    if runs.is_empty() {
        return "No runs yet. Start one with `researchx ask \"...\"`.\n".into();
    }
    let row = |run: &RunSummary| {
        let state =
            run.outcome.filter(|_| run.status == Status::Completed).map_or(run.status.to_string(), |it| it.to_string());
        [
            run.id.to_string(),
            run.created_at.strftime("%Y-%m-%d %H:%M").to_string(),
            state,
            run.method.clone(),
            shortened(&run.question, 60),
        ]
    };
    let header = ["ID", "STARTED (UTC)", "STATE", "METHOD", "QUESTION"].map(String::from);
    table(&std::iter::once(header).chain(runs.iter().map(row)).collect::<Vec<_>>())
}

fn event_line(event: &Event) -> String {
    format!("{:>4}  {}  {}\n", event.seq, event.at.strftime("%H:%M:%S%.3f"), one_line(&event.kind.to_string()))
}
