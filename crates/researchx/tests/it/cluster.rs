//! Servers and workers on PostgreSQL, S3 and Temporal. Each node has a data folder of its own.

use std::collections::{HashMap, HashSet};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use researchx_testkit::model::{FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::services::{Postgres, S3, Temporal};
use researchx_testkit::web::{FakeWeb, Fault};
use serde_json::{Value, json};

use crate::client::{Client, Served, path_of};
use crate::harness::{BINARY, Product, list, text, wait_until};

struct Cluster {
    web: FakeWeb,
    postgres: Postgres,
    database: String,
    bucket: &'static S3,
    temporal: Temporal,
}

impl Cluster {
    fn start(test: &str) -> Option<Self> {
        let (postgres, bucket, temporal) = (Postgres::start(test)?, S3::shared(test)?, Temporal::start(test)?);
        Some(Self { web: scene::web(), database: postgres.new_database(), postgres, bucket, temporal })
    }

    fn node(&self) -> Product {
        let prefix = self.database.rsplit('/').next().unwrap();
        let product = Product::on(&self.web).with_database(&self.database).with_bucket(self.bucket, prefix);
        product.set("cluster.temporal", self.temporal.url()).set("fetch.timeout_seconds", 100)
    }
}

fn work(node: &Product) -> Served {
    Served { process: node.program(BINARY).arg("worker").stderr(Stdio::null()).spawn().unwrap(), url: String::new() }
}

/// None while the database is down.
fn count(client: &Client, status: &str) -> Option<u64> {
    client.fetch("/api/stats").json()["counts"][status].as_u64()
}

fn events(client: &Client, run: &str) -> Vec<Value> {
    list(&client.get(&format!("{run}/events"))["events"]).to_vec()
}

#[test]
fn fifty_runs_complete_though_a_worker_is_killed_and_the_database_restarts() {
    let Some(cluster) = Cluster::start("the cluster under failure") else { return };
    // Writing is slow, so that each failure finds runs half done.
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "section" => Reply::After(Duration::from_millis(300), Box::new(scene::scholar(call))),
        _ => scene::scholar(call),
    });
    let node = || cluster.node().with_model(&model).set("model.concurrency", 16).set("memory.scope", "off");
    let nodes = [node(), node(), node(), node()];
    let (servers, [mut doomed, _survivor]) = ([0, 1].map(|n| nodes[n].serve(&[])), [2, 3].map(|n| work(&nodes[n])));
    let clients = servers.each_ref().map(Served::client);
    let runs: Vec<_> = (0..50).map(|n| clients[n % 2].start(&format!("{QUESTION} (case {n})"))).collect();
    let streams: Vec<_> = (0..50).step_by(7).map(|n| (n, clients[1 - n % 2].stream(&runs[n]))).collect();

    // What each run had committed when a failure came, and how often its plan had been asked for.
    let plans =
        |n: usize| model.calls_to("plan").iter().filter(|call| call.user.contains(&format!("(case {n})"))).count();
    let mut planned = HashMap::new();
    let mut fail_after = |completed: u64, fail: &mut dyn FnMut()| {
        wait_until("some runs are complete", || count(&clients[0], "completed") >= Some(completed));
        let running = clients[0].get("/api/runs?status=running");
        for run in list(&running["runs"]).iter().filter(|run| run["phase"] != "planning") {
            let n = runs.iter().position(|path| *path == path_of(run)).unwrap();
            planned.entry(n).or_insert_with(|| plans(n));
        }
        fail();
    };
    fail_after(6, &mut || doomed.process.kill().unwrap());
    let _relief = work(&nodes[2]);
    fail_after(20, &mut || cluster.postgres.restart());
    wait_until("all runs are complete", || count(&clients[1], "completed") == Some(50));

    assert!(!planned.is_empty() && planned.iter().all(|(&n, &times)| plans(n) == times));
    let mut taken_over = 0;
    for path in &runs {
        let (run, events) = (clients[0].get(path), events(&clients[1], path));
        assert!(run["outcome"] == "answered" && text(&run["summary"]).contains("94%"), "{run:#}");
        assert!(events.iter().zip(1..).all(|(event, seq)| event["seq"] == seq));
        // A step that was done twice would be told of twice.
        let retold = ["status", "phase", "worker", "warning", "opened", "found", "outlined", "written"];
        let steps = events.iter().filter(|event| !retold.contains(&text(&event["type"])));
        let mut told = HashSet::new();
        for mut event in steps.cloned() {
            (event["seq"], event["at"]) = Default::default();
            assert!(told.insert(event.to_string()), "{event} is doubled in {events:#?}");
        }
        let starts = events.iter().filter(|event| event["status"] == "running").count();
        taken_over += usize::from(starts > 1);
        assert_eq!(events.last().unwrap()["status"], "completed");
    }
    assert!(taken_over > 0);
    cluster.postgres.execute(&cluster.database, "CREATE UNIQUE INDEX ON journal (run_id, (body::json ->> 'step'))");
    for (n, stream) in streams {
        // A stream that the restart broke goes on from its last event, as a browser's does.
        let ids = |text: String| {
            text.lines().filter_map(|line| line.strip_prefix("id: ")?.parse().ok()).collect::<Vec<usize>>()
        };
        let mut seen = ids(stream.rest());
        seen.extend(ids(clients[0]
            .with("last-event-id", &seen.last().unwrap_or(&0).to_string())
            .stream(&runs[n])
            .rest()));
        assert!(seen.into_iter().eq(1..=events(&clients[0], &runs[n]).len()));
    }
    let stored = nodes[0].call("doctor.run", json!({"slot": "storage", "deep": true}));
    assert!(list(&stored["checks"]).iter().all(|check| check["health"] == "ok"), "{stored:#}");
}

