//! The tools, over standard input and output.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::{FakeWeb, Fault};
use serde_json::{Value, json};

use crate::client::each;
use crate::harness::{BINARY, Product};

pub(crate) struct Agent(Child, BufReader<ChildStdout>);

impl Agent {
    pub(crate) fn of(product: &Product, options: &[&str]) -> Self {
        let mut process = product.program(BINARY).arg("mcp").args(options).stdin(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        Self(process, output)
    }

    fn request(&mut self, method: &str, mut params: Value) -> Value {
        params["_meta"] = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
        writeln!(
            self.0.stdin.as_mut().unwrap(),
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The text and the details.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> (String, Value) {
        let reply = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}"));
        (text.into(), reply["result"]["structuredContent"].clone())
    }

    pub(crate) fn leave(mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success());
    }
}

#[test]
fn an_agent_starts_waits_for_lists_and_cancels_runs() {
    let web = scene::web();
    web.fault("/trial", Fault::Hang);
    let product = Product::on(&web).set("fetch.timeout_seconds", 100);
    let mut agent = Agent::of(&product, &[]);
    let (text, slow) = agent.call("research_run", json!({"question": QUESTION, "max_wait_ms": 200}));
    assert!(text.contains("research_get") && slow["next"].to_string().contains("research_get"), "{text}");
    let (_, unwanted) = agent.call("research_run", json!({"question": QUESTION, "wait_for_completion": false}));
    assert_eq!(agent.call("research_cancel", json!({"id": unwanted["id"]})).1["status"], "cancelled");
    agent.leave();

    web.heal("/trial");
    let mut agent = Agent::of(&product, &[]);
    let (text, run) = agent.call("research_get", json!({"id": slow["id"], "wait_for_completion": true}));
    assert!(text.contains("94%") && text.contains(run["report"].as_str().unwrap().trim_end()), "{text}");
    assert!(run.to_string().len() < text.len() + 1_500, "{run}");
    let whole = agent.call("research_get", json!({"id": slow["id"], "detail": "full"})).1;
    assert_eq!(whole, product.json(&["runs", "show", slow["id"].as_str().unwrap()]));
    assert!(agent.call("research_get", json!({"id": slow["id"], "detail": true})).0.contains("INVALID_INPUT"));
    assert_eq!(agent.call("research_list", json!({"status": ["completed"]})).0.lines().count(), 1);
    assert!(agent.call("tasks_create", json!({"evidence": {"run": run["id"]}})).0.contains("1 attachment"));
    let pairs = json!([{"claim": "It removed 72% of lead.", "source": "It removed 94% of lead."}]);
    assert_eq!(agent.call("check", json!({"pairs": pairs})).1["result"][0]["verdict"], "contradicted");
    let report = format!("The Tessel filter removed 94% of lead from drinking water ([trial]({})).", web.url("/trial"));
    assert_eq!(
        agent.call("audit", json!({"text": report, "detail": "full"})).1["sources"][0]["url"],
        web.url("/trial")
    );
    assert_eq!(product.json(&["log", "list"])["records"][0]["via"], "mcp");
    agent.leave();
}

#[test]
fn other_actions_are_tools_on_request_and_a_missing_set_up_is_explained() {
    let product = Product::on(&FakeWeb::start()).set("features.research", false);
    let mut usual = Agent::of(&product, &[]);
    let names = each(&usual.request("tools/list", json!({}))["result"]["tools"], "name");
    assert!(names.contains(&json!("library_search")) && !names.contains(&json!("runs_stats")), "{names:?}");
    assert_eq!(usual.request("tools/call", json!({"name": "runs_stats"}))["error"]["code"], -32602);
    let (text, details) = usual.call("research_run", json!({"question": QUESTION}));
    assert!(
        text.contains("`config_set` (features.research = true") && details["setup"]["available"] == false,
        "{text}"
    );
    usual.leave();

    let mut wider = Agent::of(&product, &["--tools", "runs_stats"]);
    assert_eq!(wider.call("runs_stats", json!({})).1["counts"]["queued"], 0);
    wider.leave();
}
