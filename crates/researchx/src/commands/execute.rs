//! Taking a run to its end in the foreground: approval, live progress, Ctrl-C, then the report.

use std::time::Duration;

use console::style;
use researchx_app::actions::setup::GetStatus;
use researchx_app::actions::{AnswerRun, ApproveRun, CancelRun, GetRun, ListEvents, PauseRun, ResumeRun};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result, Run, RunId, Status};
use tokio::signal::ctrl_c;

use crate::approval::{self, Answer};
use crate::cli::Pace;
use crate::output::{Exit, markdown, note};
use crate::progress::{Progress, spend};
use crate::session::Session;

const REFRESH: Duration = Duration::from_millis(100);

/// Takes the run as far as it can go, and prints what became of it. With `yes`, every round is approved unseen.
pub(super) async fn finish(session: &Session, run: Run, yes: bool, pace: Pace) -> Result<Exit> {
    let id = &run.id;
    let run = match pace {
        Pace { detach: false, max_wait: None } => return report(session, &to_end(session, id, yes).await?),
        Pace { detach: false, max_wait: Some(seconds) } => {
            match tokio::time::timeout(Duration::from_secs(seconds.into()), to_end(session, id, yes)).await {
                Ok(run) => return report(session, &run?),
                Err(_) => leave(session, id).await?,
            }
        }
        Pace { detach: true, max_wait } => {
            if run.status.is_under_way() && !session.call(GetStatus {}).await?.has_server {
                note(format!(
                    "No server is running. The run waits for `researchx serve`, or `researchx runs resume {id}`."
                ));
            }
            let Some(seconds) = max_wait else {
                let text =
                    || format!("Run {id} is {}. Follow it with `researchx runs events {id} --follow`.\n", run.status);
                return session.output.show(&run, text);
            };
            wait(session, id, seconds).await?
        }
    };
    if !run.status.is_under_way() && run.status != Status::Paused {
        return report(session, &run);
    }
    let message = format!("run {id} did not end within --max-wait, and is {}", run.status);
    let error = Error::limit(message, approval::next_step(&run));
    session.output.show_with(&run, String::new, &error).map(|()| Exit::Unfinished)
}

/// Hands a run that this process has stopped executing to the server, or pauses it if there is none.
async fn leave(session: &Session, id: &RunId) -> Result<Run> {
    let run = wait(session, id, 0).await?;
    match run.status {
        Status::Paused | Status::Queued if session.call(GetStatus {}).await?.has_server => {
            session.start(ResumeRun { id: id.clone() }, Pace { detach: true, max_wait: None }).await
        }
        Status::Paused | Status::Queued => session.call(PauseRun { id: id.clone() }).await,
        _ => Ok(run),
    }
}

/// The run once it has stopped, or as it stands after `seconds`.
pub(super) async fn wait(session: &Session, id: &RunId, seconds: u32) -> Result<Run> {
    let mut left = seconds;
    loop {
        let now = left.min(30);
        let run = session.call(GetRun { id: id.clone(), wait_ms: now * 1000 }).await?;
        left -= now;
        if left == 0 || !run.status.is_under_way() {
            return Ok(run);
        }
    }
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
        loop {
            let page = session.call(ListEvents { id: id.clone(), after, wait_ms: 0 }).await?;
            for event in page.events {
                progress.observe(&event.kind, is_news);
                after = event.seq;
            }
            if !page.has_more {
                return Ok(());
            }
        }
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
    note(format!("\n{}", style(facts.join(" · ")).for_stderr().dim()));
}

fn paused(id: &RunId) -> Error {
    let hint = format!("Nothing is lost. Continue with `researchx runs resume {id}`.");
    Error::new(ErrorCode::RunCancelled, format!("run {id} was paused before it ended"), hint)
}
