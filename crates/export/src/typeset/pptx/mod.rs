//! The report as a deck of slides, each with its sources and quotes in its speaker notes.
//!
//! `blocks` and `plots` set each block as a *part* made of *strips*, such as a table and its rows. `layout` deals those
//! onto slides, and `writer` and `package` write the XML. No program makes text fit when it opens a deck, so `text`
//! estimates how much room each paragraph takes. Lengths are in points.

mod blocks;
mod layout;
mod notes;
mod package;
mod plots;
mod text;
mod writer;

use researchx_core::report::SectionRole;
use researchx_core::{Result, Run};

use self::layout::{BODY, Frame, Part, SUBTITLE, Slide, Strip};
use self::text::{Paragraph, Setting};
use crate::model::{Block, Role, Section};
use crate::typeset::Presentation;
use crate::typeset::edition::Edition;
use crate::typeset::span::{self, Span, spans};
use crate::typeset::theme::{self, Colour};

/// The notes have the first two. The others are working records that nobody would read on a screen.
const LEFT_OUT: [SectionRole; 6] = [
    SectionRole::Evidence,
    SectionRole::Inferences,
    SectionRole::SearchLog,
    SectionRole::Screening,
    SectionRole::Manuscript,
    SectionRole::ManuscriptReferences,
];
const LEAST_SECTIONS_FOR_AGENDA: usize = 4;
const COVER_SIZE: f32 = 15.0;

pub fn pptx(run: &Run, presentation: &Presentation) -> Result<Vec<u8>> {
    let edition = Edition::of(run, presentation).for_paper();
    let mut sections = edition.headed_sections();
    sections.retain(|(_, section)| !LEFT_OUT.contains(&section.subject));
    let mut slides = vec![cover(&edition)];
    slides.extend(agenda(&edition, &sections));
    for (heading, section) in &sections {
        let (title, parts) = (span::heading(heading, section.role), blocks::parts(&edition, section));
        if parts.is_empty() {
            // It has only sub-sections, which this slide announces.
            slides.push(Slide { title, is_cover: true, parts });
        } else {
            slides.extend(layout::slides(&title, &parts));
        }
    }
    package::finish(&edition, &slides)
}

/// The title, above who wrote the report and how far it was checked.
fn cover<'a>(edition: &Edition) -> Slide<'a> {
    let line = |spans: Vec<Span>| Paragraph::new(spans, COVER_SIZE).spaced(6.0);
    let mut paragraphs = vec![line(vec![Span::plain(&edition.kicker())]).bold().coloured(edition.theme.accent)];
    for block in &edition.report.lead {
        if let Block::Paragraph(words) | Block::Aside(words) = block {
            paragraphs.push(line(spans(words)).fitted(SUBTITLE.width, SUBTITLE.height / 3.0));
        }
    }
    paragraphs.push(line(span::tally(&theme::tally(edition.run))));
    paragraphs.push(line(vec![Span::plain(&edition.imprint())]).coloured(Colour::MUTED));
    let strips = paragraphs.into_iter().map(|paragraph| Strip::of(paragraph, SUBTITLE.width, &[])).collect();
    Slide {
        title: vec![Span::plain(&edition.report.title)],
        is_cover: true,
        parts: vec![Part::new(Frame::Text, strips)],
    }
}

fn agenda<'a>(edition: &Edition, sections: &[(String, &Section)]) -> Vec<Slide<'a>> {
    let mut strips = Vec::new();
    for (heading, _) in sections.iter().filter(|(_, section)| section.level == 1 && section.role != Role::Apparatus) {
        let setting = if edition.theme.is_numbered { Setting::Plain } else { Setting::Bullet };
        let entry = Paragraph::new(vec![Span::plain(heading)], blocks::PROSE_SIZE).set(setting).spaced(8.0);
        strips.push(Strip::of(entry, BODY.width, &[]));
    }
    if strips.len() < LEAST_SECTIONS_FOR_AGENDA {
        return Vec::new();
    }
    layout::slides(&[Span::plain(edition.messages.text("page.contents"))], &[Part::new(Frame::Text, strips)])
}
