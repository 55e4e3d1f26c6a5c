//! Turns features into probabilities, and those into a verdict, by weights that `scripts/calibrate.py` fitted.

use std::collections::HashMap;
use std::sync::LazyLock;

use researchx_core::Verdict;
use serde::Deserialize;

use crate::Features;

static CALIBRATION: LazyLock<Calibration> =
    LazyLock::new(|| serde_json::from_str(include_str!("../calibration.json")).expect("a valid calibration"));

#[derive(Deserialize)]
struct Calibration {
    /// Each is the log-odds of its class against "the source does not say".
    supported: Linear,
    contradicted: Linear,
    thresholds: Thresholds,
}

#[derive(Deserialize)]
struct Linear {
    bias: f32,
    weights: HashMap<String, f32>,
}

#[derive(Deserialize)]
struct Thresholds {
    supported: f32,
    contradicted: f32,
    unsupported: f32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Odds {
    pub(crate) supported: f32,
    pub(crate) contradicted: f32,
}

impl Odds {
    pub(crate) fn of(features: &Features) -> Self {
        let odds = |linear: &Linear| {
            let weighted = features.0.iter().filter_map(|(name, value)| Some(linear.weights.get(*name)? * value));
            (linear.bias + weighted.sum::<f32>()).exp()
        };
        let (supported, contradicted) = (odds(&CALIBRATION.supported), odds(&CALIBRATION.contradicted));
        let total = 1.0 + supported + contradicted;
        Self { supported: supported / total, contradicted: contradicted / total }
    }

    /// The verdict, and the confidence in it.
    pub(crate) fn verdict(self) -> (Verdict, f32) {
        let thresholds = &CALIBRATION.thresholds;
        if self.contradicted >= thresholds.contradicted {
            (Verdict::Contradicted, self.contradicted)
        } else if self.supported >= thresholds.supported {
            (Verdict::Supported, self.supported)
        } else if self.supported < thresholds.unsupported {
            (Verdict::Unsupported, 1.0 - self.supported)
        } else {
            (Verdict::Partial, 1.0 - self.supported)
        }
    }
}
