//! Each methodology on a small corpus written for it, with known right answers.

use researchx_core::{Cell, Decider, FactRuling, Fate, Finding, Outcome, Run, Verdict};
use researchx_testkit::model::{Call, FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION, id_of};
use researchx_testkit::web::{FakePaper, FakeWeb, Fault, OPENALEX};
use serde_json::json;

use crate::harness::{Product, assert_warns};

fn section<'a>(run: &'a Run, heading: &str) -> &'a Finding {
    let found = run.findings.iter().find(|finding| finding.heading == heading);
    found.unwrap_or_else(|| panic!("no section `{heading}` in\n{}", run.report))
}

pub(crate) fn text_of(run: &Run, heading: &str) -> String {
    section(run, heading).claims.iter().map(|id| run.claim(id).unwrap().text.as_str()).collect::<Vec<_>>().join(" ")
}

/// A table's rows, each cell as its text.
pub(crate) fn rows(run: &Run, heading: &str) -> Vec<Vec<String>> {
    let text = |cell: &Cell| match cell {
        Cell::Label { text } => text.clone(),
        Cell::Claims { claims } => claims.first().map_or(String::new(), |id| run.claim(id).unwrap().text.clone()),
        Cell::NotFound => "-".into(),
        Cell::Ruling { .. } => panic!("findings give a ruling as a label"),
    };
    section(run, heading).table.as_ref().unwrap().rows.iter().map(|row| row.iter().map(text).collect()).collect()
}

/// A model that answers `schema` with `reply`, and is an honest scholar otherwise.
pub(crate) fn model_for(
    schema: &'static str,
    reply: impl Fn(&Call) -> serde_json::Value + Send + Sync + 'static,
) -> FakeModel {
    FakeModel::start(
        move |call: &Call| if call.schema == schema { Reply::Json(reply(call)) } else { scene::scholar(call) },
    )
}

#[test]
fn a_deep_report_stops_when_nothing_is_new_and_shows_each_worker() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    let product = Product::on(&web).with_model(&model);
    let run = product.ask(QUESTION, &["--method", "deep-report", "--dial", "depth=5"]);
    assert!(model.calls_to("explore").len() <= 4, "{:#?}", run.workers);
    assert!(run.open_questions.is_empty() && run.findings[0].heading == "Executive summary", "{}", run.report);

    let events = product.json(&["runs", "events", run.id.as_str()]);
    let own =
        events["events"].as_array().unwrap().iter().map(|event| &event["worker"]).filter(|worker| worker["id"] == "1");
    let told: Vec<_> = own.collect();
    assert_eq!([&told[0]["state"], &told[told.len() - 1]["state"]], ["searching", "done"]);
    let first = &run.workers[0];
    assert!(
        first.queries.contains(&"Tessel lead trial".into())
            && first.finds.contains(&web.url("/trial"))
            && first.usage.tokens() > 0
    );
}

#[test]
fn a_deep_report_lists_what_it_could_not_settle() {
    let run = Product::on(&scene::web())
        .ask(QUESTION, &["--method", "deep-report", "--dial", "breadth=3", "--dial", "depth=1"]);
    assert!(
        run.report.contains("## Open questions\n\n- Nothing that was read settles: Alternatives"),
        "{}",
        run.report
    );
}

pub(crate) const REVIEWED: &str = "Does moss paste reduce roof leaks?";

/// Two trials, a pilot that only the first one's references lead to, an editorial and a paper on something else.
pub(crate) fn literature() -> FakeWeb {
    let web = FakeWeb::start();
    let first = "We randomly assigned 420 roofs to moss paste or tar. Moss paste reduced roof leaks by 31%.";
    let rest =
        "Crews inspected every building twice a year and wrote down what they saw on a standard form. ".repeat(4);
    let unsolved = "How moss paste fares in frost remains unknown.";
    let papers = [
        FakePaper::new("10.5555/north", "Moss paste and roof leaks in the north", first)
            .published("2021-03-01")
            .full_text(&[&rest, unsolved])
            .cites(&["10.5555/pilot"]),
        FakePaper::new(
            "10.5555/south",
            "A trial of moss paste against roof leaks in dry towns",
            "This randomised trial covered 150 sheds. Moss paste did not reduce roof leaks in dry towns.",
        )
        .published("2023-06-01"),
        FakePaper::new(
            "10.5555/view",
            "Editorial: moss paste and roof leaks",
            "Moss paste for roof leaks deserves a hearing.",
        ),
        FakePaper::new("10.5555/bees", "Moss as a nest for bees", "We measured 90 nests. Bees preferred dry moss."),
    ];
    papers.into_iter().for_each(|paper| _ = web.paper(paper));
    web
}

