//! Runs executed by Temporal workers.
