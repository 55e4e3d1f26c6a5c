//! The server's queue: slots, fairness, retries, time limits and restarts.

use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::{FakeWeb, Fault};
use serde_json::{Value, json};

use crate::client::{Client, code, each, path_of};
use crate::harness::{Product, wait_until};

/// A product whose runs all wait for one page, until it is healed.
fn stuck(web: &FakeWeb) -> Product {
    web.fault("/trial", Fault::Hang);
    Product::on(web).set("fetch.timeout_seconds", 100)
}

fn counts(client: &Client) -> [u64; 2] {
    let stats = client.get("/api/stats");
    ["running", "queued"].map(|status| stats["counts"][status].as_u64().unwrap())
}

fn events(client: &Client, run: &str, kind: &str) -> Vec<Value> {
    let log = client.get(&format!("{run}/events"));
    log["events"].as_array().unwrap().iter().filter(|event| event["type"] == kind).cloned().collect()
}

#[test]
fn three_run_at_once_and_one_that_waits_for_a_person_holds_no_slot() {
    let web = scene::web();
    let product = stuck(&web);
    let server = product.serve(&[]);
    let client = server.client();
    let asking = path_of(&client.post("/api/runs", json!({"question": QUESTION, "dials": {"oversight": "plan"}})));
    client.reaches(&asking, "awaiting_approval");
    let runs = [(); 5].map(|()| client.start(QUESTION));
    wait_until("the slots are full", || counts(&client) == [3, 2]);
    client.post(&format!("{}/pause", runs[0]), Value::Null);
    client.reaches(&runs[3], "running");
    assert_eq!(client.post(&format!("{}/resume", runs[0]), Value::Null)["status"], "queued");
    assert_eq!(client.post(&format!("{}/cancel", runs[4]), Value::Null)["status"], "cancelled");
    assert_eq!(counts(&client), [3, 1]);
    web.heal("/trial");
    runs[..4].iter().for_each(|run| drop(client.reaches(run, "completed")));
}

#[test]
fn one_user_with_many_runs_does_not_keep_another_waiting() {
    let web = scene::web();
    let product = stuck(&web).set("queue.runs_at_once", 1).set("queue.most_queued", 3);
    ["busy", "modest"].iter().for_each(|name| product.with_password(&["users", "add", name]));
    let server = product.serve(&["--accounts"]);
    let [busy, modest] = ["busy", "modest"].map(|name| server.log_in(name));
    let first = busy.start(QUESTION);
    busy.reaches(&first, "running");
    (0..3).for_each(|_| drop(busy.start(QUESTION)));
    assert_eq!(busy.send("post", "/api/runs", json!({"question": QUESTION})).refusal(), code(429, "RATE_LIMITED"));
    let latest = modest.start(QUESTION);
    busy.post(&format!("{first}/cancel"), Value::Null);
    modest.reaches(&latest, "running");
    assert_eq!(counts(&busy), [0, 3]);
}

#[test]
fn a_transient_failure_is_retried_without_paying_twice() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    web.fault("/search", Fault::Status(503));
    let product = Product::on(&web).with_model(&model).set("queue.retry_wait_seconds", 600);
    let server = product.serve(&[]);
    let client = server.client();
    let run = client.start(QUESTION);
    let waiting = client.reaches(&run, "retry_waiting");
    assert!(waiting["attempt"] == 2 && waiting["retry_at"].is_string(), "{waiting}");
    drop(server);

    web.heal("/search");
    let server = product.serve(&[]);
    server.client().post(&format!("{run}/resume"), Value::Null);
    assert_eq!(server.client().reaches(&run, "completed")["outcome"], "answered");
    assert_eq!(model.calls_to("plan").len(), 1);
}

#[test]
fn retries_end_in_retry_exhausted() {
    let web = scene::web();
    web.fault("/search", Fault::Status(503));
    let product = Product::on(&web).set("queue.retry_wait_seconds", 0);
    let server = product.serve(&[]);
    let client = server.client();
    let run = client.start(QUESTION);
    assert_eq!(client.reaches(&run, "retry_exhausted")["error"]["code"], "RETRY_EXHAUSTED");
    assert_eq!(each(&json!(events(&client, &run, "retrying")), "attempt"), [2, 3]);
    assert_eq!(client.send("post", &format!("{run}/retry"), Value::Null).refusal(), code(409, "RETRY_EXHAUSTED"));
}

