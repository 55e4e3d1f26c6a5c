//! Sets a report's headings and prose, from top to bottom.

use crate::model::{Block, Inference, Line, Reference, Role, Section};
use researchx_core::report::ListStyle;
use researchx_core::text::shortened;

use super::frame::{Frame, Item};
use super::pages::{self, Strip, TEXT_HEIGHT, TEXT_WIDTH};
use super::paragraph::{Paragraph, Setting};
use super::shaper::Shaper;
use crate::typeset::edition::Edition;
use crate::typeset::span::{self, Place, Span, Style, Target, spans};
use crate::typeset::theme::{self, Badge, Colour};

const BODY: Setting = Setting { size: 11.0, leading: 15.5, colour: Colour::INK, is_bold: false };
const TITLE: Setting = Setting { size: 23.0, leading: 28.0, is_bold: true, ..BODY };
const HEADING: Setting = Setting { size: 14.5, leading: 19.0, is_bold: true, ..BODY };
const SUBHEADING: Setting = Setting { size: 11.5, is_bold: true, ..BODY };
pub(super) const COMPACT: Setting = Setting { size: 9.5, leading: 12.8, ..BODY };
const MINOR_HEADING: Setting = Setting { size: 10.5, colour: Colour::MUTED, ..SUBHEADING };
const CODE: Setting = Setting { size: 10.8, leading: 12.5, ..BODY };
const APPARATUS: Setting = Setting { size: 10.0, leading: 13.8, ..BODY };
const ASIDE: Setting = Setting { colour: Colour::MUTED, ..APPARATUS };
pub(super) const FINE: Setting = Setting { size: 8.8, leading: 12.0, ..ASIDE };

/// A paragraph of no more lines than this is never split between pages.
const MOST_LINES_KEPT: usize = 5;
const MOST_CODE_LINES_KEPT: usize = 20;
const LONGEST_CONTENTS_ENTRY: usize = 160;
const PARAGRAPH_GAP: f32 = 7.0;

pub(super) struct Layout<'a, 'f> {
    pub edition: &'a Edition<'a>,
    pub shaper: &'a mut Shaper<'f>,
    pub strips: Vec<Strip>,
}

impl<'a, 'f> Layout<'a, 'f> {
    pub(super) fn new(edition: &'a Edition<'a>, shaper: &'a mut Shaper<'f>) -> Self {
        Self { edition, shaper, strips: Vec::new() }
    }

    pub(super) fn pages(mut self) -> Vec<Frame> {
        self.masthead();
        let sections = self.edition.headed_sections();
        let entries = if self.edition.has_contents() { self.contents(&sections) } else { Vec::new() };
        for (index, (heading, section)) in sections.iter().enumerate() {
            self.section(index, heading, section);
        }
        // Page numbers take no room in the contents, so writing them in moves nothing.
        let anchors = pages::anchors(&pages::paginate(&self.strips));
        for (index, strip) in entries.into_iter().enumerate() {
            let page = anchors.get(&Place::Section(index)).map_or(0, |(page, _)| page + 1);
            let number = self.at_end(&page.to_string(), ASIDE);
            self.strips[strip].frame.place(0.0, 0.0, number);
        }
        let mut pages = pages::paginate(&self.strips);
        let count = pages.len();
        for (page, number) in pages.iter_mut().zip(1..) {
            let imprint = Frame::stack(self.lines(&[Span::plain(&self.edition.imprint())], FINE, 0.0, TEXT_WIDTH));
            page.place(0.0, TEXT_HEIGHT + 22.0, imprint);
            page.place(0.0, TEXT_HEIGHT + 22.0, self.at_end(&format!("{number} / {count}"), FINE));
        }
        pages
    }

