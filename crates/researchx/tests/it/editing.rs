//! No edit overwrites another: revisions, lists that change at once, undo, and ticks on claims.

use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::client::{code, each};
use crate::harness::{Product, list, text};

/// The path of one thing of each editable kind, with two different changes to it.
fn editable_things(product: &Product) -> Vec<(String, [Value; 2])> {
    let made = |route: &str, command: &[&str]| format!("/api/{route}/{}", text(&product.json(command)["id"]));
    let two = |field: &str| ["one", "two"].map(|value| json!({ field: value }));
    let run = made("runs", &["ask", QUESTION]);
    let item = product.json(&["items", "add", "--run", &product.latest_id()])["items"][0]["id"].clone();
    vec![
        (run, two("topic")),
        (made("notes", &["notes", "add", "Visit"]), two("text")),
        (made("tasks", &["tasks", "add", "Call"]), two("description")),
        (made("plan", &["plan", "add", "milestone", "Draft"]), two("text")),
        (made("entities", &["knowledge", "entity", "Orlan"]), two("note")),
        (made("claims", &["knowledge", "claim", "The filter is made of clay."]), two("note")),
        (made("canvas/notes", &["knowledge", "note", "Ask Orlan"]), two("text")),
        (made("chats", &["call", "chats.create"]), two("title")),
        (made("schedules", &["schedules", "add", QUESTION, "--cron", "@yearly"]), two("question")),
        (made("watches", &["watches", "add", "Tessel", "--for", "library", "--cron", "@yearly"]), two("query")),
        ("/api/items".into(), ["one", "two"].map(|note| json!({"change": [{"item": item, "note": note}]}))),
        ("/api/canvas".into(), [1, 2].map(|x| json!({"places": {"claim:a": {"x": x, "y": 0}}}))),
        ("/api/tools".into(), [true, false].map(|is_on| json!({"single_shot": is_on}))),
        ("/api/workspace/overrides".into(), [1, 2].map(|count| json!({"changes": {"expand": count}}))),
        ("/api/workspace".into(), two("name")),
    ]
}

fn newest_record(product: &Product) -> String {
    let log = product.json(&["log", "list"]);
    text(&list(&log["records"]).iter().find(|record| record["inverse"].is_object()).unwrap()["id"]).into()
}

