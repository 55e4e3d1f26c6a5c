//! A stored review, from its records to a pooled result.

use researchx_core::Outcome;
use researchx_core::report::Block;
use researchx_testkit::model::{Call, FakeModel, Reply};
use researchx_testkit::scene;
use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::client::{Client, code, each};
use crate::harness::{Product, list, text};
use crate::methodologies::{REVIEWED, model_for, proposing, rows};

/// An id, an author, and the leaks and roofs of each arm.
const TRIALS: [(&str, &str, [u32; 4]); 3] =
    [("a", "Alder", [7, 78, 17, 79]), ("b", "Birch", [12, 120, 30, 118]), ("c", "Cedar", [4, 41, 5, 40])];
const FIELDS: [&str; 4] = ["events_treated", "total_treated", "events_control", "total_control"];

fn title(author: &str) -> String {
    format!("Moss paste against roof leaks in the {author} valley")
}

/// The three trials, a paper on something else, and the first trial again.
fn with_records(product: &Product) {
    let entry = |id: &str, author: &str, title: &str, summary: &str| {
        format!(
            "TY  - JOUR\nID  - {id}\nAU  - {author}, A\nPY  - 2020\nTI  - {title}\nJO  - Roofing\nVL  - 12\nIS  - 3\nSP  - 45\nEP  - 67\nAB  - {summary}\nER  - \n"
        )
    };
    let trial = |&(id, author, _): &(&str, &str, _)| {
        entry(id, author, &title(author), "We randomly assigned roofs. Moss paste reduced roof leaks.")
    };
    let others = [
        entry("bees", "Dale", "Moss as a nest for bees", "Bees preferred dry moss."),
        entry("again", "Alder", &title("Alder"), ""),
    ];
    product.write("found.ris", TRIALS.iter().map(trial).chain(others).collect::<String>());
    for (id, author, [a, b, c, d]) in TRIALS {
        let table = format!(
            "| | Moss paste (n = {b}) | Tar (n = {d}) |\n|---|---|---|\n| Roofs that leaked | {a} | {c} |\n| Roofs with frost damage | 2 | 3 |"
        );
        let methods = "Roofs were randomly allocated by sealed, opaque envelopes. No roof was lost to follow-up.";
        product.write(
            &format!("{id}.md"),
            format!(
                "# {}\n\n{methods} Moss paste reduced roof leaks in the {author} valley.\n\n{table}\n",
                title(author)
            ),
        );
    }
}

/// A review whose trials are included, with their texts and one outcome.
fn screened(product: &Product) -> String {
    with_records(product);
    let id = text(&product.json(&["reviews", "create", REVIEWED, "--records", "found.ris"])["id"]).to_owned();
    product.json(&["reviews", "decide", &id, "--include", "a", "b", "c", "--exclude", "bees"]);
    product.json(&["reviews", "attach", &id, "c.md", "a.md", "b.md"]);
    product.json(&["reviews", "decide", &id, "--full-text", "--include", "a", "b", "c"]);
    product.json(&[
        "reviews",
        "outcome",
        &id,
        "Roofs that leaked",
        "--treated",
        "moss paste",
        "--control",
        "tar",
        "--measure",
        "rr",
    ]);
    id
}

fn refusal(product: &Product, arguments: &[&str]) -> String {
    text(&product.failure(arguments).1["error"]["message"]).into()
}

#[test]
fn two_reviewers_are_blind_until_both_have_voted_and_then_settle() {
    let product = Product::on(&FakeWeb::start());
    with_records(&product);
    let review = product.json(&["reviews", "create", REVIEWED, "--records", "found.ris", "--reviewers", "2"]);
    product.with_password(&["users", "update", "local", "--name", "first", "--password"]);
    product.with_password(&["users", "add", "second"]);
    product.json(&["workspaces", "share", "second", "editor"]);
    let server = product.serve(&["--accounts"]);
    let ([first, second], path) =
        (["first", "second"].map(|name| server.log_in(name)), format!("/api/reviews/{}", text(&review["id"])));
    let decide = |who: &Client, choices: &[(&str, &str)], settles: bool| {
        let marks: Vec<_> = choices
            .iter()
            .map(|(record, choice)| json!({"record": record, "choice": choice, "reason": "My own view"}))
            .collect();
        who.send(
            "post",
            &format!("{path}/decisions"),
            json!({"stage": "abstract", "decisions": marks, "settles": settles}),
        )
    };

    decide(&second, &[("a", "include"), ("b", "include"), ("c", "exclude"), ("bees", "exclude")], false).ok();
    let seen = ["/records?list=all", "/export?format=screening", "/export?format=decisions"]
        .map(|part| first.fetch(&format!("{path}{part}")).text().to_owned());
    assert!(
        !seen.concat().contains("My own view") && !product.text(&["log", "list", "--json"]).contains("My own view")
    );
    let view = first.get(&path);
    assert_eq!(view["progress"], json!([{"name": "second", "abstracts": 4, "full_texts": 0}]));
    assert_eq!(
        [&view["flow"]["undecided"], &view["counts"]["abstracts"], &second.get(&path)["counts"]["abstracts"]],
        [4, 4, 0]
    );
    assert_eq!(decide(&first, &[("c", "include")], true).refusal(), code(400, "INVALID_INPUT"));

    decide(&first, &[("a", "include"), ("b", "include"), ("c", "include"), ("bees", "exclude")], false).ok();
    let conflicts = first.get(&format!("{path}/records?list=conflicts"));
    assert_eq!(each(&conflicts["records"], "id"), ["c"]);
    assert_eq!(each(&conflicts["records"][0]["votes"], "choice"), ["exclude", "include"]);
    // A vote that is changed after both are seen does not raise kappa.
    decide(&second, &[("c", "include")], false).ok();
    decide(&second, &[("c", "include")], true).ok();
    let view = first.get(&path);
    assert_eq!(
        (&view["kappa"], &view["flow"]["sought"], &view["counts"]["conflicts"]),
        (&json!(0.5), &json!(3), &json!(0))
    );
}

