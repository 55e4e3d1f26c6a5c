use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Read};

use proptest::prelude::*;
use researchx_core::report::{Block, Section};
use researchx_core::{Cell, Claim, Run, Table};
use researchx_export::Presentation;
use roxmltree::{Document, Node};
use zip::ZipArchive;

use crate::rich;
use crate::typeset::{hostile_text, sample, seeded};

/// Each file of the package, by name.
fn parts(run: &Run) -> BTreeMap<String, String> {
    let bytes = researchx_export::pptx(run, &Presentation::default()).unwrap();
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut parts = BTreeMap::new();
    for place in 0..archive.len() {
        let (mut file, mut content) = (archive.by_index(place).unwrap(), String::new());
        file.read_to_string(&mut content).unwrap();
        parts.insert(String::from_utf8_lossy(file.name_raw()).into_owned(), content);
    }
    parts
}

fn words(node: Node) -> String {
    let runs = node.descendants().filter(|node| node.has_tag_name("t")).filter_map(|node| node.text());
    runs.collect::<String>().replace('\u{a0}', " ")
}

/// The text of each slide, and of its notes.
fn slides(parts: &BTreeMap<String, String>) -> Vec<(String, String)> {
    let text = |name: String| parts.get(&name).map(|xml| words(Document::parse(xml).unwrap().root()));
    let slide = |number: usize| {
        let notes = text(format!("ppt/notesSlides/notesSlide{number}.xml")).unwrap_or_default();
        text(format!("ppt/slides/slide{number}.xml")).map(|shown| (shown, notes))
    };
    (1..).map_while(slide).collect()
}

fn elements(parts: &BTreeMap<String, String>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for xml in parts.values() {
        let document = Document::parse(xml).unwrap();
        names.extend(document.descendants().map(|node| node.tag_name().name().to_owned()));
    }
    names
}

#[test]
fn a_slide_marks_what_is_doubtful_and_has_its_own_quotes_in_its_notes() {
    let deck = slides(&parts(&sample::run()));
    let with =
        |deck: &[(String, String)], text: &str| deck.iter().find(|slide| slide.0.contains(text)).unwrap().clone();
    let (shown, notes) = with(&deck, "Tumbles dropped by 23%. [1, p. 27]");
    assert!(shown.contains("◐ partial") && shown.contains("retracted"), "{shown}");
    for expected in ["“Treatment cut falls by 23%.” [1, p. 27]", "partial: Judged so", "https://example.org/s2"] {
        assert!(notes.contains(expected), "no `{expected}` in {notes}");
    }
    assert!(!with(&deck, "Падения").1.contains("Rebuttal"));
    assert!(with(&deck, "The budget ran dry.").1.is_empty());

    let parts = parts(&rich::run());
    assert!(with(&slides(&parts), "the better course").1.contains("◇2 ← PostgreSQL lets many writers"));
    assert!(["tbl", "custGeom", "buAutoNum"].iter().all(|name| elements(&parts).contains(*name)));
    for (name, xml) in parts.iter().filter(|(name, _)| name.starts_with("ppt/") && name.ends_with(".rels")) {
        let document = Document::parse(xml).unwrap();
        let targets = document.descendants().filter_map(|node| node.attribute("Target"));
        for target in targets.filter(|target| !target.starts_with("https://")) {
            assert!(parts.contains_key(&format!("ppt/{}", target.trim_start_matches("../"))), "{name}: {target}");
        }
    }
}

#[test]
fn long_prose_and_tables_go_on_over_slides_and_stay_on_them() {
    let mut run = sample::run();
    let first = run.claims[0].clone();
    let claim = |number: usize| {
        let text = format!("Finding {number}: {}", "falls grew rarer ".repeat(if number == 7 { 900 } else { 8 }));
        Claim { id: format!("c{number}"), text, ..first.clone() }
    };
    run.claims = (1..=60).map(claim).collect();
    let ids: Vec<String> = run.claims.iter().map(|claim| claim.id.clone()).collect();
    let row = |id: &String| vec![Cell::Label { text: "Oslo".into() }, Cell::Claims { claims: vec![id.clone()] }];
    let table = Table { columns: vec!["Trial".into(), "Upshot".into()], rows: ids[30..].iter().map(row).collect() };
    let blocks = vec![Block::Paragraph { claims: ids[..30].to_vec() }, Block::Table { table }];
    researchx_export::assemble_report(&mut run, "Falls".into(), vec![Section::summary("Answer", blocks)]);

    let parts = parts(&run);
    let deck = slides(&parts);
    for number in 1..=60 {
        let start = format!("Finding {number}:");
        let found: Vec<_> = deck.iter().filter(|(shown, _)| shown.contains(&start)).collect();
        assert!(found.len() == 1 && found[0].1.contains(&start), "{start}");
        assert!(number <= 30 || found[0].0.contains("Upshot"), "{start} has no header");
    }
    for (name, xml) in parts.iter().filter(|(name, _)| name.starts_with("ppt/slides/slide")) {
        let document = Document::parse(xml).unwrap();
        for place in document.descendants().filter(|node| node.has_tag_name("xfrm")) {
            let value = |name: &str| place.children().find_map(|node| node.attribute(name)).unwrap().parse::<i64>();
            assert!(value("y").unwrap() + value("cy").unwrap() <= 6_858_000, "{name} runs over");
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn markup_stays_text(extra in hostile_text()) {
        prop_assert_eq!(elements(&parts(&sample::run_with(&extra))), elements(&parts(&sample::run())));
    }
}