pub(crate) fn scholarly(web: &FakeWeb) -> Product {
    let product = Product::on(web);
    product.write("config.toml", web.config_with(&["openalex"]) + "interval_ms = 0\n");
    product
}

#[test]
fn a_survey_has_a_timeline_a_cited_table_and_open_problems() {
    let web = literature();
    let pilot = "We tested a coat on 12 huts. The coat lowered dripping by 9%.";
    web.paper(FakePaper::new("10.5555/pilot", "A pilot of a green coat", pilot).published("2015-01-01"));
    let run = scholarly(&web).ask(REVIEWED, &["--method", "sota-survey"]);
    assert!(run.sources.iter().any(|source| source.title == "A pilot of a green coat"), "a reference was not followed");
    let dates: Vec<_> = rows(&run, "Timeline").into_iter().map(|row| row[0].clone()).collect();
    assert_eq!(dates, ["2021-03-01", "2023-06-01"], "{}", run.report);
    let table = rows(&run, "Methods and results");
    assert!(table.iter().any(|row| row[1].contains("420 roofs") && row[2].contains("31%")), "{table:#?}");
    assert!(text_of(&run, "Open problems").contains("frost"), "{}", run.report);
    assert!(rows(&run, "Left out").iter().any(|row| row[0].contains("bees")), "{}", run.report);

    let is_abstract =
        |words: &str| run.sources.iter().find(|source| source.title.contains(words)).unwrap().abstract_only;
    assert!(is_abstract("dry towns") && !is_abstract("the north") && run.report.contains(", abstract]"));
}

const IMPORTED: &str = "TY  - JOUR\nTI  - MOSS PASTE AND ROOF LEAKS IN THE NORTH.\nPY  - 2021\nER  - \n\
    TY  - JOUR\nTI  - =Moss paste on slate\nAB  - In a cohort of 80 slate roofs, moss paste lowered roof leaks by 12%.\nER  - \n\
    TY  - JOUR\nTI  - Moss paste and roof leaks at sea\nER  - \n";

