//! The effect that one study shows, with its variance (Borenstein and others, 2009, chapters 4 and 5).

use researchx_core::named_enum;

use crate::study::{Counts, Outcome, Sample};

named_enum! {
    pub enum Measure {
        RiskRatio = "rr",
        OddsRatio = "or",
        RiskDifference = "rd",
        MeanDifference = "md",
        /// Hedges' g.
        StandardisedMeanDifference = "smd",
    }
}

impl Measure {
    pub fn is_binary(self) -> bool {
        self.is_ratio() || self == Self::RiskDifference
    }

    /// A ratio is pooled as its logarithm.
    pub(crate) fn is_ratio(self) -> bool {
        matches!(self, Self::RiskRatio | Self::OddsRatio)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Effect {
    pub(crate) size: f64,
    pub(crate) variance: f64,
}

impl Effect {
    /// A study with no events in either arm says nothing about a ratio.
    pub(crate) fn of(outcome: Outcome, measure: Measure) -> Option<Self> {
        match outcome {
            Outcome::Binary(arms) if measure.is_ratio() && arms.iter().all(|arm| arm.events == 0.0) => None,
            Outcome::Binary(arms) => Some(Self::of_counts(arms, measure)),
            Outcome::Continuous(arms) => Some(Self::of_samples(arms, measure)),
        }
    }

    fn of_counts(arms: [Counts; 2], measure: Measure) -> Self {
        // An empty cell would make a logarithm or a weight infinite.
        let added = if arms.iter().any(|arm| arm.events == 0.0 || arm.events == arm.total) { 0.5 } else { 0.0 };
        let [treated, control] = arms.map(|Counts { events, total }| {
            let (events, total) = (events + added, total + 2.0 * added);
            let risk = events / total;
            match measure {
                Measure::RiskRatio => Self { size: risk.ln(), variance: 1.0 / events - 1.0 / total },
                Measure::OddsRatio => {
                    Self { size: (risk / (1.0 - risk)).ln(), variance: 1.0 / events + 1.0 / (total - events) }
                }
                _ => Self { size: risk, variance: risk * (1.0 - risk) / total },
            }
        });
        Self { size: treated.size - control.size, variance: treated.variance + control.variance }
    }

    fn of_samples(arms: [Sample; 2], measure: Measure) -> Self {
        let (difference, sum) = (arms[0].mean - arms[1].mean, |of: fn(&Sample) -> f64| of(&arms[0]) + of(&arms[1]));
        if measure == Measure::MeanDifference {
            return Self { size: difference, variance: sum(|arm| arm.sd.powi(2) / arm.total) };
        }
        let freedom = sum(|arm| arm.total - 1.0);
        let pooled_sd = (sum(|arm| (arm.total - 1.0) * arm.sd.powi(2)) / freedom).sqrt();
        // Hedges' exact correction for the bias of small samples.
        let correction =
            (libm::lgamma(freedom / 2.0) - libm::lgamma((freedom - 1.0) / 2.0)).exp() / (freedom / 2.0).sqrt();
        let size = correction * difference / pooled_sd;
        Self { size, variance: sum(|arm| 1.0 / arm.total) + size.powi(2) / (2.0 * sum(|arm| arm.total)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(outcome: Outcome, measure: Measure) -> Option<[f64; 2]> {
        Effect::of(outcome, measure)
            .map(|effect| [effect.size, effect.variance].map(|value| (value * 1e4).round() / 1e4))
    }

    #[test]
    fn each_measure_of_counts_agrees_with_its_formula() {
        let arms = |treated, control| Outcome::Binary([treated, control].map(|events| Counts { events, total: 100.0 }));
        assert_eq!(rounded(arms(5.0, 15.0), Measure::RiskRatio), Some([-1.0986, 0.2467]));
        assert_eq!(rounded(arms(5.0, 15.0), Measure::OddsRatio), Some([-1.2098, 0.289]));
        assert_eq!(rounded(arms(5.0, 20.0), Measure::RiskDifference), Some([-0.15, 0.0021]));
        // 0.5 of 101 against 4.5 of 101.
        assert_eq!(rounded(arms(0.0, 4.0), Measure::RiskRatio), Some([-2.1972, 2.2024]));
        assert_eq!(rounded(arms(0.0, 0.0), Measure::OddsRatio), None);
        assert_eq!(rounded(arms(0.0, 0.0), Measure::RiskDifference), Some([0.0, 0.0001]));
    }

    #[test]
    fn hedges_g_is_corrected_for_small_samples() {
        let arms = Outcome::Continuous([12.0, 10.0].map(|mean| Sample { mean, sd: 2.0, total: 6.0 }));
        assert_eq!(rounded(arms, Measure::MeanDifference), Some([2.0, 1.3333]));
        assert_eq!(rounded(arms, Measure::StandardisedMeanDifference), Some([0.9227, 0.3688]));
    }
}
