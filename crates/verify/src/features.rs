//! The measurements of a clause that the calibration weighs.

use serde::{Serialize, Serializer};

use crate::anchor::Anchor;
use crate::guards::Doubts;
use crate::lexicon::{ABSOLUTES, HEDGES};
use crate::polarity::{Reversal, reversal};
use crate::reading::Reading;
use crate::statement::{Statement, Term};

/// Named measurements, which serialise as an object. `scripts/calibrate.py` fits a weight to each.
#[derive(Debug, Clone, PartialEq)]
pub struct Features(pub(crate) Vec<(&'static str, f32)>);

impl Features {
    pub(crate) fn measure(
        claim: &Statement<'_>,
        anchor: &Anchor<'_>,
        context: &Statement<'_>,
        readings: &[Reading],
        doubts: &Doubts,
    ) -> Self {
        let nearest = &anchor.best().statement;
        let relations = || readings.iter().map(|reading| reading.relation);
        let entails = relations().map(|relation| relation.entails).fold(0.0, f32::max);
        let contradicts = relations().map(|relation| relation.contradicts).fold(0.0, f32::max);
        let neutral = relations().map(|relation| relation.neutral).fold(1.0, f32::min);
        let first = readings[0].relation;

        let terms = claim.terms.len().max(1) as f32;
        let count = |test: &dyn Fn(&Term<'_>) -> bool| claim.terms.iter().filter(|term| test(term)).count() as f32;
        let unquoted =
            count(&|term| !context.has(&term.stem) && !anchor.cover().any(|quoted| quoted.statement.has(&term.stem)));
        let unfound = count(&|term| !context.has(&term.stem) && !anchor.found.contains(&term.stem));
        let is_quoted_pair = |pair: &&[Term<'_>]| {
            let mut quoted = anchor.cover().flat_map(|quoted| quoted.statement.terms.windows(2));
            quoted.any(|found| found[0].stem == pair[0].stem && found[1].stem == pair[1].stem)
        };
        let pairs = claim.terms.windows(2).filter(is_quoted_pair).count() as f32;
        let reversal = reversal(claim, nearest);
        let is_absolute = claim.uses(ABSOLUTES) && !anchor.cover().any(|quoted| quoted.statement.uses(ABSOLUTES));

        Self(vec![
            ("entails", entails),
            ("entails_logit", logit(entails)),
            ("contradicts", contradicts),
            ("contradicts_logit", logit(contradicts)),
            ("neutral_logit", logit(neutral)),
            ("first_entails_logit", logit(first.entails)),
            ("first_contradicts_logit", logit(first.contradicts)),
            ("contradicts_nearby", contradicts * anchor.best().share),
            ("terms", terms.ln()),
            ("share_in_sentence", anchor.best().share),
            ("share_in_quote", 1.0 - unquoted / terms),
            ("share_in_source", 1.0 - unfound / terms),
            ("share_of_pairs", pairs / (terms - 1.0).max(1.0)),
            ("terms_not_in_quote", unquoted.ln_1p()),
            ("terms_not_in_source", unfound.ln_1p()),
            ("sentences", (anchor.cover().count() as f32).ln()),
            ("has_figure", f32::from(claim.firm_figures().next().is_some())),
            ("doubted_figure", f32::from(!doubts.figures.is_empty())),
            ("rival_figure", f32::from(doubts.has_rival)),
            ("doubted_name", f32::from(!doubts.names.is_empty())),
            ("doubted_abbreviation", f32::from(doubts.has_unknown_name)),
            ("distant_name", f32::from(doubts.distant_names > 0)),
            ("negation_reversed", f32::from(reversal == Some(Reversal::Negation))),
            ("direction_reversed", f32::from(matches!(reversal, Some(Reversal::Direction { .. })))),
            ("negation_added", f32::from(claim.is_negated() && !nearest.is_negated())),
            ("hedge_dropped", f32::from(nearest.uses(HEDGES) && !claim.uses(HEDGES))),
            ("absolute_added", f32::from(is_absolute)),
        ])
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

fn logit(probability: f32) -> f32 {
    let clamped = probability.clamp(1e-4, 1.0 - 1e-4);
    (clamped / (1.0 - clamped)).ln()
}
