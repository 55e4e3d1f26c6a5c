//! The report as a PDF of A4 pages.
//!
//! `layout` sets the report in strips as wide as the text, `pages` deals those onto pages, and `paint` writes them.
//! Text goes from a string to glyphs, through `paragraph` and `shaper`, without passing through any markup language.

mod figures;
mod fonts;
mod frame;
mod layout;
mod pages;
mod paint;
mod paragraph;
mod plots;
mod shaper;

use std::collections::BTreeSet;

use researchx_core::text::counted;
use researchx_core::{Error, Result, Run};

use self::fonts::{Font, Wanted};
use self::layout::Layout;
use self::shaper::Shaper;
use crate::typeset::Presentation;
use crate::typeset::edition::Edition;

const MOST_CHARACTERS_NAMED: usize = 6;
/// A report cannot be read once more than one in this many of its letters is missing.
const UNREADABLE_ONE_IN: usize = 5;

#[derive(Debug, Clone)]
pub struct Pdf {
    pub bytes: Vec<u8>,
    /// What the file does not show as it should, for the person who asked for it.
    pub warnings: Vec<String>,
}

pub fn pdf(run: &Run, presentation: &Presentation) -> Result<Pdf> {
    let edition = Edition::of(run, presentation).for_paper();
    let set = |fonts: &[Font]| -> Result<_> {
        let mut shaper = Shaper::new(fonts)?;
        let pages = Layout::new(&edition, &mut shaper).pages();
        Ok((pages, shaper.missing))
    };
    // Most reports need only the bundled fonts, and so come out the same everywhere.
    let mut fonts = fonts::bundled();
    let (mut pages, mut missing) = set(&fonts)?;
    if !missing.is_empty() {
        fonts.extend(fonts::installed(&missing, edition.language));
        (pages, missing) = set(&fonts)?;
    }
    refuse_if_unreadable(run, &missing)?;
    let mut pdf = paint::paint(&edition, &pages, &fonts)?;
    pdf.warnings.extend(missing_warning(&missing));
    Ok(pdf)
}

/// A stray symbol costs only a warning, but a file of empty boxes must not pass for the report.
fn refuse_if_unreadable(run: &Run, missing: &BTreeSet<Wanted>) -> Result<()> {
    let missing: BTreeSet<_> = missing.iter().map(|wanted| wanted.character).collect();
    let texts = run.claims.iter().map(|claim| &claim.text).chain([&run.document.title]);
    let (lost, shown): (Vec<_>, Vec<_>) =
        texts.flat_map(|text| text.chars()).filter(|c| !c.is_whitespace()).partition(|c| missing.contains(c));
    match lost.first() {
        Some(&first) if lost.len() * UNREADABLE_ONE_IN > lost.len() + shown.len() => Err(Error::invalid(
            format!("no installed font has the script of this report, as in {first} (U+{:04X})", u32::from(first)),
            "Install a font for it where ResearchX runs, or export as HTML or DOCX. On Debian and Ubuntu, \
             fonts-noto-cjk has Chinese, Japanese and Korean, and fonts-noto-core has most other scripts.",
        )),
        _ => Ok(()),
    }
}

fn missing_warning(missing: &BTreeSet<Wanted>) -> Option<String> {
    let missing: BTreeSet<_> = missing.iter().map(|wanted| wanted.character).collect();
    let name = |&c: &char| format!("{c} (U+{:04X})", u32::from(c));
    let named: Vec<_> = missing.iter().take(MOST_CHARACTERS_NAMED).map(name).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "The PDF shows \u{fffd} in place of {} that no installed font has: {}{}. Install a font for them, such as \
             one of the Noto family, or export as HTML or DOCX.",
            counted(missing.len(), "character"),
            named.join(", "),
            if missing.len() > named.len() { " and more" } else { "" },
        )
    })
}