#[test]
fn a_review_decides_nothing_by_itself_and_accounts_for_what_a_person_decides() {
    let web = literature();
    let product = scholarly(&web);
    product.write("found.ris", IMPORTED);
    let run = product.ask(
        REVIEWED,
        &["--method", "systematic-review", "--records", "found.ris", "--criteria", "Bees are excluded."],
    );
    let review = run.review.as_ref().unwrap();
    let id_of = |words: &str| review.records.iter().find(|record| record.title.contains(words)).unwrap().id.as_str();
    assert_eq!(
        (run.outcome, review.flow.undecided, review.flow.screened),
        (Some(Outcome::Partial), 6, 0),
        "{}",
        run.report
    );
    assert_warns(&run, "still undecided: 6");
    assert!(text_of(&run, "Candidates").contains("31%") && !run.report.contains("Included studies"), "{}", run.report);
    assert_eq!(run.plan.as_ref().unwrap().exclude, ["Bees are excluded."]);
    assert_eq!(review.searches.iter().filter_map(|search| search.query.clone()).collect::<Vec<_>>(), run.queries);
    assert_eq!(review.flow.identified, review.searches.iter().map(|search| search.records).sum::<usize>());
    let csv = product.text(&["export", run.id.as_str(), "--format", "screening"]);
    assert!(csv.lines().count() == review.records.len() + 1 && csv.contains(",'=Moss paste on slate,"), "{csv}");

    let overrule = |run: &Run, include: &[&str], exclude: &[&str]| {
        let named = |flag, titles: &[&str]| titles.iter().flat_map(|words| [flag, id_of(words)]).collect::<Vec<_>>();
        let command = vec!["runs", "overrule", run.id.as_str(), "--reason", "Sheds are not houses"];
        product.run(&[command, named("--include", include), named("--exclude", exclude)].concat())
    };
    let asked = web.queries().len();
    let decided = overrule(&run, &["the north", "dry towns", "slate", "at sea"], &["Editorial", "bees"]);
    let flow = decided.review.as_ref().unwrap().flow;
    assert_eq!(
        (flow.identified - flow.duplicates, flow.screened, flow.sought, flow.assessed, flow.included),
        (6, 6, 4, 3, 3)
    );
    assert_eq!(
        (decided.outcome, rows(&decided, "Included studies").len()),
        (Some(Outcome::Answered), 3),
        "{}",
        decided.report
    );

    // Only the first of these was read in full.
    let again = overrule(&decided, &[], &["the north", "dry towns"]);
    assert!(
        again.report.contains("Sheds are not houses") && !again.report.contains("did not reduce"),
        "{}",
        again.report
    );
    let flow = again.review.unwrap().flow;
    assert_eq!((flow.excluded_on_full_text, flow.excluded_on_abstract, web.queries().len()), (1, 3, asked));
    let unknown = product.failure(&["runs", "overrule", run.id.as_str(), "--include", "r999", "--reason", "x"]);
    assert_eq!(unknown.1["error"]["code"], "NOT_FOUND");

    let stored = product.json(&["reviews", "create", REVIEWED, "--run", decided.id.as_str()]);
    assert_eq!([&stored["flow"]["sought"], &stored["flow"]["excluded_on_abstract"]], [4, 2]);
}

#[test]
fn imported_abstracts_cost_no_pages_and_decisions_follow_their_records() {
    let product = Product::on(&FakeWeb::start());
    let row = |number| {
        format!(
            "Trial {number} of moss paste,We assigned {number}0 roofs. Moss paste reduced roof leaks by {number}%.\n"
        )
    };
    product.write("found.csv", format!("title,abstract\n{}", (1..=5).map(row).collect::<String>()));
    let ranked = product.text(&["screen", "found.csv", "--question", REVIEWED, "--json"]);
    let decision = |line: &str| {
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        format!("{}\n", json!({"id": record["id"], "included": record["title"] != "Trial 1 of moss paste"}))
    };
    product.write("decisions.jsonl", ranked.lines().map(decision).collect::<String>());
    product.write("found.csv", format!("title,abstract\n{}", (1..=5).rev().map(row).collect::<String>()));

    let options =
        ["--method", "systematic-review", "--dial", "sources=library", "--dial", "budget.pages=1", "--records"];
    let run = product.ask(REVIEWED, &[&options[..], &["found.csv", "--decisions", "decisions.jsonl"]].concat());
    let fates: Vec<_> = run.review.as_ref().unwrap().records.iter().map(|record| record.fate).collect();
    assert_eq!(fates, [Fate::Included, Fate::Included, Fate::Included, Fate::Included, Fate::ExcludedOnAbstract]);
    assert_eq!((run.outcome, run.usage.pages), (Some(Outcome::Answered), 0), "{:?}", run.warnings);
    let (_, refusal) = product.failure(&[&["ask", REVIEWED], &options[..], &["decisions.jsonl"]].concat());
    assert!(refusal["error"]["message"].to_string().contains("decisions"), "{refusal}");
}

#[test]
fn a_model_only_proposes_until_a_person_accepts() {
    let (web, model) = (literature(), model_for("screen", proposing("420 roofs")));
    let product = scholarly(&web).with_model(&model);
    let run = product.ask(REVIEWED, &["--method", "systematic-review"]);
    let review = run.review.as_ref().unwrap();
    assert_eq!((review.flow.undecided, review.flow.included), (4, 0));
    assert!(
        run.report.contains("A model proposes to include it. Meets the criteria “We randomly assigned 420 roofs"),
        "{}",
        run.report
    );

    let asked = model.calls_to("screen").len();
    let review = product.run(&["runs", "overrule", run.id.as_str(), "--accept"]).review.unwrap();
    assert!(review.records.iter().all(|record| record.fate == Fate::Duplicate || record.decided_by == Decider::Person));
    assert_eq!((review.flow.screened, review.flow.included, model.calls_to("screen").len()), (4, 1, asked));
}