#[test]
fn the_flow_counts_each_work_once_and_only_what_was_really_decided() {
    let product = Product::on(&FakeWeb::start());
    with_records(&product);
    let review = product.json(&["reviews", "create", REVIEWED, "--records", "found.ris"]);
    let id = text(&review["id"]);
    assert!(refusal(&product, &["reviews", "import", id, "--records", "found.ris"]).contains("already"));
    assert_eq!(product.json(&["reviews", "records", id, "--list", "duplicates"])["records"][0]["same_as"]["id"], "a");
    assert!(refusal(&product, &["reviews", "decide", id, "--include", "again"]).contains("duplicate"));
    assert_eq!(product.json(&["reviews", "edit", id, "--part", "again"])["flow"]["undecided"], 5);
    assert!(refusal(&product, &["reviews", "edit", id, "--stopped", "true"]).contains("sure"));

    product.json(&["reviews", "decide", id, "--include", "a", "b", "c"]);
    let exclude = ["reviews", "decide", id, "--full-text", "--exclude", "a", "--reason", "No control arm"];
    assert!(refusal(&product, &exclude).contains("no full text"));
    product.json(&["reviews", "attach", id, "a.md"]);
    product.json(&exclude);
    product.json(&["reviews", "decide", id, "--full-text", "--not-retrieved", "b"]);
    let flow = product.json(&["reviews", "show", id])["flow"].clone();
    let boxes = ["undecided", "sought", "not_retrieved", "excluded_on_full_text", "awaiting_full_text", "included"];
    assert_eq!(boxes.map(|name| flow[name].clone()), [2, 3, 1, 1, 1, 0]);
    let run = product.run(&["reviews", "report", id]);
    assert!(
        run.outcome == Some(Outcome::Partial)
            && run.report.contains("## Candidates")
            && run.report.contains("No control arm"),
        "{}",
        run.report
    );

    product.write("decisions.jsonl", product.text(&["reviews", "export", id, "--format", "decisions"]));
    assert_eq!(
        product.json(&["reviews", "create", REVIEWED, "--records", "found.ris", "--decisions", "decisions.jsonl"])["flow"]
            ["sought"],
        3
    );
}

#[test]
fn proposals_count_for_nothing_until_they_are_accepted() {
    let model = model_for("screen", proposing("roofs"));
    let product = Product::on(&FakeWeb::start()).with_model(&model);
    with_records(&product);
    let review = product.json(&["reviews", "create", REVIEWED, "--records", "found.ris"]);
    let (id, flow) = (text(&review["id"]), |id| product.json(&["reviews", "show", id])["flow"].clone());
    assert_eq!(product.json(&["reviews", "propose", id])["proposed"], 4);
    let proposal =
        product.json(&["reviews", "records", id, "--list", "proposals", "--query", "bees"])["records"][0]["proposal"]
            .clone();
    assert!(
        proposal["included"] == false && proposal["quote"] == "Bees preferred dry moss." && flow(id)["undecided"] == 4,
        "{proposal}"
    );
    assert_eq!(product.json(&["reviews", "accept", id, "bees"])["decided"], 1);
    assert_eq!(product.json(&["reviews", "accept", id])["decided"], 3);
    assert_eq!([&flow(id)["sought"], &flow(id)["excluded_on_abstract"]], [3, 1]);
}

