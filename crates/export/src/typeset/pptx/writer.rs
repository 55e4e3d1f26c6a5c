//! A slide, or a page of notes, as PresentationML.

use super::layout::{Area, BODY, COVER_TITLE, Frame, GAP, Part, SUBTITLE, Shape, Slide, Strip, TITLE};
use super::text::{Paragraph, Setting};
use crate::typeset::edition::Edition;
use crate::typeset::office::{Relations, emu, filled, polygon};
use crate::typeset::span::{Span, Style, Target, runs_leftwards};
use crate::typeset::theme::Colour;
use crate::typeset::xml::escaped_exactly;

pub(super) const TITLE_SIZE: f32 = 28.0;
pub(super) const COVER_TITLE_SIZE: f32 = 40.0;
/// The size of markers and marks, as a share of their paragraph's.
const SMALL: f32 = 0.75;
const RECTANGLE: &str = r#"<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>"#;
const BULLET_COLOUR: &str = r#"<a:buClr><a:schemeClr val="accent1"/></a:buClr>"#;
const NO_INSETS: &str = r#" lIns="0" tIns="0" rIns="0" bIns="0""#;

/// Its methods each give one thing on the page as markup, and note what that refers to.
pub(super) struct Writer<'a> {
    edition: &'a Edition<'a>,
    pub relations: Relations,
    last_id: usize,
}

impl<'a> Writer<'a> {
    pub(super) fn new(edition: &'a Edition<'a>) -> Self {
        // The id 1 is that of the tree which holds the shapes.
        Self { edition, relations: Relations::default(), last_id: 1 }
    }

