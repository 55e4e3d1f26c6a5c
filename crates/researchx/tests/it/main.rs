//! The binary, driven as a user drives it, against fakes on loopback.
#![allow(clippy::unwrap_used, clippy::panic)]

mod asking;
mod auditing;
mod configuring;
mod durability;
mod formats;
mod harness;
mod library;
mod misbehaving;
mod models;
mod reading;
mod screening;
mod secrets;
mod standing;
mod terminal;
mod trust;
mod usage;
