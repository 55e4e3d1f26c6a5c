//! Sources against each other: disagreements and copies.

use researchx_verify::{Verifier, near_duplicates};

use crate::{HARBOUR, WITH_MODEL, assert_none};

fn check(disagree: bool, pairs: &[(&str, &str)]) {
    let verifiers = [WITH_MODEL.clone(), Verifier::new(None)];
    let both_ways = pairs.iter().flat_map(|&(first, second)| [(first, second), (second, first)]);
    assert_none(both_ways.flat_map(|(first, second)| {
        let wrong = verifiers.iter().filter(move |verifier| verifier.conflict(first, second).is_some() != disagree);
        wrong.map(move |verifier| format!("{verifier:?}: {first} | {second}"))
    }));
}

#[test]
fn a_different_figure_direction_or_negation_is_a_disagreement() {
    check(
        true,
        &[
            (
                "Vitamin supplements reduced the risk of hip fractures by 23% compared with placebo.",
                "Across the trials, vitamin supplements lowered the risk of hip fractures by 14%.",
            ),
            ("The usual dose of calvitrol is 20 mg a day.", "The usual dose of calvitrol is 200 mg a day."),
            ("The Skerry lighthouse was built in 1902.", "The Skerry lighthouse was built in 1908."),
            ("Remote work increases staff productivity.", "We found that remote work reduces staff productivity."),
            ("Coffee drinking causes heart disease.", "Coffee drinking does not cause heart disease."),
        ],
    );
}

#[test]
fn like_sentences_about_different_things_are_not() {
    check(
        false,
        &[
            ("The Ossimeter bone scanner has a price of $18,000.", "The Densiva bone scanner has a price of $42,000."),
            ("Ossimeter bone scanners have a price of $18,000.", "Densiva bone scanners have a price of $42,000."),
            ("The default value is 100.", "The default value is 5."),
            ("This parameter limits the worker queue size to 8.", "This parameter limits the worker queue size to 64."),
            ("Annual company revenue was $5m in 2019.", "Annual company revenue was $7m in 2020."),
            ("The page cache size is 10 MB for tables.", "The page cache size is 2 MB for indexes."),
            ("If the log is off, page writes are not atomic.", "Page writes are atomic."),
            ("The usual daily dose is 20 mg.", "The usual daily dose is 0.02 g."),
            ("The town library has about 12,000 books.", "The town library has 12,300 books."),
            ("Refer to Chapter 28 for more information.", "Refer to Chapter 9 for more information."),
            ("Eight teams contested the 1967 Night Cup.", "Eight teams contested the 1960 Night Cup."),
            ("Added in version 3.7.", "Added in version 3.9."),
        ],
    );
}

#[test]
fn a_syndicated_copy_points_to_the_earliest_but_a_page_that_quotes_it_does_not() {
    let copy = format!("From the wires: {} Share this.", HARBOUR.to_uppercase());
    let review = (0..200).fold(HARBOUR.to_owned(), |text, point| format!("{text} Point {point} is new."));
    let found = near_duplicates(&["", HARBOUR, "Bread rises.", &copy, &review, "", HARBOUR]);
    assert_eq!(found, [None, None, None, Some(1), None, None, Some(1)]);
}
