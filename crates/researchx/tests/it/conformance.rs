//! The server against other people's clients.

use std::path::Path;

use researchx_testkit::scene::{self, QUESTION};
use serde_json::Value;

use crate::harness::{BINARY, Product, has_program};

#[test]
fn the_official_mcp_client_researches_over_both_transports_with_and_without_a_handshake() {
    if !has_program("mcp", "the official MCP client") {
        return;
    }
    let web = scene::web();
    let product = Product::on(&web);
    let ask = |mode, target: &[&str]| {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scripts/mcp_client.py");
        let output = product.program("python3").arg(script).args([mode, QUESTION]).args(target).output().unwrap();
        let reply: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)));
        assert_eq!(reply["protocol"].as_str().unwrap() >= "2026-07-28", mode == "auto", "{}", reply["protocol"]);
        assert!(reply["result"]["content"][0]["text"].as_str().unwrap().contains("94%"), "{reply:#}");
        assert_eq!(reply["result"]["structuredContent"]["status"], "completed");
    };
    ["auto", "legacy"].into_iter().for_each(|mode| ask(mode, &[BINARY, "mcp"]));
    let server = product.serve(&[]);
    ["auto", "legacy"].into_iter().for_each(|mode| ask(mode, &[&format!("{}/mcp", server.url)]));
}

#[test]
fn schemathesis_finds_no_server_error_and_no_reply_outside_the_schema() {
    if !has_program("schemathesis", "Schemathesis") {
        return;
    }
    let web = scene::web();
    // A token cannot name a path, and any address that is made up leads to the fake web.
    let product = Product::on(&web).env("ALL_PROXY", web.url("")).env("NO_PROXY", "127.0.0.1");
    let run = product.ask(QUESTION, &["--method", "deep-report"]);
    let task = product.json(&["tasks", "add", "--run", run.id.as_str()]);
    product.write("notes/a.md", "# Notes\n\nOn the Tessel filter.");
    product.json(&["library", "add", "notes", "--collection", "notes"]);
    let token = product.json(&["tokens", "create", "fuzz", "--scope", "full"])["secret"].as_str().unwrap().to_owned();
    let chat = product.chat(QUESTION, &[])["chat"].clone();
    let known = format!(
        "[parameters]\n\"path.chat\" = {chat}\n\"path.id\" = \"{}\"\n\"path.source\" = \"s1\"\n\"path.task\" = {}\n\"path.collection\" = \"notes\"\n\
         \"header.x-workspace\" = \"personal\"\n\"query.workspace\" = \"personal\"\n\"query.wait_ms\" = 0\n",
        run.id, task["id"]
    );
    product.write("schemathesis.toml", known);
    let server = product.serve(&[]);
    // These would change where the server connects to, use the machine's keyring, or take the test's own data away.
    let left_out = "^(config.set|providers.find|models.pull|secrets.(set|delete)|(runs|tasks|library|chats|workspaces).delete|chats.promote)$";
    let output = product
        .program("schemathesis")
        .args(["run", &format!("{}/api/openapi.json", server.url), "--exclude-operation-id-regex", left_out])
        .args(["--header", &format!("Authorization: Bearer {token}"), "--header", "Accept: application/json"])
        .args([
            "--checks",
            "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance",
        ])
        .args(["--phases", "fuzzing", "--max-examples", "10", "--seed", "1", "--request-timeout", "120"])
        .args(["--suppress-health-check", "all", "--no-color"])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}
