//! Logistic regression with an L2 penalty, fitted by Nesterov's accelerated gradient descent.

/// The value of the constant term that every example has. It is small, so that the penalty holds the bias back.
const BIAS: f32 = 0.3;

/// A vector of length 1 or 0.
pub(crate) trait Features {
    fn dot(&self, weights: &[f32]) -> f32;

    fn add_to(&self, sums: &mut [f32], factor: f32);
}

impl Features for Vec<f32> {
    fn dot(&self, weights: &[f32]) -> f32 {
        // Eight sums side by side let the compiler use vector instructions.
        let mut sums = [0.0; 8];
        for (own, weights) in self.chunks(8).zip(weights.chunks(8)) {
            sums.iter_mut().zip(own).zip(weights).for_each(|((sum, own), weight)| *sum += own * weight);
        }
        sums.iter().sum()
    }

    fn add_to(&self, sums: &mut [f32], factor: f32) {
        sums.iter_mut().zip(self).for_each(|(sum, own)| *sum += factor * own);
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Label {
    pub(crate) is_relevant: bool,
    /// Against a penalty of half the squared length of the result.
    pub(crate) weight: f32,
}

/// The score of each of `examples`, which have `size` features, by a model that is fitted to their labels.
pub(crate) fn scores(examples: &[impl Features], labels: &[Label], size: usize) -> Vec<f32> {
    // The penalty bounds the curvature below by 1, and vectors of unit length bound it above, which gives the step,
    // the momentum and the number of steps with no search.
    let curvature = 1.0 + 0.25 * (1.0 + BIAS * BIAS) * labels.iter().map(|label| label.weight).sum::<f32>();
    let momentum = (curvature.sqrt() - 1.0) / (curvature.sqrt() + 1.0);
    let (mut weights, mut ahead) = (vec![0.0; size + 1], vec![0.0; size + 1]);
    for _ in 0..5 + (5.0 * curvature.sqrt()) as usize {
        let mut gradient = ahead.clone();
        for (example, Label { is_relevant, weight }) in examples.iter().zip(labels) {
            let error = weight * (logistic(example.dot(&ahead) + BIAS * ahead[size]) - f32::from(*is_relevant));
            example.add_to(&mut gradient, error);
            gradient[size] += error * BIAS;
        }
        for ((weight, ahead), slope) in weights.iter_mut().zip(&mut ahead).zip(gradient) {
            let next = *ahead - slope / curvature;
            (*weight, *ahead) = (next, next + momentum * (next - *weight));
        }
    }
    examples.iter().map(|example| example.dot(&weights)).collect()
}

pub(crate) fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