/// A judge that would include the records which have `words`, and quotes the first sentence of each abstract.
pub(crate) fn proposing(words: &'static str) -> impl Fn(&Call) -> serde_json::Value + Send + Sync {
    move |call| {
        let decide = |(id, text): (&str, &str)| json!({"id": id, "ruled_out_by": if text.contains(words) { "none" } else { "R1" }, "sentence": "S2"});
        json!({"decisions": scene::passages(call).into_iter().map(decide).collect::<Vec<_>>()})
    }
}

#[test]
fn a_fact_check_rules_on_each_statement_with_quotes_from_both_sides() {
    let web = scene::web();
    web.page(
        "/rival",
        "A second look at Tessel",
        &["The first Tessel filter for lead in drinking water was sold in 2004."],
    );
    let text = "The Tessel filter removed 94% of lead from drinking water. The ceramic cartridge of the Tessel filter \
                must be replaced every 24 months. The first Tessel filter was sold in 1998. The Tessel filter won a prize \
                in Norway. I think it is lovely.";
    let run = Product::on(&web).with_embedded_models().ask(text, &["--method", "fact-check"]);
    let rulings: Vec<_> = run.findings.iter().filter_map(|finding| finding.ruling).collect();
    use FactRuling::{Mixed, Refuted, Supported, Unverifiable};
    assert_eq!(rulings, [Supported, Refuted, Mixed, Unverifiable], "{}", run.report);
    assert!(text_of(&run, "Evidence against").contains("every 6 months") && run.report.contains("sold in 2004"));
    assert!(run.report.contains("“I think it is lovely.” was not checked"));
    assert!(web.queries().iter().any(|query| query.ends_with(" false") && !query.contains("24")));
}

#[test]
fn a_statement_is_not_borne_out_by_its_words_in_different_sentences() {
    let web = FakeWeb::start();
    let text = "There are two models of Orr pump, the standard and the compact. The standard pump is submersible.";
    web.page("/pumps", "Orr pumps", &[text]);
    let statements = "The compact Orr pump is submersible. The standard pump is submersible.";
    let product = Product::on(&web).with_embedded_models();
    let run = product.ask(statements, &["--method", "fact-check"]);
    let rulings: Vec<_> = run.findings.iter().filter_map(|finding| finding.ruling).collect();
    assert_eq!(rulings, [FactRuling::Unverifiable, FactRuling::Supported], "{}", run.report);
    let checklist = product.text(&["export", run.id.as_str(), "--format", "checklist"]);
    assert!(checklist.contains("## The compact Orr pump is submersible.\n\n- [ ] **Ruling: unverifiable."));
}

#[test]
fn a_fact_check_never_rules_on_a_statement_that_a_model_made_up() {
    let model =
        model_for("split", |_| json!({"statements": [{"statement": "The Zorn filter costs $5.", "query": "Zorn"}]}));
    let run =
        Product::on(&scene::web()).with_model(&model).ask("A Tessel filter costs $5.", &["--method", "fact-check"]);
    assert_eq!(section(&run, "A Tessel filter costs $5.").ruling, Some(FactRuling::Refuted));
    assert!(!run.report.contains("Zorn") && run.rejected[0].text.contains("Zorn"));
}

pub(crate) const CONTESTED: &str = "Should Elmby ban cars from its centre?";

pub(crate) fn debate() -> FakeWeb {
    let web = FakeWeb::start();
    web.page("/air", "Elmby without cars", &["A trial ban on cars in the centre of Elmby reduced smog by 30%."]);
    web.page("/walk", "Walking in Elmby", &["Banning cars from the centre of Elmby improved the safety of children."]);
    web.page("/cost", "The Elmby ban", &["The ban on cars did not cut traffic outside the centre of Elmby."]);
    web.page(
        "/boats",
        "Letters to Elmby",
        &["A few ferry pilots warn that a ban on cars in the centre of Elmby would strand islanders."],
    );
    web.page(
        "/facts",
        "Elmby in figures",
        &[
            "About 9,000 cars enter the centre of Elmby each day.",
            "The success of a ban on cars in Elmby depends on the number of buses.",
        ],
    );
    web
}

