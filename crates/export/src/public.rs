//! The report as a page for people outside its workspace.
//!
//! The page has what the report says, with its quotes and references. It lacks the account of how the run went, since
//! queries, warnings and lists of what was read can name or repeat private documents that the report never cites.
//! Sections and notes are kept by name, so a kind that is added later stays off the page until it is listed here.

use researchx_core::report::{Block, Note, Section, SectionRole};
use researchx_core::{Cell, Run};

use crate::wording::references::short_title;
use crate::{Presentation, html, link_target, without_paths};

/// A row that stands for a document starts with its title, or with at least this many characters of it.
const TITLE_IN_A_LABEL: usize = 60;

/// `private_sources` are the ids of the sources that are the workspace's own documents. Those that are cited go by their
/// titles alone, and the others are not named.
pub fn public_page(run: &Run, private_sources: &[String]) -> String {
    let mut run = without_paths(run);
    // An account may be named after its email address, which a stranger is not given.
    for claim in &mut run.claims {
        let by = claim.edit.as_ref().map(|edit| edit.by.clone()).unwrap_or_default();
        if let Some((name, _)) = by.split_once('@') {
            claim.remarks.iter_mut().for_each(|remark| *remark = remark.replace(&by, name));
        }
    }
    let mut uncited = Uncited(Vec::new());
    for source in run.sources.iter_mut().filter(|source| private_sources.contains(&source.id)) {
        if !run.document.references.contains(&source.id) {
            uncited.0.push(source.title.chars().take(TITLE_IN_A_LABEL).collect());
        }
        // Even the address of a saved web page may be that of an intranet, or hold a key.
        source.title = short_title(source);
        source.url.clone_from(&source.title);
        (source.standing.archive_url, source.standing.liveness_reason) = (None, None);
    }
    uncited.0.retain(|title| !title.is_empty());
    uncited.prune(&mut run.document.sections);
    // A question may tell far more of its asker than the title does.
    run.question.clone_from(&run.document.title);
    run.error = None;
    html(&run, &Presentation::default())
}

/// The starts of the titles of the private documents that were read and are not cited.
struct Uncited(Vec<String>);

impl Uncited {
    fn is_named_by(&self, label: &str) -> bool {
        self.0.iter().any(|title| label.starts_with(title.as_str()))
    }

    fn prune(&self, sections: &mut Vec<Section>) {
        sections.retain(|section| is_public(section.role));
        for section in sections {
            section.blocks.retain_mut(|block| self.prune_block(block));
            self.prune(&mut section.sections);
        }
    }

    /// Says whether anything is left of the block.
    fn prune_block(&self, block: &mut Block) -> bool {
        match block {
            Block::Table { table } | Block::Timeline { table } => {
                let names_one = |cell: &Cell| matches!(cell, Cell::Label { text } if self.is_named_by(text));
                table.rows.retain(|row| row.iter().any(|cell| !cell.claims().is_empty()) || !row.iter().any(names_one));
                !table.rows.is_empty()
            }
            // A plot would mislead without one of its rows, so the row only loses its name.
            Block::Figure { figure } => {
                for row in figure.rows.iter_mut().filter(|row| row.claims.is_empty() && self.is_named_by(&row.label)) {
                    row.label = "…".into();
                }
                true
            }
            Block::Unread { pages } => {
                pages.retain(|page| link_target(&page.url).is_some());
                !pages.is_empty()
            }
            Block::Notes { notes } => {
                notes.retain(|note| {
                    matches!(
                        note,
                        Note::Legend { .. } | Note::Quoted | Note::Rejected { .. } | Note::CheckedAgain { .. }
                    )
                });
                !notes.is_empty()
            }
            _ => true,
        }
    }
}

fn is_public(role: SectionRole) -> bool {
    use SectionRole as Role;
    let is_of_an_audit = matches!(role, Role::Audited | Role::DeadLinks | Role::Uncited | Role::Manuscript);
    let is_backing =
        matches!(role, Role::Disagreements | Role::Sources | Role::Inferences | Role::Notes | Role::Evidence);
    role.is_body() || is_of_an_audit || is_backing
}