/// Starts all the commands, each in a process of its own, before it waits for any.
fn at_once<'a>(product: &Product, commands: impl Iterator<Item = Vec<&'a str>>) {
    for process in commands.map(|command| product.start(&command)).collect::<Vec<_>>() {
        let output = process.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_editable_thing_refuses_an_edit_for_an_old_revision() {
    let web = scene::web();
    let product = Product::on(&web);
    let (things, server) = (editable_things(&product), product.serve(&[]));
    let client = server.client();
    for (path, [first, mut second]) in things {
        let answer = client.send("patch", &path, first.clone());
        let (seen, tag) = (answer.ok()["revision"].as_u64().unwrap(), answer.header("etag"));
        assert_eq!(tag, format!("\"{seen}\""), "{path}");
        let guarded = client.with("if-match", tag);
        assert_eq!(guarded.send("patch", &path, second.clone()).ok()["revision"], seen + 1, "{path}");
        assert_eq!(guarded.send("patch", &path, first).refusal(), code(412, "CONFLICT"), "{path}");
        second["revision"] = seen.into();
        assert_eq!(client.send("patch", &path, second.clone()).refusal(), code(409, "CONFLICT"), "{path}");
        // The refused edits have changed nothing, or this revision would be gone too.
        second["revision"] = (seen + 1).into();
        client.send("patch", &path, second).ok();
    }
}

#[test]
fn settings_keys_and_accounts_refuse_an_edit_for_an_old_revision() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let server = product.serve(&[]);
    let client = server.client();
    let contact = |name: &str| json!({"edits": [{"key": "contact", "value": format!("{name}@example.org")}]});
    for (method, path, [first, second]) in [
        ("patch", "/api/config", ["one", "two"].map(contact)),
        ("put", "/api/secrets/OPENAI_API_KEY", ["one", "two"].map(|value| json!({"value": value}))),
        ("put", "/api/me/keys/OPENAI_API_KEY", ["one", "two"].map(|value| json!({"value": value}))),
        ("patch", "/api/users/local", [1, 2].map(|cap| json!({"monthly_tokens": cap}))),
    ] {
        let guarded = client.with("if-match", client.send(method, path, first.clone()).header("etag"));
        guarded.send(method, path, second).ok();
        assert_eq!(guarded.send(method, path, first).refusal(), code(412, "CONFLICT"), "{path}");
    }
    assert_eq!(client.get("/api/me")["user"]["monthly_tokens"], 2);

    let seen = product.json(&["config", "show"])["revision"].to_string();
    product.write("config.toml", web.config() + "interval_ms = 1\n");
    let (_, refusal) = product.failure(&["config", "unset", "contact", "--revision", &seen]);
    assert_eq!(refusal["error"]["code"], "CONFLICT", "an edit by hand counts");
}

#[test]
fn every_surface_checks_a_revision_and_none_ignores_one() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let task = product.json(&["tasks", "add", "Call"]);
    let (id, path) = (text(&task["id"]), format!("/api/tasks/{}", text(&task["id"])));
    product.json(&["tasks", "edit", id, "--description", "Ask about clay.", "--revision", "0"]);
    let (_, refusal) = product.failure(&["tasks", "edit", id, "--description", "Lost", "--revision", "0"]);
    assert_eq!(refusal["error"]["code"], "CONFLICT");
    assert_eq!(product.json(&["tasks", "edit", id, "--priority", "high"])["description"], "Ask about clay.");

    let server = product.serve(&[]);
    let client = server.client();
    let call = json!({"name": "tasks_update", "arguments": {"task": id, "title": "Lost", "revision": 1}});
    let agent = client.with("accept", "application/json, text/event-stream").with("mcp-protocol-version", "2025-06-18");
    let reply = agent.post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}));
    assert_eq!(reply["result"]["structuredContent"]["error"]["code"], "CONFLICT");

    assert_eq!(client.fetch(&path).header("etag"), "\"2\"");
    let status =
        |tag: &str, method: &str, path: &str, body| client.with("if-match", tag).send(method, path, body).status;
    assert_eq!(status("\"1\"", "delete", &path, Value::Null), 412);
    assert_eq!(status("soon", "patch", &path, json!({})), 400);
    assert_eq!(status("\"2\"", "patch", &path, json!({"revision": 1})), 400);
    assert_eq!(status("\"2\"", "post", "/api/notes", json!({"title": "A"})), 400);
    assert_eq!(["*", "W/\"2\""].map(|tag| status(tag, "patch", &path, json!({}))), [200, 200]);
    assert_eq!(client.send("patch", &path, json!({"revision": -1})).status, 400);

    let mut overrides = client.get("/api/workspace/overrides");
    overrides["expand"] = 1.into();
    let put =
        |overrides: &Value| client.send("put", "/api/workspace/overrides", json!({"overrides": overrides})).status;
    assert_eq!([put(&overrides), put(&overrides), put(&json!({"unknown": 1}))], [200, 409, 400]);

    let operation = &client.get("/api/openapi.json")["paths"]["/api/tasks/{task}"]["patch"];
    assert!(each(&operation["parameters"], "name").contains(&json!("If-Match")));
    assert!(operation["responses"]["412"].is_object() && operation["responses"]["200"]["headers"]["ETag"].is_object());
}

#[test]
fn changes_to_a_list_from_several_processes_are_all_kept() {
    let web = scene::web();
    let product = Product::on(&web);
    let names = ["1", "2", "3", "4", "5", "6", "7", "8"];
    let run = product.ask(QUESTION, &[]).id.to_string();
    at_once(&product, names.iter().map(|tag| vec!["runs", "edit", &run, "--tag", tag]));
    assert_eq!(product.latest()["tags"], json!(names));

    let points = names.map(|name| ["--point", name]).concat();
    let part = product.json(&[&["plan", "add", "checklist", "Trip"], &points[..]].concat());
    at_once(&product, names.iter().map(|point| vec!["plan", "tick", text(&part["id"]), point]));
    assert_eq!(each(&product.json(&["plan", "show"])["parts"][0]["points"], "is_done"), [true; 8]);
    let moved = json!({"part": part["id"], "marks": [{"point": 1, "text": "2", "is_done": false}]});
    assert_eq!(product.failure(&["call", "plan.update", &moved.to_string()]).1["error"]["code"], "CONFLICT");

    at_once(&product, names.iter().map(|name| vec!["knowledge", "group", name, "claim:a"]));
    assert_eq!(list(&product.json(&["knowledge", "graph"])["canvas"]["groups"]).len(), 8);

    let entity = product.json(&["knowledge", "entity", "Orlan"]);
    let edit = ["knowledge", "entity", "Orlan", "--edit", text(&entity["id"])];
    at_once(&product, names.iter().map(|alias| [&edit[..], &["--add-alias", alias]].concat()));
    assert_eq!(list(&product.json(&edit)["aliases"]).len(), 8);

    let settings = ["expand=1", "hyde=1", "writer=a", "judge=b", "planner=c"];
    at_once(&product, settings.iter().map(|setting| vec!["workspaces", "override", setting]));
    let own = product.json(&["workspaces", "override"]);
    assert!(["expand", "hyde", "writer", "judge", "planner"].iter().all(|name| !own[name].is_null()), "{own}");
}

