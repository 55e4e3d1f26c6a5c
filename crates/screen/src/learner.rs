//! Logistic regression with an L2 penalty, fitted by Nesterov's accelerated gradient descent.

use crate::vectors::{Vector, dot};

/// The value of the constant term that every example has. It is small, so that the penalty holds the bias back.
const BIAS: f32 = 0.3;

#[derive(Debug)]
pub(crate) struct Example<'v> {
    pub(crate) vector: &'v Vector,
    pub(crate) is_relevant: bool,
    /// Against a penalty of half the squared length of the result.
    pub(crate) weight: f32,
}

/// The weight of each of `terms` terms.
pub(crate) fn fit(examples: &[Example<'_>], terms: usize) -> Vec<f32> {
    // The penalty bounds the curvature below by 1, and vectors of unit length bound it above, which gives the step,
    // the momentum and the number of steps with no search.
    let curvature = 1.0 + 0.25 * (1.0 + BIAS * BIAS) * examples.iter().map(|example| example.weight).sum::<f32>();
    let momentum = (curvature.sqrt() - 1.0) / (curvature.sqrt() + 1.0);
    let (mut weights, mut ahead) = (vec![0.0; terms + 1], vec![0.0; terms + 1]);
    for _ in 0..5 + (5.0 * curvature.sqrt()) as usize {
        let mut gradient = ahead.clone();
        for Example { vector, is_relevant, weight } in examples {
            let error = weight * (logistic(dot(vector, &ahead) + BIAS * ahead[terms]) - f32::from(*is_relevant));
            vector.iter().for_each(|&(term, value)| gradient[term] += error * value);
            gradient[terms] += error * BIAS;
        }
        for ((weight, ahead), slope) in weights.iter_mut().zip(&mut ahead).zip(gradient) {
            let next = *ahead - slope / curvature;
            (*weight, *ahead) = (next, next + momentum * (next - *weight));
        }
    }
    weights.truncate(terms);
    weights
}

pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
