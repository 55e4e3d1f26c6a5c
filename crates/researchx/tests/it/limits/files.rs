//! Images in exports, scans, and the library's addresses.

use researchx_testkit::services::Postgres;
use researchx_testkit::web::{FakeWeb, Fault};
use serde_json::{Value, json};

use super::{sentence, warns};
use crate::exporting::GIF;
use crate::harness::{Product, list};

/// The record of an export that cites a page for each of `images`, which are served at `/0.gif` and on.
fn export(web: &FakeWeb, images: &[Vec<u8>]) -> Value {
    let cite = |(n, image): (usize, &Vec<u8>)| {
        let image = web.raw(&format!("/{n}.gif"), "image/gif", image.clone(), "");
        let html = format!("<title>Site {n}</title><meta property=og:image content='{image}'><p>{}", sentence(n));
        format!("{} ([site]({}))\n\n", sentence(n), web.raw(&format!("/{n}.html"), "text/html", html, ""))
    };
    let product = Product::on(web).set("fetch.timeout_seconds", 100).set("liveness.archive", false);
    product.write("report.md", images.iter().enumerate().map(cite).collect::<String>());
    let run = product.json(&["audit", "report.md"]);
    product.call("exports.create", json!({"id": run["id"], "format": "html"}))
}

#[test]
fn an_export_fetches_twenty_four_images() {
    let web = FakeWeb::start();
    export(&web, &vec![GIF.to_vec(); 25]);
    assert_eq!((0..25).map(|n| web.hits(&format!("/{n}.gif"))).sum::<usize>(), 24);
}

#[test]
fn an_image_with_too_many_pixels_is_told_that_limit() {
    let of_height = |height: u16| [&GIF[..6], &3_000_u16.to_le_bytes(), &height.to_le_bytes(), &GIF[10..]].concat();
    let export = export(&FakeWeb::start(), &[3_000, 3_001].map(of_height));
    assert!(
        list(&export["warnings"]).len() == 1 && warns(&export, "Site 1") && warns(&export, "9 megapixels"),
        "{export}"
    );
}

#[test]
fn an_image_that_never_comes_is_left_out() {
    let web = FakeWeb::start();
    web.fault("/0.gif", Fault::Hang);
    assert!(warns(&export(&web, &[GIF.to_vec()]), "it took over 10 seconds"));
}

#[cfg(unix)]
#[test]
fn ocr_reads_a_hundred_pages_of_a_file_and_ten_from_the_web() {
    use std::os::unix::fs::PermissionsExt;

    use researchx_testkit::pdf::with_drawings;

    /// It finds one word on any page, at once.
    const TESSERACT: &str = r#"#!/bin/sh
[ "$1" = --list-langs ] && printf 'Languages:\neng\n' || printf '5\t1\t1\t1\t1\t1\t72\t400\t60\t9\t95\tTessel\n'
"#;
    let web = FakeWeb::start();
    let product = Product::on(&web);
    let programs = product.path("programs");
    product.write("programs/tesseract", TESSERACT);
    std::fs::set_permissions(programs.join("tesseract"), PermissionsExt::from_mode(0o755)).unwrap();
    let product = product.env("PATH", programs.display());
    let scan =
        |pages| with_drawings(&vec!["2 0 0 2 72 400 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00000000> EI"; pages]);
    let from_file = |pages: usize| {
        product.write("scan.pdf", scan(pages));
        product.json(&["extract", "scan.pdf"])
    };
    let from_web =
        |pages: usize| product.json(&["read", &web.raw(&format!("/{pages}.pdf"), "application/pdf", scan(pages), "")]);
    for (most, [at, past]) in [(100, [100, 101].map(from_file)), (10, [10, 11].map(from_web))] {
        let read = format!("pages 1-{most} read from a scan");
        let unread = format!("page {} not read: a scan, past the limit of {most} pages", most + 1);
        assert!(warns(&at, &read) && !warns(&at, "not read"), "{at}");
        assert!(warns(&past, &read) && warns(&past, &unread), "{past}");
    }
}

#[test]
fn postgres_keeps_an_address_of_two_thousand_bytes_and_names_that_limit_for_a_far_longer_one() {
    let Some(postgres) = Postgres::shared("long addresses") else { return };
    let web = FakeWeb::start();
    let product = Product::on_sqlite(&web).with_database(&postgres.new_database());
    // Random, because PostgreSQL compresses what it indexes.
    let mut random = fastrand::Rng::with_seed(1);
    let [long, longer] = [2_000, 4_000].map(|size| {
        let path: String = (web.url("/").len()..size).map(|_| random.alphanumeric()).collect();
        web.page(&format!("/{path}"), "Tessel filter", &[&sentence(size)])
    });
    assert_eq!(product.json(&["library", "add", &long, "--collection", "sites"])["added"], 1);
    let error = &product.failure(&["library", "add", &longer, "--collection", "sites"]).1["error"];
    assert!(error["code"] == "LIMIT_EXCEEDED" && error["hint"].to_string().contains("2,000 bytes"), "{error}");
}
