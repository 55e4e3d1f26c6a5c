//! The limits that the manual states, each at its edge and one past it.

use researchx_testkit::scene::{self, QUESTION};
use serde_json::{Value, json};

use crate::client::Client;
use crate::harness::{Product, text};

/// Of `length` characters, most of them wider than a byte.
fn words(length: usize) -> String {
    "été ".chars().cycle().take(length - 1).chain(['é']).collect()
}

/// A refusal must be the caller's fault, and name the limit.
fn assert_edge(client: &Client, route: &str, most: usize, body: impl Fn(usize) -> Value) {
    let (method, path) = route.split_once(' ').unwrap();
    let send = |size: usize| client.send(method, &path.replace("{}", &size.to_string()), body(size));
    let (at, past) = (send(most), send(most + 1));
    assert_eq!(at.status, 200, "{route} at {most}: {}", at.text());
    let told = past.json()["error"].to_string().replace(',', "");
    assert!(
        (400..500).contains(&past.status) && told.contains(&most.to_string()),
        "{route} past {most}: {}",
        past.text()
    );
}

#[test]
fn what_people_type_is_taken_up_to_its_limit() {
    let web = scene::web();
    let product = Product::on(&web).with_library();
    let run = format!("/api/runs/{}", product.ask(QUESTION, &[]).id);
    let server = product.serve(&[]);
    let client = server.client();
    let chat = format!("post /api/chats/{}/messages", text(&client.post("/api/chats", json!({}))["id"]));
    let (edit, note) = (format!("patch {run}"), format!("post {run}/notes"));
    for (route, field, most, rest) in [
        ("post /api/runs", "question", 4_000, json!({"dials": {"oversight": "plan"}})),
        (&edit, "topic", 200, json!({})),
        (&note, "text", 10_000, json!({})),
        ("post /api/tasks", "title", 300, json!({})),
        ("post /api/tasks", "description", 20_000, json!({"title": "t"})),
        ("post /api/notes", "text", 200_000, json!({"title": "t"})),
        (&chat, "text", 4_000, json!({})),
        ("post /api/users", "password", 256, json!({"name": "someone"})),
    ] {
        assert_edge(&client, route, most, |size| {
            let mut body = rest.clone();
            body[field] = words(size).into();
            body
        });
    }
    assert_edge(&client, &edit, 20, |count| json!({"tags": (0..count).map(|n| n.to_string()).collect::<Vec<_>>()}));
    assert_edge(&client, &edit, 40, |size| json!({"tags": ["é".repeat(size)]}));
    assert_edge(&client, "get /api/runs?limit={}", 1_000, |_| Value::Null);
    assert_edge(&client, "post /api/search/library", 8_000, |size| json!({"query": "a".repeat(size)}));
    assert_edge(&client, "post /api/search/library", 1_000, |limit| json!({"query": "lead", "limit": limit}));
    assert_edge(
        &client,
        "patch /api/config",
        8,
        |most| json!({"edits": [{"key": "library.max_hyde", "value": most.to_string()}]}),
    );
    (1..200).for_each(|_| drop(client.post("/api/schedules", json!({"question": "q", "cron": "0 0 1 1 *"}))));
    assert_edge(&client, "post /api/schedules", 200, |_| json!({"question": "q", "cron": "0 0 1 1 *"}));
    let add = |size: usize| product.output(&["library", "add", "docs/cost.md", "--collection", &"c".repeat(size)]);
    assert!(add(64).status.success() && String::from_utf8_lossy(&add(65).stderr).contains("64"));
}

#[test]
fn bodies_and_files_are_taken_up_to_their_limits() {
    let product = Product::on(&scene::web());
    let server = product.serve(&[]);
    let client = server.client();
    let padded = |start: &str, size: usize| [start.as_bytes(), &vec![b' '; size - start.len()]].concat();
    for (path, start, mib) in [("/api/tasks", r#"{"title": "t"}"#, 16), ("/api/uploads?name=a.txt", "a", 64)] {
        client.with("content-type", "application/json").send_bytes("post", path, padded(start, mib << 20)).ok();
        // It is refused by its stated length, before any of it is sent.
        let past = client.with("content-length", &((mib << 20) + 1).to_string()).open("POST", path).until("{");
        assert!(past.contains(" 413 ") && past.contains(&format!("{mib} MiB")), "{past}");
    }
    for (size, is_taken) in [(1 << 20, true), ((1 << 20) + 1, false)] {
        product.write("config.toml", padded("#", size));
        let output = product.output(&["tasks", "list"]);
        assert!(
            output.status.success() == is_taken
                && String::from_utf8_lossy(&output.stderr).contains("1 MiB") != is_taken
        );
    }
}