    fn masthead(&mut self) {
        let edition = self.edition;
        self.text(&[Span::plain(&edition.kicker())], self.accented(COMPACT), 0.0);
        let is_long = edition.report.title.len() > 140;
        let title = if is_long { Setting { size: 17.0, leading: 22.0, ..TITLE } } else { TITLE };
        self.text(&[Span::plain(&edition.report.title)], title, 5.0);
        for block in &edition.report.lead {
            self.block(block, BODY);
        }
        let (shares, mut bar, mut start) = (theme::tally(edition.run), Frame::blank(3.5), 0.0);
        let total: usize = shares.iter().map(|share| share.count).sum();
        for share in &shares {
            let width = (TEXT_WIDTH + 1.0) * share.count as f32 / total as f32;
            let part = Item::rectangle((width - 1.0).max(0.5), bar.height, Badge::of(share.label).colour);
            bar.add(self.left(start, width - 1.0), 0.0, part);
            start += width;
        }
        if total > 0 {
            self.push(vec![bar], 10.0);
            self.text(&span::tally(&shares), Setting { is_bold: true, ..COMPACT }, 5.0);
        }
    }

    /// Gives the strip in which each section's page number belongs.
    fn contents(&mut self, sections: &[(String, &Section)]) -> Vec<usize> {
        let messages = self.edition.messages;
        self.text(&[Span::plain(&messages.capitals(messages.text("page.contents")))], self.accented(COMPACT), 20.0);
        let entry = |(index, (heading, section)): (usize, &(String, &Section))| {
            let style = Style { colour: Some(Colour::INK), ..Style::default() };
            let entry = Span::new(&shortened(heading, LONGEST_CONTENTS_ENTRY), style)
                .to(Some(Target::Place(Place::Section(index))));
            let indent = 14.0 * f32::from(section.level.clamp(1, 3) - 1);
            let mut frame = Frame::stack(self.lines(&[entry], APPARATUS, indent, TEXT_WIDTH - indent - 30.0));
            frame.height += 1.5;
            frame.add(0.0, frame.height, Item::rectangle(TEXT_WIDTH, 0.3, Colour::RULE));
            self.push(vec![frame], 2.0);
            self.strips.len() - 1
        };
        sections.iter().enumerate().map(entry).collect()
    }

    fn section(&mut self, index: usize, heading: &str, section: &Section) {
        let is_prose = section.blocks.iter().all(|block| matches!(block, Block::Paragraph(_)));
        let is_callout = section.role == Role::Summary && is_prose;
        let (setting, space) = match section.level {
            1 => (self.accented(HEADING), 21.0),
            2 => (SUBHEADING, 13.0),
            _ => (MINOR_HEADING, 10.0),
        };
        let (first, inset) = (self.strips.len(), if is_callout { 14.0 } else { 0.0 });
        let mut lines = self.lines(&span::heading(heading, section.role), setting, inset, TEXT_WIDTH - 2.0 * inset);
        lines[0].add(0.0, 0.0, Item::Anchor(Place::Section(index)));
        self.push(lines, space);
        self.strips[first..].iter_mut().for_each(|strip| strip.keeps_with_next = true);
        for block in &section.blocks {
            match block {
                Block::Paragraph(line) if is_callout => {
                    let lines = self.lines(&spans(line), BODY, inset, TEXT_WIDTH - 2.0 * inset);
                    self.push(lines, PARAGRAPH_GAP);
                }
                // An audited sentence stands apart from the one before it, and stays with the reason for its verdict.
                Block::Paragraph(line) if matches!(section.role, Role::Judged(_)) => {
                    self.text(&spans(line), BODY, 2.0 * PARAGRAPH_GAP);
                    self.keep_with_next();
                }
                _ => self.block(block, if section.role == Role::Apparatus { APPARATUS } else { BODY }),
            }
        }
        if is_callout {
            self.call_out(first);
        }
    }

