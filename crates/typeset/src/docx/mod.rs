//! The report as a Word document, made of named styles so that it can be edited and restyled.

mod figures;
mod package;
mod text;

use researchx_core::{Result, Run};
use researchx_report::local;
use researchx_report::model::{Block, Role};

use self::package::Package;
use crate::Presentation;
use crate::edition::Edition;
use crate::span::{self, Place, Span, Target, spans};
use crate::theme;

/// Between the margins of an A4 page, in twentieths of a point.
const TEXT_WIDTH: f32 = 9026.0;

pub fn docx(run: &Run, presentation: &Presentation) -> Result<Vec<u8>> {
    let edition = Edition::of(run, presentation).for_paper();
    let mut writer = Writer { edition: &edition, package: Package::default(), bookmarks: 0 };
    let body = writer.body();
    writer.package.finish(&edition, &body)
}

/// Its methods each give one part of the document as WordprocessingML, and tell the package what that refers to.
struct Writer<'a> {
    edition: &'a Edition<'a>,
    package: Package<'a>,
    bookmarks: usize,
}

impl Writer<'_> {
    fn body(&mut self) -> String {
        let edition = self.edition;
        let mut body = self.paragraph("Kicker", &[Span::plain(&edition.kicker())]);
        body += &self.paragraph("Title", &[Span::plain(&edition.report.title)]);
        body.extend(edition.report.lead.iter().map(|block| self.block(block, Role::Finding)));
        body += &self.paragraph("Tally", &span::tally(&theme::tally(edition.run)));
        if edition.has_contents() {
            body += &self.contents();
        }
        for (index, (heading, section)) in edition.headed_sections().into_iter().enumerate() {
            let style = if section.level > 1 { "Heading2" } else { "Heading1" };
            let mark = self.bookmark(Place::Section(index));
            body += &self.paragraph_between(style, &mark, &span::heading(&heading, section.role), "");
            body.extend(section.blocks.iter().map(|block| self.block(block, section.role)));
        }
        body
    }

    /// A field that Word can update. It has links and no page numbers, which only the word processor could know.
    fn contents(&mut self) -> String {
        const OPEN: &str = r#"<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>TOC \o "1-2" \h \n</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>"#;
        const CLOSE: &str = r#"<w:r><w:fldChar w:fldCharType="end"/></w:r>"#;
        let sections = self.edition.headed_sections();
        let mut contents = self.paragraph("TOCHeading", &[Span::plain(local(self.edition.run, "Contents"))]);
        for (index, (heading, section)) in sections.iter().enumerate() {
            let entry = Span::plain(heading).to(Some(Target::Place(Place::Section(index))));
            let (open, close) =
                (if index == 0 { OPEN } else { "" }, if index + 1 == sections.len() { CLOSE } else { "" });
            contents += &self.paragraph_between(if section.level > 1 { "TOC2" } else { "TOC1" }, open, &[entry], close);
        }
        contents
    }

    fn block(&mut self, block: &Block, role: Role) -> String {
        let prose = if role == Role::Summary { "Summary" } else { "BodyText" };
        match block {
            Block::Paragraph(line) => self.paragraph(prose, &spans(line)),
            Block::Aside(line) => self.paragraph("Aside", &spans(line)),
            Block::Quote(line) => self.paragraph("Quote", &spans(line)),
            Block::List(items) => items.iter().map(|item| self.paragraph("ListBullet", &spans(item))).collect(),
            Block::Table(table) => self.table(table),
            Block::Timeline(table) => self.timeline(table),
            Block::Flow(stages) => self.flow(stages),
            Block::References(references) => references.iter().map(|reference| self.reference(reference)).collect(),
        }
    }

    fn bookmark(&mut self, place: Place) -> String {
        self.bookmarks += 1;
        let (id, name) = (self.bookmarks, place.name());
        format!(r#"<w:bookmarkStart w:id="{id}" w:name="{name}"/><w:bookmarkEnd w:id="{id}"/>"#)
    }
}
