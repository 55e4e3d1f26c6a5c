//! The store against real databases, folders and buckets. Each test of a contract runs on every back end.
#![allow(clippy::unwrap_used)]

mod damaged_backups;
mod locks;
mod opening;
mod queries;
mod runs;
mod secrets;
mod site;
mod slots;
mod upkeep;
