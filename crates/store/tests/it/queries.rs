//! Every other kind of thing that is stored.

use futures::future::try_join_all;
use jiff::Timestamp;
use researchx_core::{Digest, ErrorCode, Labels, Paging, Priority, Role, Status, Task, TaskStatus};
use researchx_store::{
    AuditRecord, By, Call, Credential, Editable, Expected, FileChange, LOCAL_USER, NewDocument, PERSONAL, Reach,
    Record, Rule, RunFilter, StoredMemory, TaskFilter, UserChange, new_id, now,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::site::{Site, add_run, erase_run, on_every_database};

on_every_database!(
    runs_are_filtered_searched_and_paged,
    people_sort_alike_and_a_workspace_keeps_an_owner,
    a_credential_lasts_until_it_expires_or_is_revoked,
    records_are_keyed_counted_and_changed_in_turn,
    of_several_edits_for_one_revision_only_one_is_made,
    a_collection_is_a_log_that_an_index_can_follow,
    the_cache_takes_any_key,
    what_belongs_to_a_run_goes_with_it,
    tasks_and_the_audit_log_are_paged,
);

fn page(limit: u32) -> Paging {
    Paging::new(Some(limit), None).unwrap()
}

/// Too long and too varied for PostgreSQL to index, and with a character that it cannot store.
pub(crate) fn awkward() -> String {
    (0..100_u8).map(|n| Digest::of([n]).to_string()).collect::<String>() + "\0"
}

async fn runs_are_filtered_searched_and_paged(site: Site) {
    let workspace = site.open().await;
    let mut ids = Vec::new();
    for question in ["Café studies at 100%", "東京の水\0", "Lead in water"] {
        ids.push(add_run(&workspace, question).await);
    }
    workspace.change_labels(&ids[2], |old| Ok(Labels { tags: vec!["water".into()], ..old })).await.unwrap();
    let found = async |filter: RunFilter| {
        workspace.runs(&filter, &page(9)).await.unwrap().0.into_iter().map(|run| run.id).collect::<Vec<_>>()
    };
    let words = |text: &str| RunFilter { text: text.into(), ..RunFilter::default() };
    assert_eq!([found(words("CAFE study")).await, found(words("京")).await], [[ids[0].clone()], [ids[1].clone()]]);
    assert_eq!(found(RunFilter { tag: "water".into(), ..RunFilter::default() }).await, [ids[2].clone()]);
    assert_eq!(found(RunFilter { statuses: vec![Status::Failed], ..RunFilter::default() }).await, []);
    assert_eq!(found(words("%")).await, []);
    assert_eq!(workspace.search_runs("lead", 5).await.unwrap().0[0].run, ids[2]);

    let (first, next) = workspace.runs(&RunFilter::default(), &page(2)).await.unwrap();
    let (second, end) = workspace.runs(&RunFilter::default(), &Paging::new(Some(2), next).unwrap()).await.unwrap();
    assert!(end.is_none() && first.iter().chain(&second).map(|run| &run.id).eq(ids.iter().rev()));
    assert_eq!(workspace.database().run_counts().await.unwrap(), [("queued".into(), 3)]);
    assert_eq!(workspace.last_retry(&ids[0]).await.unwrap(), None);
}

async fn people_sort_alike_and_a_workspace_keeps_an_owner(site: Site) {
    let database = site.open().await.database();
    let ids = try_join_all(["b", "Z", "é"].map(|name| database.create_user(name, Some("hash"), false))).await.unwrap();
    assert_eq!(database.create_user("b", Some("hash"), true).await.unwrap_err().code, ErrorCode::InvalidInput);
    database.change_user(&ids[0], UserChange { is_disabled: Some(true), ..UserChange::default() }).await.unwrap();
    let users = database.users().await.unwrap();
    assert_eq!(users.iter().map(|user| &*user.name).collect::<Vec<_>>(), ["Z", "b", "local", "é"]);
    assert!(users[1].is_disabled && database.user_named("b").await.unwrap().unwrap().1.is_some());

    let team = database.create_workspace("team", &ids[0]).await.unwrap();
    team.set_role(&ids[1], Some(Role::Owner)).await.unwrap();
    let (one, other) = tokio::join!(team.set_role(&ids[0], None), team.set_role(&ids[1], None));
    assert!(one.is_ok() != other.is_ok() && team.members().await.unwrap().len() == 1);
    let (run, blob) = (add_run(&team, "q").await, team.save_blob(vec![1]).await.unwrap());
    assert_eq!(database.workspace(PERSONAL).run(&run).await.unwrap_err().code, ErrorCode::NotFound);
    team.delete().await.unwrap();
    assert!(database.workspace_of(&run).await.unwrap().is_none() && team.blob(&blob).await.is_err());
    assert_eq!(database.memberships(&ids[1]).await.unwrap().len(), 1);
}

async fn a_credential_lasts_until_it_expires_or_is_revoked(site: Site) {
    let database = site.open().await.database();
    for (id, expires_at) in [("old", Some(Timestamp::UNIX_EPOCH)), ("kept", None), ("other", None)] {
        let session = Credential { id: id.into(), user: LOCAL_USER.into(), token: None };
        database.issue(&session, &Digest::of(id), expires_at).await.unwrap();
    }
    database.end_sessions(LOCAL_USER, Some("kept")).await.unwrap();
    for id in ["old", "kept", "other"] {
        assert_eq!(database.credential(&Digest::of(id)).await.unwrap().is_some(), id == "kept");
    }
    assert!(
        database.revoke(LOCAL_USER, "kept").await.unwrap() && database.tokens(LOCAL_USER).await.unwrap().is_empty()
    );
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counter {
    pub(crate) name: Option<String>,
    pub(crate) count: u32,
}

impl Record for Counter {
    const KIND: &'static str = "counter";
    const MOST: u32 = 3;

    fn key(&self) -> Option<String> {
        self.name.clone()
    }

    fn due_at(&self) -> Option<Timestamp> {
        (self.count > 0).then_some(Timestamp::UNIX_EPOCH)
    }
}

async fn records_are_keyed_counted_and_changed_in_turn(site: Site) {
    let (workspace, named) = (site.open().await, Counter { name: Some("a".into()), count: 0 });
    let parent = workspace.add(LOCAL_USER, None, &named).await.unwrap();
    assert_eq!(workspace.add_if_new(LOCAL_USER, None, &named).await.unwrap(), None);
    let add_child = async || workspace.add(LOCAL_USER, Some(&parent.id), &Counter::default()).await;
    let (child, ..) = tokio::try_join!(add_child(), add_child(), add_child()).unwrap();
    assert_eq!(add_child().await.unwrap_err().code, ErrorCode::LimitExceeded);
    let raise = |counter: &mut Counter| {
        counter.count += 1;
        Ok(())
    };
    try_join_all((0..12).map(|_| workspace.change(&child.id, raise))).await.unwrap();
    let changed = workspace.children::<Counter>(&parent.id, 3).await.unwrap();
    assert_eq!(changed.iter().map(|one| (one.count, one.revision)).collect::<Vec<_>>(), [(12, 15)]);
    assert_eq!(workspace.database().due::<Counter>(now()).await.unwrap(), [(PERSONAL.into(), child.id.clone())]);

    let team = workspace.database().create_workspace("team", LOCAL_USER).await.unwrap();
    workspace.hand_over(std::slice::from_ref(&parent.id), &team).await.unwrap();
    assert_eq!(team.records::<Counter>(&page(9)).await.unwrap().0.len(), 4);
    team.remove::<Counter>(&team.keyed::<Counter>("a").await.unwrap().unwrap().id).await.unwrap();
    assert_eq!(team.all::<Counter>().await.unwrap(), []);
    try_join_all((0..4).map(|_| team.change_sole(LOCAL_USER, raise))).await.unwrap();
    assert_eq!(team.sole::<Counter>().await.unwrap().count, 4);
}

async fn of_several_edits_for_one_revision_only_one_is_made(site: Site) {
    let workspace = site.open().await;
    let made = workspace.add(LOCAL_USER, None, &Counter::default()).await.unwrap();
    let set = |count| move |counter: &mut Counter| Ok(std::mem::replace(&mut counter.count, count));
    let at_first = workspace.expecting(Expected::Revision(made.revision));
    let results = futures::future::join_all((1..=6).map(|count| at_first.change(&made.id, set(count)))).await;
    let refusals: Vec<_> = results.iter().filter_map(|result| Some(result.as_ref().err()?.code)).collect();
    assert_eq!(refusals, [ErrorCode::Conflict; 5]);

    let unchanged = workspace.expecting(Expected::Content(made.fingerprint().unwrap()));
    assert_eq!(unchanged.remove::<Counter>(&made.id).await.unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(workspace.change(&made.id, set(0)).await.unwrap().0.revision, 2);
    assert_eq!(workspace.change(&made.id, set(0)).await.unwrap().0.revision, 2);
    unchanged.remove::<Counter>(&made.id).await.unwrap();
}

pub(crate) fn file(url: &str, text: &str) -> FileChange<u8, String> {
    let (key, title_key, fingerprint) = (url.into(), awkward(), Digest::of(text));
    let document = NewDocument { url: url.into(), key, title_key, fingerprint, passages: 2, body: text.into() };
    FileChange { url: url.into(), note: Some(1), documents: Some(vec![document]), renews: false }
}

async fn a_collection_is_a_log_that_an_index_can_follow(site: Site) {
    let workspace = site.open().await;
    tokio::try_join!(workspace.create_collection("c"), workspace.create_collection("c")).unwrap();
    let [collection] = workspace.collections().await.unwrap().try_into().unwrap();
    try_join_all(["a", "b", "c"].map(async |url| collection.change(&[file(url, "old")]).await)).await.unwrap();
    let changed =
        collection.change(&[file("a", "new"), file("b", "old"), FileChange::forgetting("c".into())]).await.unwrap();
    assert_eq!([changed.added, changed.updated, changed.unchanged, changed.removed], [0, 1, 1, 1]);
    assert_eq!(collection.documents::<String>(3, 9).await.unwrap(), [(5, "new".into())]);
    assert_eq!((collection.removed(3).await.unwrap().len(), collection.totals(0).await.unwrap().passages), (2, 4));
    assert_eq!(collection.look_up::<String>(By::TitleKey(&awkward()), 9).await.unwrap().len(), 2);
    assert_eq!(collection.files::<u8>().await.unwrap(), [("a".into(), 1), ("b".into(), 1)]);
    let rules = [Rule { url: "a".into(), includes: false }];
    collection.change_rules(&["a".into()], &rules).await.unwrap();
    collection.mark_embedded("e", 5).await.unwrap();
    let now = collection.refreshed().await.unwrap();
    assert_eq!(
        (now.revision, now.embedded, now.rules().await.unwrap(), now.citations().await.unwrap()),
        (6, 5, rules.into(), 0)
    );

    let keys = ["x", "y"].map(Digest::of);
    workspace.save_vectors(vec![(keys[0].clone(), vec![0, 255])]).await.unwrap();
    assert_eq!(workspace.vectors(&keys).await.unwrap(), [Some(vec![0, 255]), None]);
}

async fn the_cache_takes_any_key(site: Site) {
    let workspace = site.open().await;
    let values: Vec<_> = (0..30).map(|n| (format!("{n}{}", awkward()), n)).collect();
    let backwards: Vec<_> = values.iter().rev().cloned().collect();
    tokio::try_join!(workspace.cache(&values), workspace.cache(&backwards)).unwrap();
    assert_eq!(workspace.cached(&values[7].0).await.unwrap(), Some(7));
    assert_eq!(workspace.cached::<String>(&values[7].0).await.unwrap(), None);
    assert_eq!(workspace.citations_of(&awkward()).await.unwrap(), []);
}

async fn what_belongs_to_a_run_goes_with_it(site: Site) {
    let workspace = site.open().await;
    let (run, other) = (add_run(&workspace, "q").await, workspace.database().workspace("other"));
    let memory = StoredMemory {
        run: run.clone(),
        question: "q".into(),
        vector: Vec::new(),
        is_global: true,
        remembered_at: now(),
    };
    workspace.save_memory(&memory, &json!({"a": "\0"})).await.unwrap();
    let export = workspace.record_export(&run, LOCAL_USER, &json!({"format": "pdf"})).await.unwrap();
    assert_eq!(other.memories(Reach::Global, Timestamp::UNIX_EPOCH, 9).await.unwrap(), [memory]);
    assert_eq!(other.memories(Reach::Own, Timestamp::UNIX_EPOCH, 9).await.unwrap(), []);
    assert_eq!(other.delete_memories(None).await.unwrap(), 0);
    assert_eq!(workspace.exports::<serde_json::Value>(&run, &page(9)).await.unwrap().0[0].id, export);
    erase_run(&workspace, &run).await;
    assert!(workspace.memory(&run).await.unwrap().is_none() && workspace.export::<()>(&run, &export).await.is_err());
}

async fn tasks_and_the_audit_log_are_paged(site: Site) {
    let workspace = site.open().await;
    let database = workspace.database();
    for title in ["first", "second"] {
        let (id, at) = (new_id(), now());
        let (priority, status, (owner, description, evidence)) =
            (Priority::ALL[0], TaskStatus::ALL[0], Default::default());
        let task = Task {
            id: id.clone(),
            title: title.into(),
            description,
            priority,
            status,
            owner,
            created_at: at,
            updated_at: at,
            revision: 0,
            evidence,
        };
        workspace.create_task(&task, LOCAL_USER).await.unwrap();
        let (call, (actor, via, error, inverse, is_undone)) =
            (Call { action: title.into(), input: json!({}), fingerprint: None }, Default::default());
        let (user, about) = (LOCAL_USER.into(), Vec::new());
        let record = AuditRecord { id, at, user, actor, via, call, error, inverse, is_undone, about };
        database.record(Some(PERSONAL), &record).await.unwrap();
    }
    let (log, next) = database.audit_log(Some(PERSONAL), &page(1)).await.unwrap();
    assert!(next.is_some() && (&*log[0].call.action, &*log[0].actor) == ("second", "local"));
    let id = &log[0].id;
    let (one, other) = tokio::try_join!(database.mark_undone(id, true), database.mark_undone(id, true)).unwrap();
    assert!(one != other && database.audit_record(None, id).await.unwrap().is_none());

    let status = TaskStatus::ALL[1];
    workspace
        .change_task(id, |task| {
            task.status = status;
            Ok(())
        })
        .await
        .unwrap();
    let (tasks, _) = workspace.tasks(TaskFilter { status: Some(status), priority: None }, &page(9)).await.unwrap();
    assert_eq!(tasks, [workspace.task(id).await.unwrap()]);
    workspace.trash_task(id, LOCAL_USER).await.unwrap();
    assert_eq!(workspace.tasks(TaskFilter::default(), &page(9)).await.unwrap().0[0].title, "first");
}
