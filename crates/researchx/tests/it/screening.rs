//! `screen`: the order in which to read the records of a search.

use researchx_testkit::scene;
use serde_json::Value;

use crate::harness::Product;

const RECORDS: &str =
    "id;title;year\n1;Bridge corrosion under road salt;2001\n2;Filters remove lead from the water of rats;2002
3;Filtering lead from household water;2003\n4;Plumbism in household surveys;2004\n5;Kidney damage in rats;2005
6;BRIDGE CORROSION UNDER ROAD SALT.;2001\n";
const SCREEN: [&str; 6] =
    ["screen", "found.csv", "--question", "Do filters remove lead from water?", "--decisions", "decisions.jsonl"];

#[test]
fn records_are_ranked_by_the_question_then_by_decisions() {
    let product = Product::on(&scene::web());
    product.write("found.csv", RECORDS);
    let ranked = |decisions: &str| -> Vec<Value> {
        product.write("decisions.jsonl", decisions);
        let lines = product.text(&[&SCREEN[..], &["--criteria", "- Any filter", "--json"]].concat());
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let first = ranked("");
    assert!(first.len() == 6 && first[0]["id"] == "2" && first[1]["id"] == "3", "{first:?}");
    assert!(first.iter().any(|line| line["id"] == "6" && line["duplicate_of"] == "1"));

    let later = ranked("{\"id\": 2, \"included\": false}\r\n\r\n{\"id\": \"3\", \"included\": true}");
    assert!(later[0]["included"] == true && later[1]["id"] == "4" && later[5]["id"] == "2", "{later:?}");
    let table = product.text(&SCREEN);
    assert!(
        table.lines().count() == 4 && table.lines().nth(1).unwrap().ends_with("2004  Plumbism in household surveys")
    );
}

#[test]
fn a_decision_by_place_is_converted_once_and_then_survives_sorting() {
    let product = Product::on(&scene::web());
    product.write("found.csv", "title\nRoad salt\nLead filters\n");
    product.write("decisions.jsonl", "{\"id\": 2, \"included\": true}\n");
    let told = String::from_utf8(product.output(&SCREEN).stderr).unwrap();
    assert!(told.contains("by its place") && told.contains(": Lead filters"), "{told}");

    product.write("found.csv", "title\nLead filters\nRoad salt\n");
    let output = product.output(&[&SCREEN[..], &["--json", "--limit", "1"]].concat());
    let best: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(best["title"] == "Lead filters" && best["included"] == true, "{best}");
    assert!(!String::from_utf8(output.stderr).unwrap().contains("by its place"));
}

#[test]
fn a_decision_that_cannot_be_applied_is_named() {
    let product = Product::on(&scene::web());
    product.write("found.csv", RECORDS);
    for (line, reason) in
        [(r#"{"id": 9, "included": true}"#, "no record"), (r#"{"id": 1, "included": "maybe"}"#, "true or false")]
    {
        product.write("decisions.jsonl", format!("\n{line}"));
        let message = product.failure(&SCREEN).1["error"]["message"].to_string();
        assert!(message.contains("decisions.jsonl: line 2") && message.contains(reason), "{message}");
    }
}