#[test]
fn nodes_share_control_limits_schedules_and_the_library() {
    let Some(cluster) = Cluster::start("the cluster at work") else { return };
    let (calls, overlaps) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let (busy, clashes) = (Arc::clone(&calls), Arc::clone(&overlaps));
    let model = FakeModel::start(move |call| {
        // The reply leaves only after the call has stopped counting.
        clashes.fetch_add(busy.fetch_add(1, SeqCst), SeqCst);
        let busy = Arc::clone(&busy);
        let (done, reply) = (Duration::from_millis(40), scene::scholar(call));
        std::thread::spawn(move || (std::thread::sleep(done), busy.fetch_sub(1, SeqCst)));
        Reply::After(done * 3, Box::new(reply))
    });
    let node = || cluster.node().with_model(&model).set("model.concurrency", 1).set("queue.runs_at_once", 2);
    let nodes = [node().with_library(), node(), node(), node()];
    let servers = [0, 1].map(|n| nodes[n].serve(&[]));
    let [one, other] = servers.each_ref().map(Served::client);
    one.post("/api/schedules", json!({"question": "How much does a Tessel filter cost?", "cron": "0 0 1 1 *"}));

    cluster.web.fault("/trial", Fault::Hang);
    let runs = [(); 4].map(|()| one.start(QUESTION));
    assert_eq!(other.status(&runs[0]), "queued");
    let mut workers = [2, 3].map(|n| work(&nodes[n]));
    wait_until("both workers are full", || runs.iter().all(|run| other.get(run)["usage"]["pages"].as_u64() > Some(0)));
    assert_eq!(other.post(&format!("{}/pause", runs[0]), Value::Null)["status"], "paused");
    assert_eq!(other.post(&format!("{}/cancel", runs[1]), Value::Null)["status"], "cancelled");
    one.post(&format!("{}/resume", runs[0]), Value::Null);
    cluster.web.heal("/trial");
    [0, 2, 3].iter().for_each(|&n| drop(other.reaches(&runs[n], "completed")));
    assert_eq!(overlaps.load(SeqCst), 0);

    // Only the first node has ever indexed the collection.
    let asked = other.post("/api/runs", json!({"question": QUESTION, "collections": ["filters"], "approve": true}));
    assert!(text(&one.reaches(&path_of(&asked), "completed")["summary"]).contains("94%"));
    let found =
        || nodes[1].text(&["library", "search", "zeolite", "--collection", "filters"]).contains("Zeolite traps");
    assert!(!found());
    nodes[0].write("docs/new.md", "# Zeolite\n\nZeolite traps ammonia.");
    nodes[0].json(&["library", "add", "docs", "--collection", "filters"]);
    assert!(found());

    let due = r#"UPDATE records SET due_at = 0, body = regexp_replace(body, '"next_at":"\d{4}', '"next_at":"2001')"#;
    cluster.postgres.execute(&cluster.database, due);
    wait_until("the schedule's run is complete", || count(&one, "completed") == Some(5));
    wait_until("the schedule has moved on", || !other.get("/api/schedules").to_string().contains("\"2001"));
    assert_eq!(list(&one.get("/api/runs")["runs"]).len(), 6);

    workers[0].terminate();
    assert!(workers[0].process.wait().unwrap().success());
}

#[test]
fn a_worker_says_what_it_lacks() {
    let product = Product::on(&scene::web());
    assert!(text(&product.failure(&["worker"]).1["error"]["message"]).contains("cluster.temporal"));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (_, refusal) = product.set("cluster.temporal", format!("http://{closed}")).failure(&["worker"]);
    assert_eq!(refusal["error"]["code"], "PROVIDER_UNAVAILABLE");
}
