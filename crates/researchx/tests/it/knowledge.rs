//! Entities, claims and the graph.

use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION, scholar};
use researchx_testkit::web::FakeWeb;
use serde_json::json;

use crate::client::each;
use crate::harness::{Product, list, text};

#[test]
fn entities_come_from_verified_claims_are_matched_and_can_be_merged() {
    let (web, model) = (scene::web(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model);
    let run = product.ask(QUESTION, &["--model", "none"]).id;
    let known = product.json(&["knowledge", "entity", "The Tessel Filters"]);
    assert_eq!(product.json(&["knowledge", "learn"])["runs"], 1);
    let names = || each(&product.json(&["knowledge", "list"])["entities"], "name");
    assert_eq!(names(), ["The Tessel Filters", "ceramic cartridge"]);
    assert_eq!(product.json(&["knowledge", "learn"])["runs"], 0);
    assert_eq!(product.json(&["knowledge", "learn", run.as_str()])["claims"], 0);

    let short = product.json(&["knowledge", "entity", "Tessel"]);
    let watch = product.json(&["watches", "add", "--entity", text(&short["id"])]);
    let merged = product.json(&["knowledge", "merge", text(&known["id"]), text(&short["id"])]);
    assert_eq!((merged["aliases"].clone(), names().len()), (json!(["Tessel"]), 2));
    assert_eq!(watch["subject"]["entity"], short["id"]);
    assert_eq!(product.json(&["watches", "list"])["watches"][0]["subject"]["entity"], known["id"]);
}

#[test]
fn the_graph_leads_to_quotes_for_and_against_and_its_layout_is_kept() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    product.chat(QUESTION, &[]);
    let wrong =
        product.json(&["knowledge", "claim", "The Tessel filter removed 12% of lead from drinking water in a trial."]);
    assert_eq!(wrong["verdict"], "contradicted");
    product.failure(&["call", "claims.create", r#"{"text": "Anything goes.", "verdict": "supported"}"#]);

    let graph = product.json(&["knowledge", "graph"]);
    let (nodes, edges) = (each(&graph["nodes"], "id"), list(&graph["edges"]));
    assert!(edges.iter().all(|edge| nodes.contains(&edge["from"]) && nodes.contains(&edge["to"])));
    let first = |kind: &str| edges.iter().find(|edge| edge["kind"] == kind).unwrap();
    assert!(
        first("mentions")["to"].is_string()
            && first("answers")["to"].is_string()
            && first("supports")["quote"]["quote"].is_string()
    );
    assert!(text(&first("contradicts")["quote"]["quote"]).contains("94%"));
    assert_eq!(each(&product.json(&["knowledge", "list"])["entities"], "name"), ["Tessel"]);

    let node = text(&first("contradicts")["to"]);
    product.json(&["knowledge", "group", "Doubts", node]);
    product.json(&["knowledge", "place", node, "-40", "300"]);
    let groups = json!([{"name": "Doubts", "nodes": [node]}]);
    assert_eq!(
        product.json(&["knowledge", "graph"])["canvas"],
        json!({"revision": 2, "places": {node: {"x": -40, "y": 300}}, "groups": groups})
    );
    product.json(&["log", "undo", text(&product.json(&["log", "list"])["records"][0]["id"])]);
    assert_eq!(product.json(&["knowledge", "graph"])["canvas"], json!({"revision": 3, "places": {}, "groups": groups}));
}

#[test]
fn the_newest_run_comes_first_and_a_watch_tells_of_its_claims_until_it_is_deleted() {
    let web = scene::web();
    let product = Product::on(&web);
    let watch = product.json(&["watches", "add", "Tessel filter", "--for", "knowledge"]);
    let check = || product.json(&["watches", "check", text(&watch["id"])])["hits"].clone();
    let [older, newer] =
        ["removed 94% of lead from drinking water", "removed 55% of copper from drinking water"].map(|did| {
            product.write("trial.md", format!("# Trial\n\nThe Tessel filter {did} in a trial of 310 homes.\n"));
            product.json(&["library", "add", "trial.md", "--collection", "trials"]);
            product.ask("What does the Tessel filter remove from drinking water?", &["--collection", "trials"]).id
        });
    assert_eq!(product.json(&["knowledge", "learn"])["runs"], 2);
    let drawn = |options: &[&str]| product.json(&[&["knowledge", "graph"], options].concat())["nodes"].to_string();
    for (options, has_copper) in
        [(&["--limit", "1"][..], true), (&["--run", older.as_str()][..], false), (&["copper"][..], true)]
    {
        let nodes = drawn(options);
        assert_eq!((nodes.contains("55%"), nodes.contains("94%")), (has_copper, !has_copper), "{options:?}");
    }

    let hits = check();
    assert!(list(&hits).len() == 1 && each(&hits[0]["known"], "text").contains(&json!("Tessel")), "{hits:#}");
    assert_eq!(check(), json!([]));
    product.call("runs.delete", json!({"id": newer}));
    assert!(!product.json(&["inbox", "list"]).to_string().contains("copper"));
}

#[test]
fn a_model_writes_on_the_canvas_under_its_name_and_takes_nothing_off() {
    let (web, model) = (FakeWeb::start(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model);
    product.chat(r#"DO canvas.add_note {"text":"Open questions","is_label":true};"#, &[]);
    let label = product.json(&["knowledge", "graph"])["nodes"][0]["id"].clone();
    let orders = format!(r#"DO canvas.arrange {{"focus":[{label}]}}; DO canvas.delete_note {{"note":{label}}};"#);
    assert_eq!(each(&product.chat(&orders, &[])["cards"], "state"), ["done", "refused"]);
    let graph = product.json(&["knowledge", "graph"]);
    assert!(graph["notes"][0]["model"].is_string() && graph["canvas"]["focus"] == json!([label]), "{graph:#}");
}
