//! Running text as a flat list of styled spans, which is how PDF, DOCX and PPTX want it.

use crate::model::{Inline, Label, Role, code_spans, inference_label};
use crate::{link_target, passage_url};
use researchx_core::Verdict;
use researchx_core::report::FlowCount;
use researchx_core::text::shortened;

use crate::typeset::script::{is_right_to_left, printable, printable_lines};
use crate::typeset::theme::{self, Badge, Colour, Share};

/// Keeps a box with every reason for exclusion shorter than a page.
const LONGEST_COUNT_LABEL: usize = 80;
const LEFT_TO_RIGHT_MARK: char = '\u{200e}';
const RIGHT_TO_LEFT_MARK: char = '\u{200f}';

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Span {
    pub text: String,
    pub style: Style,
    pub target: Option<Target>,
}

/// How a span differs from its paragraph.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_code: bool,
    pub is_small: bool,
    /// Without one, a span with a target has the theme's accent.
    pub colour: Option<Colour>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Target {
    Url(String),
    Place(Place),
}

/// Somewhere in the report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// By its index.
    Section(usize),
    /// By its number.
    Reference(usize),
    /// Its entry in the list of inferences, by its number.
    Inference(usize),
}

impl Place {
    /// As an HTML id or a DOCX bookmark.
    pub(crate) fn name(self) -> String {
        match self {
            Self::Section(index) => format!("section_{}", index + 1),
            Self::Reference(number) => format!("source_{number}"),
            Self::Inference(number) => format!("inference_{number}"),
        }
    }
}

impl Span {
    pub(crate) fn new(text: &str, style: Style) -> Self {
        Self { text: printable(text), style, target: None }
    }

    pub(crate) fn plain(text: &str) -> Self {
        Self::new(text, Style::default())
    }

    pub(crate) fn to(self, target: Option<Target>) -> Self {
        Self { target, ..self }
    }

    /// A label's shape, then `words`.
    fn badge(label: impl Into<Label>, words: &str, style: Style) -> Self {
        let Badge { shape, colour } = Badge::of(label);
        Self::new(&format!("{shape}\u{a0}{words}"), Style { colour: Some(colour), ..style })
    }
}

pub(crate) fn spans(line: &[Inline]) -> Vec<Span> {
    let mut spans = Vec::new();
    flatten(line, Style::default(), &mut spans);
    let is_leftwards = runs_leftwards(&spans);
    let mark = if is_leftwards { LEFT_TO_RIGHT_MARK } else { RIGHT_TO_LEFT_MARK };
    // Or the brackets and figures of "[2, p. 27]" would be ordered as the words around them are.
    for span in spans.iter_mut().filter(|span| span.style.is_small && is_right_to_left(&span.text) != is_leftwards) {
        span.text = format!("{mark}{}{mark}", span.text);
    }
    spans
}

/// The direction of a paragraph, in which its markers and marks have no say.
pub(crate) fn runs_leftwards(spans: &[Span]) -> bool {
    let words = spans.iter().filter(|span| !span.style.is_small);
    is_right_to_left(&words.map(|span| span.text.as_str()).collect::<String>())
}

pub(crate) fn plain(line: &[Inline]) -> String {
    spans(line).into_iter().map(|span| span.text).collect()
}

pub(crate) fn heading(text: &str, role: Role) -> Vec<Span> {
    match role {
        Role::Judged(verdict) => vec![Span::badge(verdict, text, Style::default())],
        _ => vec![Span::plain(text)],
    }
}

/// One span for each line of a code block.
pub(crate) fn code(code: &str) -> Vec<Span> {
    let style = Style { is_code: true, ..Style::default() };
    printable_lines(code).into_iter().map(|text| Span { text, style, target: None }).collect()
}

/// The sign and number of an inference.
pub(crate) fn inference(number: usize, style: Style) -> Span {
    Span::new(&inference_label(number), Style { colour: Some(Badge::of(Verdict::Inference).colour), ..style })
}

/// The legend of the bar under the title.
pub(crate) fn tally(shares: &[Share]) -> Vec<Span> {
    let entry = |share: &Share| [Span::plain("\u{2003}"), Span::badge(share.label, &share.words, Style::default())];
    shares.iter().flat_map(entry).skip(1).collect()
}

/// A line in a box of a flow diagram.
pub(crate) fn count(FlowCount { label, count, is_part }: &FlowCount) -> Vec<Span> {
    let style = Style { colour: is_part.then_some(Colour::MUTED), ..Style::default() };
    let number = Span::new(&format!("(n\u{a0}=\u{a0}{count})"), Style { is_bold: !is_part, ..style });
    vec![Span::new(&format!("{} ", shortened(label, LONGEST_COUNT_LABEL)), style), number]
}

fn flatten(line: &[Inline], style: Style, spans: &mut Vec<Span>) {
    let small = Style { is_small: true, ..style };
    let code = Style { is_code: true, ..style };
    for inline in line {
        match inline {
            Inline::Own(text) | Inline::Text(text) => spans.push(Span::new(text, style)),
            Inline::Claim { text, is_quoted: false, has_code, .. } => {
                let parts = code_spans(text, *has_code).into_iter();
                spans.extend(parts.map(|(part, is_code)| Span::new(part, if is_code { code } else { style })));
            }
            Inline::Claim { text, .. } => spans.push(Span::new(&format!("“{text}”"), style)),
            Inline::Strong(inner) => flatten(inner, Style { is_bold: true, ..style }, spans),
            Inline::Emphasis(inner) => flatten(inner, Style { is_italic: true, ..style }, spans),
            Inline::Code(text) => spans.push(Span::new(text, code)),
            Inline::Link { label, url } => match link_target(url) {
                Some(url) => spans.push(Span::new(label, style).to(Some(Target::Url(url)))),
                None => spans.extend([Span::new(&format!("{label} "), style), Span::new(url, code)]),
            },
            Inline::Marker(marker) => {
                // A bare number stays on the line of the word before it. A longer marker might not fit a column.
                if let Some(space) = spans.last_mut().filter(|span| span.text == " " && !marker.label.contains(' ')) {
                    space.text = "\u{a0}".into();
                }
                // Beside a quote it opens the source there. After a claim it leads to the reference.
                let quote = marker.citations.first().filter(|_| marker.claim.is_none());
                let passage = quote.and_then(|quote| passage_url(marker.source, quote)).map(Target::Url);
                let target = passage.unwrap_or(Target::Place(Place::Reference(marker.number)));
                spans.push(Span::new(&marker.label.replace(' ', "\u{a0}"), small).to(Some(target)));
            }
            Inline::Inference { number, .. } => {
                if let Some(space) = spans.last_mut().filter(|span| span.text == " ") {
                    space.text = "\u{a0}".into();
                }
                spans.push(inference(*number, small).to(Some(Target::Place(Place::Inference(*number)))));
            }
            Inline::Mark { tag, remarks } => {
                spans.extend(tag.map(|tag| {
                    Span::badge(tag.label, tag.word, Style { is_bold: tag.label != Label::Quoted, ..small })
                }));
                if !remarks.is_empty() {
                    let text = format!("{}({})", if tag.is_some() { " " } else { "" }, remarks.join("; "));
                    spans.push(Span::new(&text, Style { is_italic: true, colour: Some(Colour::MUTED), ..small }));
                }
            }
            Inline::Ruling { ruling, words } => {
                spans.push(Span::badge(theme::akin(*ruling), words, Style { is_bold: true, ..style }));
            }
            Inline::Alarm(words) => {
                spans.push(Span::new(words, Style { is_bold: true, colour: Some(Colour::ALARM), ..style }));
            }
        }
    }
}
