//! Taking a run to its end in the foreground: approval, live progress, Ctrl-C, then the report.

use std::time::Duration;

use console::style;
use researchx_app::actions::{AnswerRun, ApproveRun, CancelRun, ListEvents, PauseRun, ResumeRun};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result, Run, RunId, Status};
use tokio::signal::ctrl_c;

use crate::approval::{self, Answer};
use crate::output::{Exit, markdown, note};
use crate::progress::{Progress, spend};
use crate::session::Session;

const REFRESH: Duration = Duration::from_millis(100);

/// Takes the run as far as it can go, and prints what became of it. With `yes`, every round is approved unseen.
pub(super) async fn finish(session: &Session, id: &RunId, yes: bool) -> Result<Exit> {
    report(session, &to_end(session, id, yes).await?)
}

/// The run once it has ended, been paused, or been left to await a person.
pub(super) async fn to_end(session: &Session, id: &RunId, yes: bool) -> Result<Run> {
    loop {
        let (run, id) = (watch(session, id).await?, id.clone());
        let shown = run.clone();
        let answer = match run.status {
            Status::AwaitingApproval if yes => Answer::Approve(None),
            Status::AwaitingApproval | Status::AwaitingInput if approval::is_possible() => {
                let answer = tokio::select! {
                    answer = tokio::task::spawn_blocking(move || approval::ask(&shown)) => answer.map_err(Error::internal)??,
                    _ = ctrl_c() => Answer::Later,
                };
                note("");
                answer
            }
            _ => Answer::Later,
        };
        match answer {
            Answer::Clarify(answers) => session.call(AnswerRun { id, answers }).await?,
            Answer::Approve(plan) => session.call(ApproveRun { id, plan }).await?,
            Answer::Cancel => return session.call(CancelRun { id }).await,
            Answer::Later => return Ok(run),
        };
    }
}

async fn watch(session: &Session, id: &RunId) -> Result<Run> {
    let (mut progress, mut after) = (Progress::new(&session.screen), 0);
    let mut catch_up = async |is_news| -> Result<()> {
        for event in session.call(ListEvents { id: id.clone(), after }).await?.events {
            progress.observe(&event.kind, is_news);
            after = event.seq;
        }
        Ok(())
    };
    catch_up(false).await?;
    let follow = async {
        loop {
            tokio::time::sleep(REFRESH).await;
            catch_up(true).await?;
        }
    };
    // The first Ctrl-C pauses in good order. A second leaves at once, which the journal makes just as safe.
    let interrupts = async {
        ctrl_c().await.map_err(Error::internal)?;
        let pause = async {
            // The run may have just ended, and its own result then says so.
            let _ = session.call(PauseRun { id: id.clone() }).await;
            std::future::pending().await
        };
        tokio::select! { never = pause => never, _ = ctrl_c() => Err(paused(id)) }
    };
    let run = tokio::select! {
        run = session.call(ResumeRun { id: id.clone() }) => run?,
        failed = follow => return failed,
        left = interrupts => return left,
    };
    catch_up(true).await?;
    Ok(run)
}

/// Prints what became of a run that this command was meant to finish.
pub(super) fn report(session: &Session, run: &Run) -> Result<Exit> {
    let id = &run.id;
    let text = || if run.claims.is_empty() && run.error.is_some() { String::new() } else { markdown(&run.report) };
    let (unfinished, exit) = match run.status {
        Status::Completed => {
            session.output.show(run, text)?;
            footer(run);
            return Ok(Exit::Success);
        }
        Status::AwaitingApproval | Status::AwaitingInput => {
            let message = format!("run {id} is {}", run.status.as_str().replace('_', " "));
            (Error::new(ErrorCode::InvalidTransition, message, approval::next_step(run)), Exit::Paused)
        }
        _ => run.error.clone().map_or_else(|| (paused(id), Exit::Paused), |error| (error, Exit::Failure)),
    };
    if exit == Exit::Paused && !session.output.json {
        note(format!("{} {}", style("Paused.").for_stderr().bold(), unfinished.hint));
    } else {
        session.output.show_with(run, text, &unfinished)?;
    }
    Ok(exit)
}

pub(super) fn footer(run: &Run) {
    let mut facts = vec![format!("Run {}", run.id), format!("{} read", counted(run.sources.len(), "source"))];
    facts.extend(spend(&run.usage));
    if !run.claims.is_empty() {
        facts.push(format!("see each quote with `researchx export {} --format checklist`", run.id));
    }
    note(style(facts.join(" · ")).for_stderr().dim());
}

fn paused(id: &RunId) -> Error {
    let hint = format!("Nothing is lost. Continue with `researchx runs resume {id}`.");
    Error::new(ErrorCode::RunCancelled, format!("run {id} was paused before it ended"), hint)
}
