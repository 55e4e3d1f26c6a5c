//! A run as a document: its report, its ledger, a checklist or a bundle that proves itself.
//!
//! Every marker, reference and link is built here from the run's data. Text from a user, a page or a model only ever
//! goes in through the functions of `escape`, so it cannot become markup.

mod audit;
pub mod bundle;
mod checklist;
mod escape;
mod file_name;
mod ledger;
mod markdown;
mod phrases;
mod references;
mod review;
pub mod spreadsheet;

pub use checklist::checklist;
pub use file_name::file_name;
pub use ledger::ledger;
pub use markdown::markdown;
