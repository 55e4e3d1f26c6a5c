//! A server with accounts: who may do and see what.

use researchx_app::{Access, Descriptor, Shape, registry};
use researchx_core::Role;
use researchx_testkit::model::FakeModel;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::client::{Client, PASSWORD, Served, code, each, path_of};
use crate::harness::Product;

/// The personal workspace belongs to `owner`, an administrator. `viewer` may look at it, and `outsider` may not.
fn team(product: &Product) -> Served {
    product.with_password(&["users", "update", "local", "--name", "owner", "--password"]);
    ["viewer", "outsider"].iter().for_each(|name| product.with_password(&["users", "add", name]));
    product.json(&["workspaces", "share", "viewer", "viewer"]);
    product.serve(&["--accounts"])
}

fn token(server: &Served, user: &Client, request: Value) -> Client {
    server
        .client()
        .with("authorization", &format!("Bearer {}", user.post("/api/tokens", request)["secret"].as_str().unwrap()))
}

#[test]
fn every_action_is_walked_as_a_stranger_a_viewer_and_a_non_member() {
    let web = scene::web();
    let product = Product::on(&web);
    let run = product.ask(QUESTION, &[]);
    let id = run.id.as_str();
    product.write("notes/a.md", "# Tessel\n\nOur notes on the Tessel filter.");
    product.json(&["library", "add", "notes", "--collection", "notes"]);
    product.text(&["export", id]);
    let (task, export) = (product.json(&["tasks", "add", "--run", id]), product.json(&["runs", "exports", id]));
    let server = team(&product);
    let record = product.json(&["log", "list"])["records"][0]["id"].clone();
    let chat = product.chat(QUESTION, &[]);
    let note = product.json(&["notes", "add", "Tessel"]);
    let part = product.json(&["plan", "add", "milestone", "Tessel"]);
    let schedule = product.json(&["schedules", "add", QUESTION, "--cron", "@yearly"]);
    let watch = product.json(&["watches", "add", "Tessel", "--for", "library", "--cron", "@yearly"]);
    let known = product.json(&["knowledge", "list"]);
    let review = product.json(&["reviews", "create", QUESTION]);
    let real = json!({
        "chat": chat["chat"], "turn": chat["id"], "note": note["id"], "part": part["id"], "schedule": schedule["id"],
        "watch": watch["id"], "claim": known["claims"][0]["id"], "entity": known["entities"][0]["id"],
        "id": id, "source": "s1", "sha256": run.sources[0].sha256, "collection": "notes", "task": task["id"],
        "export": export["exports"][0]["id"], "record": record, "review": review["id"],
    });
    let attempt = |client: &Client, action: &Descriptor| {
        let value = |name: &str| real[name].as_str().unwrap_or("x");
        let path = action
            .route
            .parameters()
            .fold(action.route.path.to_owned(), |path, name| path.replace(&format!("{{{name}}}"), value(name)));
        let answer = client.with("accept", "application/json").send(
            action.route.method.as_str(),
            &format!("/api{path}"),
            Value::Null,
        );
        assert!(answer.status < 500, "{}: {}", action.name, answer.text());
        answer
    };
    let over_mcp = |client: &Client, action: &Descriptor| {
        let call =
            json!({"name": action.tool.map_or(action.name.replace('.', "_"), String::from), "arguments": {"id": id}});
        let client =
            client.with("accept", "application/json, text/event-stream").with("mcp-protocol-version", "2025-06-18");
        client.send(
            "post",
            "/mcp?tools=all",
            json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}),
        )
    };
    let code_over_mcp =
        |client, action| over_mcp(client, action).ok()["result"]["structuredContent"]["error"]["code"].clone();
    let [viewer, outsider] = ["viewer", "outsider"].map(|name| server.log_in(name));
    let [viewer, intruder] = [&viewer, &outsider].map(|client| client.with("x-workspace", "personal"));
    let state = || ["runs", "tasks", "library"].map(|noun| product.json(&[noun, "list"]));
    let before = state();

    for action in registry().iter().filter(|action| action.access != Access::Anyone) {
        let name = action.name;
        assert_eq!(attempt(&server.client(), action).refusal(), code(401, "UNAUTHORIZED"), "{name}");
        assert_eq!(over_mcp(&server.client(), action).status, 401, "{name}");
        if action.route.shape == Shape::LogOut {
            continue;
        }
        if matches!(action.access, Access::User | Access::Member(Role::Viewer)) {
            assert!(![401, 403].contains(&attempt(&viewer, action).status), "{name}");
        } else {
            assert_eq!(attempt(&viewer, action).refusal(), code(403, "FORBIDDEN"), "{name}");
            assert_eq!(code_over_mcp(&viewer, action), "FORBIDDEN", "{name}");
        }
        if let Access::Member(_) = action.access {
            assert_eq!(attempt(&intruder, action).refusal(), code(404, "NOT_FOUND"), "{name}");
            assert_eq!(code_over_mcp(&intruder, action), "NOT_FOUND", "{name}");
        }
        // In a workspace of their own, nothing of the other is found either.
        let answer = attempt(&outsider, action);
        assert!(!answer.text().contains("Tessel"), "{name}: {}", answer.text());
        if ["/runs/{id}", "/chats/{chat}", "/reviews/{review}", "/snapshots"]
            .iter()
            .any(|start| action.route.path.starts_with(start))
        {
            assert_eq!(answer.refusal(), code(404, "NOT_FOUND"), "{name}");
        }
    }
    assert_eq!(state(), before);
    assert_eq!(each(&viewer.get("/api/search?query=tessel")["runs"], "run"), [id]);
    assert!(!outsider.get("/api/search?query=tessel").to_string().contains("Tessel"));
    let holders =
        |client: &Client| client.get(&format!("/api/whereabouts?id={id}&collection=notes"))["workspaces"].clone();
    assert_eq!([holders(&viewer), holders(&outsider)], [json!(["personal"]), json!([])]);
    assert!(outsider.stream(&format!("/api/runs/{id}")).rest().contains(" 404 "));
    assert_eq!(outsider.send("post", "/api/tasks", json!({"evidence": {"run": id}})).refusal().0, 404);
    assert_eq!(outsider.fetch(&format!("/api/diff?before={id}&after={id}")).refusal().0, 404);
}

