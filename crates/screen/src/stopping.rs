//! When screening may stop: the test of Callaghan and Müller-Hansen (2020).
//!
//! Take the last records that were screened as a sample of all that were then unscreened. If more than 5% of the relevant
//! records were still to be found, that sample would hardly hold so few. The hypergeometric distribution says how
//! hardly. Records come likeliest first, which makes the test cautious.

use schemars::JsonSchema;
use serde::Serialize;

const RECALL: f64 = 0.95;
const CONFIDENCE: f64 = 0.95;
/// A sample with more relevant records than this is never the one that settles it.
const MOST_IN_SAMPLE: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Stopping {
    /// The share of the relevant records that is to be found: 0.95.
    pub recall: f64,
    /// How sure it is that they have been, from 0 to 1.
    pub confidence: f64,
    /// Whether that is 0.95 or more.
    pub may_stop: bool,
}

impl Stopping {
    /// `decisions` are in the order in which they were made, and `unscreened` records are left.
    pub fn after(decisions: &[bool], unscreened: usize) -> Self {
        let found = decisions.iter().filter(|&&included| included).count();
        // With this many still to find, recall would be under its target.
        let missed = (found as f64 / RECALL).floor() as usize + 1 - found;
        // The best sample with so many relevant records starts just after the one before them.
        let starts = (0..decisions.len()).rev().filter(|&place| decisions[place]).map(|place| place + 1).chain([0]);
        let chance = |(relevant, start): (usize, usize)| {
            let drawn = decisions.len() - start;
            at_most(relevant, drawn, relevant + missed, drawn + unscreened)
        };
        let doubt = if missed > unscreened {
            0.0
        } else {
            starts.take(MOST_IN_SAMPLE).enumerate().map(chance).fold(1.0, f64::min)
        };
        Self { recall: RECALL, confidence: 1.0 - doubt, may_stop: 1.0 - doubt >= CONFIDENCE }
    }
}

/// The chance of `most` or fewer marked items among `drawn`, when `marked` of `all` are marked.
fn at_most(most: usize, drawn: usize, marked: usize, all: usize) -> f64 {
    let factorial = |count: usize| libm::lgamma(count as f64 + 1.0);
    let ways = |of: usize, take: usize| factorial(of) - factorial(take) - factorial(of - take);
    let exactly = |count| (ways(marked, count) + ways(all - marked, drawn - count) - ways(all, drawn)).exp();
    (drawn.saturating_sub(all - marked)..=most.min(drawn)).map(exactly).sum()
}