#[test]
fn a_dossier_keeps_the_minority_view_and_counts_each_ones_evidence() {
    let web = debate();
    let run = Product::on(&web).ask(CONTESTED, &["--method", "multi-perspective"]);
    let counts: Vec<_> = rows(&run, "The viewpoints").into_iter().map(|row| format!("{} {}", row[0], row[1])).collect();
    assert_eq!(counts, ["Ferry pilots 1", "The case for 2", "The case against 1"], "{}", run.report);
    assert!(
        text_of(&run, "Ferry pilots").contains("islanders")
            && text_of(&run, "The case against").contains("did not cut")
    );
    assert!(
        text_of(&run, "Common ground").contains("9,000") && text_of(&run, "Cruxes").contains("buses"),
        "{}",
        run.report
    );
    assert!(web.queries().iter().any(|query| query.to_lowercase().contains("ferry pilots")));
}

pub(crate) fn market() -> FakeWeb {
    let web = FakeWeb::start();
    let own = "<title>Alder kettle</title><meta property=og:site_name content='Alder Ltd'>\
        <meta property=article:published_time content=2025-02-03><h1>Alder kettle</h1>\
        <p>The Alder kettle costs $40. Its boiling time is 3 minutes.</p>";
    web.raw("/alder", "text/html", own, "alder kettle kettles price boiling time");
    web.page(
        "/birch",
        "Birch, best of the glass kettles",
        &["The Birch is a glass kettle. The Birch kettle has a boiling time of 2 minutes. The Alder costs less."],
    );
    web
}

#[test]
fn a_matrix_cites_and_dates_each_cell_or_says_not_found() {
    let web = market();
    let product = Product::on(&web);
    let run = product
        .ask("Compare the Alder and Birch kettles on price and boiling time.", &["--method", "competitive-landscape"]);
    let expected = [
        ["Alder", "The Alder kettle costs $40.", "Its boiling time is 3 minutes."],
        ["Birch", "-", "The Birch kettle has a boiling time of 2 minutes."],
    ];
    assert_eq!(rows(&run, "Matrix"), expected);
    assert_eq!(run.claims[0].remarks, ["vendor's own statement", "2025-02-03"]);
    assert!(run.claims[2].remarks.len() == 1 && run.claims[2].remarks[0].starts_with("read 20"));
    assert!(web.queries().contains(&"Birch kettles Price".into()));
    let csv = product.text(&["export", run.id.as_str(), "--format", "csv"]);
    assert!(
        csv.contains(&format!("Alder,The Alder kettle costs $40.,{},supported; vendor's", web.url("/alder"))),
        "{csv}"
    );
    assert!(csv.contains("\nBirch,not found,,,"));

    let found = product.ask("Which kettles are on the market?", &["--method", "competitive-landscape"]);
    let mut players: Vec<_> = rows(&found, "Matrix").into_iter().map(|row| row[0].clone()).collect();
    players.sort();
    assert_eq!(players, ["Alder", "Birch"]);
}

#[test]
fn a_models_cell_that_fails_its_check_is_blank() {
    let model = model_for("tabulate", |call| {
        let cell = |column, text: &str| json!({"column": column, "text": text, "passage_ids": [id_of(call, if text.contains("Alder") { "$40" } else { "glass" })]});
        let price = if call.user.contains("row: Alder") {
            "The Alder kettle costs $40."
        } else {
            "The Birch kettle costs $77."
        };
        json!({"cells": [cell("Price", price)]})
    });
    let run = Product::on(&market())
        .with_model(&model)
        .ask("Compare the Alder and Birch kettles on price.", &["--method", "competitive-landscape"]);
    assert_eq!(rows(&run, "Matrix"), [["Alder", "The Alder kettle costs $40."], ["Birch", ""]]);
    assert!(run.rejected.iter().any(|rejected| rejected.text.contains("$77")) && !run.report.contains("77."));
}