    /// Puts all strips from `first` on one tinted panel.
    fn call_out(&mut self, first: usize) {
        let (edge, accent, last) = (self.left(0.0, 2.2), self.edition.theme.accent, self.strips.len() - 1);
        for (place, strip) in self.strips.iter_mut().enumerate().skip(first) {
            let above = if place == first { 9.0 } else { std::mem::take(&mut strip.space_above) };
            strip.frame.pad(above, if place == last { 10.0 } else { 0.0 });
            strip.frame.shade(edge, 2.2, accent);
            strip.frame.shade(0.0, TEXT_WIDTH, Colour::WASH);
        }
    }

    fn block(&mut self, block: &Block, setting: Setting) {
        match block {
            Block::Paragraph(line) => self.text(&spans(line), setting, PARAGRAPH_GAP),
            Block::Aside(line) => self.text(&spans(line), ASIDE, PARAGRAPH_GAP),
            Block::Quote(line) => {
                let mut lines = self.lines(&spans(line), APPARATUS, 12.0, TEXT_WIDTH - 12.0);
                lines.iter_mut().for_each(|line| line.shade(self.left(0.0, 2.0), 2.0, Colour::RULE));
                self.push(lines, 4.0);
            }
            Block::List(style, items) => self.list(*style, items, setting),
            Block::Code { code, caption, .. } => self.code(code, caption),
            Block::Chart { title, bars } => self.chart(title, bars),
            Block::Figure(figure) => self.figure(figure),
            Block::Inferences(inferences) => inferences.iter().for_each(|inference| self.inference(inference)),
            Block::Table(table) => self.table(table),
            Block::Timeline(table) => self.timeline(table),
            Block::Flow(stages) => self.flow(stages),
            Block::References(references) => references.iter().for_each(|reference| self.reference(reference)),
        }
    }

    fn list(&mut self, style: ListStyle, items: &[Line], setting: Setting) {
        for (item, number) in items.iter().zip(1..) {
            let (label, indent) = match style {
                ListStyle::Bullets => ("•".into(), 13.0),
                ListStyle::Numbers => (format!("{number}."), if items.len() < 100 { 20.0 } else { 26.0 }),
                ListStyle::Checklist => ("☐".into(), 17.0),
            };
            let label = self.lines(&[Span::plain(&label)], self.accented(setting), 1.0, indent - 2.0);
            let text = self.lines(&spans(item), setting, indent, TEXT_WIDTH - indent);
            self.push(Frame::abreast([label, text]), 4.5);
        }
    }

    /// Code reads from left to right on any page. A line that is too long for the page wraps.
    fn code(&mut self, code: &str, caption: &Line) {
        const INSET: f32 = 8.0;
        let mut lines = Vec::new();
        for line in span::code(code) {
            lines.extend(self.paragraph(&[line], CODE).lines(self.shaper, INSET, TEXT_WIDTH - 2.0 * INSET, false));
        }
        let last = lines.len() - 1;
        for (place, line) in lines.iter_mut().enumerate() {
            line.pad(if place == 0 { 6.0 } else { 0.0 }, if place == last { 6.0 } else { 0.0 });
            line.shade(0.0, TEXT_WIDTH, Colour::WASH);
        }
        self.push_keeping(MOST_CODE_LINES_KEPT, lines, PARAGRAPH_GAP);
        self.keep_with_next();
        self.text(&spans(caption), FINE, 3.0);
    }

    fn inference(&mut self, Inference { number, conclusion, premises, .. }: &Inference) {
        const INDENT: f32 = 28.0;
        let mut text = self.lines(&spans(conclusion), APPARATUS, INDENT, TEXT_WIDTH - INDENT);
        for premise in premises {
            let bullet = self.lines(&[Span::plain("•")], FINE, INDENT, 9.0);
            text.extend(Frame::abreast([
                bullet,
                self.lines(&spans(premise), FINE, INDENT + 9.0, TEXT_WIDTH - INDENT - 9.0),
            ]));
        }
        let label = self.lines(&[span::inference(*number, Style::default())], APPARATUS, 0.0, INDENT);
        let mut lines = Frame::abreast([label, text]);
        lines[0].add(0.0, 0.0, Item::Anchor(Place::Inference(*number)));
        self.push(lines, 6.0);
    }

