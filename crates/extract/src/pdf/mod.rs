//! The text of a PDF: glyphs become lines, lines are put in reading order, then joined into paragraphs.
//!
//! Only the worker process calls this. A page that cannot be read is named in the document's warnings.

mod columns;
mod glyphs;
mod hyphens;
mod margins;
mod paragraphs;
mod record;

use std::panic::{AssertUnwindSafe, catch_unwind};

use hayro_interpret::InterpreterCache;
use hayro_interpret::hayro_syntax::{LoadPdfError, Pdf};
use researchx_core::text::shortened;
use researchx_core::{Document, Error, Format, Result};

use self::glyphs::{Page, Shapes};
use self::paragraphs::Paragraph;
use crate::flow::{Draft, Flow};
use crate::sniff::rfind;

const MAX_PAGES: usize = 5000;

pub(crate) fn read(bytes: Vec<u8>) -> Result<Document> {
    let pdf = open(bytes)?;
    let (cache, mut shapes) = (InterpreterCache::new(), Shapes::new());
    let read_page = |page| catch_unwind(AssertUnwindSafe(|| glyphs::read(page, &cache, &mut shapes)));
    let mut pages: Vec<_> = pdf.pages().iter().map(read_page).map(|page| page.unwrap_or(Page::damaged())).collect();
    let warnings = warnings(&pages);
    let first_page = pages.first().cloned().unwrap_or_default();

    margins::strip(&mut pages);
    let columns = pages.iter_mut().map(|page| columns::in_reading_order(std::mem::take(&mut page.lines)));
    let paragraphs = paragraphs::join(&columns.collect::<Vec<_>>());
    let (title, metadata) = record::read(&pdf, &first_page, &paragraphs);

    let mut flow = Flow::new();
    let mut written = Vec::new();
    for paragraph in &paragraphs {
        flow.start(paragraph.kind);
        if flow.text(&paragraph.text) {
            written.push(paragraph);
        }
    }
    if written.is_empty() {
        return Err(no_text(&pages));
    }
    let document = Draft { title, pieces: flow.finish(), metadata, warnings }.finish(Format::Pdf, None)?;
    Ok(Document { pages: page_starts(&document, &written, pages.len()), ..document })
}

fn open(bytes: Vec<u8>) -> Result<Pdf> {
    // The parser would mend a file that was cut short, and pass off a part of it as the whole.
    if rfind(&bytes, b"%%EOF").is_none_or(|end| rfind(&bytes[end..], b" obj").is_some()) {
        return Err(Error::invalid("the PDF is truncated: its end is missing", "Download or copy the file again."));
    }
    let pdf = Pdf::new(bytes).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => Error::invalid(
            "the PDF is encrypted, and cannot be opened without its password",
            "Open it with the password, and save a copy that has none.",
        ),
        LoadPdfError::Invalid => damaged(),
    })?;
    match pdf.pages().len() {
        count @ 0..=MAX_PAGES => (count > 0).then_some(pdf).ok_or_else(damaged),
        count => Err(Error::limit(
            format!("the PDF has {count} pages, over the limit of {MAX_PAGES}"),
            "Split it into smaller files.",
        )),
    }
}

fn damaged() -> Error {
    Error::invalid("the PDF is damaged: its pages cannot be read", "Download or export the file again.")
}

fn no_text(pages: &[Page]) -> Error {
    const OCR: &str = "Add a text layer with an OCR program such as OCRmyPDF.";
    if pages.iter().any(Page::is_garbled) {
        Error::invalid("the PDF has no readable text: its fonts do not map to Unicode", OCR)
    } else if pages.iter().any(Page::is_scan) {
        Error::invalid("the PDF is a scan: its pages are pictures, with no text layer", OCR)
    } else if pages.iter().any(|page| page.damaged) {
        damaged()
    } else {
        Error::invalid("the PDF has no text", OCR)
    }
}

fn warnings(pages: &[Page]) -> Vec<String> {
    let warning = |problem: &str, has: fn(&Page) -> bool| {
        let numbers: Vec<_> = (1..).zip(pages).filter(|(_, page)| has(page)).map(|(n, _)| n.to_string()).collect();
        let noun = if numbers.len() == 1 { "page" } else { "pages" };
        (!numbers.is_empty()).then(|| format!("{noun} {} not read: {problem}", shortened(&numbers.join(", "), 80)))
    };
    let found = [
        warning("a scan or picture with no text layer", Page::is_scan),
        warning("the fonts do not map to Unicode", Page::is_garbled),
        warning("damaged", |page| page.damaged),
    ];
    found.into_iter().flatten().collect()
}

/// Where each page starts in the finished text. A page may start in the middle of a paragraph.
fn page_starts(document: &Document, paragraphs: &[&Paragraph], count: usize) -> Vec<usize> {
    let mut starts = Vec::with_capacity(count);
    for (block, paragraph) in document.blocks.iter().zip(paragraphs) {
        for &(page, offset) in &paragraph.pages {
            if page < starts.len() {
                continue;
            }
            // Cleaning changes lengths, so the offset is that of the cleaned text before it.
            let mut before = Flow::new();
            before.start(paragraph.kind);
            before.text(&paragraph.text[..offset]);
            let length = before.finish().first().map_or(0, |piece| piece.text.len());
            let at = document.text.floor_char_boundary((block.range.start + length).min(block.range.end));
            starts.resize(page + 1, document.text.len() - document.text[at..].trim_start().len());
        }
    }
    starts.resize(count, document.text.len());
    starts
}