#[test]
fn a_number_in_the_wrong_arm_or_in_no_text_is_never_supported() {
    // It swaps the arms of one trial, makes a number up for another, and as the judge it agrees with everything.
    let model = FakeModel::start(|call: &Call| match call.schema.as_str() {
        "numbers" => {
            let (table, shown) =
                scene::passages(call).into_iter().find(|(_, text)| text.contains("Roofs that leaked")).unwrap();
            let values = [("Alder", [7, 78, 17, 79]), ("Birch", [30, 118, 12, 120]), ("Cedar", [9, 41, 5, 40])];
            let values = values.iter().find(|(author, _)| shown.contains(author)).unwrap().1;
            let number = |(field, value)| json!({"field": field, "passage": table, "value": value, "is_certain": true});
            let numbers: Vec<_> = FIELDS.into_iter().zip(values).map(number).collect();
            Reply::Json(
                json!({"treated_arm_is_called": "Moss paste", "control_arm_is_called": "Tar", "numbers": numbers}),
            )
        }
        "confirm" => Reply::Json(json!({"rulings": FIELDS.map(|field| json!({"field": field, "ruling": "right"}))})),
        _ => scene::scholar(call),
    });
    let product = Product::on(&FakeWeb::start()).with_model(&model);
    let id = screened(&product);
    let studies = product.json(&["reviews", "extract", &id])["studies"].clone();
    let supported = |study: &Value| FIELDS.map(|field| study["numbers"]["o1"][field]["verdict"] == "supported");
    assert_eq!(
        list(&studies).iter().map(supported).collect::<Vec<_>>(),
        [[true; 4], [false; 4], [false, true, true, true]],
        "{studies:#}"
    );
    assert!(
        text(&studies[0]["numbers"]["o1"]["events_control"]["quotes"][0]["quote"])
            .contains("Roofs that leaked | 7 | 17")
    );
    let pooled = || product.json(&["reviews", "results", &id])["syntheses"][0].clone();
    assert!(text(&pooled()["error"]["message"]).contains("there is one"));

    product.json(&["reviews", "number", &id, "c", "o1", "events_treated", "4"]);
    let again =
        product.json(&["reviews", "extract", &id, "--record", "c"])["studies"][0]["numbers"]["o1"]["events_treated"]
            .clone();
    assert!(again["value"] == 4.0 && again["verdict"] == "supported" && again["confirmed_by"] == "local", "{again}");
    assert!(pooled()["pooled"]["studies"] == 2 && text(&pooled()["remarks"][1]).contains("Birch 2020"));
}

#[test]
fn a_review_ends_in_a_report_whose_plots_lead_to_their_quotes() {
    let product = Product::on(&FakeWeb::start());
    let id = screened(&product);
    let enter =
        |record, field, value: u32| product.json(&["reviews", "number", &id, record, "o1", field, &value.to_string()]);
    assert_eq!(
        enter("a", "events_treated", 17)["studies"][0]["numbers"]["o1"]["events_treated"]["verdict"],
        "contradicted"
    );
    assert!(
        product.json(&["reviews", "studies", &id])["studies"][0]["numbers"]["o1"]["events_treated"]["confirmed_by"]
            .is_null()
    );
    assert!(refusal(&product, &["reviews", "attach", &id, "b.md", "--record", "a"]).contains("Birch"));
    for (record, _, values) in TRIALS {
        FIELDS.into_iter().zip(values).for_each(|(field, value)| _ = enter(record, field, value));
    }
    let bias = product.json(&["reviews", "appraise", &id, "--record", "a"])["studies"][0]["bias"].clone();
    assert!(
        text(&bias["randomisation"]["quotes"][0]["quote"]).contains("sealed")
            && bias["randomisation"]["judged"].is_null(),
        "{bias}"
    );
    product.json(&["reviews", "judge", &id, "a", "randomisation", "low"]);
    product.write("numbers.csv", product.text(&["reviews", "export", &id, "--format", "numbers"]));
    let results = product.json(&["reviews", "results", &id]);
    assert_eq!(results["syntheses"][0]["pooled"], product.json(&["pool", "numbers.csv", "--measure", "rr"]));

    let run = product.run(&["reviews", "report", &id]);
    assert_eq!(run.outcome, Some(Outcome::Answered), "{:?}", run.warnings);
    assert_eq!(rows(&run, "Roofs that leaked")[0], ["Alder 2020", "7", "78", "17", "79"]);
    let blocks = run.document.sections.iter().flat_map(|section| &section.blocks);
    let figures: Vec<_> =
        blocks.filter_map(|block| if let Block::Figure { figure } = block { Some(figure) } else { None }).collect();
    assert_eq!(figures.len(), 3, "a forest plot, a funnel plot and the traffic lights");
    assert!(run.claim(&figures[0].rows[1].claims[0]).unwrap().citations[0].quote.contains("12 | 30"));
    let exported = |format| product.text(&["export", run.id.as_str(), "--format", format]);
    assert!(exported("html").contains("<polygon") && run.report.contains('◆') && exported("ris").contains("VL  - 12"));
    product.json(&["verify", run.id.as_str()]);

    product.json(&["backup", "all.zip"]);
    let restored = Product::on(&FakeWeb::start());
    restored.json(&["restore", product.path("all.zip").to_str().unwrap()]);
    assert_eq!(restored.json(&["reviews", "results", &id]), results);
    product.json(&["reviews", "delete", &id]);
    product.json(&["gc", "--older-than", "0"]);
    assert_eq!(product.failure(&["reviews", "show", &id]).1["error"]["code"], "NOT_FOUND");
    product.json(&["verify", run.id.as_str()]);
}
