//! The binary, driven as a user drives it, against fakes on loopback.
#![allow(clippy::unwrap_used, clippy::panic)]

mod asking;
mod auditing;
mod durability;
mod formats;
mod harness;
mod library;
mod reading;
mod screening;
mod standing;
mod terminal;
mod trust;
mod usage;
