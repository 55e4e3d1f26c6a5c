//! The store against real SQLite files and folders.
#![allow(clippy::unwrap_used)]

mod runs;
mod secrets;
mod slots;