#[test]
fn a_permanent_failure_waits_for_a_person_whose_retries_chain_to_their_root() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    web.fault("/search", Fault::Status(400));
    let product = Product::on(&web).with_model(&model).set("queue.retry_wait_seconds", 0);
    let server = product.serve(&[]);
    let client = server.client();
    let first = client.start(QUESTION);
    let root = client.reaches(&first, "failed");
    assert_eq!((&root["attempt"], &root["error"]["code"]), (&json!(1), &json!("NON_RETRYABLE_PROVIDER_ERROR")));
    let second = path_of(&client.post(&format!("{first}/retry"), Value::Null));
    let parent = client.reaches(&second, "failed");
    assert_eq!(client.send("post", &format!("{first}/retry"), Value::Null).refusal(), code(409, "INVALID_TRANSITION"));

    web.heal("/search");
    let third = product.run(&["runs", "retry", parent["id"].as_str().unwrap()]);
    assert_eq!(json!([third.filing.attempt, third.filing.root, third.parent]), json!([3, root["id"], parent["id"]]));
    assert!(!third.claims.is_empty() && model.calls_to("plan").len() == 1);
}

#[test]
fn a_run_over_the_time_limit_reports_what_it_has_and_can_go_on() {
    let web = scene::web();
    let product = stuck(&web).set("queue.time_limit_seconds", 1);
    let server = product.serve(&[]);
    let client = server.client();
    let run = client.reaches(&client.start(QUESTION), "timed_out");
    assert_eq!((&run["outcome"], &run["error"]["code"]), (&json!("partial"), &json!("LIMIT_EXCEEDED")));
    web.heal("/trial");
    let retried = product.run(&["runs", "retry", run["id"].as_str().unwrap()]);
    assert!(retried.report.contains("94%") && retried.warnings.iter().all(|warning| !warning.contains("time limit")));
    assert_eq!(retried.usage.pages + run["usage"]["pages"].as_u64().unwrap(), 6);
}

#[test]
fn a_restart_resumes_what_was_cut_off_and_leaves_what_was_paused() {
    let web = scene::web();
    let product = stuck(&web);
    let server = product.serve(&[]);
    let [cut, paused] = [(); 2].map(|()| server.client().start(QUESTION));
    wait_until("pages are read", || server.client().get(&cut)["usage"]["pages"] == 5);
    server.client().post(&format!("{paused}/pause"), Value::Null);
    drop(server);
    assert_eq!(each(&product.json(&["runs", "list"])["runs"], "status"), ["paused", "queued"]);

    web.heal("/trial");
    let server = product.serve(&[]);
    assert_eq!(server.client().reaches(&cut, "completed")["usage"]["pages"], 6);
    assert_eq!((events(&server.client(), &cut, "read").len(), server.client().status(&paused)), (6, "paused".into()));
}

#[test]
#[cfg(unix)]
fn sigterm_lets_running_runs_finish_and_starts_no_more() {
    let web = scene::web();
    let product = stuck(&web).set("queue.runs_at_once", 1).set("server.drain_seconds", 600);
    let mut server = product.serve(&[]);
    let [first, _] = [(); 2].map(|()| server.client().start(QUESTION));
    server.client().reaches(&first, "running");
    server.terminate();
    wait_until("the page is asked for", || web.hits("/trial") == 1);
    web.heal("/trial");
    assert!(server.process.wait().unwrap().success());
    assert_eq!(each(&product.json(&["runs", "list"])["runs"], "status"), ["queued", "completed"]);
}

#[test]
fn a_detached_question_waits_for_a_server_and_max_wait_gives_up_in_good_order() {
    let web = scene::web();
    let product = stuck(&web);
    let queued = product.output(&["ask", QUESTION, "--detach"]);
    assert!(queued.status.success() && String::from_utf8_lossy(&queued.stderr).contains("No server is running"));
    let (detached, (exit, alone)) = (product.latest_id(), product.failure(&["ask", QUESTION, "--max-wait", "1"]));
    assert_eq!((exit, &alone["status"]), (4, &json!("paused")));

    let server = product.serve(&[]);
    let (_, handed_over) = product.failure(&["ask", QUESTION, "--max-wait", "1"]);
    web.heal("/trial");
    assert_eq!(product.json(&["runs", "show", &detached, "--max-wait", "100"])["status"], "completed");
    server.client().reaches(&path_of(&handed_over), "completed");
    assert_eq!(server.client().status(&path_of(&alone)), "paused");
}
