//! `researchx runs ...`

mod arguments;
mod lists;
mod versions;

use researchx_app::actions::comments::DeleteComment;
use researchx_app::actions::ticks::{ChangeTicks, ListTicks};
use researchx_app::actions::versions::RewordClaim;
use researchx_app::actions::{
    AddNote, AmendRun, AnswerRun, ApproveRun, CancelRun, ContinueRun, DeleteRun, DiffRuns, OverruleRun, PauseRun,
    RepeatRun, ResumeRun, RetryRun, ReviseRun, UpdateRun,
};
use researchx_core::text::counted;
use researchx_core::{Result, Run, RunId};

pub(crate) use self::arguments::Runs;
use super::execute::{finish, wait};
use crate::approval;
use crate::cli::{Id, Start};
use crate::output::{Exit, headed, markdown, note};
use crate::session::Session;

pub(super) async fn dispatch(session: &Session, command: Runs) -> Result<Exit> {
    let show = |run: Run| session.output.show(&run, || standing(&run));
    match command {
        Runs::List(listing) => lists::runs(session, listing).await,
        Runs::Stats => lists::stats(session).await,
        Runs::Show { run: Id { id }, max_wait } => show(wait(session, &id, max_wait).await?),
        Runs::Events { run: Id { id }, after, follow } => lists::events(session, id, after, follow).await,
        Runs::Exports(Id { id }) => lists::exports(session, id).await,
        Runs::Approve { run: Id { id }, plan, pace } => {
            let approve = ApproveRun { id, plan: plan.as_deref().map(crate::plan_file::read).transpose()? };
            finish(session, session.start(approve, pace).await?, false, pace).await
        }
        Runs::Answer { run: Id { id }, answers, pace } => {
            finish(session, session.start(AnswerRun { id, answers }, pace).await?, false, pace).await
        }
        Runs::Continue { run: Id { id }, question, start: Start { model, yes, pace } } => {
            let follow_up = ContinueRun { id, question, model, approve: yes || !approval::is_possible() };
            finish(session, session.start(follow_up, pace).await?, yes, pace).await
        }
        Runs::Revise { run: Id { id }, instruction, section, model, pace } => {
            let revise = ReviseRun { id: id.clone(), instruction, section, newest: false, model };
            let run = session.start(revise, pace).await?;
            let after = run.id.clone();
            let exit = finish(session, run, true, pace).await?;
            if !session.output.json && wait(session, &after, 0).await?.status.has_ended() {
                note(super::diff::text(&session.call(DiffRuns { before: id, after }).await?));
            }
            Ok(exit)
        }
        Runs::Reword { run: Id { id }, claim, text, model } => {
            versions::reword(session, RewordClaim { id, claim, text, model }).await
        }
        Runs::Versions(Id { id }) => versions::list(session, id).await,
        Runs::Comment { run: Id { id }, delete: Some(comment), .. } => {
            session.delete(DeleteComment { id, comment }).await
        }
        Runs::Comment { run: Id { id }, claim, text, .. } => versions::comment(session, id, claim.zip(text)).await,
        Runs::Rerun { run: Id { id }, start: Start { model, yes, pace } } => {
            finish(session, session.start(RepeatRun { id, model }, pace).await?, yes, pace).await
        }
        Runs::Overrule { run: Id { id }, include, exclude, accept, reason, pace } => {
            let reason = reason.unwrap_or_default();
            finish(
                session,
                session.start(OverruleRun { id, include, exclude, accept, reason }, pace).await?,
                true,
                pace,
            )
            .await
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
        Runs::Edit { run: Id { id }, topic, tags, untags, seen } => {
            let update = UpdateRun { topic, add_tags: tags, remove_tags: untags, ..UpdateRun::of(id) };
            show_labels(session, &session.edit(seen, update).await?)
        }
        Runs::Tick { run: Id { id }, claims, remove } => tick(session, id, claims, remove).await,
        Runs::Archive(Id { id }) => archive(session, id, true).await,
        Runs::Unarchive(Id { id }) => archive(session, id, false).await,
        Runs::Note { run: Id { id }, text } => {
            let event = session.call(AddNote { id, text }).await?;
            session.output.show(&event, || lists::event_line(&event))
        }
        Runs::Delete(Id { id }) => session.delete(DeleteRun { id }).await,
    }
}

async fn tick(session: &Session, id: RunId, claims: Vec<String>, remove: bool) -> Result<Exit> {
    let list = if claims.is_empty() {
        session.call(ListTicks { id }).await?
    } else {
        let (tick, untick) = if remove { (Vec::new(), claims) } else { (claims, Vec::new()) };
        session.call(ChangeTicks { id, tick, untick }).await?
    };
    let rows =
        list.ticks.iter().map(|tick| [tick.claim.clone(), tick.by.clone(), tick.at.strftime("%F %R").to_string()]);
    session.output.show(&list, || headed(["CLAIM", "TICKED BY", "AT (UTC)"], rows))
}

async fn archive(session: &Session, id: RunId, archived: bool) -> Result<Exit> {
    show_labels(session, &session.call(UpdateRun { archived: Some(archived), ..UpdateRun::of(id) }).await?)
}

fn show_labels(session: &Session, run: &Run) -> Result<Exit> {
    let archived = if run.filing.labels.archived { " (archived)" } else { "" };
    session
        .output
        .show(run, || format!("Run {}{archived}: {}\n", run.id, lists::name(&run.question, &run.filing.labels)))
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
