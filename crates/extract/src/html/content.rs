//! Chooses the blocks that are a page's main text.

use researchx_core::BlockKind;

use super::labels::Label;
use super::outline::Outline;
use super::record::Record;
use crate::flow::{Piece, ends_sentence, weight};

/// Tells for each piece whether it is kept.
pub(super) type Selector = fn(&Outline<'_>, &[Piece], &Record) -> Vec<bool>;

pub(super) fn whole_text(outline: &Outline<'_>, _: &[Piece], _: &Record) -> Vec<bool> {
    let mut shown = vec![true; outline.regions.len()];
    for (index, region) in outline.regions.iter().enumerate() {
        shown[index] = shown[region.parent] && region.label != Label::Chrome;
    }
    outline.owners.iter().map(|&owner| shown[owner]).collect()
}

pub(super) fn main_text(outline: &Outline<'_>, pieces: &[Piece], record: &Record) -> Vec<bool> {
    let regions = &outline.regions;
    let is_out = |index: usize| match regions[index].label {
        Label::Comments => !record.is_discussion(),
        label => matches!(label, Label::Furniture | Label::Chrome),
    };
    let mut values = vec![0.0; regions.len()];
    for (piece, &owner) in pieces.iter().zip(&outline.owners) {
        values[owner] += value(piece);
    }
    for index in (1..regions.len()).rev() {
        values[regions[index].parent] += if is_out(index) { 0.0 } else { values[index] };
    }
    let mut trust = vec![1.0; regions.len()];
    for (index, region) in regions.iter().enumerate() {
        trust[index] = if is_out(index) { 0.2 } else { trust[region.parent] };
    }
    let score = |index: usize| values[index] * trust[index];
    let root = (0..regions.len()).rev().max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0);
    let mut inside = vec![false; regions.len()];
    for (index, region) in regions.iter().enumerate() {
        inside[index] = index == root || (inside[region.parent] && !is_out(index));
    }
    outline.owners.iter().map(|&owner| inside[owner]).collect()
}

fn value(piece: &Piece) -> f32 {
    let length = weight(&piece.text) as f32;
    let linked = piece.links().map(|(_, range)| weight(&piece.text[range])).sum::<usize>() as f32;
    match piece.kind {
        _ if linked > 0.7 * length => -0.5 * length,
        BlockKind::Code | BlockKind::TableRow => 0.7 * length,
        _ if length >= 80.0 || ends_sentence(&piece.text) => length,
        _ => 0.0,
    }
}
