//! A run as a file: its report as Markdown, HTML, PDF, DOCX or PPTX, and its references, tables, ledger, checklist and
//! bundle.
//!
//! What a report says is decided by its tree, [`researchx_core::report::Report`]. `wording` puts that tree into words,
//! once for all formats, and each format then only lays those words out. Text from a user, a page or a model stays a
//! plain string until a format escapes it, which each does in one place.
//!
//! A file that is to be sent on is made from [`without_paths`], so that it names documents and not their folders.

mod bibliography;
pub mod bundle;
mod checklist;
mod escape;
mod file_name;
mod ledger;
mod markdown;
mod model;
mod passage;
mod paths;
mod public;
pub mod spreadsheet;
mod typeset;
mod wording;

pub use bibliography::{bibtex, ris};
pub use checklist::checklist;
pub use file_name::file_name;
pub use ledger::ledger;
pub use markdown::markdown;
use passage::{link_target, passage_url};
pub use paths::{hidden_in, without_paths};
pub use public::public_page;
use researchx_core::Run;
use researchx_core::report::Section;
pub use typeset::{CitationStyle, Pdf, Picture, Presentation, docx, html, pdf, pptx};

/// Gives a run its report: `document`, which is `body` with the method, sources and notes around it, and from that
/// `findings` and the Markdown in `report`. Everything else about the run must be settled first.
pub fn assemble_report(run: &mut Run, title: String, body: Vec<Section>) {
    run.compose_report(title, body);
    run.report = markdown(run);
}

/// Brings a run's report up to date after its claims, sources or warnings have changed. The title and body stay, but
/// for any claim that the run no longer has.
pub fn refresh_report(run: &mut Run) {
    let (title, body) = (run.document.title.clone(), run.document.body());
    assemble_report(run, title, body);
}
