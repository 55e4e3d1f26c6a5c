//! The verifier, with the real entailment model.
