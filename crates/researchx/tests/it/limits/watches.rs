//! How much one check of a watch looks at.

use researchx_testkit::web::{FakePaper, FakeWeb};
use serde_json::{Value, json};

use super::{sentence, shelve, warns};
use crate::harness::{Product, list, text};

/// Adds a watch for `news`, and gives a way to check it.
fn watch(product: &Product, news: &str) -> impl Fn() -> Value {
    let watch = product.json(&["watches", "add", "Tessel filter", "--for", news]);
    move || product.json(&["watches", "check", text(&watch["id"])])
}

fn hits(checked: &Value) -> usize {
    list(&checked["hits"]).len()
}

#[test]
fn a_check_reads_five_hundred_new_documents_and_the_next_goes_on() {
    for count in [500, 501] {
        let web = FakeWeb::start();
        let product = Product::on(&web);
        let check = watch(&product, "library");
        let other = |n: usize| format!("{}\n", json!({"id": n.to_string(), "text": format!("Well {n} is deep.")}));
        product.write("others.jsonl", (0..499).map(other).collect::<String>());
        product.json(&["library", "add", "others.jsonl", "--collection", "sites"]);
        shelve(&product, 499..count);
        let told = [check(), check()].map(|checked| (hits(&checked), warns(&checked, "Only 500 new documents")));
        assert_eq!(told, [(1, count > 500), (count - 500, false)], "{count}");
    }
}

#[test]
fn a_check_reads_ten_pages_among_the_best_ten_of_each_kind() {
    let web = FakeWeb::start();
    let product = Product::on(&web);
    product.write("config.toml", web.config_with(&["searxng", "openalex"]) + "interval_ms = 0\n");
    let check = watch(&product, "results");
    check();
    (0..11).for_each(|n| drop(web.page(&format!("/{n}"), "Tessel filter", &[&sentence(n)])));
    web.paper(FakePaper::new("10.5555/tessel", "Tessel filter", &sentence(11)));
    assert_eq!([check(), check(), check()].each_ref().map(hits), [10, 1, 0]);
}

#[test]
fn a_check_looks_again_at_the_newest_forty_sources() {
    for count in [40, 41] {
        let web = FakeWeb::start();
        let product = Product::on(&web);
        let check = watch(&product, "library,changes");
        shelve(&product, 0..count);
        assert_eq!(hits(&check()), count);
        product.json(&["library", "remove", "sites", "from-0.jsonl"]);
        let checked = check();
        assert_eq!((hits(&checked), warns(&checked, "Only the newest 40 of")), (40, count > 40));
    }
}
