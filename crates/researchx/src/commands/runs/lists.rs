//! Runs, their events and their exports, as lists.

use indicatif::{HumanBytes, HumanDuration};
use researchx_app::actions::{Export, GetStats, ListEvents, ListExports, ListRuns, Stored};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Event, Labels, Result, RunId, RunSummary, Status};
use serde_json::json;

use super::arguments::Listing;
use crate::output::{Exit, headed};
use crate::session::{Session, pages};

pub(super) async fn runs(session: &Session, listing: Listing) -> Result<Exit> {
    let Listing { status, tag, method, text, archived, with_archived, limit } = listing;
    let filter = ListRuns { status, tag, method, text, archived, with_archived, ..ListRuns::default() };
    let page = async |limit, cursor| {
        session.call(ListRuns { limit, cursor, ..filter.clone() }).await.map(|list| (list.runs, list.next))
    };
    let runs = pages(limit, page).await?;
    let row = |run: &RunSummary| {
        let state =
            run.outcome.filter(|_| run.status == Status::Completed).map_or(run.status.to_string(), |it| it.to_string());
        let started = run.created_at.strftime("%Y-%m-%d %H:%M").to_string();
        [run.id.to_string(), started, state, run.method.clone(), name(&run.question, &run.filing.labels)]
    };
    session.output.show(&json!({ "runs": runs }), || match runs.as_slice() {
        [] => "No such runs. Start one with `researchx ask \"...\"`.\n".into(),
        runs => headed(["ID", "STARTED (UTC)", "STATE", "METHOD", "QUESTION"], runs.iter().map(row)),
    })
}

pub(super) fn name(question: &str, Labels { topic, tags, .. }: &Labels) -> String {
    let tags: String = tags.iter().map(|tag| format!(" #{tag}")).collect();
    shortened(topic.as_deref().unwrap_or(question), 60) + &tags
}

pub(super) async fn stats(session: &Session) -> Result<Exit> {
    let stats = session.call(GetStats {}).await?;
    let counts = stats.counts.iter().filter(|(_, count)| **count > 0);
    let counts = headed(["STATUS", "RUNS"], counts.map(|(status, count)| [status.to_string(), count.to_string()]));
    let typical = stats.typical.iter().map(|(method, typical)| {
        let time = HumanDuration(std::time::Duration::from_secs_f64(typical.seconds));
        [method.clone(), typical.runs.to_string(), time.to_string(), format!("{:.0}", typical.tokens)]
    });
    session.output.show(&stats, || {
        format!("{counts}\n{}", headed(["METHOD", "COMPLETED", "MEDIAN TIME", "MEDIAN TOKENS"], typical))
    })
}

pub(super) async fn events(session: &Session, id: RunId, mut after: u64, follow: bool) -> Result<Exit> {
    let mut all = Vec::new();
    loop {
        let page = session.call(ListEvents { id: id.clone(), after, wait_ms: if follow { 30_000 } else { 0 } }).await?;
        after = page.events.last().map_or(after, |event| event.seq);
        if follow {
            page.events.iter().try_for_each(|event| session.output.show(event, || event_line(event)).map(drop))?;
        } else {
            all.extend(page.events);
        }
        match (page.has_more, follow) {
            (false, false) => {
                return session.output.show(&json!({ "events": all }), || all.iter().map(event_line).collect());
            }
            (false, true) if page.status.has_ended() => return Ok(Exit::Success),
            _ => {}
        }
    }
}

pub(super) fn event_line(event: &Event) -> String {
    format!("{:>4}  {}  {}\n", event.seq, event.at.strftime("%H:%M:%S%.3f"), one_line(&event.kind.to_string()))
}

pub(super) async fn exports(session: &Session, id: RunId) -> Result<Exit> {
    let page = async |limit, cursor| {
        session.call(ListExports { id: id.clone(), limit, cursor }).await.map(|list| (list.exports, list.next))
    };
    let exports = pages(None, page).await?;
    let row = |Stored { id, owner, created_at, body }: &Stored<Export>| {
        let (made, size) = (created_at.strftime("%Y-%m-%d %H:%M"), HumanBytes(body.bytes as u64));
        [
            id.clone(),
            made.to_string(),
            owner.clone(),
            body.format.to_string(),
            size.to_string(),
            body.sha256.short().into(),
        ]
    };
    let header = ["ID", "MADE (UTC)", "BY", "FORMAT", "SIZE", "SHA-256"];
    session.output.show(&json!({ "exports": exports }), || headed(header, exports.iter().map(row)))
}