    /// The title and the first running text fill the layout's placeholders, so that they follow a change of theme.
    pub(super) fn slide(&mut self, slide: &Slide, number: usize) -> String {
        let (kind, area, size) =
            if slide.is_cover { ("ctrTitle", COVER_TITLE, COVER_TITLE_SIZE) } else { ("title", TITLE, TITLE_SIZE) };
        let title = Paragraph::new(slide.title.clone(), size).fitted(area.width, area.height);
        let title = self.text("", &[title]);
        let mut shapes = self.shape("Title", &format!(r#"<p:ph type="{kind}"/>"#), "", &title);

        let (body, mut placeholder) = match slide.is_cover {
            true => (SUBTITLE, r#"<p:ph type="subTitle" idx="1"/>"#),
            false => (BODY, r#"<p:ph idx="1"/>"#),
        };
        let mut y = body.y;
        for part in &slide.parts {
            let area = Area { y, height: part.height(), ..body };
            shapes += &match &part.frame {
                Frame::Text => {
                    let text = self.text(NO_INSETS, &paragraphs(part));
                    self.shape("Text", std::mem::take(&mut placeholder), &(area.markup() + RECTANGLE), &text)
                }
                Frame::Code => {
                    let text = self.text("", &paragraphs(part));
                    self.shape("Code", "", &format!("{}{RECTANGLE}{}", area.markup(), filled(Colour::WASH)), &text)
                }
                Frame::Table(widths) => self.table(part, widths, area),
                Frame::Drawing => self.drawing(part, area),
            };
            y += area.height + GAP;
        }
        if !slide.is_cover {
            shapes += &format!(include_str!("parts/number.xml"), id = self.next_id(), number = number);
        }
        format!(include_str!("parts/slide.xml"), shapes = shapes)
    }

    pub(super) fn notes(&mut self, paragraphs: &[Paragraph]) -> String {
        let (picture, text) = (self.shape("Slide", r#"<p:ph type="sldImg"/>"#, "", ""), self.text("", paragraphs));
        let notes = self.shape("Notes", r#"<p:ph type="body" idx="1"/>"#, "", &text);
        format!(include_str!("parts/notes.xml"), shapes = picture + &notes)
    }

    fn next_id(&mut self) -> usize {
        self.last_id += 1;
        self.last_id
    }

    /// `placeholder`, `look` and `text` are markup, and each may be empty.
    fn shape(&mut self, name: &str, placeholder: &str, look: &str, text: &str) -> String {
        let id = self.next_id();
        let kind = if placeholder.is_empty() && !text.is_empty() { r#" txBox="1""# } else { "" };
        let text = if text.is_empty() { String::new() } else { format!("<p:txBody>{text}</p:txBody>") };
        format!(
            r#"<p:sp><p:nvSpPr><p:cNvPr id="{id}" name="{name} {id}"/><p:cNvSpPr{kind}/><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr><p:spPr>{look}</p:spPr>{text}</p:sp>"#
        )
    }

    fn table(&mut self, part: &Part, widths: &[f32], area: Area) -> String {
        let columns: String = widths.iter().map(|width| format!(r#"<a:gridCol w="{}"/>"#, emu(*width))).collect();
        let mut rows = String::new();
        for (place, strip) in part.all_strips().enumerate() {
            let fill = if place < part.head.len() { filled(self.edition.theme.accent) } else { "<a:noFill/>".into() };
            rows += &self.row(strip, &fill);
        }
        format!(
            include_str!("parts/table.xml"),
            id = self.next_id(),
            place = area.markup().replace("a:xfrm", "p:xfrm"),
            is_leftwards = u8::from(self.edition.is_right_to_left),
            columns = columns,
            rows = rows,
        )
    }

    fn row(&mut self, strip: &Strip, fill: &str) -> String {
        let mut cells = String::new();
        for paragraph in &strip.paragraphs {
            let text = self.text("", std::slice::from_ref(paragraph));
            cells += &format!(include_str!("parts/cell.xml"), text = text, rule = filled(Colour::RULE), fill = fill);
        }
        format!(r#"<a:tr h="{}">{cells}</a:tr>"#, emu(strip.height))
    }

    /// One group, so that it can be moved and resized as a whole.
    fn drawing(&mut self, part: &Part, area: Area) -> String {
        let (id, mut shapes, mut y) = (self.next_id(), String::new(), area.y);
        for strip in part.all_strips() {
            for shape in &strip.shapes {
                shapes += &self.drawn(shape, area.x, y);
            }
            y += strip.height;
        }
        format!(
            include_str!("parts/group.xml"),
            id = id,
            corner = format_args!(r#"x="{}" y="{}""#, emu(area.x), emu(area.y)),
            size = format_args!(r#"cx="{}" cy="{}""#, emu(area.width), emu(area.height)),
            shapes = shapes,
        )
    }

    fn drawn(&mut self, shape: &Shape, x: f32, y: f32) -> String {
        match shape {
            Shape::Polygon { area, corners, colour } => {
                let look = area.moved(x, y).markup() + &polygon(corners, [area.width, area.height], *colour);
                self.shape("Shape", "", &look, "")
            }
            Shape::Label { area, paragraphs, edge } => {
                let (insets, edge) = match edge {
                    Some(colour) => {
                        ("", format!(r#"{}<a:ln w="12700">{}</a:ln>"#, filled(Colour::WASH), filled(*colour)))
                    }
                    None => (NO_INSETS, String::new()),
                };
                let text = self.text(&format!(r#" wrap="square"{insets} anchor="ctr""#), paragraphs);
                self.shape("Label", "", &format!("{}{RECTANGLE}{edge}", area.moved(x, y).markup()), &text)
            }
        }
    }

    /// `attributes` are those of the box that the text is in.
    fn text(&mut self, attributes: &str, paragraphs: &[Paragraph]) -> String {
        let mut markup = format!("<a:bodyPr{attributes}/><a:lstStyle/>");
        // Each item of a numbered list names the number that the list starts with on this slide.
        let (mut first, mut last) = (1, None);
        for paragraph in paragraphs {
            let number = if let Setting::Number(number) = paragraph.setting { Some(number) } else { None };
            if let Some(number) = number.filter(|number| last != Some(number - 1)) {
                first = number;
            }
            last = number;
            markup += &self.paragraph(paragraph, first);
        }
        markup
    }

    fn paragraph(&mut self, paragraph: &Paragraph, first_number: usize) -> String {
        let indent = emu(paragraph.indent());
        let (hanging, bullet) = match paragraph.setting {
            Setting::Plain | Setting::Centred | Setting::Indented => (0, "<a:buNone/>".to_owned()),
            Setting::Bullet => (-indent, r#"<a:buFont typeface="Arial"/><a:buChar char="•"/>"#.to_owned()),
            Setting::Check => (-indent, r#"<a:buFont typeface="Segoe UI Symbol"/><a:buChar char="☐"/>"#.to_owned()),
            Setting::Number(_) => (
                -indent,
                format!(r#"<a:buFont typeface="+mn-lt"/><a:buAutoNum type="arabicPeriod" startAt="{first_number}"/>"#),
            ),
        };
        let is_code = paragraph.spans.iter().all(|span| span.style.is_code);
        let is_leftwards = !is_code && runs_leftwards(&paragraph.spans);
        let side = match paragraph.setting {
            Setting::Centred => "ctr",
            _ if is_leftwards => "r",
            _ => "l",
        };
        let properties = format!(
            r#"<a:pPr marL="{indent}" indent="{hanging}" algn="{side}" rtl="{}"><a:spcAft><a:spcPts val="{}"/></a:spcAft>{BULLET_COLOUR}{bullet}</a:pPr>"#,
            u8::from(is_leftwards),
            hundredths(paragraph.space_after)
        );
        let mut runs = String::new();
        for span in paragraph.spans.iter().filter(|span| !span.text.is_empty()) {
            runs += &self.run(span, paragraph.size);
        }
        // Without a size at its end, an empty line or cell would be as tall as the theme's text.
        format!(r#"<a:p>{properties}{runs}<a:endParaRPr sz="{}"/></a:p>"#, hundredths(paragraph.size))
    }

    fn run(&mut self, span: &Span, size: f32) -> String {
        let Style { is_bold, is_italic, is_code, is_small, colour } = span.style;
        let language = match self.edition.language {
            "und" => String::new(),
            code => format!(r#" lang="{code}""#),
        };
        let size = hundredths(if is_small { SMALL * size } else { size });
        let (bold, italic) = (if is_bold { r#" b="1""# } else { "" }, if is_italic { r#" i="1""# } else { "" });
        let colour = colour.or(span.target.is_some().then_some(self.edition.theme.accent));
        let (fill, font) =
            (colour.map(filled).unwrap_or_default(), if is_code { r#"<a:latin typeface="Consolas"/>"# } else { "" });
        // A marker leads nowhere, since a slip of the presenter's hand would leave the talk.
        let link = match &span.target {
            Some(Target::Url(url)) if !is_small => format!(r#"<a:hlinkClick r:id="{}"/>"#, self.relations.link(url)),
            _ => String::new(),
        };
        let text = escaped_exactly(&span.text);
        format!(r#"<a:r><a:rPr{language} sz="{size}"{bold}{italic}>{fill}{font}{link}</a:rPr><a:t>{text}</a:t></a:r>"#)
    }
}

fn paragraphs(part: &Part) -> Vec<Paragraph> {
    part.all_strips().flat_map(|strip| &strip.paragraphs).cloned().collect()
}

/// The unit of sizes and spaces.
pub(super) fn hundredths(points: f32) -> i64 {
    (100.0 * points).round() as i64
}