fn archive(web: &FakeWeb) -> Product {
    let product = Product::on(web);
    product.write(
        "notes/bridge.md",
        "# Sorrel Bridge\n\nThe Sorrel Bridge was designed by Ketta Works. It opened in 1932.\n",
    );
    product.write(
        "notes/firm.md",
        "# Ketta Works\n\nKetta Works is an engineering firm that was founded in the town of Marlow.\n",
    );
    product.write("notes/tower.md", "# Dunn Tower\n\nThe Dunn Tower opened in 1954. It is made of brick.\n");
    product.json(&["library", "add", "notes", "--collection", "town"]);
    product
}

#[test]
fn an_interrogation_follows_a_name_into_another_document_and_sends_nothing() {
    let web = FakeWeb::start();
    let product = archive(&web);
    let question = "In which town was the firm that designed the Sorrel Bridge founded?";
    for own in [&["--collection", "town"][..], &["--docs", "notes"], &[]] {
        let run = product.ask(question, &[own, &["--method", "corpus-interrogation"]].concat());
        assert!(run.summary.contains("Ketta Works. ") && run.summary.contains("Marlow"), "{}", run.report);
        assert_eq!(run.outcome, Some(Outcome::Answered));
    }
    let run = product.ask("Who painted the ceiling of the Vexley Opera?", &["--method", "corpus-interrogation"]);
    assert_ne!(run.outcome, Some(Outcome::Answered), "{}", run.report);
    assert!(web.requests().is_empty());
}

#[test]
fn each_document_is_asked_and_coverage_is_stated() {
    let product = archive(&FakeWeb::start());
    let run = product.ask("When was it opened?", &["--collection", "town", "--each"]);
    let table = rows(&run, "Document by document");
    assert!(
        table[0][1].contains("1932") && table[1][1].contains("1954") && table[2] == ["Ketta Works", "-"],
        "{table:?}"
    );
    assert_eq!(run.summary, "Asked 3 of 3 documents, and found something on the question in 2.");
    let cut = product.ask("When was it opened?", &["--docs", "notes", "--each", "--dial", "budget.pages=1"]);
    assert!(cut.summary.starts_with("Asked 1 of 3") && cut.outcome == Some(Outcome::Partial));
}

#[test]
fn a_report_is_in_the_questions_language_and_its_quotes_are_not() {
    let german = "Der Tessel-Filter entfernte in einem Versuch 94% des Bleis aus dem Trinkwasser.";
    let model = model_for("section", move |call| {
        assert!(call.system.contains("in German"), "{}", call.system);
        json!({"blocks": [{"type": "paragraph", "statements": [scene::fact("S1", german, id_of(call, "94%"))]}]})
    });
    let web = scene::web();
    let run = Product::on(&web)
        .with_model(&model)
        .ask("Wie viel Blei entfernt der Tessel-Filter aus dem Wasser?", &["--search-language", "en"]);
    assert_eq!((run.claims[0].text.as_str(), run.claims[0].verdict), (german, Verdict::Supported));
    assert!(run.claims[0].citations[0].quote.contains("removed 94% of lead"));
    assert!(run.report.contains("## Antwort") && run.report.contains("## Quellen"), "{}", run.report);
    assert!(model.calls().iter().any(|call| call.schema == "plan" && call.system.contains("engine, in English")));
}

#[test]
fn a_quoted_answer_and_a_fact_check_are_worded_in_the_reports_language() {
    let web = scene::web();
    let product = Product::on(&web);
    product.write("bericht.md", "Das Freibad wurde am 2. Juni 1961 eröffnet. Es hat z. B. eine Rutsche.");
    let run = product.ask("Wann wurde das Freibad eröffnet?", &["--docs", "bericht.md"]);
    let claim = &run.claims[0];
    assert_eq!(
        (claim.text.as_str(), claim.verdict),
        ("Das Freibad wurde am 2. Juni 1961 eröffnet.", Verdict::Supported)
    );
    assert_eq!(
        (claim.reason.as_str(), run.findings[0].heading.as_str()),
        ("Dies ist der Wortlaut der Quelle.", "Antwort")
    );
    assert!(run.report.contains("*(zitiert)*") && !run.report.contains(" the "), "{}", run.report);

    let statement = "The Orlen quay was rebuilt in 1974 after a winter storm.";
    web.page("/quay", "The Orlen quay", &[statement]);
    let checked = product.ask(statement, &["--method", "fact-check", "--language", "ru"]);
    let russian = ["| Утверждение | Вердикт |", "**Вердикт: ", "## Источники"];
    assert!(russian.iter().all(|words| checked.report.contains(words)), "{}", checked.report);
    assert!(checked.findings[1].remark.as_ref().is_some_and(|remark| !remark.contains("source")), "{}", checked.report);
}

