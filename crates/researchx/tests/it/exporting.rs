//! Exports as the product makes, records and serves them. Their layout is tested where it is made.

use researchx_app::actions::ExportFormat;
use researchx_core::Digest;
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::web::FakeWeb;
use serde_json::json;

use crate::client::each;
use crate::harness::Product;

/// One transparent pixel.
pub(crate) const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff!\xf9\x04\x01\0\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

fn page_with_image(web: &FakeWeb, path: &str, image: &str, sentence: &str) {
    let title = "Tessel &lt;script&gt;alert(1)&lt;/script&gt;";
    let html =
        format!("<title>{title}</title><meta property=og:image content='{image}'><article><p>{sentence}</p></article>");
    web.raw(path, "text/html", html, "Tessel filter lead drinking water");
}

#[test]
fn each_export_is_recorded_and_can_be_had_again_byte_for_byte() {
    let web = scene::web();
    let product = Product::on(&web);
    let run = product.ask(&format!("{QUESTION} 鉛 \"<b>\"\r\nSet-Cookie: a=b"), &[]);
    let (server, path) = (product.serve(&[]), format!("/api/runs/{}/exports", run.id));
    let client = server.client();
    let formats =
        ExportFormat::ALL.iter().filter(|format| !matches!(format, ExportFormat::Csv | ExportFormat::Screening));
    for format in formats.clone() {
        let record = client.post(&path, json!({"format": format, "style": "ieee"}));
        let file = client.fetch(&format!("{path}/{}", record["id"].as_str().unwrap()));
        assert_eq!(record["sha256"], Digest::of(&file.body).as_str());
        assert!(file.header("content-disposition").starts_with("attachment;") && file.header("set-cookie").is_empty());
        assert!(file.header("content-security-policy").contains("sandbox"));
    }
    let listed = product.json(&["runs", "exports", run.id.as_str()]);
    assert_eq!(json!(each(&listed["exports"], "format")), json!(formats.rev().collect::<Vec<_>>()));
    assert_eq!(client.send("post", &path, json!({"format": "html", "style": "ieeee"})).refusal().0, 400);
    let written = product.json(&["export", run.id.as_str(), "--format", "pdf"]);
    assert!(std::fs::read(product.path(written["path"].as_str().unwrap())).unwrap().starts_with(b"%PDF"));
    for (name, start) in
        [("a.PDF", "%PDF"), ("./checklist.md", "# Checklist"), ("a.bib", "@"), ("a.htm", "<!"), ("a.txt", "{")]
    {
        product.json(&["export", run.id.as_str(), "-o", name]);
        assert!(std::fs::read(product.path(name)).unwrap().starts_with(start.as_bytes()), "{name}");
    }
}

#[test]
fn an_export_passes_its_own_audit() {
    let web = scene::web();
    let product = Product::on(&web);
    let run = product.ask(QUESTION, &["--method", "deep-report"]);
    for name in ["a.md", "a.html", "a.docx", "a.pdf"] {
        product.json(&["export", run.id.as_str(), "-o", name]);
        let audit = product.run(&["audit", name]);
        assert_eq!([audit.claims.len(), audit.tally.supported], [run.claims.len(); 2], "{name}: {}", audit.report);
    }
}

#[test]
fn images_come_through_the_guard_once_and_can_be_hidden() {
    let web = FakeWeb::start();
    page_with_image(&web, "/a", &web.raw("/a.gif", "image/gif", GIF, "zzz"), scene::PAGES[0].2[0]);
    let product = Product::on(&web);
    let run = product.ask(QUESTION, &[]);
    let html = |product: &Product, options: &[&str]| {
        product.text(&[&["export", run.id.as_str(), "--format", "html"], options].concat())
    };
    assert!(!html(&product, &["--no-images"]).contains("data:image/gif"));
    let product = product.set("fetch.allow_private", "[]");
    assert!(!html(&product, &[]).contains("data:image/gif") && web.hits("/a.gif") == 0);

    let product = product.set("fetch.allow_private", "127.0.0.0/8");
    for page in [html(&product, &[]), html(&product, &[])] {
        assert!(page.contains("data:image/gif") && !page.contains("<script") && page.contains("alert(1)"));
    }
    assert_eq!(web.hits("/a.gif"), 1);
    product.json(&["call", "runs.update", &json!({"id": run.id, "hidden_images": ["s1"]}).to_string()]);
    assert!(!html(&product, &[]).contains("data:image/gif"));
}
