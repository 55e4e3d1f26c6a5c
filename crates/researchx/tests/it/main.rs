//! The binary, driven as a user drives it, against fakes on loopback.
#![allow(clippy::unwrap_used, clippy::panic)]

mod asking;
mod auditing;
mod configuring;
mod dials;
mod durability;
mod formats;
mod harness;
mod library;
mod methodologies;
mod misbehaving;
mod models;
mod providers;
mod reading;
mod screening;
mod secrets;
mod sequels;
mod standing;
mod terminal;
mod trust;
mod usage;
