//! Meta-analysis by inverse-variance weights, with the definitions of Viechtbauer (2010).

use researchx_core::text::counted;
use researchx_core::{Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use crate::effects::Effect;
use crate::{Measure, Study};

/// A 95% interval reaches this many standard errors to either side.
pub(crate) const Z: f64 = 1.959_963_984_540_054;
/// The likelihood may have several peaks, so it is first tried at this many values of τ², each this share of the last.
const GRID: (i32, f64) = (200, 0.85);
const HALVINGS: usize = 60;

/// With its 95% confidence interval. A ratio is given as a ratio, and not as its logarithm.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Estimate {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct StudyEffect {
    pub study: String,
    #[serde(flatten)]
    pub effect: Estimate,
    /// Its share of the random-effects estimate, from 0 to 1.
    pub weight: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Pooled {
    pub measure: Measure,
    /// How many were pooled.
    pub studies: usize,
    /// By random effects.
    #[serde(flatten)]
    pub random: Estimate,
    /// The variance of the true effects, by restricted maximum likelihood. For a ratio it is on the log scale.
    pub tau2: f64,
    /// The share of the variation that is not chance, from 0 to 1.
    pub i2: f64,
    /// Cochran's Q, which has one degree of freedom fewer than there are studies.
    pub q: f64,
    /// Where 95% of the true effects of such studies are expected to lie.
    pub prediction_interval: [f64; 2],
    pub fixed: Estimate,
    pub effects: Vec<StudyEffect>,
    /// The studies with no events in either arm, which a ratio leaves out.
    pub left_out: Vec<String>,
}

pub fn pool(studies: &[Study], measure: Measure) -> Result<Pooled> {
    let (mut names, mut effects, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for Study { name, outcome } in studies {
        match Effect::of(*outcome, measure) {
            Some(effect) if !(effect.size.powi(2).is_finite() && effect.variance.is_normal()) => {
                let message = format!("{name}: its figures are too large or too small to compute with");
                return Err(Error::invalid(message, "Give them in another unit."));
            }
            Some(effect) => {
                names.push(name.clone());
                effects.push(effect);
            }
            None => left_out.push(name.clone()),
        }
    }
    if effects.len() < 2 {
        let aside = if left_out.is_empty() { "" } else { " with any event" };
        let message = format!("the table has {}{aside}, and pooling needs two", counted(effects.len(), "row"));
        return Err(Error::invalid(message, "Add more studies. For studies with no events, `rd` still works."));
    }

    let tau2 = between_variance(&effects);
    let (fixed, random) = (mean(&effects, 0.0), mean(&effects, tau2));
    let (weights, squares) = (1.0 / fixed.variance, effects.iter().map(|one| one.variance.powi(-2)).sum::<f64>());
    let typical_variance = (effects.len() - 1) as f64 * weights / (weights.powi(2) - squares);
    let shown = |Effect { size, variance }| {
        let scaled = |errors: f64| {
            let value = size + errors * variance.sqrt();
            if measure.is_ratio() { value.exp() } else { value }
        };
        Estimate { estimate: scaled(0.0), low: scaled(-Z), high: scaled(Z) }
    };
    let predicted = shown(Effect { variance: random.variance + tau2, ..random });
    let own = |(study, effect): (String, &Effect)| StudyEffect {
        study,
        effect: shown(*effect),
        weight: random.variance / (effect.variance + tau2),
    };
    Ok(Pooled {
        measure,
        studies: effects.len(),
        random: shown(random),
        tau2,
        i2: tau2 / (tau2 + typical_variance),
        q: effects.iter().map(|one| (one.size - fixed.size).powi(2) / one.variance).sum(),
        prediction_interval: [predicted.low, predicted.high],
        fixed: shown(fixed),
        effects: names.into_iter().zip(&effects).map(own).collect(),
        left_out,
    })
}

/// The weighted mean and its variance, if the true effects have the variance `tau2`.
fn mean(effects: &[Effect], tau2: f64) -> Effect {
    let variance = 1.0 / effects.iter().map(|one| 1.0 / (one.variance + tau2)).sum::<f64>();
    Effect { size: variance * effects.iter().map(|one| one.size / (one.variance + tau2)).sum::<f64>(), variance }
}

/// The τ² of the greatest restricted likelihood.
fn between_variance(effects: &[Effect]) -> f64 {
    let likelihood = |tau2: f64| {
        let mean = mean(effects, tau2);
        let each = |one: &Effect| (one.variance + tau2).ln() + (one.size - mean.size).powi(2) / (one.variance + tau2);
        mean.variance.ln() - effects.iter().map(each).sum::<f64>()
    };
    let slope = |tau2: f64| {
        let mean = mean(effects, tau2);
        let each = |one: &Effect| {
            let weight = 1.0 / (one.variance + tau2);
            weight.powi(2) * ((one.size - mean.size).powi(2) + mean.variance) - weight
        };
        effects.iter().map(each).sum::<f64>()
    };
    let centre = mean(effects, 0.0).size;
    let most = 4.0 * effects.iter().map(|one| (one.size - centre).powi(2)).fold(0.0, f64::max);
    let grid = (0..GRID.0).map(|step| most * GRID.1.powi(step)).chain([0.0]);
    let best = grid.max_by(|a, b| likelihood(*a).total_cmp(&likelihood(*b))).unwrap_or_default();
    let (mut low, mut high) = (best * GRID.1, best / GRID.1);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        *(if slope(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    if slope(low) > 0.0 { low } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_equal_variances_tau2_is_what_the_spread_has_beyond_them() {
        let tau2 = |variance| between_variance(&[1.0, 3.0, 5.0, 7.0].map(|size| Effect { size, variance }));
        // The sample variance of the four is 20/3.
        assert!((tau2(2.0) - 14.0 / 3.0).abs() < 1e-9);
        assert!(tau2(7.0) == 0.0);
    }
}
