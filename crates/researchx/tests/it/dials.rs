//! Every dial changes what a run does.

use researchx_core::{Outcome, Run, Verdict};
use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::{FakePaper, FakeWeb};

use crate::harness::Product;
use crate::methodologies::{CONTESTED, debate, text_of};

/// The run as the methodology has it, and with one dial turned.
fn both(product: &Product, question: &str, dial: &str) -> [Run; 2] {
    [product.ask(question, &[]), product.ask(question, &["--dial", dial])]
}

fn has_read(run: &Run, url: &str) -> bool {
    run.sources.iter().any(|source| source.url == url)
}

#[test]
fn depth_adds_rounds() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let followed = both(&Product::on(&web).with_model(&model), QUESTION, "depth=2")
        .map(|run| run.queries.contains(&"ceramic cartridge replaced".into()));
    assert_eq!(followed, [false, true]);
}

#[test]
fn breadth_adds_sub_questions() {
    assert_eq!(both(&Product::on(&scene::web()), QUESTION, "breadth=3").map(|run| run.queries.len()), [1, 3]);
}

#[test]
fn sources_chooses_the_providers() {
    let web = scene::web();
    let paper = web.paper(FakePaper::new(
        "10.5555/a",
        "Tessel filters",
        "The Tessel filter removed most lead from drinking water.",
    ));
    let product = Product::on(&web);
    product.write("config.toml", web.config_with(&["searxng", "openalex"]) + "interval_ms = 0\n");
    let [online, own] = [product.ask(QUESTION, &[]), {
        product.write("memo.md", "The Tessel filter removed all lead from our drinking water.");
        product.json(&["library", "add", "memo.md", "--collection", "memos"]);
        product.ask(QUESTION, &["--dial", "sources=library"])
    }];
    assert!(has_read(&online, &web.url("/trial")) && own.sources.len() == 1 && own.sources[0].url.starts_with("file:"));
    product.write("config.toml", web.config_with(&["openalex"]) + "interval_ms = 0\n");
    assert!(has_read(&product.ask(QUESTION, &["--dial", "sources=scholarly"]), &paper));
}

fn dated(web: &FakeWeb, path: &str, head: &str) -> String {
    let page = format!(
        "<title>Tessel {path}</title>{head}<p>The Tessel filter removes lead from drinking water, says {path}.</p>"
    );
    web.raw(path, "text/html", page, "tessel filter lead")
}

#[test]
fn recency_leaves_out_pages_by_their_own_dates() {
    let web = scene::web();
    let old = dated(&web, "/old", "<meta property=article:published_time content=2009-05-01>");
    let [any, recent] = both(&Product::on(&web), QUESTION, "recency=2020-01-01..");
    assert!(has_read(&any, &old) && !has_read(&recent, &old));
    assert!(recent.unread.iter().any(|page| page.url == old && page.reason.contains("2009")));
}

#[test]
fn quality_leaves_out_what_nothing_speaks_for() {
    let web = scene::web();
    let claimant = dated(&web, "/paper", "<meta name=citation_doi content=10.5555/tessel>");
    let [any, strict] = both(&Product::on(&web), QUESTION, "quality=peer-reviewed");
    assert!(has_read(&any, &claimant) && strict.sources.is_empty(), "{}", strict.report);

    let paper = web.paper(FakePaper::new("10.5555/lead", "Tessel filter", "It removes lead from drinking water."));
    let indexed = crate::methodologies::scholarly(&web).ask(QUESTION, &["--dial", "quality=peer-reviewed"]);
    assert!(has_read(&indexed, &paper), "{}", indexed.report);
}

#[test]
fn perspectives_ask_their_own_questions() {
    let [plain, wide] = both(&Product::on(&debate()), CONTESTED, "perspectives=3");
    assert_eq!((plain.queries.len(), wide.queries.len()), (1, 4));
    assert!(wide.workers.iter().any(|worker| worker.question.starts_with("Ferry pilots")));
}

