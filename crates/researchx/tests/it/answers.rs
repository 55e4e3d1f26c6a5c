//! The one writer and the one judge, in each methodology that is not a Deep Report.

use researchx_core::report::Block;
use researchx_core::{Outcome, Verdict};
use researchx_testkit::model::{Call, FakeModel, Reply};
use researchx_testkit::scene::{self, draft, fact, id_of};
use researchx_testkit::web::{FakePaper, FakeWeb};
use serde_json::{Value, json};

use crate::harness::{Product, assert_warns};
use crate::methodologies::{CONTESTED, REVIEWED, debate, literature, market, model_for, rows, scholarly, text_of};

fn paragraph(statement: Value) -> Value {
    json!({"type": "paragraph", "statements": [statement]})
}

/// A table of the filter's two prices, which are in the passage that holds `words`.
pub(crate) fn prices(call: &Call, words: &str) -> Value {
    let row = |label, price| json!({"label": label, "cells": [fact("", price, id_of(call, words))]});
    json!({"type": "table", "columns": ["Part", "Price"], "rows": [row("Filter", "$85"), row("Cartridge", "$12")]})
}

#[test]
fn a_rapid_answer_may_have_a_table_and_advice_and_its_bundle_proves_itself() {
    let model = model_for("section", |call| {
        let cost = id_of(call, "$85");
        let advice = json!({"id": "S2", "kind": "analysis", "text": "Your 3 flats need $255.", "cites": [cost, "U"], "sums": ["3 * 85 = 255"]});
        json!({"blocks": [paragraph(fact("S1", "A Tessel filter is priced at $85.", cost)), prices(call, "$85"), paragraph(advice)]})
    });
    let web = scene::web();
    let product = Product::on(&web).with_model(&model);
    let run = product.ask("What would Tessel filters cost for my 3 flats?", &[]);
    assert!(
        matches!(run.document.sections[0].blocks[..], [Block::Paragraph { .. }, Block::Table { .. }]),
        "{}",
        run.report
    );
    assert_eq!((text_of(&run, "Details").as_str(), run.outcome), ("Your 3 flats need $255.", Some(Outcome::Answered)));
    let judged: Vec<_> = model.calls_to("verdicts").iter().map(|call| call.user.matches("To check").count()).collect();
    assert_eq!(judged, [4]);
    product.text(&["export", run.id.as_str(), "--format", "bundle", "-o", "proof.zip"]);
    assert_eq!(product.json(&["verify", "proof.zip"])["intact"], true);
}

#[test]
fn an_answer_to_only_part_of_the_question_is_partial() {
    let model = model_for(
        "section",
        |call| json!({"answers": "some", "blocks": [paragraph(fact("S1", "A Tessel filter is priced at $85.", id_of(call, "$85")))]}),
    );
    let run = Product::on(&scene::web()).with_model(&model).ask("What does a Tessel filter cost and weigh?", &[]);
    assert_eq!((run.claims.len(), run.outcome), (1, Some(Outcome::Partial)));
    assert_warns(&run, "only part of the question");
}

#[test]
fn an_interrogation_follows_three_hops_that_share_no_word_with_the_question() {
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "plan" => {
            Reply::Json(json!({"sub_questions": [{"heading": "Maker", "question": "Who?", "queries": ["Sorrel"]}]}))
        }
        "explore" => {
            let query = if call.user.contains("Marlow") { "Marlow" } else { "Ketta" };
            Reply::Json(json!({"queries": [query], "read_ids": [], "look_inside": []}))
        }
        "section" => draft(&[("The Wend flows past Marlow.", id_of(call, "Wend"))]),
        _ => scene::scholar(call),
    });
    let web = FakeWeb::start();
    let product = Product::on(&web).with_model(&model);
    product.write("notes/a.md", "Ketta Works drew up plans for Sorrel Bridge.");
    product.write("notes/b.md", "Ketta Works began in Marlow.");
    product.write("notes/c.md", "Marlow lies beside a stream, named Wend.");
    (0..20).for_each(|n| product.write(&format!("notes/{n}.md"), format!("Shop {n} sells nails.")));
    let question = "Which river passes the hometown of the designer of that crossing?";
    let run = product.ask(question, &["--docs", "notes", "--method", "corpus-interrogation"]);
    assert!(run.summary.contains("Wend") && run.outcome == Some(Outcome::Answered), "{}", run.report);
    assert!(web.requests().is_empty());
}

