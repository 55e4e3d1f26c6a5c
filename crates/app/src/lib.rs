//! The one door: every operation is an [`Action`], and [`App::call`] is the only way to perform one.
//!
//! A surface (the CLI, and whatever else is built on this crate) parses its input into an action, calls it as some
//! [`Actor`], and renders the output. It never touches the engine or the store.

pub mod actions;
mod agents;
mod app;
mod cast;
mod chat;
mod registry;
mod settings;

pub use app::{Actor, App, Change, Context, Options};
pub use registry::{Action, Descriptor, Effects, registry};
pub use researchx_extract::Worker;
pub use researchx_neural::Download;