#[test]
fn a_server_that_others_can_reach_needs_an_account() {
    let product = Product::on(&FakeWeb::start());
    for options in [["--host", "0.0.0.0"], ["--accounts", "--open"]] {
        let (_, refusal) = product.failure(&[&["serve", "--port", "0"], &options[..]].concat());
        assert_eq!(refusal["error"]["code"], "MISSING_CREDENTIALS");
    }
}

#[test]
fn logins_are_throttled_and_sessions_end() {
    let product = Product::on_sqlite(&FakeWeb::start());
    let server = team(&product);
    let log_in = |client: Client, name, password| {
        client.send("post", "/api/session", json!({"name": name, "password": password}))
    };
    let answer = log_in(server.client().with("x-forwarded-proto", "https"), "Viewer", PASSWORD);
    assert!(["HttpOnly", "SameSite=Strict", "Secure"].iter().all(|flag| answer.header("set-cookie").contains(flag)));
    assert!(!answer.text().contains("rx_"));
    assert_eq!(
        log_in(server.client(), "nobody", PASSWORD).json(),
        log_in(server.client(), "owner", "planted guess").json()
    );
    let statuses = [(); 6].map(|()| log_in(server.client(), "outsider", "planted guess").status);
    assert_eq!((statuses, log_in(server.client(), "outsider", PASSWORD).status), ([401, 401, 401, 401, 401, 429], 429));
    product.with_password(&["users", "update", "outsider", "--password"]);
    assert_eq!(log_in(server.client(), "outsider", PASSWORD).status, 200);

    let [first, second] = [(); 2].map(|()| server.log_in("viewer"));
    assert_eq!(first.send("patch", "/api/me", json!({"password": "a planted new one"})).refusal().0, 400);
    first.send("patch", "/api/me", json!({"password": "a planted new one", "current_password": PASSWORD})).ok();
    assert_eq!([first.fetch("/api/me").status, second.fetch("/api/me").status], [200, 401]);
    assert!(first.send("delete", "/api/session", Value::Null).header("set-cookie").contains("Max-Age=0"));
    assert_eq!(first.fetch("/api/me").status, 401);
    let stored = ["researchx.db", "researchx.db-wal"].map(|name| std::fs::read(product.path(name)).unwrap()).concat();
    let stored = String::from_utf8_lossy(&stored);
    assert!(
        stored.contains("$argon2id$") && ["planted", PASSWORD, "rx_"].iter().all(|secret| !stored.contains(secret))
    );
}

