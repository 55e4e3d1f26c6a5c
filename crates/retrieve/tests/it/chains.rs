//! Answers that span documents.

use researchx_retrieve::{Aids, Indexed, chain, named};

use crate::{indexed, manuals};

const BRIDGE: &str = "In what year was the company that makes the Tarn Lifter founded?";

fn firms() -> Vec<Indexed> {
    vec![
        indexed("Tarn Lifter", "The Tarn Lifter is a well pump made by Orla Works. It is sold in green and in red."),
        indexed("Tarn Mills", "Tarn Mills is a flour company. It was founded in 1850 beside a weir."),
        indexed("Brack Sprayer", "The Brack Sprayer is a garden pump. It weighs nine kilograms."),
        indexed("Orla Works", "Orla Works is an engineering company. Its yard floods often. It was founded in 1921."),
    ]
}

fn answer(question: &str, documents: &[Indexed]) -> (String, bool) {
    let chain = chain(question, &documents.iter().collect::<Vec<_>>(), Aids::default()).unwrap();
    let sentences = chain.sentences.iter().map(|span| &documents[span.document].document().text[span.range.clone()]);
    (sentences.collect::<Vec<_>>().join(" "), chain.is_complete)
}

#[test]
fn a_name_in_the_best_passage_is_followed_with_the_words_still_open() {
    let hops = named(BRIDGE, &firms()[..3].iter().collect::<Vec<_>>(), 3);
    assert_eq!(hops[0].name, "Orla Works");
    assert!(hops[0].query.contains("founded") && !hops[0].query.contains("Lifter"), "{hops:?}");
}

#[test]
fn two_documents_tied_by_a_name_are_read_in_order() {
    let (text, is_complete) = answer(BRIDGE, &firms());
    assert!(text.starts_with("The Tarn Lifter is a well pump made by Orla Works."), "{text}");
    assert!(text.contains("Orla Works is an engineering company.") && text.contains("1921"), "{text}");
    assert!(is_complete);
}

#[test]
fn things_that_are_compared_stand_side_by_side() {
    let (text, _) = answer("Which was founded first, Tarn Mills or Orla Works?", &firms());
    assert!(text.contains("1850") && text.contains("1921"), "{text}");
}

#[test]
fn an_answer_about_something_else_is_not_complete() {
    assert!(!answer("In what year was the company that makes the Quill Dredger founded?", &firms()).1);
    assert_eq!(answer("Who painted the chapel ceiling?", &firms()), (String::new(), false));
}

#[test]
fn a_plain_question_gets_its_plain_answer() {
    let (text, is_complete) = answer("How often must the K7 pump be serviced?", &manuals());
    assert!(text.contains("400 hours") && !text.contains("valve") && is_complete, "{text}");
}

#[test]
fn a_manual_that_names_another_page_is_no_chain() {
    let manual = [
        indexed("K7 pump", "The K7 pump lifts water.\n# Power\nThe K7 pump draws 900 watts through the Control Box."),
        indexed("Control Box", "The Control Box holds the fuses of the K7 pump. It was redesigned in 2019."),
    ];
    let (text, is_complete) = answer("How many watts does the K7 pump draw?", &manual);
    assert!(text.starts_with("The K7 pump draws 900 watts") && !text.contains("2019") && is_complete, "{text}");
}

#[test]
fn a_chain_without_its_second_document_is_not_complete() {
    assert!(!answer(BRIDGE, &firms()[..3]).1);
}
