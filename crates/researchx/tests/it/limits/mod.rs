//! Limits that the manual states, each at its edge and one past it. Those that are too large or too slow for a test
//! are in `benchmarks/edges.py` and `benchmarks/capacity.py`.

mod chats;
mod files;
mod requests;
mod runs;
mod settings;
mod watches;

use std::ops::Range;

use serde_json::{Value, json};

use crate::client::{Answer, Client};
use crate::harness::Product;

/// Of `length` characters, most of them wider than a byte.
fn words(length: usize) -> String {
    "été ".chars().cycle().take(length - 1).chain(['é']).collect()
}

fn assert_edge(client: &Client, route: &str, most: usize, body: impl Fn(usize) -> Value) {
    let (method, path) = route.split_once(' ').unwrap();
    assert_edge_of(route, most, |size| client.send(method, &path.replace("{}", &size.to_string()), body(size)));
}

/// A refusal must be the caller's fault, and name the limit.
fn assert_edge_of(what: &str, most: usize, send: impl Fn(usize) -> Answer) {
    let (at, past) = (send(most), send(most + 1));
    assert_eq!(at.status, 200, "{what} at {most}: {}", at.text());
    let told = past.json()["error"].to_string().replace(',', "");
    assert!(
        (400..500).contains(&past.status) && told.contains(&most.to_string()),
        "{what} past {most}: {}",
        past.text()
    );
}

/// A sentence on the scene's subject, with enough made-up words to be no copy of another.
fn sentence(number: usize) -> String {
    let mut random = fastrand::Rng::with_seed(number as u64);
    let [a, b, c, d, e] = [(); 5].map(|()| (0..7).map(|_| random.lowercase()).collect::<String>());
    format!("The Tessel filter removed lead from {a} {b} water at {c} {d} {e}.")
}

/// Writes a file with a record for each of `numbers`, and gives its name.
fn records(product: &Product, numbers: Range<usize>) -> String {
    let name = format!("from-{}.jsonl", numbers.start);
    let line = |n: usize| format!("{}\n", json!({"id": n.to_string(), "title": sentence(n), "text": sentence(n)}));
    product.write(&name, numbers.map(line).collect::<String>());
    name
}

/// Adds those records to the collection `sites`.
fn shelve(product: &Product, numbers: Range<usize>) {
    product.json(&["library", "add", &records(product, numbers), "--collection", "sites"]);
}

/// Whether a turn, a check or an export has a warning with `words`.
fn warns(output: &Value, words: &str) -> bool {
    output["warnings"].to_string().contains(words)
}
