//! Where the links of a page stand in its text, for a person who reads it.
//!
//! A [`Document`] keeps no links, since nothing that is stored or cited needs them. So the source is read again, and its
//! pieces are matched with the document's blocks.

use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use researchx_core::{Block, Document, Format, Result};

use crate::flow::Piece;
use crate::{Extractor, Hints, draft};

/// How far beyond the cell before it a cell of a table is looked for, in bytes.
const CELL_REACH: usize = 1_000;

/// The bytes of a document's text that are a link, and its target exactly as the source wrote it.
pub type PlacedLink = (Range<usize>, String);

impl Extractor {
    /// The links in the text of `document`, which was read from `bytes`, in order. Only HTML and Markdown give any.
    pub async fn placed_links(&self, bytes: Arc<[u8]>, hints: Hints, document: &Document) -> Result<Vec<PlacedLink>> {
        if !matches!(document.format, Format::Html | Format::Markdown) {
            return Ok(Vec::new());
        }
        let document = document.clone();
        self.blocking(move || Ok(place(&draft(&bytes, &hints, document.format)?.pieces, &document))).await
    }
}

fn place(pieces: &[Piece], Document { text, blocks, .. }: &Document) -> Vec<PlacedLink> {
    let (mut links, mut rows, mut blocks, mut after) = (Vec::new(), Vec::new(), blocks.iter(), 0);
    for piece in pieces {
        if piece.row.is_some() {
            rows.push(piece);
            continue;
        }
        // Any other piece is a block word for word, so the rows before it lie between it and the last such block.
        let is_piece = |block: &&Block| block.kind == piece.kind && text[block.range.clone()] == piece.text;
        let Some(block) = blocks.find(is_piece) else { break };
        links.extend(in_cells(&take(&mut rows), &text[..block.range.start], after));
        links.extend(carried(piece, 0..piece.text.len(), block.range.start));
        after = block.range.end;
    }
    links.extend(in_cells(&rows, text, after));
    links.sort_by_key(|(range, _)| range.start);
    links
}

/// Tables are tidied when they are laid out, so each cell is sought in `text`, from `at` on. One that was rewritten
/// loses its links.
fn in_cells(rows: &[&Piece], text: &str, mut at: usize) -> Vec<PlacedLink> {
    let mut links = Vec::new();
    for row in rows {
        let mut offset = 0;
        for padded in row.text.split('|') {
            let (cell, start) = (padded.trim(), offset + padded.len() - padded.trim_start().len());
            offset += padded.len() + 1;
            let near = &text[at..text.floor_char_boundary(at + cell.len() + CELL_REACH)];
            if let Some(distance) = near.find(cell) {
                links.extend(carried(row, start..start + cell.len(), at + distance));
                at += distance + cell.len();
            }
        }
    }
    links
}

/// The links within `part` of a piece, given that this part starts at the byte `to` of the document.
fn carried(piece: &Piece, part: Range<usize>, to: usize) -> Vec<PlacedLink> {
    let within = piece.links().filter(|(_, range)| part.start <= range.start && range.end <= part.end);
    within.map(|(target, range)| (to + range.start - part.start..to + range.end - part.start, target.into())).collect()
}
