//! Schedules on a fake clock. Nothing executes their runs, so nothing is contacted.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use researchx_app::actions::accounts::RevokeToken;
use researchx_app::actions::schedules::{CreateSchedule, ListSchedules, Schedule, UpdateSchedule};
use researchx_app::actions::{DeleteRun, ListRuns};
use researchx_app::{Actor, App, Clock, Via};
use researchx_core::{ErrorCode, Status};
use serde_json::json;
use tempfile::TempDir;

use crate::open_in;

/// The product, started afresh at `now`.
async fn started(home: &TempDir, now: &str) -> App {
    let now: Timestamp = now.parse().unwrap();
    open_in(home).await.with_clock(Clock(Arc::new(move || now)))
}

fn request(cron: &str) -> CreateSchedule {
    let (question, time_zone, model) = ("What is new?".into(), Some("Europe/Paris".into()), Some("none".into()));
    CreateSchedule { question, cron: Some(cron.into()), time_zone, model, ..CreateSchedule::default() }
}

async fn schedule(cron: &str, now: &str) -> (TempDir, String) {
    let home = tempfile::tempdir().unwrap();
    let id = started(&home, now).await.call(&Actor::local(Via::Cli), request(cron)).await.unwrap().id;
    (home, id)
}

async fn after_tick(app: &App) -> Schedule {
    app.start_due_runs().await.unwrap();
    app.call(&Actor::local(Via::Cli), ListSchedules {}).await.unwrap().schedules.remove(0).body
}

/// When runs start, if the clock is looked at every half hour for three days.
async fn firings(cron: &str, from: &str) -> Vec<String> {
    let (home, _) = schedule(cron, from).await;
    let (mut app, mut now, mut fired) = (open_in(&home).await, from.parse::<Timestamp>().unwrap(), Vec::new());
    for _ in 0..3 * 48 {
        now += SignedDuration::from_mins(30);
        app = app.with_clock(Clock(Arc::new(move || now)));
        if after_tick(&app).await.runs.len() > fired.len() {
            fired.push(now.to_string());
        }
    }
    fired
}

#[tokio::test]
async fn times_that_were_missed_while_no_server_ran_make_one_run() {
    let (home, _) = schedule("0 7 * * *", "2027-01-04T12:00:00Z").await;
    assert!(after_tick(&started(&home, "2027-01-05T05:59:00Z").await).await.runs.is_empty());

    let (first, second) = (started(&home, "2027-01-09T09:00:00Z").await, started(&home, "2027-01-09T09:00:00Z").await);
    tokio::join!(after_tick(&first), after_tick(&second));
    let schedule = after_tick(&first).await;
    assert_eq!(
        (schedule.runs.len(), schedule.cadence.next_at.unwrap().to_string()),
        (1, "2027-01-10T06:00:00Z".into())
    );
    let runs = first.call(&Actor::local(Via::Cli), ListRuns::default()).await.unwrap().runs;
    assert_eq!(runs.iter().map(|run| (run.status, run.filing.detached)).collect::<Vec<_>>(), [(Status::Queued, true)]);
}

#[tokio::test]
async fn a_time_that_the_clocks_skip_or_repeat_comes_once() {
    let spring = ["2027-03-27T01:30:00Z", "2027-03-28T01:00:00Z", "2027-03-29T00:30:00Z"];
    assert_eq!(firings("30 2 * * *", "2027-03-26T12:00:00Z").await, spring);
    let autumn = ["2027-10-30T00:30:00Z", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z"];
    assert_eq!(firings("30 2 * * *", "2027-10-29T12:00:00Z").await, autumn);
}

#[tokio::test]
async fn a_paused_schedule_misses_nothing() {
    let (home, id) = schedule("@daily", "2027-01-04T12:00:00Z").await;
    for (now, is_paused) in [("2027-01-04T13:00:00Z", true), ("2027-01-20T13:00:00Z", false)] {
        let app = started(&home, now).await;
        assert!(after_tick(&app).await.runs.is_empty());
        let change = UpdateSchedule { schedule: id.clone(), is_paused: Some(is_paused), ..UpdateSchedule::default() };
        app.call(&Actor::local(Via::Cli), change).await.unwrap();
        assert!(after_tick(&app).await.runs.is_empty());
    }
    assert_eq!(after_tick(&started(&home, "2027-01-20T23:00:00Z").await).await.runs.len(), 1);
}

#[tokio::test]
async fn a_pattern_or_zone_that_gives_no_time_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let app = open_in(&home).await;
    let nowhere = CreateSchedule { time_zone: Some("Mars/Olympus".into()), ..request("@daily") };
    for bad in ["", "daily", "* * * * * *", "0 0 30 2 *", "61 * * * *"].map(request).into_iter().chain([nowhere]) {
        assert_eq!(app.call(&Actor::local(Via::Cli), bad).await.unwrap_err().code, ErrorCode::InvalidInput);
    }
}

#[tokio::test]
async fn a_schedule_ends_with_the_token_that_made_it() {
    let home = tempfile::tempdir().unwrap();
    let (app, local) = (started(&home, "2027-01-04T12:00:00Z").await, Actor::local(Via::Cli));
    let issued = app.call_json(&local, "tokens.create", json!({"name": "ci", "scope": "write"})).await.unwrap().value;
    let holder = app.authenticate(issued["secret"].as_str().unwrap(), Via::Http).await.unwrap();
    let token = app.call(&holder, request("@daily")).await.unwrap().body.token.unwrap();
    assert_eq!(after_tick(&started(&home, "2027-01-05T12:00:00Z").await).await.runs.len(), 1);
    app.call(&local, RevokeToken { token }).await.unwrap();
    let schedule = after_tick(&started(&home, "2027-01-06T12:00:00Z").await).await;
    assert_eq!((schedule.runs.len(), schedule.error.unwrap().code), (1, ErrorCode::Unauthorized));
}

#[tokio::test]
async fn a_deleted_run_and_a_removed_member_leave_no_error_on_a_schedule() {
    let home = tempfile::tempdir().unwrap();
    let (app, local) = (started(&home, "2027-01-04T12:00:00Z").await, Actor::local(Via::Cli));
    let login = json!({"name": "grace", "password": "a long password"});
    app.call_json(&local, "users.create", login.clone()).await.unwrap();
    app.call_json(&local, "members.add", json!({"user": "grace", "role": "editor"})).await.unwrap();
    let session = app.call_json(&Actor::stranger(Via::Http), "sessions.create", login).await.unwrap().value;
    let grace = app.authenticate(session["secret"].as_str().unwrap(), Via::Http).await.unwrap();
    app.call(&grace.within("personal"), request("@daily")).await.unwrap();
    let id = after_tick(&started(&home, "2027-01-05T12:00:00Z").await).await.runs.remove(0);

    app.call(&local, DeleteRun { id }).await.unwrap();
    app.call_json(&local, "members.remove", json!({"user": "grace"})).await.unwrap();
    let schedule = after_tick(&started(&home, "2027-01-06T12:00:00Z").await).await;
    assert_eq!((schedule.runs.len(), schedule.cadence.next_at, schedule.error), (0, None, None));
}
