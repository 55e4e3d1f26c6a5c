//! Locks and limits, as several processes see them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use futures::future::join_all;
use researchx_core::Status;
use researchx_testkit::services::Postgres;

use crate::site::{Site, add_run, on_every_database, running};

const HOUR: Duration = Duration::from_secs(3_600);

on_every_database!(a_lock_has_one_holder_among_processes, servers_are_seen_until_the_last_has_gone);

async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    for _ in 0..2_000 {
        if holds().await {
            return;
        }
        tokio::time::sleep(Duration::from_millis(25)).await;
    }
    unreachable!("it never held");
}

async fn a_lock_has_one_holder_among_processes(site: Site) {
    let (ours, theirs) = (site.open().await, site.open().await);
    let held = ours.lock("chat-a").await.unwrap().unwrap();
    assert!(ours.lock("chat-a").await.unwrap().is_none() && theirs.lock("chat-a").await.unwrap().is_none());
    assert!(theirs.is_locked("chat-a").await.unwrap() && !theirs.is_locked("chat-b").await.unwrap());
    drop(held);
    assert!(!ours.is_locked("chat-a").await.unwrap());
    assert!(theirs.lock("chat-a").await.unwrap().is_some());
}

async fn servers_are_seen_until_the_last_has_gone(site: Site) {
    let (one, other) = (site.open().await.database(), site.open().await.database());
    let (first, second) = (one.announce_server().await.unwrap(), other.announce_server().await.unwrap());
    drop(first);
    assert!(one.has_server().await.unwrap());
    drop(second);
    assert!(!other.has_server().await.unwrap());
}

#[tokio::test]
async fn a_lease_outlasts_a_restart_of_postgres() {
    let Some(server) = Postgres::start("the restart of PostgreSQL") else { return };
    let site = Site::new().on(&server);
    let (ours, theirs) = (site.open().await, site.open().await);
    let id = add_run(&ours, "q").await;
    let lease = ours.lease(&id).await.unwrap().unwrap();
    lease.commit(running(&["before"])).await.unwrap();
    server.restart();
    eventually(async || theirs.run(&id).await.is_ok_and(|run| run.status == Status::Running)).await;
    assert!(theirs.lease(&id).await.unwrap().is_none());
    eventually(async || lease.commit(running(&["after"])).await.is_ok()).await;
    assert_eq!(theirs.journal::<String>(&id).await.unwrap(), ["before", "after"]);
}

#[tokio::test]
async fn processes_share_a_providers_slots_rate_and_rests() {
    let Some(server) = Postgres::shared("the tests on PostgreSQL") else { return };
    let site = Site::new().on(server);
    let nodes = [site.open().await, site.open().await].map(|node| node.database().shared_limits().unwrap());
    let (now, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
    join_all(nodes.iter().cycle().take(12).map(async |node| {
        let _slot = node.slot("model", 2).await.unwrap();
        most.fetch_max(now.fetch_add(1, SeqCst) + 1, SeqCst);
        // The first waits for a second, so that both slots are seen in use.
        eventually(async || most.load(SeqCst) > 1).await;
        tokio::time::sleep(Duration::from_millis(30)).await;
        now.fetch_sub(1, SeqCst);
    }))
    .await;
    assert_eq!(most.into_inner(), 2);

    let starts = join_all(nodes.iter().cycle().take(8).map(|node| node.try_start("search", 3, HOUR))).await;
    assert_eq!(starts.into_iter().filter(|wait| wait.as_ref().unwrap().is_none()).count(), 3);
    nodes[0].rest("busy", HOUR).await.unwrap();
    assert!(nodes[1].try_start("busy", 9, Duration::ZERO).await.unwrap().is_some_and(|wait| wait > HOUR / 2));
}