#[test]
fn a_matrix_finds_a_cell_in_other_words_and_gives_advice() {
    let web = market();
    web.page("/shop", "Birch kettles", &["Shops ask 55 dollars for the Birch."]);
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "tabulate" => {
            let (text, words) =
                if call.user.contains("row: Alder") { ("$40", "$40") } else { ("55 dollars", "Shops ask") };
            Reply::Json(json!({"cells": [{"column": "Price", "text": text, "passage_ids": [id_of(call, words)]}]}))
        }
        "section" => {
            let cites = [id_of(call, "$40"), id_of(call, "55 dollars")];
            let advice =
                json!({"id": "S1", "kind": "analysis", "text": "Buy the Alder to save money.", "cites": cites});
            Reply::Json(json!({"blocks": [paragraph(advice)]}))
        }
        _ => scene::scholar(call),
    });
    let run = Product::on(&web)
        .with_model(&model)
        .ask("Compare the Alder and Birch kettles on price.", &["--method", "competitive-landscape"]);
    assert_eq!(rows(&run, "Matrix"), [["Alder", "$40"], ["Birch", "55 dollars"]], "{}", run.report);
    assert_eq!(text_of(&run, "What to choose"), "Buy the Alder to save money.");
    assert_eq!(run.claims[2].premises, ["c1", "c2"]);
}

#[test]
fn a_survey_screens_by_meaning_and_lists_what_it_left_out() {
    let web = literature();
    let green = "We tested a bryophyte coat on 12 huts, whose dripping fell by 9%.";
    web.paper(FakePaper::new("10.5555/pilot", "A pilot of a green coat", green).published("2015-01-01"));
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "brief" => {
            let part = json!({"heading": "Trials", "question": "What did trials of coats find?", "queries": ["moss paste roof leaks"]});
            Reply::Json(
                json!({"title": "Moss paste", "situation": [], "needs": ["What trials found"], "parts": [part]}),
            )
        }
        "screen" => {
            let records = call.user.lines().filter_map(|line| line.strip_prefix('[')?.split_once("] "));
            let decide = |(id, text): (&str, &str)| json!({"id": id, "ruled_out_by": if text.contains("Bees") { "R1" } else { "none" }, "sentence": "S1"});
            Reply::Json(json!({"decisions": records.map(decide).collect::<Vec<_>>()}))
        }
        _ => scene::scholar(call),
    });
    let run = scholarly(&web).with_model(&model).ask(REVIEWED, &["--method", "sota-survey"]);
    let left_out = rows(&run, "Left out");
    assert!(left_out.iter().any(|row| row[0].contains("bees") && row[1].contains("another subject")), "{left_out:?}");
    let shown = &model.calls_to("section")[0].user;
    assert!(shown.contains("bryophyte") && !shown.contains("Bees"), "{shown}");
    assert_eq!((run.title.as_str(), run.needs.len()), ("Moss paste", 1));
}

#[test]
fn a_dossiers_common_ground_is_written_from_its_checked_viewpoints() {
    let model = model_for("viewpoints", |_| {
        let view = |heading, query| json!({"heading": heading, "question": format!("What do {query} say?"), "queries": [query]});
        json!({"viewpoints": [view("Ferry pilots", "ferry pilots"), view("Safety of children", "safety children")]})
    });
    let run = Product::on(&debate()).with_model(&model).ask(CONTESTED, &["--method", "multi-perspective"]);
    assert!(
        text_of(&run, "Ferry pilots").contains("islanders") && rows(&run, "The viewpoints").len() == 2,
        "{}",
        run.report
    );
    let common =
        model.calls_to("section").into_iter().find(|call| call.user.contains("words: “Common ground”")).unwrap();
    assert!(common.user.contains("(finding in “Ferry pilots”)"), "{}", common.user);
}

