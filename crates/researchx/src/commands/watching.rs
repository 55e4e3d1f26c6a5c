//! `researchx schedules ...`, `researchx watches ...` and `researchx inbox ...`

use clap::{ArgGroup, Args, Subcommand};
use console::style;
use researchx_app::actions::Filed;
use researchx_app::actions::schedules::{
    Cadence, CreateSchedule, DeleteSchedule, ListSchedules, RunSchedule, Schedule, UpdateSchedule,
};
use researchx_app::actions::setup::GetStatus;
use researchx_app::actions::watches::{
    CheckWatch, CreateWatch, DeleteWatch, FollowUpKind, ListHits, ListWatches, News, Review, ReviewHit, Subject,
    UpdateWatch, Watch, WatchHit,
};
use researchx_core::text::{counted, one_line, shortened};
use researchx_core::{AttachedQuote, Error, Result};
use serde_json::json;

use crate::cli::{Pace, Seen, named};
use crate::output::{Exit, headed, note};
use crate::session::{Session, pages};

#[derive(Debug, Args)]
pub(crate) struct Times {
    /// Minute, hour, day, month and weekday, such as "0 7 * * MON"; or @daily [default: 07:00 every day]
    #[arg(long, value_name = "PATTERN")]
    cron: Option<String>,
    /// Such as Europe/Paris [default: this machine's]
    #[arg(long, value_name = "ZONE")]
    time_zone: Option<String>,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Schedules {
    /// List the schedules
    List,
    /// Have the server research a question at set times
    Add {
        question: String,
        #[command(flatten)]
        times: Times,
        #[arg(long, value_name = "ID")]
        method: Option<String>,
        #[arg(long, value_name = "NAME")]
        model: Option<String>,
        /// Search this collection instead of the web (repeatable)
        #[arg(long = "collection", value_name = "NAME")]
        collections: Vec<String>,
    },
    /// Change, pause or resume a schedule
    Edit {
        id: String,
        #[arg(long, value_name = "TEXT")]
        question: Option<String>,
        #[arg(long, value_name = "ID")]
        method: Option<String>,
        #[command(flatten)]
        times: Times,
        #[arg(long, value_name = "true|false")]
        paused: Option<bool>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Research its question now
    Run { id: String },
    /// Delete a schedule. Its runs stay
    Delete { id: String },
}

pub(super) async fn schedules(session: &Session, command: Schedules) -> Result<Exit> {
    let row = |one: &Filed<Schedule>| {
        let last = last(one.error.as_ref(), one.runs.first().map(|run| format!("run {run}")));
        [one.id.clone(), shortened(&one.question, 50), when(&one.cadence), last]
    };
    let listed = |all: &[Filed<Schedule>]| headed(["ID", "QUESTION", "WHEN", "LAST"], all.iter().map(row));
    let schedule = match command {
        Schedules::List => {
            let list = session.call(ListSchedules {}).await?;
            return session.output.show(&list, || listed(&list.schedules));
        }
        Schedules::Add { question, times: Times { cron, time_zone }, method, model, collections } => {
            session.call(CreateSchedule { question, cron, time_zone, method, model, collections }).await?
        }
        Schedules::Edit { id, question, method, times: Times { cron, time_zone }, paused, seen } => {
            session
                .edit(seen, UpdateSchedule { schedule: id, question, method, cron, time_zone, is_paused: paused })
                .await?
        }
        Schedules::Run { id } => {
            let run = session.call(RunSchedule { schedule: id }).await?;
            return super::execute::finish(session, run, true, Pace::default()).await;
        }
        Schedules::Delete { id } => return session.delete(DeleteSchedule { schedule: id }).await,
    };
    remind(session).await?;
    session.output.show(&schedule, || listed(std::slice::from_ref(&schedule)))
}

#[derive(Debug, Subcommand)]
pub(crate) enum Watches {
    /// List the watches
    List,
    /// Watch a topic, an entity or a claim
    #[command(group = ArgGroup::new("subject").required(true).args(["topic", "entity", "claim"]))]
    Add {
        topic: Option<String>,
        /// One from `researchx knowledge list`
        #[arg(long, value_name = "ID")]
        entity: Option<String>,
        /// One from `researchx knowledge list`
        #[arg(long, value_name = "ID")]
        claim: Option<String>,
        #[command(flatten)]
        terms: WatchOptions,
    },
    /// Change, pause or resume a watch
    Edit {
        id: String,
        #[command(flatten)]
        terms: WatchOptions,
        #[arg(long, value_name = "true|false")]
        paused: Option<bool>,
        #[command(flatten)]
        seen: Seen,
    },
    /// Check a watch now
    Check { id: String },
    /// Delete a watch. Its unreviewed hits stay in the inbox
    Delete { id: String },
}

#[derive(Debug, Args)]
pub(crate) struct WatchOptions {
    /// What to search for [default: the subject]
    #[arg(long, value_name = "TEXT")]
    query: Option<String>,
    /// What to look for [default: all]
    #[arg(long = "for", value_name = "NEWS", value_delimiter = ',', value_parser = named(News::ALL, News::as_str))]
    looks_for: Option<Vec<News>>,
    #[command(flatten)]
    times: Times,
    /// Also post each hit to this webhook, which is set up under [webhooks.NAME]
    #[arg(long, value_name = "NAME")]
    webhook: Option<String>,
    /// What each hit proposes, for you to approve
    #[arg(long, value_parser = named(FollowUpKind::ALL, FollowUpKind::as_str))]
    follow_up: Option<FollowUpKind>,
}

pub(super) async fn watches(session: &Session, command: Watches) -> Result<Exit> {
    let row = |one: &Filed<Watch>| {
        let news: Vec<_> = one.looks_for.iter().map(|news| news.as_str()).collect();
        let last = last(one.error.as_ref(), one.checked_at.map(|at| at.strftime("%F %R UTC").to_string()));
        [one.id.clone(), shortened(&one.query, 40), news.join(","), when(&one.cadence), last]
    };
    let listed = |all: &[Filed<Watch>]| headed(["ID", "QUERY", "FOR", "WHEN", "LAST"], all.iter().map(row));
    let watch = match command {
        Watches::List => {
            let list = session.call(ListWatches {}).await?;
            return session.output.show(&list, || listed(&list.watches));
        }
        Watches::Add { topic, entity, claim, terms } => {
            let WatchOptions { query, looks_for, times: Times { cron, time_zone }, webhook, follow_up } = terms;
            let known = entity.map(|entity| Subject::Entity { entity }).or(claim.map(|claim| Subject::Claim { claim }));
            let (subject, follow_up) =
                (known.unwrap_or(Subject::Topic { text: topic.unwrap_or_default() }), follow_up.unwrap_or_default());
            session.call(CreateWatch { subject, query, looks_for, cron, time_zone, webhook, follow_up }).await?
        }
        Watches::Edit { id, terms, paused, seen } => {
            let WatchOptions { query, looks_for, times: Times { cron, time_zone }, webhook, follow_up } = terms;
            session
                .edit(
                    seen,
                    UpdateWatch { watch: id, query, looks_for, cron, time_zone, is_paused: paused, webhook, follow_up },
                )
                .await?
        }
        Watches::Check { id } => {
            let checked = session.call(CheckWatch { watch: id }).await?;
            checked.warnings.iter().for_each(|warning| note(one_line(warning)));
            return match &checked.error {
                Some(error) => session.output.show_with(&checked, String::new, error).map(|()| Exit::Failure),
                None => session.output.show(&checked, || format!("{}{}\n", hits(&checked.hits), checked.summary)),
            };
        }
        Watches::Delete { id } => {
            let gone = session.call(DeleteWatch { watch: id }).await?;
            let kept = match gone.kept_hits {
                0 => String::new(),
                count => format!(" The inbox keeps its {}.", counted(count, "unreviewed hit")),
            };
            return session.output.show(&gone, || format!("Deleted {}.{kept}\n", gone.deleted));
        }
    };
    remind(session).await?;
    session.output.show(&watch, || listed(std::slice::from_ref(&watch)))
}

#[derive(Debug, Subcommand)]
pub(crate) enum Inbox {
    /// Show the hits that await review
    List {
        /// Show those that have been reviewed instead
        #[arg(long)]
        reviewed: bool,
    },
    /// Carry out a hit's follow-up
    Approve { id: String },
    /// Mark a hit as seen, and decline its follow-up
    Dismiss { id: String },
    /// Put a hit back in the inbox
    Reopen { id: String },
}

pub(super) async fn inbox(session: &Session, command: Inbox) -> Result<Exit> {
    let (hit, decision) = match command {
        Inbox::List { reviewed } => {
            let page = async |limit, cursor| {
                session.call(ListHits { reviewed, limit, cursor }).await.map(|list| (list.hits, list.next))
            };
            let all = pages(None, page).await?;
            let listed = || if all.is_empty() { "There are no hits.\n".into() } else { hits(&all) };
            return session.output.show(&json!({ "hits": all }), listed);
        }
        Inbox::Approve { id } => (id, Review::Approve),
        Inbox::Dismiss { id } => (id, Review::Dismiss),
        Inbox::Reopen { id } => (id, Review::Reopen),
    };
    let hit = session.call(ReviewHit { hit, decision }).await?;
    session.output.show(&hit, || hits(std::slice::from_ref(&hit)))
}

fn hits(hits: &[Filed<WatchHit>]) -> String {
    let describe = |hit: &Filed<WatchHit>| {
        let quoted = |sign: &str, quote: &AttachedQuote| format!("  {sign} “{}”\n", one_line(&quote.citation.quote));
        let mut text =
            format!("{} (hit {})\n{}\n", style(one_line(&hit.subject)).bold(), hit.id, one_line(&hit.summary));
        if hit.known.is_empty() {
            text += &format!("{}\n", style(one_line(&format!("{} {}", hit.title, hit.url))).dim());
        }
        text.extend(hit.known.iter().map(|known| {
            let kind = known.verdict.map_or("entity", researchx_core::Verdict::as_str);
            format!("  {} {} ({kind})\n", known.id, one_line(&known.text))
        }));
        text.extend(
            hit.before.iter().map(|quote| quoted("-", quote)).chain(hit.after.iter().map(|quote| quoted("+", quote))),
        );
        text.extend(hit.follow_up.iter().map(|next| match (&next.made, next.kind) {
            (Some(run), FollowUpKind::Research) => format!("Start its research with `researchx runs resume {run}`.\n"),
            _ => format!(
                "Follow-up ({}, {}): {}\n",
                next.kind,
                next.state.as_str().replace('_', " "),
                one_line(&next.text)
            ),
        }));
        text
    };
    hits.iter().map(describe).collect::<Vec<_>>().join("\n")
}

fn when(Cadence { cron, time_zone, next_at }: &Cadence) -> String {
    let next = next_at.map_or("paused".into(), |at| format!("next {}", at.strftime("%F %R UTC")));
    format!("{cron} {time_zone} ({next})")
}

fn last(error: Option<&Error>, otherwise: Option<String>) -> String {
    error.map(|error| format!("failed: {error}")).or(otherwise).unwrap_or_default()
}

async fn remind(session: &Session) -> Result<()> {
    if !session.call(GetStatus {}).await?.has_server {
        note("No server is running. Times are kept only while `researchx serve` is.");
    }
    Ok(())
}