#[test]
fn undo_refuses_to_discard_later_work_until_it_is_forced() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let id = product.json(&["tasks", "add", "Call"])["id"].clone();
    let (id, creation) = (text(&id), newest_record(&product));
    let describe = |description| {
        product.json(&["tasks", "edit", id, "--description", description]);
        newest_record(&product)
    };
    let (first, second) = (describe("First"), describe("Second"));
    for record in [&creation, &first] {
        let error = product.failure(&["log", "undo", record]).1["error"].clone();
        assert!(error["code"] == "CONFLICT" && text(&error["message"]).contains("tasks.update by local"), "{error}");
    }
    assert_eq!(product.json(&["tasks", "show", id])["description"], "Second");

    // Taken in order, each undo finds the task as its action left it.
    product.json(&["log", "undo", &second]);
    product.json(&["log", "undo", &first]);
    assert_eq!(product.json(&["tasks", "show", id])["description"], "");

    describe("Third");
    product.failure(&["log", "undo", &creation]);
    product.json(&["log", "undo", &creation, "--force"]);
    assert_eq!(product.json(&["tasks", "list"])["tasks"], json!([]));
}

#[test]
fn undo_is_refused_for_every_kind_of_thing_that_has_changed() {
    let web = scene::web();
    let product = Product::on(&web);
    let (things, server) = (editable_things(&product), product.serve(&[]));
    let client = server.client();
    let undoable = || {
        let log = client.get("/api/log?limit=200");
        let records = list(&log["records"]).iter().filter(|record| record["inverse"].is_object());
        records.map(|record| format!("/api/log/{}/undo", text(&record["id"]))).collect::<Vec<_>>()
    };
    things.iter().for_each(|(path, [first, _])| _ = client.send("patch", path, first.clone()).ok());
    let earlier = undoable();
    things.iter().for_each(|(path, [_, second])| _ = client.send("patch", path, second.clone()).ok());
    // Eight creations and eleven edits can be undone.
    assert_eq!(earlier.len(), 19);
    for undo in &earlier {
        assert_eq!(client.send("post", undo, Value::Null).refusal(), code(409, "CONFLICT"), "{undo}");
    }
    undoable().iter().filter(|undo| !earlier.contains(undo)).for_each(|undo| _ = client.post(undo, Value::Null));
    earlier[..11].iter().for_each(|undo| _ = client.post(undo, Value::Null));
    assert_eq!(client.get("/api/notes")["notes"][0]["text"], "");
}

#[test]
fn adding_under_a_name_that_is_taken_changes_nothing() {
    let web = FakeWeb::start();
    let product = Product::on(&web).with_library();
    let refused = |action: &str, input: Value| {
        assert_eq!(product.failure(&["call", action, &input.to_string()]).1["error"]["code"], "CONFLICT", "{action}");
    };
    for table in ["webhooks.team", "mcp.docs"] {
        let add = |path| json!({"table": table, "edits": [{"key": "url", "value": web.url(path)}]});
        product.call("config.add", add("/first"));
        refused("config.add", add("/second"));
    }
    let config = || std::fs::read_to_string(product.path("config.toml")).unwrap();
    assert!(config().matches("/first").count() == 2 && !config().contains("/second"));
    product.json(&["config", "set", "webhooks.team.url", &web.url("/second")]);
    assert!(config().contains("/second"));

    product.with_password(&["users", "add", "colleague"]);
    product.call("members.add", json!({"user": "colleague", "role": "editor"}));
    refused("members.add", json!({"user": "colleague", "role": "viewer"}));
    assert_eq!(each(&product.json(&["workspaces", "members"])["members"], "role"), ["editor", "owner"]);
    assert_eq!(product.json(&["workspaces", "share", "colleague", "viewer"])["members"][0]["role"], "viewer");

    product.json(&["items", "add", "--collection", "filters", "--note", "Mine"]);
    refused(
        "items.edit",
        json!({"add": [{"target": {"kind": "collection", "collection": "filters"}, "note": "Yours"}]}),
    );
    product.call("entities.create", json!({"name": "Orlan"}));
    refused("entities.create", json!({"name": "Orlan", "note": "A plant"}));
}