#[test]
fn a_token_has_no_more_than_its_scope_and_its_user() {
    let product = Product::on(&FakeWeb::start());
    let server = team(&product);
    let owner = server.log_in("owner");
    let other = owner.post("/api/workspaces", json!({"name": "Other"}));
    let tries = |client: &Client| {
        let answers = [
            client.fetch("/api/tasks?workspace=personal"),
            client.send("post", "/api/tasks", json!({"title": "A task"})),
            client.send("patch", "/api/users/viewer", json!({})),
            client.send("post", "/api/tokens", json!({"name": "more", "scope": "full"})),
        ];
        answers.map(|answer| answer.status)
    };
    let scoped = |scope| token(&server, &owner, json!({"name": scope, "scope": scope}));
    assert_eq!(
        ["read", "write", "full"].map(|scope| tries(&scoped(scope))),
        [[200, 403, 403, 403], [200, 200, 403, 403], [200, 200, 200, 403]]
    );
    let confined = token(&server, &owner, json!({"name": "one", "scope": "full", "workspace": other["id"]}));
    assert_eq!(tries(&confined), [404, 200, 403, 403]);
    owner
        .send(
            "delete",
            &format!("/api/tokens/{}", owner.get("/api/tokens")["tokens"][0]["id"].as_str().unwrap()),
            Value::Null,
        )
        .ok();
    assert_eq!(tries(&confined), [401; 4]);

    let viewers = token(&server, &server.log_in("viewer"), json!({"name": "mine", "scope": "full"}))
        .with("x-workspace", "personal");
    assert_eq!(tries(&viewers), [200, 403, 403, 403]);
    product.json(&["users", "update", "viewer", "--disabled", "true"]);
    assert_eq!(tries(&viewers), [401; 4]);
}

#[test]
fn a_remote_caller_uploads_files_and_never_names_a_path() {
    let product = Product::on(&FakeWeb::start());
    let server = team(&product);
    let owner = server.log_in("owner");
    product.write("private.pdf", researchx_testkit::pdf::with_pages(&["The planted words of a private file."]));
    let private = product.path("private.pdf").display().to_string();
    let upload = |client: &Client, name: &str, text: &str| {
        client.send_bytes("post", &format!("/api/uploads?name={name}"), text).ok()["file"].clone()
    };
    let notes = upload(&owner, "../notes.md", scene::PAGES[0].2[0]);
    let run = path_of(&owner.post("/api/runs", json!({"question": QUESTION, "documents": [notes], "approve": true})));
    assert!(owner.reaches(&run, "completed")["summary"].as_str().unwrap().contains("94%"));

    let named = [
        ("/api/runs".into(), json!({"question": QUESTION, "documents": [private]})),
        ("/api/runs".into(), json!({"question": QUESTION, "method": "systematic-review", "records": [private]})),
        (format!("{run}/sources"), json!({"add": [private]})),
        ("/api/audits".into(), json!({"path": private})),
        ("/api/audits".into(), json!({"text": "A claim.", "documents": ["."]})),
        ("/api/checks".into(), json!({"path": private})),
        ("/api/extractions".into(), json!({"path": private})),
        ("/api/bundles/verify".into(), json!({"path": private})),
        (
            "/api/screenings".into(),
            json!({"path": upload(&owner, "a.csv", "title\nLead"), "question": "Why?", "decisions": private}),
        ),
        ("/api/library/c/sources".into(), json!({"sources": [format!("file://{private}")]})),
    ];
    for (path, input) in named {
        assert_eq!(owner.send("post", &path, input.clone()).refusal(), code(403, "FORBIDDEN"), "{path} {input}");
    }
    let setting = json!({"edits": [{"key": "secrets.env_file", "value": private}]});
    assert_eq!(owner.send("patch", "/api/config", setting).refusal().0, 403);
    for file in [
        json!("upload:../../private.pdf"),
        json!("upload:/../../private.pdf"),
        upload(&server.log_in("outsider"), "a.txt", "Theirs."),
    ] {
        assert_eq!(owner.send("post", "/api/extractions", json!({"path": file})).refusal().0, 404, "{file}");
    }

    // Nor may a file that is uploaded name one.
    let bibliography = format!("TY  - JOUR\nTI  - A paper\nAB  - Its abstract.\nL1  - {private}\nER  - \n");
    assert_eq!(owner.send_bytes("post", "/api/library/c/files?name=a.ris", bibliography).ok()["added"], 1);
    let audit =
        owner.post("/api/audits", json!({"text": format!("The planted words are of a [private file]({private}).")}));
    assert_eq!(owner.reaches(&path_of(&audit), "completed")["sources"], json!([]));
}

