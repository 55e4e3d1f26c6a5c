//! A vector as a row of bytes: a 32-bit scale, then a signed byte for each dimension.
//!
//! A row stands for a vector of unit length, or for zero. Cosines come out within about 0.003 of the exact ones.

pub(crate) const SCALE_BYTES: usize = 4;

pub(crate) fn encode(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    let values: Vec<i8> = vector.iter().map(|value| (value / largest * 127.0).round() as i8).collect();
    let length = values.iter().map(|&value| f32::from(value).powi(2)).sum::<f32>().sqrt();
    let scale = if length > 0.0 { length.recip() } else { 0.0 };
    scale.to_le_bytes().into_iter().chain(values.into_iter().map(i8::cast_unsigned)).collect()
}

/// Zero for rows of different lengths.
pub(crate) fn cosine(a: &[u8], b: &[u8]) -> f32 {
    match (a.split_first_chunk::<SCALE_BYTES>(), b.split_first_chunk::<SCALE_BYTES>()) {
        (Some((&scale_a, a)), Some((&scale_b, b))) if a.len() == b.len() => {
            let product = |(&a, &b): (&u8, &u8)| i32::from(a.cast_signed()) * i32::from(b.cast_signed());
            let dot = a.iter().zip(b).map(product).fold(0, i32::wrapping_add);
            dot as f32 * f32::from_le_bytes(scale_a) * f32::from_le_bytes(scale_b)
        }
        _ => 0.0,
    }
}

/// A bit for the sign of each dimension, in whole 64-bit words. The more bits two rows share, the smaller their angle.
pub(crate) fn signs(row: &[u8]) -> Vec<u8> {
    let word = |values: &[u8]| values.iter().fold(0_u64, |word, value| word << 1 | u64::from(value >> 7)).to_le_bytes();
    row.get(SCALE_BYTES..).unwrap_or_default().chunks(64).flat_map(word).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 32, ..ProptestConfig::default() })]

        #[test]
        fn cosines_are_close_to_exact_ones(pairs in prop::collection::vec((-9.0..9.0_f32, -9.0..9.0_f32), 200..500)) {
            let (a, b): (Vec<f32>, Vec<f32>) = pairs.into_iter().map(|(a, b)| (a, a + b)).unzip();
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let exact = dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt();
            prop_assert!((cosine(&encode(&a), &encode(&b)) - exact).abs() < 0.003);
        }
    }

    #[test]
    fn zero_is_like_nothing() {
        assert_eq!(cosine(&encode(&[0.0, 0.0]), &encode(&[1.0, 2.0])), 0.0);
    }
}
