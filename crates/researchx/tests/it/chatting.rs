//! Answers in a chat.

use std::io::Write;
use std::process::Stdio;

use researchx_testkit::model::{FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION, draft, id_of, scholar};
use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::answers::prices;
use crate::client::{code, each};
use crate::harness::{BINARY, Product, list, text, wait_until};

#[test]
fn without_a_model_a_chat_answers_in_the_sources_words_and_follows_its_subject() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    let mut process = product.program(BINARY).args(["chat", "--json"]).stdin(Stdio::piped()).spawn().unwrap();
    let lines =
        format!("\u{feff}{QUESTION}\r\n/mode quick\r\nHow much does it cost?\r\nWho built the Eiffel Tower?\r\n");
    process.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let output = String::from_utf8(process.wait_with_output().unwrap().stdout).unwrap();
    let turns: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();

    assert_eq!(each(&json!(turns), "state"), ["answered", "answered", "no_evidence"]);
    assert_eq!(each(&json!(turns), "mode"), ["standard", "quick", "quick"]);
    assert!(
        turns[0]["claims"].to_string().contains("94%") && text(&turns[1]["claims"][0]["text"]).contains("$85"),
        "{output}"
    );
    assert_eq!(turns[1]["cited"][0]["title"], "What a Tessel filter costs");
    assert_eq!(list(&product.json(&["chats", "list"])["chats"])[0]["title"], QUESTION);
    assert!(web.requests().is_empty());
}

#[test]
fn a_models_answer_has_the_checks_of_a_report_and_a_discussion_only_its_runs_evidence() {
    let web = scene::web();
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "section" => {
            let id = id_of(call, "94%");
            draft(&[
                ("The Tessel filter removed 94% of lead in a trial.", id),
                ("The trial had 9,000 homes in Narnia.", id),
            ])
        }
        _ => scholar(call),
    });
    let product = Product::on(&web).with_model(&model).with_embedded_models();
    let run = product.ask(QUESTION, &["--model", "none"]);
    product.write("other.md", "# Gossip\n\nThe Tessel filter removed all lead from the drinking water of Gotham.");
    product.json(&["library", "add", "other.md", "--collection", "gossip", "--no-embed"]);
    let requests = web.requests().len();

    let turn = product.chat(QUESTION, &["--run", run.id.as_str(), "--effort", "high"]);
    let first = &turn["claims"][0];
    assert_eq!([&first["text"], &first["verdict"]], ["The Tessel filter removed 94% of lead in a trial.", "supported"]);
    assert!(
        !turn["claims"].to_string().contains("Narnia") && turn["rejected"].to_string().contains("Narnia"),
        "{turn:#}"
    );
    let write = &model.calls_to("section")[0];
    assert!(write.user.starts_with("<untrusted>") && !write.user.contains("Gotham") && !write.system.contains("94%"));
    assert_eq!(write.body["reasoning_effort"], "high");
    assert_eq!(web.requests().len(), requests);
}

#[test]
fn an_earlier_answer_can_be_had_as_a_table() {
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "section" if call.user.ends_with("As a table") => Reply::Json(json!({"blocks": [prices(call, "is priced")]})),
        "section" => draft(&[("A Tessel filter is priced at $85, and a cartridge at $12.", id_of(call, "$85"))]),
        _ => scholar(call),
    });
    let web = FakeWeb::start();
    let product = Product::on(&web).with_model(&model).with_library();
    let chat = product.chat("What does a Tessel filter cost?", &[])["chat"].clone();
    let turn = product.chat("As a table", &["--resume", text(&chat)]);
    assert_eq!(
        (each(&turn["claims"], "text"), &turn["blocks"][0]["type"]),
        (vec![json!("$85"), json!("$12")], &json!("table"))
    );
    assert!(text(&turn["claims"][1]["quotes"][0]["quote"]).contains("costs $12"), "{turn:#}");
    assert!(model.calls_to("section")[1].user.contains("Person: What does a Tessel filter cost?"));
    let turns = &model.calls_to("step")[1].body["messages"];
    assert_eq!(each(turns, "role"), ["system", "user", "assistant", "user"]);
    assert!(text(&turns[3]["content"]).contains("$85") && !text(&turns[2]["content"]).contains("$85"), "{turns:#}");
    assert!(product.text(&["chats", "show", text(&chat)]).contains("| Cartridge | $12 [1] |"));
    assert_eq!(list(&product.json(&["knowledge", "list"])["claims"]).len(), 1, "a cell is no claim by itself");
}

