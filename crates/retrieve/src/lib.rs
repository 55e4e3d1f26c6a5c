//! Passages, keyword ranking and sentence selection.
