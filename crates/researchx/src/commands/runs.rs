//! `researchx runs ...`

mod arguments;
mod lists;

use researchx_app::actions::{
    AddNote, AmendRun, AnswerRun, ApproveRun, CancelRun, ContinueRun, DeleteRun, GetRun, OverruleRun, PauseRun,
    RepeatRun, ResumeRun, RetryRun, UpdateRun,
};
use researchx_core::text::counted;
use researchx_core::{Labels, Result, Run, RunId};

pub(crate) use self::arguments::Runs;
use super::execute::{finish, wait};
use crate::approval;
use crate::cli::{Id, Start};
use crate::output::{Exit, markdown};
use crate::session::Session;

pub(super) async fn dispatch(session: &Session, command: Runs) -> Result<Exit> {
    let show = |run: Run| session.output.show(&run, || standing(&run));
    let unchanged = |id| UpdateRun { id, topic: None, tags: None, archived: None, hidden_images: None };
    match command {
        Runs::List(listing) => lists::runs(session, listing).await,
        Runs::Stats => lists::stats(session).await,
        Runs::Show { run: Id { id }, max_wait } => show(wait(session, &id, max_wait).await?),
        Runs::Events { run: Id { id }, after, follow } => lists::events(session, id, after, follow).await,
        Runs::Exports(Id { id }) => lists::exports(session, id).await,
        Runs::Approve { run: Id { id }, plan, pace } => {
            let approve = ApproveRun { id, plan: plan.as_deref().map(approval::read).transpose()? };
            finish(session, session.start(approve, pace).await?, false, pace).await
        }
        Runs::Answer { run: Id { id }, answers, pace } => {
            finish(session, session.start(AnswerRun { id, answers }, pace).await?, false, pace).await
        }
        Runs::Continue { run: Id { id }, question, start: Start { model, yes, pace } } => {
            let follow_up = ContinueRun { id, question, model, approve: yes || !approval::is_possible() };
            finish(session, session.start(follow_up, pace).await?, yes, pace).await
        }
        Runs::Rerun { run: Id { id }, start: Start { model, yes, pace } } => {
            finish(session, session.start(RepeatRun { id, model }, pace).await?, yes, pace).await
        }
        Runs::Overrule { run: Id { id }, include, exclude, reason, pace } => {
            finish(session, session.start(OverruleRun { id, include, exclude, reason }, pace).await?, true, pace).await
        }
        Runs::Retry { run: Id { id }, pace } => {
            finish(session, session.start(RetryRun { id }, pace).await?, false, pace).await
        }
        Runs::Amend { run: Id { id }, add, exclude, pace } => {
            let run = session.start(AmendRun { id: id.clone(), add, exclude }, pace).await?;
            if run.id == id { show(run) } else { finish(session, run, false, pace).await }
        }
        Runs::Resume { run: Id { id }, pace } if pace.detach => {
            finish(session, session.start(ResumeRun { id }, pace).await?, false, pace).await
        }
        Runs::Resume { run: Id { id }, pace } => finish(session, wait(session, &id, 0).await?, false, pace).await,
        Runs::Pause(Id { id }) => show(session.call(PauseRun { id }).await?),
        Runs::Cancel(Id { id }) => show(session.call(CancelRun { id }).await?),
        Runs::Edit { run: Id { id }, topic, tags, untags } => {
            let tags = Some(retagged(session, &id, tags, &untags).await?);
            relabel(session, UpdateRun { topic, tags, ..unchanged(id) }).await
        }
        Runs::Archive(Id { id }) => relabel(session, UpdateRun { archived: Some(true), ..unchanged(id) }).await,
        Runs::Unarchive(Id { id }) => relabel(session, UpdateRun { archived: Some(false), ..unchanged(id) }).await,
        Runs::Note { run: Id { id }, text } => {
            let event = session.call(AddNote { id, text }).await?;
            session.output.show(&event, || lists::event_line(&event))
        }
        Runs::Delete(Id { id }) => {
            let deleted = session.call(DeleteRun { id }).await?;
            session.output.show(&deleted, || format!("Deleted run {}.\n", deleted.deleted))
        }
    }
}

async fn retagged(session: &Session, id: &RunId, added: Vec<String>, removed: &[String]) -> Result<Vec<String>> {
    let mut tags = session.call(GetRun { id: id.clone(), wait_ms: 0 }).await?.filing.labels.tags;
    tags.retain(|tag| removed.iter().all(|gone| Labels::tag(gone) != *tag));
    Ok([tags, added].concat())
}

async fn relabel(session: &Session, update: UpdateRun) -> Result<Exit> {
    let run = session.call(update).await?;
    let archived = if run.filing.labels.archived { " (archived)" } else { "" };
    session
        .output
        .show(&run, || format!("Run {}{archived}: {}\n", run.id, lists::name(&run.question, &run.filing.labels)))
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
