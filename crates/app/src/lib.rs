//! The action registry and the actions.