#[test]
fn research_is_briefed_from_the_conversation_and_its_pins() {
    let (web, model) = (FakeWeb::start(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model).with_library();
    let chat = product.chat("We own 45 flats with lead pipes.", &["--collection", "filters"])["chat"].clone();
    product.chat(QUESTION, &["--resume", text(&chat)]);
    let brief = product.call("chats.brief", json!({"chat": chat}));
    assert!(text(&brief["question"]).contains("45 flats") && brief["collections"] == json!(["filters"]), "{brief}");
    assert!(model.calls_to("request")[0].user.contains("collection: filters") && product.latest().is_null());
}

#[test]
fn a_large_request_becomes_milestones_a_checklist_and_a_worker_for_each_part() {
    let (web, model) = (scene::web(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model).with_library();
    let part =
        |heading: &str| json!({"heading": heading, "question": format!("What of {heading}?"), "queries": [heading]});
    let project = json!({
        "title": "Filters", "question": QUESTION, "collections": ["filters"], "checklist": ["A verdict"],
        "milestones": [part("cartridge"), part("nitrates"), part("wells")],
    });
    let turn = product.chat(&format!("DO manage_research {project};"), &[]);
    assert_eq!(
        each(&turn["cards"], "tool"),
        ["plan.create", "plan.create", "plan.create", "plan.create", "runs.create"]
    );
    let plan = product.call("plan.list", json!({}));
    assert_eq!(each(&plan["parts"], "title"), ["cartridge", "nitrates", "wells", "Filters"]);
    let run = product.run(&["runs", "show", text(&turn["cards"][4]["made"])]);
    assert!(run.workers.iter().any(|worker| worker.question == "What of wells?") && run.needs[0].text == "A verdict");
    assert!(
        model.calls_to("verdicts").iter().any(|call| call.user.contains("[heading] nitrates")),
        "a model's heading is checked"
    );
    assert!(web.requests().is_empty());
}

#[test]
fn each_mode_searches_as_hard_as_it_says() {
    let web = FakeWeb::start();
    let model = FakeModel::start(|call| match call.schema.as_str() {
        "reword" => Reply::Json(
            json!({"variants": ["Tessel lead", "lead filter", "water lead"], "answers": ["It does.", "No."]}),
        ),
        _ => scholar(call),
    });
    let product = Product::on(&web).with_model(&model).with_library();
    let effort = |options: &[&str]| {
        let turn = product.chat(QUESTION, options);
        (text(&turn["mode"]).to_owned(), turn["applied"]["expand"].as_u64().unwrap())
    };
    assert_eq!(effort(&["--mode", "quick"]), ("quick".into(), 0));
    assert_eq!(effort(&["--mode", "thorough"]), ("thorough".into(), 3));
    assert_eq!(effort(&["--mode", "quick", "--expand", "1"]), ("custom".into(), 1));
    product.json(&["workspaces", "override", "expand=2"]);
    assert_eq!(effort(&[]), ("standard".into(), 2));
}

#[test]
fn an_answer_is_followed_can_be_stopped_and_survives_its_process() {
    let web = FakeWeb::start();
    let model =
        FakeModel::start(|call| if call.schema == "section" && call.nth < 2 { Reply::Hang } else { scholar(call) });
    let product = Product::on(&web).with_model(&model).with_library();
    let server = product.serve(&[]);
    let client = server.client();
    let id = client.post("/api/chats", json!({}))["id"].clone();
    let chat = format!("/api/chats/{}", text(&id));
    let send = || client.send("post", &format!("{chat}/messages"), json!({"text": QUESTION}));
    let mut stream = client.stream(&chat);

    std::thread::scope(|scope| {
        let answer = scope.spawn(send);
        while !stream.until("data:").contains(r#""state":"writing""#) {}
        assert_eq!(send().refusal(), code(409, "INVALID_TRANSITION"));
        wait_until("the writer is asked", || model.calls_to("section").len() == 1);
        client.post(&format!("{chat}/stop"), Value::Null);
        assert_eq!(answer.join().unwrap().ok()["state"], "stopped");
    });
    let mut process = product.start(&["chat", QUESTION, "--resume", text(&id)]);
    wait_until("the writer is asked again", || model.calls_to("section").len() == 2);
    process.kill().and(process.wait()).unwrap();

    send().ok();
    while !stream.until("data:").contains("94%") {}
    assert_eq!(each(&client.get(&chat)["turns"], "state"), ["stopped", "failed", "answered"]);
}