    fn reference(&mut self, Reference { number, source, entry, standing }: &Reference) {
        const INDENT: f32 = 22.0;
        let thumbnail = self.edition.picture(source).map(crate::typeset::Picture::thumbnail);
        let measure = TEXT_WIDTH - INDENT - thumbnail.map_or(0.0, |(width, _)| width + 12.0);
        let mut text = self.lines(&spans(entry), APPARATUS, INDENT, measure);
        if !standing.is_empty() {
            text.extend(self.lines(&spans(standing), FINE, INDENT, measure));
        }
        let label = self.lines(&[Span::plain(&number.to_string())], self.accented(APPARATUS), 0.0, INDENT);
        let mut lines = Frame::abreast([label, text]);
        if let Some((width, height)) = thumbnail {
            let mut beside = Frame::stack(lines.drain(..lines.len().min(MOST_LINES_KEPT)));
            beside.add(self.left(TEXT_WIDTH - width, width), 2.0, Item::Picture { source: source.id.clone() });
            beside.height = beside.height.max(height + 2.0);
            lines.insert(0, beside);
        }
        lines[0].add(0.0, 0.0, Item::Anchor(Place::Reference(*number)));
        self.push(lines, 6.0);
    }

    fn text(&mut self, spans: &[Span], setting: Setting, space_above: f32) {
        let lines = self.lines(spans, setting, 0.0, TEXT_WIDTH);
        self.push(lines, space_above);
    }

    /// Keeps what was added last on the same page as what comes next.
    fn keep_with_next(&mut self) {
        if let Some(last) = self.strips.last_mut() {
            last.keeps_with_next = true;
        }
    }

    /// Adds the lines of a paragraph, so that no page has just one of them.
    fn push(&mut self, lines: Vec<Frame>, space_above: f32) {
        self.push_keeping(MOST_LINES_KEPT, lines, space_above);
    }

    /// As `push`, and all on one page if they are no more than `most`.
    pub(super) fn push_keeping(&mut self, most: usize, lines: Vec<Frame>, space_above: f32) {
        let count = lines.len();
        self.strips.extend(lines.into_iter().enumerate().map(|(place, frame)| Strip {
            frame,
            space_above: if place == 0 { space_above } else { 0.0 },
            keeps_with_next: place + 1 < count && (count <= most || place == 0 || place + 2 == count),
            header: None,
        }));
    }

    pub(super) fn paragraph(&mut self, spans: &[Span], setting: Setting) -> Paragraph {
        Paragraph::new(self.shaper, spans, setting, self.edition.theme.accent)
    }

    /// `start` is measured from the side of the page on which reading starts.
    pub(super) fn lines(&mut self, spans: &[Span], setting: Setting, start: f32, measure: f32) -> Vec<Frame> {
        let left = self.left(start, measure);
        self.paragraph(spans, setting).lines(self.shaper, left, measure, self.edition.is_right_to_left)
    }

    /// A short text on the side of the page on which reading ends.
    fn at_end(&mut self, text: &str, setting: Setting) -> Frame {
        let paragraph = self.paragraph(&[Span::plain(text)], setting);
        Frame::stack(paragraph.lines(self.shaper, 0.0, TEXT_WIDTH, !self.edition.is_right_to_left))
    }

    /// The left edge of something `width` wide that begins at `start`. A page that is read leftwards is mirrored.
    pub(super) fn left(&self, start: f32, width: f32) -> f32 {
        if self.edition.is_right_to_left { TEXT_WIDTH - start - width } else { start }
    }

    pub(super) fn accented(&self, setting: Setting) -> Setting {
        Setting { colour: self.edition.theme.accent, is_bold: true, ..setting }
    }
}
