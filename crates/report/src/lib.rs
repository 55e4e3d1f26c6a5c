//! A run as a document: its report, its references, its ledger, a checklist or a bundle that proves itself.
//!
//! Every marker, reference and link is built here from the run's data. [`model::Report`] is what a report says, in no
//! format. It holds text from a user, a page or a model as plain strings, which each format escapes in one place.

pub mod bibliography;
pub mod bundle;
mod checklist;
mod compose;
mod escape;
mod file_name;
mod ledger;
mod markdown;
pub mod model;
mod passage;
mod phrases;
pub mod spreadsheet;

pub use bibliography::{bibtex, ris};
pub use checklist::checklist;
pub use file_name::file_name;
pub use ledger::ledger;
pub use markdown::markdown;
pub use passage::{link_target, passage_url};
pub use phrases::local;
