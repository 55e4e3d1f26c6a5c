//! Paragraphs, and the room that they take.

use researchx_core::text::shortened;
use unicode_width::UnicodeWidthChar;

use crate::typeset::span::Span;
use crate::typeset::theme::Colour;

/// The widths of a letter, and the height of a line, as shares of the type's size. They are a little more than
/// Calibri's and Consolas's, so that text also fits in the font that takes their place on another system.
const LETTER: f32 = 0.52;
const CAPITAL: f32 = 0.66;
const CODE_LETTER: f32 = 0.61;
pub(super) const LINE: f32 = 1.28;
const SMALLEST_SIZE: f32 = 10.0;
/// A span of so few characters is never cut.
const SHORTEST_CUT: usize = 12;

#[derive(Debug, Clone)]
pub(super) struct Paragraph {
    pub spans: Vec<Span>,
    pub size: f32,
    pub setting: Setting,
    pub space_after: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Plain,
    Centred,
    Indented,
    Bullet,
    /// With a box to tick.
    Check,
    Number(usize),
}

impl Paragraph {
    pub(super) fn new(spans: Vec<Span>, size: f32) -> Self {
        Self { spans, size, setting: Setting::Plain, space_after: 0.0 }
    }

    pub(super) fn plain(text: &str, size: f32) -> Self {
        Self::new(vec![Span::plain(text)], size)
    }

    pub(super) fn set(self, setting: Setting) -> Self {
        Self { setting, ..self }
    }

    pub(super) fn spaced(self, space_after: f32) -> Self {
        Self { space_after, ..self }
    }

    pub(super) fn bold(mut self) -> Self {
        for span in &mut self.spans {
            span.style.is_bold = true;
        }
        self
    }

    /// Marks and links keep their own colours.
    pub(super) fn coloured(mut self, colour: Colour) -> Self {
        for span in self.spans.iter_mut().filter(|span| span.target.is_none()) {
            span.style.colour = span.style.colour.or(Some(colour));
        }
        self
    }

    pub(super) fn indent(&self) -> f32 {
        match self.setting {
            Setting::Plain | Setting::Centred => 0.0,
            Setting::Indented | Setting::Bullet | Setting::Check => 1.2 * self.size,
            Setting::Number(_) => 1.8 * self.size,
        }
    }

    /// On one line.
    pub(super) fn width(&self) -> f32 {
        self.spans.iter().map(|span| self.width_of(&span.text)).sum()
    }

    pub(super) fn width_of(&self, text: &str) -> f32 {
        let is_code = self.spans.first().is_some_and(|span| span.style.is_code);
        let share = |c: char| match c.width().unwrap_or(0) as f32 {
            cells if is_code => cells * CODE_LETTER,
            cells if c.is_uppercase() => cells * CAPITAL,
            cells => cells * LETTER,
        };
        self.size * text.chars().map(share).sum::<f32>()
    }

    pub(super) fn text(&self) -> String {
        self.spans.iter().map(|span| span.text.as_str()).collect()
    }

    /// In a box of this width, with the space after it.
    pub(super) fn height(&self, width: f32) -> f32 {
        let (text, room) = (self.text(), (width - self.indent()).max(self.size));
        let (mut lines, mut used, mut start) = (1.0_f32, 0.0_f32, 0);
        for (end, _) in unicode_linebreak::linebreaks(&text) {
            let word = &text[start..end];
            start = end;
            // A space may hang over the edge.
            let length = self.width_of(word.trim_end());
            if used > 0.0 && used + length > room {
                (lines, used) = (lines + 1.0, 0.0);
            }
            // A word that is longer than a line is broken.
            let broken = ((length / room).ceil() - 1.0).max(0.0);
            lines += broken;
            used += self.width_of(word) - broken * room;
        }
        lines * LINE * self.size + self.space_after
    }

    /// In smaller type if it is too long for the box, and if that is not enough cut short. Markers and marks all stay.
    pub(super) fn fitted(mut self, width: f32, height: f32) -> Self {
        while self.height(width) > height && self.size > SMALLEST_SIZE {
            self.size -= 1.0;
        }
        while self.height(width) > height {
            let words = self.spans.iter_mut().filter(|span| !span.style.is_small);
            let Some(longest) = words.max_by_key(|span| span.text.chars().count()) else { break };
            let length = longest.text.chars().count();
            if length <= SHORTEST_CUT {
                break;
            }
            longest.text = shortened(&longest.text, length * 9 / 10);
        }
        self
    }
}