#[test]
fn the_judge_of_an_audit_and_of_a_check_reads_whole_passages_and_outranks_the_checker() {
    let (entry, claim) = ("Its default is 64 litres.", "The default for the tank is 64 litres.");
    let model = FakeModel::start(|call| {
        let sees_both = call.user.contains("4 litres by default") && call.user.contains("Its default is 64");
        scene::verdicts(call, |_| if sees_both { "contradicted" } else { "supported" })
    });
    let web = FakeWeb::start();
    let paragraphs = ["The tank holds 4 litres by default.", &format!("The spare tank is larger. {entry}")];
    let url = web.page("/tanks", "Tanks", &paragraphs);
    let product = Product::on(&web).with_model(&model);
    product.write("memo.md", format!("{} ([manual]({url})).", claim.trim_end_matches('.')));
    let audited = product.run(&["audit", "memo.md"]);
    assert_eq!(audited.claims[0].verdict, Verdict::Contradicted, "{}", audited.report);
    assert!(audited.claims[0].citations.iter().any(|citation| citation.quote.contains("holds 4 litres")));

    product.write("pairs.jsonl", json!({"claim": claim, "source": paragraphs.join("\n\n")}).to_string());
    assert!(product.text(&["check", "pairs.jsonl"]).contains("contradicted"));
}

#[test]
fn a_check_fetches_the_models_that_its_claims_turn_out_to_need() {
    let source = "A deep clean can remove more soot but takes much longer. Also, the standard form of clean can run in \
                  parallel with normal kiln firings.";
    let product = Product::on(&FakeWeb::start()).with_embedded_models();
    let claims =
        ["A deep clean can run in parallel with normal kiln firings.", "Eine gründliche Reinigung dauert viel länger."];
    product.write("pairs.jsonl", claims.map(|claim| json!({"claim": claim, "source": source}).to_string()).join("\n"));
    let passed = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["verdict"] == "supported";
    assert_eq!(
        product.text(&["check", "pairs.jsonl", "--json"]).lines().map(passed).collect::<Vec<_>>(),
        [false, true]
    );
}

#[test]
fn without_a_model_a_deep_report_groups_its_quotes_by_theme_and_stays_on_the_subject() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let towns = ["Ayr", "Bude", "Cork", "Deal", "Ely", "Fife", "Gort"];
    for (number, town) in towns.into_iter().enumerate() {
        let seals = format!("Rubber seals of the Orr pump wear out after {} winters of use near {town}.", number + 2);
        let noise = format!(
            "Neighbours in {town} found the Orr pump loud in use, with a humming noise of {}0 decibels.",
            number + 2
        );
        product.write(&format!("docs/seals{number}.md"), format!("# Orr pump, note {number}\n\n{seals}\n"));
        product.write(&format!("docs/noise{number}.md"), format!("# Orr pump, letter {number}\n\n{noise}\n"));
    }
    product.write("docs/bikes.md", "# Bicycles\n\nA bicycle pump in daily use wears out its washer.\n");
    let run = product.ask("What do owners say of the Orr pump in use?", &["--docs", "docs", "--method", "deep-report"]);
    assert!(run.claims.len() >= 12 && !run.report.contains("bicycle pump"), "{}", run.report);
    let is_pure = |finding: &researchx_core::Finding| {
        let text = text_of(&run, &finding.heading);
        !(text.contains("seals") && text.contains("humming"))
    };
    assert!(run.findings.len() >= 3 && run.findings[1..].iter().all(is_pure), "{}", run.report);
}