#[test]
fn each_user_has_their_own_keys_and_sees_only_chat_models() {
    let (web, model) = (scene::web(), FakeModel::start(scene::scholar));
    model.list(&["test", "text-embedding-3-small", "whisper-1"]);
    let product = Product::on(&web).with_model(&model).env("RESEARCHX_API_KEY", "the-shared-key");
    let server = team(&product);
    let [one, other] = ["viewer", "outsider"].map(|name| server.log_in(name));
    one.send("put", "/api/me/keys/RESEARCHX_API_KEY", json!({"value": "a-private-key"})).ok();
    assert_eq!(one.send("put", "/api/me/keys/BAO_TOKEN", json!({"value": "x"})).refusal().0, 404);
    for (client, key) in [(&one, "a-private-key"), (&other, "the-shared-key")] {
        let earlier = model.calls().len();
        client.reaches(&client.start(QUESTION), "completed");
        let used: Vec<_> = model.calls()[earlier..].iter().map(|call| call.authorization.clone().unwrap()).collect();
        assert!(!used.is_empty() && used.iter().all(|used| used.ends_with(key)), "{used:?}");
    }
    assert_eq!(other.get("/api/models/chat")["providers"][0]["models"], json!(["test"]));
    assert!(!product.json(&["log", "list", "--installation"]).to_string().contains("a-private-key"));
}

#[test]
fn a_renamed_user_keeps_everything_and_the_log_names_the_real_actor() {
    let web = scene::web();
    let product = Product::on(&web);
    let server = team(&product);
    let (owner, colleague) = (server.log_in("owner"), server.log_in("viewer").with("x-workspace", "Personal"));
    owner.send("put", "/api/workspace/members/viewer", json!({"role": "editor"})).ok();
    let promotion = owner.get("/api/log?limit=1")["records"][0]["id"].as_str().unwrap().to_owned();
    let run = colleague.with("x-actor", "owner").start(QUESTION);
    colleague.send("patch", "/api/me", json!({"name": "renamed"})).ok();
    assert_eq!(server.log_in("renamed").reaches(&run, "completed")["owner"], "renamed");
    let record = owner.get("/api/log")["records"][0].clone();
    assert_eq!(["actor", "via", "action"].map(|field| record[field].clone()), ["renamed", "http", "runs.create"]);

    let may_undo = |client: &Client| {
        let log = client.get("/api/log");
        let record = log["records"].as_array().unwrap().iter().find(|record| record["id"] == promotion).unwrap();
        assert_eq!(record["subject"], "viewer");
        record["may_undo"] == true
    };
    assert!(may_undo(&owner) && !may_undo(&colleague));
    assert_eq!(colleague.send("post", &format!("/api/log/{promotion}/undo"), Value::Null).refusal().0, 403);
    owner.post(&format!("/api/log/{promotion}/undo"), Value::Null);
    assert_eq!(colleague.send("delete", &run, Value::Null).refusal().0, 403);
    assert_eq!(owner.send("delete", "/api/workspace/members/owner", Value::Null).refusal().0, 409);
    owner.send("delete", "/api/workspace/members/renamed", Value::Null).ok();
    assert_eq!(server.log_in("renamed").fetch(&run).refusal().0, 404);
}
