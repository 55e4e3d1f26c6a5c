//! Watches, their inbox and their webhooks.

use researchx_testkit::receiver::Receiver;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::{FakePaper, FakeWeb, Fault};
use serde_json::{Value, json};

use crate::client::each;
use crate::harness::{Product, list, text, wait_until};

fn check(product: &Product, watch: &Value) -> Value {
    product.json(&["watches", "check", text(&watch["id"])])["hits"].clone()
}

#[test]
fn what_is_new_reaches_the_inbox_and_the_webhook_with_quotes_and_only_once() {
    let (web, receiver) = (scene::web(), Receiver::start());
    let product = Product::on(&web).with_library();
    product.json(&["config", "set", "webhooks.lab.url", &receiver.url()]);
    product.failure(&["watches", "add", "Tessel filter", "--webhook", &receiver.url()]);
    let watch = product.json(&["watches", "add", "Tessel filter", "--webhook", "lab", "--follow-up", "task"]);
    assert_eq!(check(&product, &watch), json!([]));

    let (recall, memo) = ("The Tessel filter was recalled in Oslo.", "Our Tessel filter cracked in the frost.");
    web.page("/recall", "Tessel filter recall", &[recall]);
    product.write("new/memo.md", format!("# Memo\n\n{memo}"));
    product.write("new/lunch.md", "# Lunch\n\nThe coffee filter is empty again.");
    product.json(&["library", "add", "new", "--collection", "later"]);
    product.write(
        "docs/cost.md",
        std::fs::read_to_string(product.path("docs/cost.md")).unwrap() + "\nLunch is at noon.\n",
    );
    product.json(&["library", "sync", "filters"]);
    receiver.answer(503);
    let hits = check(&product, &watch);
    assert_eq!(each(&hits, "news"), ["library", "results"]);
    assert_eq!([&hits[0]["after"][0]["quote"], &hits[1]["after"][0]["quote"]], [memo, recall]);
    assert_eq!(each(&hits, "delivery"), ["pending", "pending"]);

    receiver.answer(200);
    web.page("/copy", "Tessel filter news", &[recall]);
    assert_eq!([check(&product, &watch), check(&product, &watch)], [json!([]), json!([])]);
    let taken: Vec<_> = receiver.taken().iter().map(|body| body["hit"]["id"].clone()).collect();
    assert_eq!(taken, each(&hits, "id"));

    assert_eq!(product.json(&["tasks", "list"])["tasks"], json!([]));
    product.json(&["inbox", "approve", text(&hits[1]["id"])]);
    product.failure(&["inbox", "approve", text(&hits[1]["id"])]);
    product.json(&["inbox", "dismiss", text(&hits[0]["id"])]);
    let tasks = product.json(&["tasks", "list"])["tasks"].clone();
    assert!(list(&tasks).len() == 1 && text(&tasks[0]["description"]).contains(recall));
    assert_eq!(product.json(&["inbox", "list"])["hits"], json!([]));
}

#[test]
fn a_watch_on_a_claim_tells_when_its_source_changes_and_when_it_goes() {
    let web = scene::web();
    let product = Product::on(&web);
    product.ask(QUESTION, &[]);
    product.json(&["knowledge", "learn"]);
    let claim = product.json(&["knowledge", "list", "94%"])["claims"][0]["id"].clone();
    let watch = product.json(&["watches", "add", "--claim", text(&claim), "--for", "changes"]);
    assert_eq!(check(&product, &watch), json!([]));

    web.page(
        "/trial",
        "A field trial",
        &["The Tessel filter removed 71% of lead from drinking water in a trial of 310 homes."],
    );
    let hits = check(&product, &watch);
    assert!(
        text(&hits[0]["before"][0]["quote"]).contains("94%") && text(&hits[0]["after"][0]["quote"]).contains("71%"),
        "{hits:#}"
    );
    assert_eq!(check(&product, &watch), json!([]));
    web.fault("/trial", Fault::Status(404));
    assert!(text(&check(&product, &watch)[0]["summary"]).contains("gone"));
    assert_eq!(check(&product, &watch), json!([]));
}

#[test]
fn a_retraction_is_told_once() {
    let web = FakeWeb::start();
    web.paper(FakePaper::new(
        "10.5555/tessel",
        "Tessel and lead",
        "The Tessel filter removed 94% of lead from drinking water.",
    ));
    let product = Product::on(&web);
    product.write("config.toml", web.config_with(&["openalex"]) + "interval_ms = 0\n");
    product.ask(QUESTION, &["--dial", "sources=scholarly"]);
    product.json(&["knowledge", "learn"]);
    let watch = product.json(&["watches", "add", "Tessel filter", "--for", "retractions"]);
    assert_eq!(check(&product, &watch), json!([]));
    web.retract("10.5555/tessel");
    assert_eq!(each(&check(&product, &watch), "news"), ["retractions"]);
    assert_eq!(check(&product, &watch), json!([]));
}

#[test]
fn nothing_of_the_library_goes_out_unasked_and_a_server_checks_what_is_due() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    product.chat(QUESTION, &[]);
    let entity = product.json(&["knowledge", "list"])["entities"][0]["id"].clone();
    let watch = product.json(&["watches", "add", "--entity", text(&entity)]);
    product.json(&["library", "remove", "filters", "docs/trial.md"]);
    assert_eq!(each(&check(&product, &watch), "summary"), ["A source has been removed from the library."]);
    assert!(web.requests().is_empty());

    product.json(&["watches", "add", "water filters"]);
    let _server = product.serve(&[]);
    wait_until("the server has checked it", || {
        product.json(&["watches", "list"])["watches"][1]["checked_at"].is_string()
    });
    assert!(web.queries().iter().all(|query| query == "water filters") && !web.queries().is_empty());
}

#[test]
fn a_watch_tells_when_its_subject_is_deleted_and_has_it_again_after_an_undo() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let entity = product.call("entities.create", json!({"name": "Tessel"}))["id"].clone();
    let watch = product.json(&["watches", "add", "--entity", text(&entity)]);
    let warnings = || product.json(&["watches", "check", text(&watch["id"])])["warnings"].to_string();
    product.call("entities.delete", json!({"entity": entity}));
    let deletion = product.json(&["log", "list"])["records"][0]["id"].clone();
    assert!(warnings().contains("has been deleted"));
    let namesake = product.call("entities.create", json!({"name": "Tessel"}))["id"].clone();
    assert_eq!(product.failure(&["log", "undo", text(&deletion)]).1["error"]["code"], "INVALID_TRANSITION");
    product.call("entities.delete", json!({"entity": namesake}));
    product.json(&["log", "undo", text(&deletion)]);
    assert_eq!(warnings(), "[]");
}
