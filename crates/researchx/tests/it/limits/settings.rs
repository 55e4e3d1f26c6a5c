//! The ranges of what `config.toml` holds.

use researchx_testkit::web::FakeWeb;
use serde_json::json;

use super::words;
use crate::harness::Product;

#[test]
fn a_setting_is_taken_at_each_end_of_its_range_and_not_beyond() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let server = product.serve(&[]);
    for (key, end, beyond, range) in [
        ("library.max_expand", "8", "9", "limit of 8"),
        ("library.max_hyde", "8", "9", "limit of 8"),
        ("model.context_tokens", "2048", "2047", "at least 2048"),
        ("model.concurrency", "1", "0", "from 1 to 256"),
        ("model.concurrency", "256", "257", "from 1 to 256"),
        ("model.timeout_seconds", "1", "0", "from 1 to 86400"),
        ("model.timeout_seconds", "86400", "86401", "from 1 to 86400"),
        ("memory.least_similarity", "0", "-0.01", "from 0 to 1"),
        ("memory.least_similarity", "1", "1.01", "from 0 to 1"),
    ] {
        let set =
            |value| server.client().send("patch", "/api/config", json!({"edits": [{"key": key, "value": value}]}));
        set(end).ok();
        let refused = set(beyond);
        assert!(refused.status == 400 && refused.text().contains(range), "{key} = {beyond}: {}", refused.text());
    }
}

#[test]
fn an_agents_prompt_is_taken_up_to_its_limit() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let write =
        |size| product.write("config.toml", format!("{}[[agents.writer]]\nprompt = \"{}\"", web.config(), words(size)));
    write(4_000);
    product.json(&["agents", "list"]);
    write(4_001);
    assert!(product.failure(&["agents", "list"]).1.to_string().contains("limit of 4000 characters"));
}
