//! Anchoring, guards, entailment and verdicts.
