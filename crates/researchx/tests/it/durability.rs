//! Killing, pausing, cancelling and sharing runs between processes.

use std::process::Child;

use researchx_core::{Outcome, Run, Status};
use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, PAGES, QUESTION};
use researchx_testkit::web::{FakeWeb, Fault};

use crate::harness::{Product, wait_until};

/// The best page is among them, so a run waits for these however long it takes.
const SLOW: [&str; 3] = ["/trial", "/cartridge", "/cost"];

/// A run that has read three of its six pages and waits for the others.
fn half_way(web: &FakeWeb, product: Product) -> (Product, Child, String) {
    SLOW.iter().for_each(|path| web.fault(path, Fault::Hang));
    let product = product.set("fetch.timeout_seconds", 100);
    let process = product.start(&["ask", QUESTION, "--json"]);
    wait_until("three pages are read", || product.latest()["usage"]["pages"] == 3);
    let id = product.latest_id();
    (product, process, id)
}

fn heal(web: &FakeWeb) {
    SLOW.iter().for_each(|path| web.heal(path));
}

fn ending(process: Child) -> (Option<i32>, Run) {
    let output = process.wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_killed_run_resumes_without_repeating_what_it_had_done() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let (product, mut process, id) = half_way(&web, Product::on(&web).with_model(&model));
    process.kill().unwrap();
    process.wait().unwrap();
    assert_eq!(product.latest()["status"], "paused");
    let searches = web.queries().len();
    heal(&web);

    let run = product.run(&["runs", "resume", &id]);
    assert_eq!(
        (run.outcome, run.usage.pages, run.usage.model_calls),
        (Some(Outcome::Answered), 6, model.calls().len() as u64)
    );
    assert_eq!((web.queries().len(), model.calls_to("plan").len()), (searches, 1));
    assert!(PAGES.iter().all(|(path, ..)| SLOW.contains(path) || web.hits(path) == 1));
    let events = product.json(&["runs", "events", &id]);
    assert!(events["events"].as_array().unwrap().iter().zip(1..).all(|(event, seq)| event["seq"] == seq));
}

#[test]
fn a_second_process_waits_for_the_first_and_does_nothing_twice() {
    let web = scene::web();
    let (product, first, id) = half_way(&web, Product::on(&web));
    let second = product.start(&["runs", "resume", &id, "--json"]);
    assert_eq!(product.failure(&["runs", "delete", &id]).1["error"]["code"], "INVALID_TRANSITION");
    heal(&web);
    assert_eq!(ending(first), ending(second));
    assert!(PAGES.iter().all(|(path, ..)| web.hits(path) == 1) && web.queries().len() == 1);
}

#[test]
fn several_processes_can_start_in_one_new_data_folder() {
    let web = scene::web();
    let product = Product::on(&web);
    let processes: Vec<_> = (0..4).map(|_| product.start(&["ask", QUESTION, "--json"])).collect();
    assert!(processes.into_iter().map(ending).all(|(code, run)| code == Some(0) && run.summary.contains("94%")));
    assert_eq!(product.json(&["runs", "list"])["runs"].as_array().unwrap().len(), 4);
}

#[test]
fn another_process_can_pause_a_run() {
    let web = scene::web();
    let (product, process, id) = half_way(&web, Product::on(&web));
    let paused = product.run(&["runs", "pause", &id]);
    assert_eq!((paused.status, paused.sources.len(), ending(process).0), (Status::Paused, 3, Some(130)));
    assert_eq!(product.failure(&["export", &id]).1["error"]["code"], "INVALID_TRANSITION");
    heal(&web);
    assert_eq!(product.run(&["runs", "resume", &id]).outcome, Some(Outcome::Answered));
}

#[test]
fn a_cancelled_run_reports_what_it_has_whether_or_not_it_was_running() {
    for is_running in [true, false] {
        let web = scene::web();
        let (product, process, id) = half_way(&web, Product::on(&web));
        if !is_running {
            product.run(&["runs", "pause", &id]);
        }
        let run = product.run(&["runs", "cancel", &id]);
        assert_eq!((run.status, run.outcome, run.unread.len()), (Status::Cancelled, Some(Outcome::Partial), 3));
        assert!(run.report.contains("1998"));
        assert_eq!(ending(process).0, Some(if is_running { 1 } else { 130 }));
        assert_eq!(product.failure(&["runs", "cancel", &id]).1["error"]["code"], "INVALID_TRANSITION");
        product.json(&["runs", "delete", &id]);
        assert_eq!(product.failure(&["runs", "show", &id]).1["error"]["code"], "NOT_FOUND");
    }
}
