//! The report as a Word document, made of named styles so that it can be edited and restyled.

mod figures;
mod package;
mod plots;
mod text;

use crate::model::{Block, Inference, Line, Role};
use researchx_core::report::ListStyle;
use researchx_core::{Result, Run};

use self::package::Package;
use crate::typeset::Presentation;
use crate::typeset::edition::Edition;
use crate::typeset::span::{self, Place, Span, Style, Target, spans};
use crate::typeset::theme;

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
            let style = format!("Heading{}", section.level.min(3));
            let mark = self.bookmark(Place::Section(index));
            body += &self.paragraph_between(&style, &mark, &span::heading(&heading, section.role), "");
            body.extend(section.blocks.iter().map(|block| self.block(block, section.role)));
        }
        body
    }

    /// A field that Word can update. It has links and no page numbers, which only the word processor could know.
    fn contents(&mut self) -> String {
        const OPEN: &str = r#"<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>TOC \o "1-3" \h \n</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>"#;
        const CLOSE: &str = r#"<w:r><w:fldChar w:fldCharType="end"/></w:r>"#;
        let sections = self.edition.headed_sections();
        let mut contents = self.paragraph("TOCHeading", &[Span::plain(self.edition.messages.text("page.contents"))]);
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
            Block::List(style, items) => self.list(*style, items),
            Block::Code { code, caption, .. } => {
                let lines: String =
                    span::code(code).into_iter().map(|line| self.paragraph("CodeBlock", &[line])).collect();
                lines + &self.paragraph("Caption", &spans(caption))
            }
            Block::Chart { title, bars } => self.chart(title, bars),
            Block::Figure(figure) => self.figure(figure),
            Block::Inferences(inferences) => inferences.iter().map(|inference| self.inference(inference)).collect(),
            Block::Table(table) => self.table(table),
            Block::Timeline(table) => self.timeline(table),
            Block::Flow(stages) => self.flow(stages),
            Block::References(references) => references.iter().map(|reference| self.reference(reference)).collect(),
        }
    }

    fn list(&mut self, style: ListStyle, items: &[Line]) -> String {
        match style {
            ListStyle::Bullets => items.iter().map(|item| self.paragraph("ListBullet", &spans(item))).collect(),
            ListStyle::Checklist => items.iter().map(|item| self.paragraph("ListCheck", &spans(item))).collect(),
            ListStyle::Numbers => {
                let list = self.package.numbered_list();
                items.iter().map(|item| self.numbered_paragraph(list, &spans(item))).collect()
            }
        }
    }

    fn inference(&mut self, Inference { number, conclusion, premises, .. }: &Inference) -> String {
        let mark = self.bookmark(Place::Inference(*number));
        let mut text = vec![span::inference(*number, Style::default()), Span::plain("\u{2002}")];
        text.extend(spans(conclusion));
        let conclusion = self.paragraph_between("Bibliography", &mark, &text, "");
        conclusion + &premises.iter().map(|premise| self.paragraph("Standing", &spans(premise))).collect::<String>()
    }

    fn bookmark(&mut self, place: Place) -> String {
        self.bookmarks += 1;
        let (id, name) = (self.bookmarks, place.name());
        format!(r#"<w:bookmarkStart w:id="{id}" w:name="{name}"/><w:bookmarkEnd w:id="{id}"/>"#)
    }
}
