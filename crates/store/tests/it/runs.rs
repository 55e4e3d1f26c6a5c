use std::path::Path;

use jiff::Timestamp;
use researchx_core::{Dials, ErrorCode, EventKind, Phase, Run, RunId, Status, Usage};
use researchx_store::{Commit, Intake, LOCAL_USER, Request, Workspace};
use serde::Serialize;
use sqlx::Executor;

async fn with_run(home: &Path) -> (Workspace, RunId) {
    let workspace = Workspace::open(home).await.unwrap();
    let id = RunId::from_random(7);
    let run = Run::queued(id.clone(), "'); DROP TABLE runs; --".into(), "m".into(), Dials::default(), Timestamp::now());
    workspace.create_run(&run, &"spec", &[(); 0], &Intake::by(LOCAL_USER)).await.unwrap();
    (workspace, id)
}

fn running<E: Serialize>(entries: &[E]) -> Commit<'_, E> {
    let events = entries.iter().map(|_| EventKind::Phase { phase: Phase::Searching }).collect();
    let usage = Usage { searches: 1, ..Usage::default() };
    Commit {
        entries,
        events,
        status: Status::Running,
        phase: Phase::Searching,
        usage,
        elapsed_ms: 0,
        retry: None,
        result: None,
    }
}

#[tokio::test]
async fn commits_survive_reopening_and_number_their_events() {
    let folder = tempfile::tempdir().unwrap();
    let home = folder.path().join("odd ?#% 名");
    let (workspace, id) = with_run(&home).await;
    let lease = workspace.lease(&id).await.unwrap().unwrap();
    lease.commit(running(&["a", "b"])).await.unwrap();
    lease.commit(running(&["c"])).await.unwrap();

    let reopened = Workspace::open(&home).await.unwrap();
    assert!(home.join("researchx.db").exists());
    assert_eq!(reopened.journal::<String>(&id).await.unwrap(), ["a", "b", "c"]);
    assert_eq!(reopened.events(&id, 1, 100).await.unwrap().iter().map(|event| event.seq).collect::<Vec<_>>(), [2, 3]);
    let listed = &reopened.run(&id).await.unwrap();
    assert_eq!((listed.status, listed.usage.searches), (Status::Running, 1));
    assert_eq!(listed.question, "'); DROP TABLE runs; --");
}

#[tokio::test]
async fn a_commit_that_fails_half_way_leaves_nothing() {
    let home = tempfile::tempdir().unwrap();
    let (workspace, id) = with_run(home.path()).await;
    let lease = workspace.lease(&id).await.unwrap().unwrap();
    let unwritable = std::collections::BTreeMap::from([((1, 2), 3)]);
    lease.commit(running(&[unwritable])).await.unwrap_err();
    assert_eq!(workspace.run(&id).await.unwrap().status, Status::Queued);
    lease.commit(running(&["a"])).await.unwrap();
    assert_eq!(workspace.events(&id, 0, 100).await.unwrap()[0].seq, 1);
}

#[tokio::test]
async fn a_run_has_one_holder_and_shows_as_paused_without_one() {
    let home = tempfile::tempdir().unwrap();
    let (workspace, id) = with_run(home.path()).await;
    let lease = workspace.lease(&id).await.unwrap().unwrap();
    lease.commit(running(&["a"])).await.unwrap();
    assert!(workspace.lease(&id).await.unwrap().is_none());
    drop(lease);
    assert_eq!(workspace.run(&id).await.unwrap().status, Status::Paused);
    assert!(workspace.lease(&id).await.unwrap().is_some());
}

#[tokio::test]
async fn a_former_holder_is_fenced_off_when_the_lock_fails() {
    let home = tempfile::tempdir().unwrap();
    let (workspace, id) = with_run(home.path()).await;
    let former = workspace.lease(&id).await.unwrap().unwrap();
    std::fs::remove_file(home.path().join(format!("locks/run-{id}.lock"))).unwrap();
    let current = workspace.lease(&id).await.unwrap().unwrap();
    assert_eq!(former.commit(running(&["old"])).await.unwrap_err().code, ErrorCode::InvalidTransition);
    current.commit(running(&["new"])).await.unwrap();
    assert_eq!(workspace.journal::<String>(&id).await.unwrap(), ["new"]);
}

#[tokio::test]
async fn taking_over_withdraws_a_pause_but_not_a_cancel() {
    let home = tempfile::tempdir().unwrap();
    let (workspace, id) = with_run(home.path()).await;
    workspace.request(&id, Request::Pause).await.unwrap();
    workspace.lease(&id).await.unwrap();
    assert_eq!(workspace.requested(&id).await.unwrap(), None);
    workspace.request(&id, Request::Cancel).await.unwrap();
    workspace.request(&id, Request::Pause).await.unwrap();
    workspace.lease(&id).await.unwrap();
    assert_eq!(workspace.requested(&id).await.unwrap(), Some(Request::Cancel));
    assert_eq!(workspace.run(&id).await.unwrap().status, Status::Cancelling);
}

#[tokio::test]
async fn deleting_a_run_takes_its_journal_and_events() {
    let home = tempfile::tempdir().unwrap();
    let (workspace, id) = with_run(home.path()).await;
    let lease = workspace.lease(&id).await.unwrap().unwrap();
    lease.commit(running(&["a"])).await.unwrap();
    lease.delete().await.unwrap();
    assert_eq!(workspace.run(&id).await.unwrap_err().code, ErrorCode::NotFound);
    assert!(workspace.journal::<String>(&id).await.unwrap().is_empty());
    assert!(workspace.events(&id, 0, 100).await.unwrap().is_empty());
}

#[tokio::test]
async fn many_can_create_one_data_folder_at_once() {
    let home = tempfile::tempdir().unwrap();
    let open = || Workspace::open(home.path());
    let (first, ..) = tokio::try_join!(open(), open(), open(), open()).unwrap();
    assert!(first.database().ping().await.is_ok());
}

#[tokio::test]
async fn a_newer_or_damaged_database_is_refused_with_a_remedy() {
    let home = tempfile::tempdir().unwrap();
    Workspace::open(home.path()).await.unwrap();
    let pool = sqlx::AnyPool::connect(&format!("sqlite://{}/researchx.db", home.path().display())).await.unwrap();
    pool.execute("INSERT INTO migrations (version) VALUES (999)").await.unwrap();
    assert!(Workspace::open(home.path()).await.unwrap_err().hint.starts_with("Upgrade"));

    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("researchx.db"), "not a database".repeat(100)).unwrap();
    assert!(Workspace::open(home.path()).await.unwrap_err().hint.contains("backup"));
}
