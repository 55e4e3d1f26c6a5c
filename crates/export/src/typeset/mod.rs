//! A report laid out for reading: as HTML, PDF, DOCX or PPTX.
//!
//! All four render one `Edition`, which is [`crate::model::WordedReport`] with its references in a citation
//! style. Nothing here reaches the network, and only [`pdf`] reads files: the system's fonts, when it needs them.

mod citation_style;
mod columns;
mod docx;
mod edition;
mod html;
mod office;
mod pdf;
mod picture;
mod pptx;
mod script;
mod span;
mod theme;
mod wide_table;
mod xml;

use std::collections::BTreeMap;

pub use citation_style::CitationStyle;
pub use docx::docx;
pub use html::html;
pub use pdf::{Pdf, pdf};
pub use picture::Picture;
pub use pptx::pptx;

/// What the person who exports a report chooses.
#[derive(Debug, Clone, Default)]
pub struct Presentation {
    pub style: CitationStyle,
    /// By source id. Each is shown beside its reference.
    pub pictures: BTreeMap<String, Picture>,
}