#[test]
fn counter_evidence_is_sought_and_then_set_against_each_key_claim() {
    let web = scene::web();
    web.page(
        "/doubt",
        "Doubts",
        &["The Tessel filter did not remove lead from drinking water in a trial of 310 homes."],
    );
    let product = Product::on(&web).with_embedded_models();
    let [off, sought] = both(&product, QUESTION, "counter_evidence=seek");
    assert!(
        off.queries.len() < sought.queries.len() && text_of(&sought, "Counter-evidence").contains("did not remove")
    );
    let fought = product.ask(QUESTION, &["--dial", "counter_evidence=adversarial"]);
    assert!(fought.queries.iter().any(|query| query.ends_with("disputed")));
    assert!(
        fought.claims.iter().any(|claim| claim.remarks == ["disputed"]) && !fought.disagreements.is_empty(),
        "{}",
        fought.report
    );
}

#[test]
fn corroboration_adds_a_second_source_or_says_that_there_is_none() {
    let web = scene::web();
    let product = Product::on(&web).with_embedded_models();
    let question = "How much lead did the Tessel filter remove from drinking water in the trial?";
    let [one, two] = both(&product, question, "corroboration=2");
    assert!(
        one.claims[0].remarks.is_empty() && two.claims[0].remarks == ["only 1 of 2 independent sources"],
        "{}",
        two.report
    );
    let audit = "Inspectors visited the town twice and took samples of their own. They confirmed that in a trial of 310 homes, \
                 94% of the lead in drinking water was removed by the Tessel filter.";
    web.page("/audit", "An audit", &[audit]);
    let backed = product.ask(question, &["--dial", "corroboration=2"]);
    assert!(backed.claims[0].remarks.is_empty() && backed.claims[0].citations.len() > 1, "{}", backed.report);
}

#[test]
fn verification_chooses_the_checkers() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let product = Product::on(&web).with_model(&model).with_embedded_models();
    let [anchor, entail, full] =
        ["anchor", "entail", "full"].map(|level| product.ask(QUESTION, &["--dial", &format!("verification={level}")]));
    assert_eq!([anchor.claims[0].verdict, entail.claims[0].verdict], [Verdict::Unchecked, Verdict::Supported]);
    assert!(full.usage.model_calls > entail.usage.model_calls);
}

#[test]
fn format_chooses_the_procedure() {
    let [memo, review] = both(&Product::on(&scene::web()), QUESTION, "format=review");
    assert!(memo.review.is_none() && review.review.unwrap().flow.undecided > 0);
}

#[test]
fn oversight_lets_a_person_steer_each_round() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let product = Product::on(&web).with_model(&model);
    let (_, waiting) = product.failure(&["ask", QUESTION, "--dial", "depth=2", "--dial", "oversight=round"]);
    assert_eq!(waiting["status"], "awaiting_approval");
    assert_eq!(waiting["next_round"]["sub_questions"][0]["queries"][0], "ceramic cartridge replaced");
    assert!(!web.queries().contains(&"ceramic cartridge replaced".into()));

    product.write(
        "round.toml",
        "[[sub_questions]]\nheading = 'Age'\nquestion = 'When was it first sold?'\nqueries = ['Tessel first sold']\n",
    );
    let run = product.run(&["runs", "approve", waiting["id"].as_str().unwrap(), "--plan", "round.toml"]);
    assert!(
        run.queries.contains(&"Tessel first sold".into())
            && !run.queries.contains(&"ceramic cartridge replaced".into())
    );
    let unseen = product.ask(QUESTION, &["--dial", "depth=2", "--dial", "oversight=round", "--yes"]);
    assert!(unseen.queries.contains(&"ceramic cartridge replaced".into()));
}

#[test]
fn budget_stops_the_reading() {
    let runs = both(&Product::on(&scene::web()), QUESTION, "budget.pages=2");
    assert_eq!(
        runs.map(|run| (run.sources.len(), run.outcome.unwrap())),
        [(6, Outcome::Answered), (2, Outcome::Partial)]
    );
}

#[test]
fn a_denied_domain_is_never_read() {
    let web = scene::web();
    let run = Product::on(&web).ask(QUESTION, &["--allow-domain", "example.org"]);
    assert!(run.outcome == Some(Outcome::NoEvidence) && web.hits("/trial") == 0);
}
