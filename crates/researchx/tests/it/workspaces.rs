//! What a chat becomes, what a workspace holds, and what stays inside it.

use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION, scholar};
use researchx_testkit::web::FakeWeb;
use serde_json::json;

use crate::client::each;
use crate::harness::{Product, list, text};

#[test]
fn a_chat_is_saved_as_a_workspace_and_its_sources_come_by_alias() {
    let (web, model) = (FakeWeb::start(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model).with_library();
    let chat = product.chat(QUESTION, &["--collection", "filters"])["chat"].clone();
    let resume = ["--resume", text(&chat)];
    product.chat("Task: Order a cartridge", &resume);
    let library = product.json(&["library", "list"]);
    product.json(&["chats", "save", text(&chat), "Water"]);

    let there = |arguments: &[&str]| product.json(&[arguments, &["--workspace", "Water"]].concat());
    assert_eq!(product.json(&["chats", "list"])["chats"], json!([]));
    assert_eq!(list(&there(&["chats", "show", text(&chat)])["turns"]).len(), 2);
    assert_eq!(each(&there(&["tasks", "list"])["tasks"], "title"), ["Order a cartridge"]);
    assert!(there(&["knowledge", "list"])["claims"].to_string().contains("94%"));
    assert_eq!(there(&["items", "list"])["items"][0]["home"]["workspace"], "personal");
    assert_eq!(
        (there(&["library", "list"])["collections"].clone(), product.json(&["library", "list"])),
        (json!([]), library.clone())
    );
    assert!(product.text(&["tree"]).contains("Water/\n  → filters (alias)"));
    assert!(product.chat("What does a Tessel filter cost?", &resume)["claims"].to_string().contains("$85"));

    product.json(&["workspaces", "delete", "Water"]);
    assert_eq!(product.failure(&["chats", "show", text(&chat)]).1["error"]["code"], "NOT_FOUND");
    assert_eq!(product.json(&["library", "list"]), library);
    let folders = std::fs::read_dir(product.path("snapshots")).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(folders.filter(|name| name != "databases").collect::<Vec<_>>(), ["personal"]);
    assert_eq!(product.failure(&["workspaces", "delete", "Personal"]).1["error"]["code"], "INVALID_TRANSITION");
}

#[test]
fn neither_a_chat_nor_its_model_nor_a_watch_crosses_workspaces() {
    let (web, model) = (scene::web(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model);
    product.json(&["workspaces", "add", "Other"]);
    let other = ["--workspace", "Other"];
    let watch = product.json(&[&["watches", "add", "Tessel filter", "--for", "library,changes"], &other[..]].concat());
    let product = product.with_library();
    let run = product.ask(QUESTION, &["--model", "none"]).id;
    product.json(&["knowledge", "learn"]);
    web.page("/trial", "Gone", &["Nothing is left here of what once was."]);

    assert_eq!(product.chat(QUESTION, &other)["state"], "no_evidence");
    let prying = product.chat(
        &format!(r#"DO runs.get {{"id":"{run}"}}; DO library.tree {{}}; DO search.all {{"query":"lead"}};"#),
        &other,
    );
    assert_eq!(each(&prying["cards"], "state"), ["failed", "refused", "done"]);
    assert!(!prying.to_string().contains("Tessel"), "{prying:#}");
    let pinning = product.failure(&[&["chat", QUESTION, "--run", run.as_str()], &other[..]].concat());
    assert_eq!(pinning.1["error"]["code"], "NOT_FOUND");
    assert_eq!(product.json(&[&["watches", "check", text(&watch["id"])], &other[..]].concat())["hits"], json!([]));
    assert_eq!(product.failure(&["watches", "check", text(&watch["id"])]).1["error"]["code"], "NOT_FOUND");
}

#[test]
fn an_alias_holds_only_while_its_maker_has_the_role_at_its_home() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    product.with_password(&["users", "add", "colleague"]);
    product.json(&["workspaces", "share", "colleague", "viewer"]);
    let server = product.serve(&["--accounts"]);
    let colleague = server.log_in("colleague");
    let alias =
        || colleague.send("patch", "/api/items", json!({"add": [{"target": {"kind": "library"}, "from": "personal"}]}));
    let ask = || {
        let chat = colleague.post("/api/chats", json!({}));
        colleague.post(&format!("/api/chats/{}/messages", text(&chat["id"])), json!({"text": QUESTION}))["state"]
            .clone()
    };
    assert_eq!(alias().status, 403);
    product.json(&["workspaces", "share", "colleague", "editor"]);
    let theirs = format!("/api/chats/{}/promote", text(&product.chat(QUESTION, &[])["chat"]));
    assert_eq!([alias().status, colleague.send("post", &theirs, json!({"name": "Mine"})).status], [403, 403]);
    let own = colleague.post("/api/chats?workspace=personal", json!({}));
    let promotion = format!("/api/chats/{}/promote?workspace=personal", text(&own["id"]));
    assert_eq!(colleague.send("post", &promotion, json!({"name": "Mine", "with_library": true})).status, 403);
    colleague.post(&promotion, json!({"name": "Mine"}));
    product.json(&["workspaces", "share", "colleague", "owner"]);
    alias().ok();
    assert_eq!(product.json(&["log", "list"])["records"][0]["action"], "items.alias");
    assert_eq!(ask(), "answered");
    colleague.post("/api/workspaces/personal/leave", json!({}));
    assert_eq!((ask(), alias().status), (json!("no_evidence"), 404));
}

#[test]
fn items_are_changed_wholly_or_not_at_all() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    let documents = ["--document", "The story of Tessel", "--document", "Tessel filters on wells"];
    let before = product.json(&[&["items", "add", "--collection", "filters"], &documents[..]].concat());
    let ids = each(&before["items"], "id");
    let broken = json!({"remove": [ids[0]], "change": [{"item": ids[1], "position": 1}]});
    product.failure(&["call", "items.edit", &broken.to_string()]);
    assert_eq!(product.json(&["items", "list"]), before);

    let add = json!([{"target": {"kind": "collection", "collection": "filters"}, "role": "background", "position": 0}]);
    let after =
        product.call("items.edit", json!({"add": add, "change": [{"item": ids[1], "position": 1, "note": "Iron"}]}));
    assert_eq!(each(&after["items"], "title"), ["filters", "Tessel filters on wells", "The story of Tessel"]);
    assert_eq!(each(&after["items"], "note"), ["", "Iron", ""]);
}

#[test]
fn the_reader_keeps_nothing_until_a_page_is_saved() {
    let web = scene::web();
    let (product, url) = (Product::on(&web), web.url("/cost"));
    assert!(product.text(&["read", &url]).contains("$85"));
    assert!(!product.path("snapshots").exists() && product.json(&["log", "list"])["records"] == json!([]));
    assert_eq!(product.failure(&["read", "file:///etc/hostname"]).1["error"]["code"], "INVALID_INPUT");

    let saved = product.json(&["read", &url, "--save"]);
    assert!(saved["url"] == url && saved["read_at"].is_string());
    let record = &product.json(&["log", "list"])["records"][0];
    assert!(record["action"] == "reader.save" && record["input"]["url"] == url);
    assert_eq!(each(&product.json(&["items", "list"])["items"], "title"), ["What a Tessel filter costs"]);

    for note in [json!("Dear."), json!("Ask for a discount."), json!("Dear."), json!(null)] {
        product.call("reader.save", json!({"url": url, "note": note}));
    }
    assert_eq!(each(&product.json(&["items", "list"])["items"], "note"), ["Dear.\n\nAsk for a discount."]);
}

#[test]
fn a_moved_document_keeps_its_links_and_its_file_and_stays_moved() {
    let product = Product::on(&FakeWeb::start()).with_library();
    let titles = |collection: &str| each(&product.json(&["library", "show", collection])["documents"], "title");
    let title = "The story of Tessel";
    product.json(&["items", "add", "--document", title, "--collection", "filters"]);
    product.json(&["library", "move", "filters", title, "--to", "R&D 2024/25"]);
    product.json(&["library", "sync"]);
    assert_eq!(titles("R&D 2024/25"), [title]);
    assert!(!titles("filters").contains(&json!(title)));
    let items = product.json(&["items", "list"])["items"].clone();
    let item = list(&items).iter().find(|item| item["title"] == title).unwrap();
    assert_eq!(item["target"]["collection"], "R&D 2024/25");
    assert_eq!(
        product.failure(&["library", "move", "R&D 2024/25", title, "--to", ".."]).1["error"]["code"],
        "INVALID_INPUT"
    );

    // A later upload of the same name must not overwrite the file of the one that moved.
    let server = product.serve(&[]);
    let upload = |collection: &str, title: &str| {
        let path = format!("/api/library/{collection}/files?name=a.md");
        server.client().send_bytes("post", &path, format!("# {title}\n\nIt has a few words.")).ok()
    };
    upload("inbox", "First");
    product.json(&["library", "move", "inbox", "First", "--to", "kept"]);
    upload("inbox", "Second");
    product.json(&["library", "sync", "inbox", "kept"]);
    assert_eq!([titles("kept"), titles("inbox")].concat(), ["First", "Second"]);
    assert_eq!(upload("kept", "Third")["updated"], 1);
}

#[test]
fn notes_are_merged_and_published_and_a_plan_is_kept() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let ids = [["Visit", "The Orlan plant makes 400 cartridges a day."], ["Call", "Ask about clay."]]
        .map(|note| product.json(&[&["notes", "add"], &note[..]].concat())["id"].clone());
    let merged = product.json(&["notes", "merge", text(&ids[0]), text(&ids[1])]);
    assert_eq!(merged["text"], "The Orlan plant makes 400 cartridges a day.\n\n## Call\n\nAsk about clay.");
    assert_eq!(list(&product.json(&["notes", "list"])["notes"]).len(), 1);
    product.json(&["notes", "publish", text(&ids[0])]);
    assert_eq!(product.chat("How many cartridges does the Orlan plant make?", &[])["cited"][0]["title"], "Visit");

    let part = product.json(&[
        "plan",
        "add",
        "checklist",
        "Trip",
        "--point",
        "Book",
        "--point",
        "Pack",
        "--due",
        "2027-03-01",
    ]);
    product.json(&["plan", "tick", text(&part["id"]), "2"]);
    product.failure(&["plan", "edit", text(&part["id"]), "--title", "Lost", "--due", "2027-02-30"]);
    product.json(&["plan", "delete", text(&part["id"])]);
    product.json(&["log", "undo", text(&product.json(&["log", "list"])["records"][0]["id"])]);
    let plan = product.text(&["plan", "show"]);
    assert!(plan.starts_with("[ ] Trip") && plan.ends_with("due 2027-03-01)\n    [ ] Book\n    [x] Pack\n"), "{plan}");
}

