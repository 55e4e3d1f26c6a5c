//! Chooses the blocks that are a page's main text.
//!
//! Prose counts for the elements that hold it; links and furniture count against them. The element with the best
//! balance is the content, less the furniture inside it. A page with little prose is a listing, and keeps its links.
//! The weights were chosen on the pages that `docs/reading.md` describes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use researchx_core::BlockKind;

use super::labels::Label;
use super::outline::{Outline, Region};
use super::record::Record;
use crate::flow::{Piece, ends_sentence, weight};

/// A block of this length is prose even without a full stop.
const PROSE_LENGTH: f32 = 80.0;
/// With more prose than this in one place, a page is never a listing.
const MAX_LISTING_PROSE: f32 = 2500.0;
/// In a listing, a shorter link is a button and not an item.
const MIN_ITEM_LENGTH: f32 = 20.0;

static APPEAL: LazyLock<Regex> = LazyLock::new(|| {
    let phrases = "subscribe (to|now|for|here)|newsletter|sign up|follow (us|him|her|me)|share (it|this)|your inbox|\
                   all rights reserved|click here|on twitter|be reached at|^(read more|see also|related|advertisement)|\
                   ^this page (was )?last (modified|updated|edited)";
    Regex::new(&format!("©|(?i-u:{phrases})")).expect("the pattern is valid")
});

/// Tells for each piece whether it is kept.
pub(super) type Selector = fn(&Outline, &[Piece], &Record) -> Vec<bool>;

pub(super) fn whole_text(outline: &Outline, _: &[Piece], _: &Record) -> Vec<bool> {
    within(outline, 0, |index| outline.regions[index].label == Label::Chrome)
}

pub(super) fn main_text(outline: &Outline, pieces: &[Piece], record: &Record) -> Vec<bool> {
    let tallies = tally(outline, pieces, record);
    if tallies.is_empty() {
        return Vec::new();
    }
    let mut best = (0..tallies.len()).max_by(|&a, &b| tallies[a].score().total_cmp(&tallies[b].score())).unwrap_or(0);
    // A lone paragraph belongs with its siblings, however many links lie between them.
    while best > 0 && tallies[best].blocks == 1 && !tallies[best].is_furniture {
        best = outline.regions[best].parent;
    }
    // On a page that is little more than a heading, its navigation must not win for want of a rival.
    if tallies[best].trust < 1.0 && tallies[best].balance < PROSE_LENGTH && tallies[0].shown > 0.0 {
        best = 0;
    }
    let listing = listing(&tallies, best);
    let mut kept = within(outline, listing.unwrap_or(best), |index| tallies[index].is_furniture);
    let inside: Vec<_> = (0..pieces.len()).filter(|&index| kept[index]).collect();

    for (position, &index) in inside.iter().enumerate() {
        let piece = &pieces[index];
        let next = inside.get(position + 1).map(|&next| &pieces[next]);
        let heads_text = piece.is_heading() && next.is_some_and(|next| !next.is_heading() && !is_link(next));
        kept[index] = !is_link(piece) || heads_text || (listing.is_some() && length(piece) >= MIN_ITEM_LENGTH);
    }
    if listing.is_none() {
        let tail = inside.iter().rev().filter(|&&index| kept[index]).take_while(|&&index| is_sign_off(&pieces[index]));
        let tail: Vec<_> = tail.copied().collect();
        if tail.iter().map(|&index| length(&pieces[index])).sum::<f32>() < 0.2 * tallies[best].shown {
            tail.into_iter().for_each(|index| kept[index] = false);
        }
    }
    if kept.contains(&true) { kept } else { whole_text(outline, pieces, record) }
}

/// What one element holds. Lengths are in characters.
#[derive(Debug, Clone, Default)]
struct Tally {
    all: f32,
    /// The text that is not in furniture.
    shown: f32,
    /// The prose, even that in what is merely named like furniture.
    prose: f32,
    /// Prose less links and furniture.
    balance: f32,
    blocks: usize,
    /// Whether it holds the page's headline, or an element that calls itself the content.
    has_core: bool,
    is_furniture: bool,
    /// Below 1 inside furniture, which wins only when there is next to nothing else.
    trust: f32,
    label: Label,
}

impl Tally {
    fn score(&self) -> f32 {
        let bonus = match self.label {
            Label::Body if self.blocks > 1 => 1.3,
            Label::Main | Label::Article => 1.2,
            _ => 1.0,
        };
        self.balance * self.trust * bonus
    }
}

