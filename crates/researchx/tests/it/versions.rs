//! Mending a finished report: edits, the versions that they make, and comments.

use researchx_core::Run;
use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION};
use serde_json::json;

use crate::client::each;
use crate::harness::{Product, text};

const WRONG: &str = "The Tessel filter removed 61.5% of lead in a trial.";
const RIGHT: &str = "The trial lasted two years.";

fn id_of<'r>(run: &'r Run, words: &str) -> &'r str {
    &run.claims.iter().find(|claim| claim.text.contains(words)).unwrap().id
}

#[test]
fn an_edit_makes_a_version_that_tells_its_verdict_and_overwrites_no_other() {
    let web = scene::web();
    let product = Product::on(&web);
    let first = product.ask(QUESTION, &[]);
    let (id, edited) = (first.id.as_str(), id_of(&first, "94%"));
    let other = first.claims.iter().find(|claim| claim.id != edited && claim.text != RIGHT).unwrap().id.as_str();
    product.json(&["runs", "tick", id, edited, other]);

    let second = product.run(&["runs", "reword", id, edited, WRONG]);
    let claim = second.claim(edited).unwrap();
    assert!(claim.verdict.fails() && !claim.verbatim && second.parent.as_ref() == Some(&first.id), "{claim:#?}");
    assert!(second.report.contains(&format!("*({}; edited by local)*", claim.verdict)), "{}", second.report);
    assert_eq!(each(&product.json(&["runs", "tick", second.id.as_str()])["ticks"], "claim"), [other]);
    assert_eq!(product.run(&["runs", "show", id]).report, first.report);
    assert_eq!(product.run(&["verify", second.id.as_str()]).claim(edited), Some(claim));

    // These two edits are by someone who still has the first version before them.
    assert_eq!(product.failure(&["runs", "reword", id, edited, RIGHT]).1["error"]["code"], "CONFLICT");
    let third = product.run(&["runs", "reword", id, other, RIGHT]);
    assert_eq!((third.claim(edited), third.claim(other).unwrap().verdict.as_str()), (Some(claim), "supported"));
    let listed = product.json(&["runs", "versions", id]);
    assert_eq!(json!(each(&listed["versions"], "run")), json!([first.id, second.id, third.id]));
}

#[test]
fn an_edit_and_a_comment_outlast_a_revision_and_a_comment_goes_with_its_version() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let product = Product::on(&web).with_model(&model);
    let first = product.ask(QUESTION, &["--method", "deep-report"]);
    product.json(&["runs", "comment", first.id.as_str(), "c2", "Is this the 2019 trial?"]);
    let second = product.run(&["runs", "reword", first.id.as_str(), "c1", WRONG]);
    let revise = |section: &str| {
        let input = json!({"id": first.id, "instruction": "add the price", "section": section, "newest": true});
        product.run(&["runs", "resume", text(&product.call("runs.revise", input)["id"])])
    };

    // The scripted model always adds a section after the second, which only that section's revision may do.
    assert_eq!(revise("f3").findings.len(), first.findings.len());
    let last = revise("f2");
    assert_eq!(last.findings.len(), first.findings.len() + 1);
    assert!(last.claims[0].verdict.fails() && last.claims[0].edit == second.claims[0].edit, "{:#?}", last.claims[0]);

    let commented = || each(&product.json(&["runs", "comment", last.id.as_str()])["comments"], "claim");
    assert_eq!(commented(), ["c2"]);
    let deleted = product.json(&["runs", "delete", first.id.as_str()]);
    assert!(commented().is_empty());
    product.json(&["trash", "restore", text(&deleted["deletion"])]);
    assert_eq!(commented(), ["c2"]);
}
