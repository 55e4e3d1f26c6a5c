//! Taking a run to its end in the foreground: approval, live progress, Ctrl-C, then the report.

use std::time::Duration;

use console::style;
use researchx_app::actions::{ApproveRun, CancelRun, ListEvents, PauseRun, ResumeRun};
use researchx_core::text::counted;
use researchx_core::{Error, ErrorCode, Result, Run, RunId, Status};
use tokio::signal::ctrl_c;

use crate::approval::{self, Answer};
use crate::output::{Exit, markdown, note};
use crate::progress::{Progress, spend};
use crate::session::Session;

const REFRESH: Duration = Duration::from_millis(100);

/// The run once it has ended, been paused, or been left to await approval.
pub(super) async fn to_end(session: &Session, id: &RunId) -> Result<Run> {
    loop {
        let run = watch(session, id).await?;
        let Some(plan) = run.plan.clone().filter(|_| run.status == Status::AwaitingApproval && approval::is_possible())
        else {
            return Ok(run);
        };
        let shown = run.clone();
        let answer = tokio::select! {
            answer = tokio::task::spawn_blocking(move || approval::ask(&shown, &plan)) => answer.map_err(Error::internal)??,
            _ = ctrl_c() => Answer::Later,
        };
        note("");
        match answer {
            Answer::Approve(plan) => session.call(ApproveRun { id: id.clone(), plan }).await?,
            Answer::Cancel => return session.call(CancelRun { id: id.clone() }).await,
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
        Status::AwaitingApproval => {
            let hint = format!("Start it with `researchx runs approve {id}`.");
            (
                Error::new(ErrorCode::InvalidTransition, format!("the plan of run {id} has not been approved"), hint),
                Exit::Paused,
            )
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