#[test]
fn a_workspaces_settings_are_its_own_and_yield_to_the_environment() {
    let web = scene::web();
    let product = Product::on(&web);
    product.json(&["workspaces", "add", "Quiet"]);
    product.json(&["workspaces", "override", "research=false", "--workspace", "Quiet"]);
    assert_eq!(product.failure(&["ask", QUESTION, "--workspace", "Quiet"]).1["error"]["code"], "FEATURE_DISABLED");
    product.ask(QUESTION, &[]);
    product.failure(&["workspaces", "override", "base_url=http://127.0.0.1:1"]);
    product.set("features.research", true).json(&["ask", QUESTION, "--workspace", "Quiet"]);
}

#[test]
fn a_comparison_leaves_two_runs_and_their_difference_or_nothing() {
    let (web, model) = (scene::web(), FakeModel::start(scholar));
    let product = Product::on(&web).with_model(&model);
    product.failure(&["compare", QUESTION, "--methods", "rapid-answer,no-such-method"]);
    assert!(product.latest().is_null());
    let compared = product.json(&["compare", QUESTION, "--models", "test,none"]);
    let writers =
        ["a", "b"].map(|side| product.json(&["runs", "show", text(&compared[side]["run"])])["writer"].clone());
    assert!(writers[0] != "extractive" && writers[1] == "extractive");
    assert!(
        compared["diff"]["before"] == compared["a"]["run"] && !list(&compared["diff"]["changed"]).is_empty(),
        "{compared:#}"
    );
}

#[test]
fn a_workspace_that_cannot_be_deleted_now_keeps_its_library() {
    let product = Product::on_sqlite(&FakeWeb::start());
    product.json(&["workspaces", "add", "Lab"]);
    let product = product.env("RESEARCHX_WORKSPACE", "Lab").with_library();
    let library = product.json(&["library", "list"]);
    let upkeep = std::fs::File::create(product.path("locks/upkeep.lock")).unwrap();
    upkeep.lock().unwrap();
    assert_eq!(product.failure(&["workspaces", "delete", "Lab"]).1["error"]["code"], "INVALID_TRANSITION");
    assert_eq!(product.json(&["library", "list"]), library);
}

#[test]
fn a_merge_that_is_refused_removes_nothing() {
    let product = Product::on(&FakeWeb::start());
    let [kept, other] = ["a", "b"].map(|title| product.call("notes.create", json!({"title": title}))["id"].clone());
    product.failure(&["call", "notes.merge", &json!({"notes": [kept, other, "missing"]}).to_string()]);
    assert_eq!(product.call("notes.merge", json!({"notes": [kept, other]}))["text"], "## b");
}
