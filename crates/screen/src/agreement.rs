//! How far two reviewers agree beyond chance.

/// Cohen's kappa for pairs of decisions. There is none without a pair, or if both always decided the same one way.
pub fn kappa(pairs: &[[bool; 2]]) -> Option<f64> {
    let share = |holds: fn(&&[bool; 2]) -> bool| pairs.iter().filter(holds).count() as f64 / pairs.len() as f64;
    let (agreed, first, second) = (share(|pair| pair[0] == pair[1]), share(|pair| pair[0]), share(|pair| pair[1]));
    let by_chance = first * second + (1.0 - first) * (1.0 - second);
    Some((agreed - by_chance) / (1.0 - by_chance)).filter(|kappa| kappa.is_finite())
}