fn tally(outline: &Outline, pieces: &[Piece], record: &Record) -> Vec<Tally> {
    let blank = |region: &Region| {
        let has_core = matches!(region.label, Label::Main | Label::Body);
        Tally { label: region.label, has_core, trust: 1.0, ..Tally::default() }
    };
    let mut tallies: Vec<_> = outline.regions.iter().map(blank).collect();
    for (piece, &owner) in pieces.iter().zip(&outline.owners) {
        let (tally, length, worth) = (&mut tallies[owner], length(piece), worth(piece));
        tally.all += length;
        tally.shown += length;
        tally.prose += worth.max(0.0);
        tally.balance += worth;
        tally.blocks += 1;
        tally.has_core |= piece.kind == BlockKind::Heading(1) && piece.links().next().is_none();
    }
    add_up(outline, &mut tallies, |parent, child| {
        parent.all += child.all;
        parent.prose += if matches!(child.label, Label::Chrome | Label::Comments) { 0.0 } else { child.prose };
        parent.blocks += child.blocks;
        parent.has_core |= child.has_core;
    });

    let (page_prose, is_discussion) = (tallies.first().map_or(0.0, |page| page.prose), record.is_discussion());
    for (index, region) in outline.regions.iter().enumerate() {
        let trust = match region.label {
            // Wrappers of the whole page have names such as "content-and-sidebar".
            _ if tallies[index].has_core && tallies[index].prose > 0.5 * page_prose => 1.0,
            Label::Chrome => 0.03,
            Label::Comments if is_discussion => 1.0,
            Label::Comments | Label::Furniture => 0.2,
            _ => 1.0,
        };
        tallies[index].is_furniture = trust < 1.0;
        tallies[index].trust = tallies[region.parent].trust.min(trust);
    }
    add_up(outline, &mut tallies, |parent, child| {
        if child.is_furniture {
            parent.balance -= 0.2 * child.all.min(1000.0);
        } else {
            parent.balance += child.balance;
            parent.shown += child.shown;
        }
    });
    tallies
}

/// Adds each element to its parent, from the leaves up.
fn add_up(outline: &Outline, tallies: &mut [Tally], add: impl Fn(&mut Tally, &Tally)) {
    for (index, region) in outline.regions.iter().enumerate().skip(1).rev() {
        let (earlier, child) = tallies.split_at_mut(index);
        add(&mut earlier[region.parent], &child[0]);
    }
}

/// The element to keep whole, when the best prose is only a small part of what the page shows.
fn listing(tallies: &[Tally], best: usize) -> Option<usize> {
    let page = tallies.first()?;
    let is_main = |&index: &usize| {
        let tally = &tallies[index];
        tally.label == Label::Main && tally.trust == 1.0 && tally.shown >= 0.3 * page.shown
    };
    // Without a main element, the page's text includes menus that have no label, so the bar is higher.
    let (scope, share) = (0..tallies.len()).find(is_main).map_or((0, 0.2), |main| (main, 0.5));
    let best = &tallies[best];
    let is_minor = best.balance < MAX_LISTING_PROSE && best.balance * best.trust < share * tallies[scope].shown;
    (is_minor && best.label != Label::Body).then_some(scope)
}

/// For each piece, whether it lies in `root` and in nothing below it that `is_excluded`.
fn within(outline: &Outline, root: usize, is_excluded: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut inside = vec![false; outline.regions.len()];
    for (index, region) in outline.regions.iter().enumerate() {
        inside[index] = index == root || (inside[region.parent] && !is_excluded(index));
    }
    outline.owners.iter().map(|&owner| inside[owner]).collect()
}

fn worth(piece: &Piece) -> f32 {
    let (length, linked) = (length(piece), linked(piece));
    let is_teaser =
        piece.text.trim_end_matches(']').ends_with('…') || piece.text.trim_end_matches(']').ends_with("...");
    match piece.kind {
        BlockKind::Code | BlockKind::TableRow => 0.7 * (length - linked),
        _ if linked > 0.7 * length => -0.5 * length,
        BlockKind::Paragraph | BlockKind::ListItem if is_prose(piece) && !is_teaser => length,
        _ => 0.3 * length,
    }
}

fn length(piece: &Piece) -> f32 {
    weight(&piece.text) as f32
}

fn linked(piece: &Piece) -> f32 {
    piece.links().map(|(_, range)| weight(&piece.text[range])).sum::<usize>() as f32
}

fn is_prose(piece: &Piece) -> bool {
    length(piece) >= PROSE_LENGTH || ends_sentence(&piece.text)
}

/// Whether a block is there to be clicked, not read.
fn is_link(piece: &Piece) -> bool {
    let is_contents_entry =
        |(target, range): (&str, Range<usize>)| target.starts_with('#') && range.len() == piece.text.len();
    !matches!(piece.kind, BlockKind::Code | BlockKind::TableRow)
        && linked(piece) > 0.7 * length(piece)
        && !piece.text.starts_with("http")
        && (!ends_sentence(&piece.text) || piece.links().any(is_contents_entry))
}

/// Whether a block at the end of an article is an appeal to the reader, or the label of something that was dropped.
fn is_sign_off(piece: &Piece) -> bool {
    match piece.kind {
        BlockKind::Heading(_) => true,
        BlockKind::Paragraph if length(piece) < 200.0 => {
            APPEAL.is_match(&piece.text) || (length(piece) < 40.0 && piece.text.chars().all(is_word_or_space))
        }
        _ => false,
    }
}

fn is_word_or_space(c: char) -> bool {
    c.is_alphabetic() || c == ' '
}
