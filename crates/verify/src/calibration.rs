//! Turns features into probabilities, and those into a verdict, by weights that `scripts/calibrate.py` fitted.

use std::collections::HashMap;
use std::sync::LazyLock;

use researchx_core::Verdict;
use serde::Deserialize;

use crate::features::{Features, Objection};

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
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    pub(crate) confidence: f32,
    /// The probability of support.
    pub(crate) score: f32,
}

pub(crate) fn rule(features: &Features) -> Ruling {
    let Calibration { supported, contradicted, thresholds } = &*CALIBRATION;
    let (supported, contradicted) = (supported.odds(features), contradicted.odds(features));
    let total = 1.0 + supported + contradicted;
    let (score, contradicted) = (supported / total, contradicted / total);
    let (verdict, confidence) = if contradicted >= thresholds.contradicted {
        // In public data a short false claim is nearly always a contradicted one, so the weights cannot tell which.
        if features.is_opposed { (Verdict::Contradicted, contradicted) } else { (Verdict::Unsupported, 1.0 - score) }
    } else if score >= thresholds.supported {
        (Verdict::Supported, score)
    } else if score < thresholds.unsupported {
        (Verdict::Unsupported, 1.0 - score)
    } else {
        (Verdict::Partial, 1.0 - score)
    };
    match features.objection.map(Objection::ceiling).filter(|&ceiling| ceiling > verdict) {
        // The weights and a rule disagree, which is as uncertain as a verdict gets.
        Some(ceiling) => {
            Ruling { verdict: ceiling, confidence: 0.5, score: score.min(thresholds.supported.next_down()) }
        }
        None => Ruling { verdict, confidence, score },
    }
}

impl Linear {
    fn odds(&self, features: &Features) -> f32 {
        let weighted = features.values.iter().filter_map(|(name, value)| Some(self.weights.get(*name)? * value));
        (self.bias + weighted.sum::<f32>()).exp()
    }
}
