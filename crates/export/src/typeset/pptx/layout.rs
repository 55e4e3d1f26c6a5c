//! What a slide is made of, and the dealing of a section's parts onto slides.

use super::text::Paragraph;
use crate::model::{Inline, Line};
use crate::typeset::office::placed;
use crate::typeset::span::{Span, Style};
use crate::typeset::theme::Colour;

/// On a slide of 960 by 540.
pub(super) const TITLE: Area = Area { x: 48.0, y: 24.0, width: 864.0, height: 72.0 };
pub(super) const BODY: Area = Area { x: 48.0, y: 112.0, width: 864.0, height: 384.0 };
pub(super) const COVER_TITLE: Area = Area { x: 84.0, y: 60.0, width: 804.0, height: 200.0 };
pub(super) const SUBTITLE: Area = Area { x: 84.0, y: 284.0, width: 804.0, height: 220.0 };
/// Between two parts.
pub(super) const GAP: f32 = 14.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub(super) fn moved(self, right: f32, down: f32) -> Self {
        Self { x: self.x + right, y: self.y + down, ..self }
    }

    pub(super) fn markup(self) -> String {
        placed([self.x, self.y], [self.width, self.height])
    }
}

#[derive(Debug)]
pub(super) struct Slide<'a> {
    pub title: Vec<Span>,
    /// Whether it opens the deck or a section, with a large title above at most one part of text.
    pub is_cover: bool,
    pub parts: Vec<Part<'a>>,
}

/// Running text, a table, some code or a drawing. It may go on over several slides.
#[derive(Debug, Clone)]
pub(super) struct Part<'a> {
    pub frame: Frame,
    /// Stands above its strips on each of those slides.
    pub head: Vec<Strip<'a>>,
    pub strips: Vec<Strip<'a>>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Frame {
    Text,
    Code,
    /// With the widths of its columns.
    Table(Vec<f32>),
    Drawing,
}

/// The least that stays together: a paragraph, a line of code, or a row of a table or drawing.
#[derive(Debug, Clone, Default)]
pub(super) struct Strip<'a> {
    pub height: f32,
    /// In a table, one for each cell.
    pub paragraphs: Vec<Paragraph>,
    /// Placed from the strip's top left corner.
    pub shapes: Vec<Shape>,
    /// The words that it was made from, whose markers say what the notes must have.
    pub words: Line<'a>,
}

#[derive(Debug, Clone)]
pub(super) enum Shape {
    /// Text in the middle of its area's height. With an edge, it is in a box.
    Label { area: Area, paragraphs: Vec<Paragraph>, edge: Option<Colour> },
    /// Its corners are measured from the top left of its area.
    Polygon { area: Area, corners: Vec<[f32; 2]>, colour: Colour },
}

impl<'a> Strip<'a> {
    pub(super) fn of(paragraph: Paragraph, width: f32, words: &[Inline<'a>]) -> Self {
        Self { height: paragraph.height(width), paragraphs: vec![paragraph], shapes: Vec::new(), words: words.to_vec() }
    }

    pub(super) fn drawn(height: f32, shapes: Vec<Shape>, words: &[Inline<'a>]) -> Self {
        Self { height, paragraphs: Vec::new(), shapes, words: words.to_vec() }
    }
}

impl<'a> Part<'a> {
    pub(super) fn new(frame: Frame, strips: Vec<Strip<'a>>) -> Self {
        Self { frame, head: Vec::new(), strips }
    }

    pub(super) fn all_strips(&self) -> impl Iterator<Item = &Strip<'a>> {
        self.head.iter().chain(&self.strips)
    }

    pub(super) fn height(&self) -> f32 {
        height(&self.head) + height(&self.strips)
    }
}

pub(super) fn height(strips: &[Strip]) -> f32 {
    strips.iter().map(|strip| strip.height).sum()
}

/// The fewest slides that hold `parts`, filled about evenly, so that the last is not left with one line.
pub(super) fn slides<'a>(title: &[Span], parts: &[Part<'a>]) -> Vec<Slide<'a>> {
    let mut pages = dealt(parts, BODY.height);
    for step in 1..12_u8 {
        let tighter = dealt(parts, BODY.height - 16.0 * f32::from(step));
        if tighter.len() > pages.len() {
            break;
        }
        pages = tighter;
    }
    let (count, mut slides) = (pages.len(), Vec::new());
    let counter = Style { is_small: true, colour: Some(Colour::MUTED), ..Style::default() };
    for parts in pages {
        let mut title = title.to_vec();
        if count > 1 {
            title.push(Span::new(&format!(" ({}/{count})", slides.len() + 1), counter));
        }
        slides.push(Slide { title, is_cover: false, parts });
    }
    slides
}

/// Fills each slide up to `room`. A table, a drawing or code is broken only if it is too long for a slide of its own.
fn dealt<'a>(parts: &[Part<'a>], room: f32) -> Vec<Vec<Part<'a>>> {
    let (mut pages, mut page, mut used) = (Vec::new(), Vec::new(), 0.0_f32);
    for part in parts {
        let is_whole = part.frame != Frame::Text && part.height() <= BODY.height;
        let (at_once, limit) = if is_whole { (part.strips.len().max(1), BODY.height) } else { (1, room) };
        let blank = || Part { frame: part.frame.clone(), head: part.head.clone(), strips: Vec::new() };
        let mut piece = blank();
        for strips in part.strips.chunks(at_once) {
            let is_first_on_page = page.is_empty() && piece.strips.is_empty();
            if !is_first_on_page && used + piece.height() + height(strips) > limit {
                if !piece.strips.is_empty() {
                    page.push(std::mem::replace(&mut piece, blank()));
                }
                pages.push(std::mem::take(&mut page));
                used = 0.0;
            }
            piece.strips.extend_from_slice(strips);
        }
        if !piece.strips.is_empty() {
            used += piece.height() + GAP;
            page.push(piece);
        }
    }
    if !page.is_empty() {
        pages.push(page);
    }
    pages
}
