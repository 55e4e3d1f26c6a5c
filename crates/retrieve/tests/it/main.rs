//! Selection on small documents with known right answers.
#![allow(clippy::unwrap_used)]

mod chains;
mod fuzzing;
mod structure;

use std::sync::Arc;

use researchx_core::{Block, BlockKind, Document};
use researchx_retrieve::{Aids, Indexed, Query, Selection, rank, select};

/// Each line is a block, and may start with `#` for a heading, `:` for a term, `-` for an item or `$` for code.
fn indexed(title: &str, lines: &str) -> Indexed {
    let mut document = Document { title: title.into(), ..Document::default() };
    for line in lines.lines().map(str::trim) {
        let (kind, text) = match line.split_once(' ') {
            Some(("#", text)) => (BlockKind::Heading(2), text),
            Some((":", text)) => (BlockKind::Heading(6), text),
            Some(("-", text)) => (BlockKind::ListItem, text),
            Some(("$", text)) => (BlockKind::Code, text),
            _ => (BlockKind::Paragraph, line),
        };
        document.blocks.push(Block { kind, range: document.text.len()..document.text.len() + text.len() });
        document.text += &format!("{text}\n\n");
    }
    Indexed::new("https://example.org/", Arc::new(document))
}

fn manuals() -> Vec<Indexed> {
    vec![
        indexed("Valves", "The V2 valve must be serviced every 900 hours. Valves are often forgotten."),
        indexed(
            "K7 pump manual",
            "The K7 pump is a well pump for small farms. The K7 pump should be serviced by a trained person.
             # 2.1 Impeller wear
             Sand wears the impeller, so the K7 pump must be serviced every 400 hours.",
        ),
        indexed("Reseller's copy", "Sand wears the impeller, so the K7 pump must be serviced every 400 hours."),
        indexed("水泵手册", "这台水泵很重。水泵每四百小时需要保养一次。"),
    ]
}

fn ask(question: &str) -> (Vec<String>, Selection) {
    let manuals = manuals();
    let selection = select(&Query::plain(question), &manuals.iter().collect::<Vec<_>>(), Aids::default()).unwrap();
    let text = |span: &researchx_retrieve::Span| manuals[span.document].document().text[span.range.clone()].to_owned();
    (selection.sentences.iter().map(text).collect(), selection)
}

#[test]
fn the_answer_comes_first_and_only_once() {
    let (sentences, _) = ask("How often must the K7 pump be serviced?");
    assert!(sentences[0].contains("400 hours"), "{sentences:?}");
    assert_eq!(sentences.iter().filter(|sentence| sentence.contains("400 hours")).count(), 1);
    assert!(!sentences.concat().contains("valve"), "{sentences:?}");
}

#[test]
fn a_question_about_something_else_finds_nothing() {
    let (sentences, selection) = ask("How often must the Z9 pump be serviced?");
    assert!(sentences.is_empty() && selection.passages.is_empty());
    assert_eq!(selection.missing, ["Z9"]);
    assert!(ask("Which farms grow the tallest winter wheat?").1.passages.is_empty());
}

#[test]
fn a_slip_of_the_keyboard_does_not_lose_the_answer() {
    assert!(ask("How often must the K7 pump be servcied?").0[0].contains("400 hours"));
}

#[test]
fn text_without_spaces_is_searched() {
    assert_eq!(ask("水泵多久需要保养一次？").0[0], "水泵每四百小时需要保养一次。");
}

#[test]
fn a_heading_over_good_evidence_is_a_lead() {
    assert_eq!(ask("How often must the K7 pump be serviced?").1.leads[0], "Impeller wear");
}

#[test]
fn documents_rank_by_how_much_they_are_about_the_query() {
    assert_eq!(rank(&Query::plain("K7 pump"), &manuals().iter().collect::<Vec<_>>(), 5), [1, 2]);
}

#[test]
fn a_myth_is_no_answer_and_a_vitamin_keeps_its_letter() {
    let pages = [
        indexed(
            "Bones",
            "# Common myths\nVitamin D causes falls in older people.\n# Evidence\nVitamin D prevents falls in older people.",
        ),
        indexed("Colds", "Vitamin C was given to older people with colds."),
    ];
    let query = Query::plain("Does vitamin D cause falls?");
    let found = select(&query, &pages.iter().collect::<Vec<_>>(), Aids::default()).unwrap().sentences;
    let texts: Vec<_> = found.iter().map(|span| &pages[span.document].document().text[span.range.clone()]).collect();
    assert_eq!(texts, ["Vitamin D prevents falls in older people."]);
    assert!(researchx_retrieve::keywords(&query.topic, 8).starts_with("vitamin D"));
}
