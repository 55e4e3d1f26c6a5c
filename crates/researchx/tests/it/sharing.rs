//! A report's read-only link, as someone with no account meets it.

use researchx_testkit::web::FakeWeb;
use serde_json::{Value, json};

use crate::client::{code, each};
use crate::harness::{Product, text};

#[test]
fn a_link_shows_only_the_report_and_ends_when_revoked_or_deleted() {
    let web = FakeWeb::start();
    let product = Product::on_sqlite(&web);
    product.write("Zanzibar/bridge.md", "# Sorrel Bridge\n\nThe Sorrel Bridge was opened in 1932.\n");
    product.write("Zanzibar/payroll.md", "# Quokka payroll\n\nSalaries are paid monthly.\n");
    product.write("Zanzibar/merger.pdf", "%PDF-1.4 and no more");
    let run = product.ask("When was it opened?", &["--docs", "Zanzibar", "--each"]);
    assert!(run.report.contains("Quokka") && run.report.contains("merger"), "{}", run.report);
    let (id, shares) = (run.id.as_str(), format!("/api/runs/{}/shares", run.id));
    assert!(text(&product.failure(&["shares", "create", id]).1["error"]["message"]).contains("Sorrel Bridge"));

    product.with_password(&["users", "update", "local", "--name", "owner", "--password"]);
    let server = product.serve(&["--accounts"]);
    let (owner, visitor) = (server.log_in("owner"), server.client().with("sec-fetch-site", "cross-site"));
    assert_eq!(each(&owner.get(&shares)["private_documents"], "title"), ["Sorrel Bridge"]);
    assert_eq!(owner.send("post", &shares, json!({"agreed_to": ["s99"]})).refusal(), code(400, "INVALID_INPUT"));

    let [first, second] = [(); 2].map(|()| product.json(&["shares", "create", id, "--agree"]));
    let open = |share: &Value| visitor.fetch(text(&share["path"]));
    let page = open(&first);
    assert!(page.status == 200 && page.text().contains("1932"), "{}", page.text());
    assert!(page.header("content-security-policy").starts_with("default-src 'none'"));
    assert_eq!(page.header("referrer-policy"), "no-referrer");
    for private in ["Zanzibar", "bridge.md", "Quokka", "payroll", "merger", run.sources[0].sha256.as_str()] {
        assert!(!page.text().contains(private), "the page has `{private}`");
    }

    let secret = text(&first["path"]).trim_start_matches("/shared/");
    assert_eq!(owner.send("delete", &format!("{shares}/{secret}"), Value::Null).refusal(), code(404, "NOT_FOUND"));
    let stored = ["researchx.db", "researchx.db-wal"].map(|name| std::fs::read(product.path(name)).unwrap()).concat();
    assert!(!String::from_utf8_lossy(&stored).contains(secret));

    product.json(&["shares", "revoke", id, text(&first["id"])]);
    assert_eq!([open(&first).status, open(&second).status], [404, 200]);
    let deleted = product.json(&["runs", "delete", id]);
    assert_eq!(open(&second).status, 404);
    product.json(&["trash", "restore", text(&deleted["deletion"])]);
    assert_eq!(open(&second).status, 404);
}
