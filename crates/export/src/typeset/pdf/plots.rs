//! Sets plots, a row at a time, so that a long one can run over a page.

use researchx_core::report::{Drawing, Shape, Tone};

use super::frame::{Frame, Item};
use super::layout::{COMPACT, FINE, Layout};
use super::pages::TEXT_WIDTH;
use super::paragraph::Setting;
use crate::model::{Figure, FigureRow};
use crate::typeset::span::{Span, spans};
use crate::typeset::theme::Colour;

const LABEL_WIDTH: f32 = 125.0;
/// That of each value but the first, which takes what is left.
const VALUE_WIDTH: f32 = 42.0;
const SMALL: Setting = Setting { size: 8.8, leading: 11.0, ..COMPACT };
const MOST_ROWS_KEPT: usize = 30;

impl Layout<'_, '_> {
    pub(super) fn figure(&mut self, Figure { caption, columns, rows }: &Figure) {
        let drawn = rows.first().map_or(0.0, |row| row.drawing.width);
        let left = if columns.is_empty() { (TEXT_WIDTH - drawn) / 2.0 } else { LABEL_WIDTH };
        let mut frames = Vec::new();
        if let [label, _, values @ ..] = columns {
            frames.push(self.beside(&[Span::plain(label)], values, drawn, Setting { is_bold: true, ..SMALL }));
        }
        for FigureRow { label, drawing, values } in rows {
            let (mut frame, text) = (self.drawing(drawing, left), self.beside(&spans(label), values, drawn, SMALL));
            frame.place(0.0, 2.0, text);
            frames.push(frame);
        }
        let mut caption = Frame::stack(self.lines(&[Span::plain(caption)], FINE, 0.0, TEXT_WIDTH));
        caption.pad(4.0, 0.0);
        frames.push(caption);
        self.push_keeping(MOST_ROWS_KEPT, frames, 12.0);
    }

    /// The text on both sides of a drawing that is `drawn` wide.
    fn beside(&mut self, label: &[Span], values: &[String], drawn: f32, setting: Setting) -> Frame {
        let mut frame = Frame::stack(self.paragraph(label, setting).lines(self.shaper, 0.0, LABEL_WIDTH - 4.0, false));
        let mut left = LABEL_WIDTH + drawn + 4.0;
        for (place, value) in values.iter().enumerate() {
            let width = TEXT_WIDTH - left - VALUE_WIDTH * (values.len() - place - 1) as f32;
            frame.place(
                0.0,
                0.0,
                Frame::stack(self.paragraph(&[Span::plain(value)], setting).lines(self.shaper, left, width, false)),
            );
            left += width;
        }
        frame
    }

    fn drawing(&mut self, drawing: &Drawing, left: f32) -> Frame {
        let (mut frame, accent) = (Frame::blank(drawing.height), self.edition.theme.accent);
        for shape in &drawing.shapes {
            match shape {
                Shape::Polygon { corners, tone } => {
                    let corners = corners.iter().map(|&corner| corner.into()).collect();
                    frame.add(left, 0.0, Item::Polygon { corners, colour: Colour::of(*tone, accent) });
                }
                Shape::Text { at: [x, y], text, tone } => {
                    let (size, colour, is_bold) = (Drawing::TEXT_SIZE, Colour::of(*tone, accent), *tone == Tone::Paper);
                    let paragraph =
                        self.paragraph(&[Span::plain(text)], Setting { size, leading: size, colour, is_bold });
                    let start = left + x - paragraph.extent().most / 2.0;
                    frame.place(
                        0.0,
                        y - size / 2.0,
                        Frame::stack(paragraph.lines(self.shaper, start, TEXT_WIDTH, false)),
                    );
                }
            }
        }
        frame
    }
}
