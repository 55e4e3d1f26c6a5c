//! Prose, lists, tables, code and references as the parts of slides.

use researchx_core::report::ListStyle;

use super::layout::{BODY, Frame, Part, Strip};
use super::plots;
use super::text::{Paragraph, Setting};
use crate::model::{Block, Inline, Line, Reference, Role, Section, Table};
use crate::typeset::columns::{self, Extent};
use crate::typeset::edition::Edition;
use crate::typeset::span::{self, Span, Style, spans};
use crate::typeset::theme::Colour;
use crate::typeset::wide_table;

pub(super) const PROSE_SIZE: f32 = 20.0;
/// For tables, code, and the account of the run itself.
const SMALL_SIZE: f32 = 14.0;
const DENSE_SIZE: f32 = 12.0;
/// Around the text of a cell or of a box, sideways and up and down. They are what a slide's text has by default.
pub(super) const PADDING: [f32; 2] = [14.4, 7.2];
const TALLEST_HEADER: f32 = 72.0;

/// Running text that follows other running text joins it, so that a slide has as few boxes as may be.
pub(super) fn parts<'a>(edition: &Edition, section: &Section<'a>) -> Vec<Part<'a>> {
    let size = if section.role == Role::Apparatus { SMALL_SIZE } else { PROSE_SIZE };
    let mut parts: Vec<Part<'a>> = Vec::new();
    for block in &section.blocks {
        let part = part(edition, block, size);
        match parts.last_mut() {
            Some(last) if last.frame == Frame::Text && part.frame == Frame::Text => last.strips.extend(part.strips),
            _ => parts.push(part),
        }
    }
    parts
}

fn part<'a>(edition: &Edition, block: &Block<'a>, size: f32) -> Part<'a> {
    let set = |words: &[Inline], setting: Setting| Paragraph::new(spans(words), size).set(setting);
    let lesser = |words: &[Inline]| Paragraph::new(spans(words), 0.8 * size);
    let strips = match block {
        Block::Paragraph(line) if line.iter().any(is_claim) => {
            points(line).iter().map(|point| prose(set(point, Setting::Bullet), point)).collect()
        }
        Block::Paragraph(line) => vec![prose(set(line, Setting::Plain), line)],
        Block::Aside(line) => vec![prose(lesser(line).coloured(Colour::MUTED), line)],
        Block::Quote(line) => vec![prose(lesser(line).set(Setting::Indented), line)],
        Block::List(style, items) => {
            let setting = |number: usize| match style {
                ListStyle::Bullets => Setting::Bullet,
                ListStyle::Numbers => Setting::Number(number),
                ListStyle::Checklist => Setting::Check,
            };
            items.iter().enumerate().map(|(place, item)| prose(set(item, setting(place + 1)), item)).collect()
        }
        Block::References(references) => {
            references.iter().map(|one| prose(Paragraph::new(reference(one), size), &[])).collect()
        }
        // The notes have each inference's premises, on the slide that states it.
        Block::Inferences(_) => Vec::new(),
        Block::Table(table) | Block::Timeline(table) => return grid(table),
        Block::Code { code, caption, .. } => return listing(code, caption),
        Block::Chart { title, bars } => return plots::chart(edition, title, bars),
        Block::Figure(figure) => return plots::figure(edition, figure),
        Block::Flow(stages) => return plots::flow(edition, stages),
    };
    Part::new(Frame::Text, strips)
}

fn prose<'a>(paragraph: Paragraph, words: &[Inline<'a>]) -> Strip<'a> {
    let space = paragraph.size / 2.0;
    Strip::of(paragraph.spaced(space).fitted(BODY.width, BODY.height), BODY.width, words)
}

fn is_claim(inline: &Inline) -> bool {
    matches!(inline, Inline::Claim { .. })
}

/// Each claim of a paragraph, with its markers and marks.
fn points<'a>(line: &[Inline<'a>]) -> Vec<Line<'a>> {
    let mut points: Vec<Line<'a>> = line.chunk_by(|_, next| !is_claim(next)).map(<[_]>::to_vec).collect();
    for point in &mut points {
        // Quotes in a row share the label after the last, which may now be on another slide.
        if let Some(Inline::Claim { is_quoted, has_code: false, .. }) = point.first_mut() {
            *is_quoted = true;
        }
    }
    points
}

/// Its number, what it is, and how far it can be relied on.
pub(super) fn reference(Reference { number, entry, standing, .. }: &Reference) -> Vec<Span> {
    let mut all = vec![Span::new(&format!("[{number}] "), Style { is_bold: true, ..Style::default() })];
    all.extend(spans(entry));
    all.push(Span::plain(" "));
    all.extend(Paragraph::new(spans(standing), SMALL_SIZE).coloured(Colour::MUTED).spans);
    all
}

fn grid<'a>(table: &Table<'a>) -> Part<'a> {
    let size = if wide_table::is_wide(table) { DENSE_SIZE } else { SMALL_SIZE };
    let header: Vec<Paragraph> =
        table.columns.iter().map(|name| Paragraph::plain(name, size).bold().coloured(Colour(0xffffff))).collect();
    let mut extents: Vec<Extent> = header.iter().map(extent).collect();
    let mut rows = Vec::new();
    for row in &table.rows {
        let cells: Vec<Paragraph> = row.iter().map(|cell| Paragraph::new(spans(cell), size)).collect();
        for (widest, cell) in extents.iter_mut().zip(&cells) {
            *widest = Extent::max(*widest, extent(cell));
        }
        rows.push((cells, row.concat()));
    }
    let widths = columns::widths(&extents, PADDING[0], BODY.width);
    let head = table_row(header, &widths, TALLEST_HEADER, Vec::new());
    let room = BODY.height - head.height;
    let strips = rows.into_iter().map(|(cells, words)| table_row(cells, &widths, room, words)).collect();
    Part { frame: Frame::Table(widths), head: vec![head], strips }
}

fn extent(cell: &Paragraph) -> Extent {
    let least = cell.text().split(' ').map(|word| cell.width_of(word)).fold(2.0 * cell.size, f32::max);
    Extent { least, most: cell.width().max(least) }
}

fn table_row<'a>(cells: Vec<Paragraph>, widths: &[f32], room: f32, words: Line<'a>) -> Strip<'a> {
    let mut row = Strip { words, ..Strip::default() };
    for (cell, width) in cells.into_iter().zip(widths) {
        // A point to spare keeps rounding from breaking a word that its column was made for.
        let width = width - PADDING[0] + 1.0;
        let cell = cell.fitted(width, room - PADDING[1]);
        row.height = row.height.max(cell.height(width) + PADDING[1]);
        row.paragraphs.push(cell);
    }
    row
}

/// The caption, which says where the code is from and how far it was checked, is its box's first line.
fn listing<'a>(code: &str, caption: &[Inline<'a>]) -> Part<'a> {
    let width = BODY.width - PADDING[0];
    let origin = Paragraph::new(spans(caption), SMALL_SIZE).coloured(Colour::MUTED).spaced(6.0);
    let mut head = Strip::of(origin, width, caption);
    head.height += PADDING[1];
    let room = BODY.height - head.height;
    let line = |line: Span| Strip::of(Paragraph::new(vec![line], SMALL_SIZE).fitted(width, room), width, &[]);
    Part { frame: Frame::Code, strips: span::code(code).into_iter().map(line).collect(), head: vec![head] }
}
