//! The checks around every action.
#![allow(clippy::unwrap_used)]

use std::collections::HashSet;
use std::sync::Arc;

use researchx_app::actions::{CreateRun, DeleteRun, ListRuns};
use researchx_app::{Actor, App, Options, Worker, registry};
use researchx_core::{ErrorCode, Role};
use researchx_store::Workspace;
use serde_json::json;
use tempfile::TempDir;

async fn open() -> (App, TempDir) {
    let home = tempfile::tempdir().unwrap();
    let environment =
        ["RESEARCHX_HOME", "RESEARCHX_CACHE"].map(|name| (name.to_owned(), home.path().display().to_string()));
    let worker = Worker { program: "no-pdf-here".into(), args: Vec::new() };
    (App::open(Options { environment: environment.into(), worker, on_download: Arc::new(|_| {}) }).await.unwrap(), home)
}

fn question() -> CreateRun {
    CreateRun { question: "Why is the sky blue?".into(), model: Some("none".into()), ..CreateRun::default() }
}

#[test]
fn every_action_is_described() {
    let names: HashSet<_> = registry().iter().map(|action| action.name).collect();
    assert_eq!(names.len(), registry().len());
    for action in registry() {
        assert!((action.input_schema)().get("description").is_some(), "{} has no description", action.name);
        assert!((action.output_schema)().as_object().is_some(), "{} has no output schema", action.name);
        assert!(action.inverse.is_none_or(|inverse| names.contains(inverse)));
        assert!(!action.effects.writes || action.least_role > Role::Viewer, "a viewer may call {}", action.name);
    }
}

#[tokio::test]
async fn a_write_is_recorded_and_announced_and_a_read_is_not() {
    let (app, home) = open().await;
    let mut changes = app.changes();
    let id = app.call(&Actor::local(), question()).await.unwrap().id;
    app.call(&Actor::local(), ListRuns { limit: None }).await.unwrap();
    app.call(&Actor::local(), DeleteRun { id: id.clone() }).await.unwrap();
    app.call(&Actor::local(), DeleteRun { id }).await.unwrap_err();

    let log = Workspace::open(home.path()).await.unwrap().audit_log(10).await.unwrap();
    let log: Vec<_> = log.iter().map(|record| (record.action.as_str(), record.error)).collect();
    assert_eq!(log, [("runs.delete", Some(ErrorCode::NotFound)), ("runs.delete", None), ("runs.create", None)]);
    let announced: Vec<_> = std::iter::from_fn(|| changes.try_recv().ok()).map(|change| change.action).collect();
    assert_eq!(announced, ["runs.create", "runs.delete"]);
}

#[tokio::test]
async fn a_stranger_finds_nothing_and_a_model_stays_inside() {
    let (app, home) = open().await;
    let stranger = Actor { user: "stranger".into(), model: None };
    assert_eq!(app.call(&stranger, ListRuns { limit: None }).await.unwrap_err().code, ErrorCode::NotFound);
    let model = Actor { model: Some("helper".into()), ..Actor::local() };
    assert_eq!(app.call(&model, question()).await.unwrap_err().code, ErrorCode::Forbidden);
    assert!(app.call(&model, ListRuns { limit: None }).await.unwrap().runs.is_empty());
    assert_eq!(Workspace::open(home.path()).await.unwrap().audit_log(1).await.unwrap()[0].actor, "helper for local");
}

#[tokio::test]
async fn an_action_is_called_by_name_and_its_input_is_checked() {
    let (app, _home) = open().await;
    let call = async |name, input| app.call_json(&Actor::local(), name, input).await;
    assert_eq!(call("runs.create", json!({"question": "Why?", "model": "none"})).await.unwrap()["status"], "queued");
    assert_eq!(
        call("runs.create", json!({"question": "Why?", "status": "completed"})).await.unwrap_err().code,
        ErrorCode::InvalidInput
    );
    assert_eq!(call("runs.get", json!({"id": "../x"})).await.unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(call("runs.forge", json!({})).await.unwrap_err().code, ErrorCode::NotFound);
}