#[test]
fn ticks_are_each_persons_own_and_reach_backups_and_the_checklist() {
    let web = scene::web();
    let product = Product::on(&web);
    let run = product.ask(QUESTION, &[]);
    let (id, claim) = (run.id.as_str(), run.claims[0].id.as_str());
    product.json(&["runs", "tick", id, claim]);
    assert_eq!(product.failure(&["runs", "tick", id, "c999"]).1["error"]["code"], "NOT_FOUND");
    product.with_password(&["users", "add", "reviewer"]);
    product.json(&["workspaces", "share", "reviewer", "viewer"]);
    let server = product.serve(&["--accounts"]);
    let (reviewer, path) = (server.log_in("reviewer"), format!("/api/runs/{id}/ticks"));
    let ticked_by = |change: Value| each(&reviewer.send("patch", &path, change).ok()["ticks"], "by");
    assert_eq!(ticked_by(json!({"untick": [claim]})), ["local"]);
    assert_eq!(ticked_by(json!({"tick": [claim]})), ["local", "reviewer"]);

    let token = reviewer.post("/api/tokens", json!({"name": "reads", "scope": "read"}));
    let reader = server.client().with("authorization", &format!("Bearer {}", text(&token["secret"])));
    assert_eq!(reader.send("patch", &path, json!({"untick": [claim]})).refusal(), code(403, "FORBIDDEN"));

    product.text(&["backup", "backup.zip"]);
    let restored = Product::on(&web);
    restored.text(&["restore", product.path("backup.zip").to_str().unwrap()]);
    assert_eq!(restored.json(&["runs", "tick", id]), reader.get(&path));
    let checklist = restored.text(&["export", id, "--format", "checklist"]);
    assert_eq!(checklist.matches("- [x] ").count(), 1, "{checklist}");
    assert!(["local", "reviewer"].iter().all(|name| checklist.contains(&format!("  - Ticked by {name}, 20"))));
}

#[test]
fn a_record_of_an_earlier_release_is_undone_only_by_force() {
    let product = Product::on_sqlite(&FakeWeb::start());
    let folder = std::fs::File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-6/data.zip"));
    zip::ZipArchive::new(folder.unwrap()).unwrap().extract(product.path("")).unwrap();
    let creation = newest_record(&product);
    assert_eq!(product.failure(&["log", "undo", &creation]).1["error"]["code"], "CONFLICT");
    assert_eq!(product.json(&["log", "undo", &creation, "--force"])["undone"]["action"], "tasks.create");
}

#[test]
fn rewriting_a_checklist_keeps_the_ticks_of_the_points_that_stay() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let part = product.json(&["plan", "add", "checklist", "Trip", "--point", "a", "--point", "b", "--point", "c"]);
    let id = text(&part["id"]);
    product.json(&["plan", "tick", id, "2"]);
    product.json(&["plan", "tick", id, "3"]);
    let edited = product.json(&["plan", "edit", id, "--point", "b", "--point", "a", "--point", "d"]);
    assert_eq!(each(&edited["points"], "text"), ["b", "a", "d"]);
    assert_eq!(each(&edited["points"], "is_done"), [true, false, false]);
}

#[test]
fn adding_a_known_entity_fails_if_its_kind_or_an_alias_would_be_lost() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let add = ["knowledge", "entity", "Acme"];
    let known = product.json(&[&add[..], &["--alias", "AC"]].concat());
    assert_eq!(product.json(&[&add[..], &["--alias", "AC"]].concat())["id"], known["id"]);
    for more in [["--kind", "person"], ["--alias", "ZZ"]] {
        assert_eq!(product.failure(&[&add[..], &more[..]].concat()).1["error"]["code"], "CONFLICT");
    }
}
