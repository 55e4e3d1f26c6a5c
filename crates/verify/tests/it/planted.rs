//! Plants one error of each kind in true paraphrases, with seeded choices, and counts what is caught.

use fastrand::Rng;
use researchx_core::Verdict;

use crate::{assert_none, with_model};

/// A sentence of a source and a true paraphrase, with places for a name, a figure, a unit, a direction and a quotation.
struct Frame {
    source: &'static str,
    claim: &'static str,
    units: [&'static str; 2],
    /// The true wording, its opposite and its negation.
    verbs: [&'static str; 3],
}

const FRAMES: [Frame; 5] = [
    Frame {
        source: "After the refit, the shipyard in NAME cut its repair time by FIGURE UNIT, a result managers called WORDS.",
        claim: "The NAME shipyard VERB repair time by FIGURE UNIT, which managers described as \"WORDS\".",
        units: ["hours", "minutes"],
        verbs: ["reduced", "increased", "did not reduce"],
    },
    Frame {
        source: "Surveyors say that the glacier above NAME grew by FIGURE UNIT last winter, and they find this WORDS.",
        claim: "Last winter the glacier above NAME VERB by FIGURE UNIT, which surveyors find \"WORDS\".",
        units: ["metres", "kilometres"],
        verbs: ["grew", "shrank", "did not grow"],
    },
    Frame {
        source: "In a step that nurses thought WORDS, the clinic at NAME raised the daily dose to FIGURE UNIT.",
        claim: "The daily dose at the NAME clinic VERB to FIGURE UNIT, a step nurses thought \"WORDS\".",
        units: ["mg", "grams"],
        verbs: ["was increased", "was lowered", "was not increased"],
    },
    Frame {
        source: "The new index lowered memory use on the NAME cluster by FIGURE UNIT. Staff said the saving was WORDS.",
        claim: "On the NAME cluster, the new index VERB memory use by FIGURE UNIT, a saving staff called \"WORDS\".",
        units: ["MB", "GB"],
        verbs: ["reduced", "raised", "never reduced"],
    },
    Frame {
        source: "Monthly rents in NAME rose by FIGURE UNIT over the year, a change described by tenants as WORDS.",
        claim: "Tenants used the words \"WORDS\" after monthly rents in NAME VERB by FIGURE UNIT.",
        units: ["euros", "dollars"],
        verbs: ["increased", "fell", "did not increase"],
    },
];
const NAMES: [&str; 6] = ["Bergen", "Tromsø", "Valdivia", "Kisumu", "Hobart", "Sapporo"];
const WORDS: [&str; 4] = ["quite remarkable", "long overdue", "hard to explain", "wholly unexpected"];
const ROUNDS: usize = 3;

#[derive(Clone, Copy)]
struct Facts {
    name: &'static str,
    figure: u32,
    unit: &'static str,
    verb: &'static str,
    words: &'static str,
}

impl Facts {
    fn fill(self, frame: &str) -> String {
        let places = [("NAME", self.name), ("UNIT", self.unit), ("VERB", self.verb), ("WORDS", self.words)];
        let text = places.iter().fold(frame.to_owned(), |text, (place, value)| text.replace(place, value));
        text.replace("FIGURE", &self.figure.to_string())
    }
}

#[test]
fn planted_errors_are_caught_and_true_paraphrases_survive() {
    let (mut random, mut failures) = (Rng::with_seed(7), Vec::new());
    for _ in 0..ROUNDS {
        let (mut names, mut words) = (NAMES, WORDS);
        random.shuffle(&mut names);
        random.shuffle(&mut words);
        let draw = |(frame, name): (&Frame, _)| Facts {
            name,
            figure: random.u32(20..400),
            unit: frame.units[0],
            verb: frame.verbs[0],
            words: words[0],
        };
        let facts: Vec<Facts> = FRAMES.iter().zip(names).map(draw).collect();
        let sentences: Vec<String> = FRAMES.iter().zip(&facts).map(|(frame, facts)| facts.fill(frame.source)).collect();

        for (index, (frame, &truth)) in FRAMES.iter().zip(&facts).enumerate() {
            let (page, neighbour) = (sentences.join("\n"), facts[(index + 1) % facts.len()]);
            let mut expect = |kind: &str, facts: Facts, source: &str, holds: fn(Verdict, bool) -> bool| {
                let found = with_model(&facts.fill(frame.claim), source);
                if !holds(found.verdict, found.guard_failed) {
                    failures.push(format!("{kind}: {} {found:?}", facts.fill(frame.claim)));
                }
            };
            let by_guard = |verdict: Verdict, is_hard| verdict.fails() && is_hard;
            let removed = |verdict: Verdict, _| verdict.fails();
            let flagged = |verdict, _| verdict != Verdict::Supported;

            expect("true", truth, &page, |verdict, _| verdict == Verdict::Supported);
            expect("figure", Facts { figure: truth.figure + random.u32(400..500), ..truth }, &page, by_guard);
            expect("unit", Facts { unit: frame.units[1], ..truth }, &page, by_guard);
            expect("name", Facts { name: names[FRAMES.len()], ..truth }, &page, by_guard);
            expect("quotation", Facts { words: words[1], ..truth }, &page, by_guard);
            expect("direction", Facts { verb: frame.verbs[1], ..truth }, &page, removed);
            expect("negation", Facts { verb: frame.verbs[2], ..truth }, &page, removed);
            expect("source", truth, &page.replace(&sentences[index], ""), removed);
            expect("figure from nearby", Facts { figure: neighbour.figure, ..truth }, &page, flagged);
            expect("name from nearby", Facts { name: neighbour.name, ..truth }, &page, flagged);
        }
    }
    assert_none(failures);
}
