//! The links and raised text of lines and paragraphs, which only a report under audit needs.

use std::ops::Range;
use std::rc::Rc;

use hayro_interpret::hayro_syntax::object::{self, Array, Dict};
use hayro_interpret::hayro_syntax::page::Page as PdfPage;
use hayro_interpret::kurbo::{Affine, Rect};

use crate::flow::{Flow, Mark};

/// Each letter is tried against each link of its page.
const MAX_LINKS_OF_PAGE: usize = 1000;

/// Ranges are bytes of the text that they go with. They may be off by a hyphen that was taken out.
pub(super) type Marks = Vec<(Mark, Range<usize>)>;

/// The areas of a page that link to an address.
pub(super) fn links(page: &PdfPage<'_>, transform: Affine) -> Vec<(Rect, Rc<str>)> {
    let link = |annotation: Dict<'_>| {
        let address = annotation.get::<Dict<'_>>("A")?.get::<object::String<'_>>("URI")?;
        let object::Rect { x0, y0, x1, y1 } = annotation.get("Rect")?;
        let area = transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1));
        Some((area, String::from_utf8_lossy(address.as_bytes()).trim().into()))
    };
    let Some(annotations) = page.raw().get::<Array<'_>>("Annots") else { return Vec::new() };
    annotations.iter::<Dict<'_>>().filter_map(link).take(MAX_LINKS_OF_PAGE).collect()
}

/// Adds the marks of some text that is about to be appended at `offset`.
pub(super) fn append(marks: &mut Marks, more: &Marks, offset: usize) {
    marks.extend(more.iter().map(|(mark, range)| (mark.clone(), range.start + offset..range.end + offset)));
}

/// Moves marks to where they lie once `bytes` are cut from the start of their text.
pub(super) fn cut_start(marks: &mut Marks, bytes: usize) {
    for (_, range) in marks {
        *range = range.start.saturating_sub(bytes)..range.end.saturating_sub(bytes);
    }
}

pub(super) fn write(text: &str, marks: &Marks, flow: &mut Flow) {
    // For each byte, whether it is raised and what it links to.
    let mut layers = vec![[None, None]; text.len()];
    for (mark, range) in marks {
        let covered = layers.iter_mut().take(range.end).skip(range.start);
        covered.for_each(|layer| layer[usize::from(*mark != Mark::Superscript)] = Some(mark));
    }
    let mut worn = [None, None];
    for (offset, c) in text.char_indices() {
        // The space at which a link was wrapped does not end it.
        if !c.is_whitespace() && layers[offset] != worn {
            worn = layers[offset];
            flow.set_marks(&worn.into_iter().flatten().cloned().collect::<Vec<_>>());
        }
        // A letter goes in with the accents after it, so that they are composed.
        if !unicode_normalization::char::is_combining_mark(c) {
            let rest = &text[offset + c.len_utf8()..];
            let accents = rest.len() - rest.trim_start_matches(unicode_normalization::char::is_combining_mark).len();
            flow.text(&text[offset..offset + c.len_utf8() + accents]);
        }
    }
    flow.set_marks(&[]);
}