#[test]
fn a_review_whose_database_is_down_does_not_pass_for_an_empty_one() {
    let web = literature();
    web.fault(OPENALEX, Fault::Status(401));
    let (_, run) = scholarly(&web).failure(&["ask", REVIEWED, "--method", "systematic-review"]);
    assert!(run["review"]["searches"][0]["failure"].as_str().unwrap().to_lowercase().contains("openalex"), "{run}");
}

#[test]
fn a_users_file_adds_a_methodology() {
    let web = scene::web();
    let product = Product::on(&web);
    product.write(
        "methodologies/brief.toml",
        "[dials]\nbudget.pages = 2\n[outline]\nsummary = { heading = \"In short\", claims = 1 }\n",
    );
    let run = product.ask(QUESTION, &["--method", "brief"]);
    assert_eq!((run.method.as_str(), section(&run, "In short").claims.len(), run.sources.len()), ("brief", 1, 2));
    assert_warns(&run, "budget.pages = 2");
    assert_eq!(product.json(&["methods", "list"])["methods"].as_array().unwrap().len(), 9);
}

#[test]
fn every_methodologys_bundle_proves_itself() {
    let web = scene::web();
    web.page(
        "/abstract",
        "An abstract",
        &["RESULTS The Tessel filter reduced lead in drinking water by 90% in a trial of 40 schools."],
    );
    let product = Product::on(&web);
    for method in
        ["deep-report", "sota-survey", "systematic-review", "fact-check", "multi-perspective", "competitive-landscape"]
    {
        let run = product.ask(QUESTION, &["--method", method]);
        assert!(run.claims.iter().all(|claim| !claim.text.starts_with("RESULTS")), "{}", run.report);
        product.text(&["export", run.id.as_str(), "--format", "bundle", "-o", "proof.zip"]);
        assert_eq!(product.json(&["verify", "proof.zip"])["intact"], true, "{method}");
        std::fs::remove_file(product.path("proof.zip")).unwrap();
    }
}

#[test]
fn a_myth_that_is_quoted_to_be_denied_is_refuted() {
    let web = FakeWeb::start();
    web.page(
        "/myth",
        "The bridge",
        &["Many sites repeat a story. The Lenn Bridge collapsed in 1950. This claim is false."],
    );
    let product = Product::on(&web);
    let denied = product.ask("The Lenn Bridge collapsed in 1950.", &["--method", "fact-check"]);
    assert_eq!(text_of(&denied, "Evidence against"), "The Lenn Bridge collapsed in 1950. This claim is false.");

    web.page("/myth", "The bridge", &["The Lenn Bridge collapsed in 1950."]);
    let again = product.run(&["runs", "rerun", denied.id.as_str()]);
    assert!(product.text(&["diff", denied.id.as_str(), again.id.as_str()]).contains("refuted → supported: The Lenn"));
}

#[test]
fn a_methodology_may_name_its_procedure() {
    let web = researchx_testkit::scene::web();
    let product = Product::on(&web);
    product.write("methodologies/ruling.toml", "extends = \"fact-check\"\nprocedure = \"memo\"\n");
    product.write("methodologies/wrong.toml", "procedure = \"poem\"\n");
    let has_table = |method| {
        let run = product.ask("The Tessel filter removes lead.", &["--method", method]);
        run.findings.iter().any(|finding| finding.table.is_some())
    };
    assert_eq!(["fact-check", "ruling"].map(has_table), [true, false]);
    let (_, refusal) = product.failure(&["ask", "Why?", "--method", "wrong"]);
    assert!(refusal.to_string().contains("no procedure `poem`, only memo, executive"), "{refusal}");
}
