//! The look of each methodology, and the shape and colour of each verdict.

use std::fmt;

use researchx_core::report::Tone;
use researchx_core::{FactRuling, ReportFormat, Run, Verdict, Writer};

use crate::model::{Label, ruling_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour(pub u32);

impl Colour {
    pub(crate) const INK: Self = Self(0x1d2126);
    pub(crate) const MUTED: Self = Self(0x5a626c);
    pub(crate) const RULE: Self = Self(0xd5d8dc);
    pub(crate) const WASH: Self = Self(0xf4f4f1);
    pub(crate) const ALARM: Self = Self(0xb3261e);

    pub(crate) fn of(tone: Tone, accent: Self) -> Self {
        match tone {
            Tone::Ink => Self::INK,
            Tone::Faint => Self(0xb4b9c0),
            Tone::Accent => accent,
            Tone::Good => Self(0x1e7145),
            Tone::Caution => Self(0xa86a00),
            Tone::Bad => Self::ALARM,
            Tone::Paper => Self(0xffffff),
        }
    }
}

/// Six hexadecimal digits.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:06X}", self.0)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Theme {
    pub accent: Colour,
    /// Whether it is set like a paper, with numbered findings, and not like a briefing.
    pub is_numbered: bool,
}

impl Theme {
    /// It follows the `format` dial, so that a user's own methodology has a look too.
    pub(crate) fn of(run: &Run) -> Self {
        let (accent, is_numbered) = match run.dials.format {
            _ if run.writer == Writer::Audited => (0x44505e, false),
            ReportFormat::Memo => (0x1f5fa8, false),
            ReportFormat::Answer => (0x6b5324, false),
            ReportFormat::Executive => (0x1d3f72, true),
            ReportFormat::Survey => (0x8a2740, true),
            ReportFormat::Review => (0x0f6466, true),
            ReportFormat::FactCheck => (0x2f3a48, false),
            ReportFormat::Perspectives => (0x63409c, false),
            ReportFormat::Matrix => (0x9a4412, false),
        };
        Self { accent: Colour(accent), is_numbered }
    }
}

/// How a judgement is shown. Colour is never alone: there is always this shape, and a word.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Badge {
    pub shape: char,
    pub colour: Colour,
}

impl Badge {
    pub(crate) fn of(label: impl Into<Label>) -> Self {
        let Label::Verdict(verdict) = label.into() else { return Self { shape: '❝', colour: Colour(0x3f5a73) } };
        let (shape, colour) = match verdict {
            Verdict::Supported => ('●', Colour(0x1e7145)),
            Verdict::Partial => ('◐', Colour(0x8f5a00)),
            Verdict::Inference => ('◇', Colour(0x4a4fb0)),
            Verdict::Unchecked => ('○', Colour::MUTED),
            Verdict::Unsupported => ('△', Colour(0xb04510)),
            Verdict::Contradicted => ('✕', Colour::ALARM),
        };
        Self { shape, colour }
    }
}

/// The verdict whose badge a ruling wears.
pub(crate) fn akin(ruling: FactRuling) -> Verdict {
    match ruling {
        FactRuling::Supported => Verdict::Supported,
        FactRuling::Refuted => Verdict::Contradicted,
        FactRuling::Mixed => Verdict::Partial,
        FactRuling::Unverifiable => Verdict::Unchecked,
    }
}

/// One part of the bar under the title.
pub(crate) struct Share {
    /// Whose badge it wears.
    pub label: Label,
    pub count: usize,
    /// "7 supported".
    pub words: String,
}

/// The labels that `run` has, best first. For a fact-check it is the rulings, since a green bar under a statement
/// that was refuted with well supported claims would say the opposite of the report.
pub(crate) fn tally(run: &Run) -> Vec<Share> {
    let messages = run.messages();
    let share = |label, name: &str, count: usize| {
        let words = messages.say("count.labelled", &[("count", &count), ("label", &name)]).replace(' ', "\u{a0}");
        (count > 0).then_some(Share { label, count, words })
    };
    let ruled = FactRuling::ALL.iter().filter_map(|&ruling| {
        let count = run.findings.iter().filter(|one| one.ruling == Some(ruling)).count();
        share(akin(ruling).into(), ruling_name(messages, ruling), count)
    });
    let judged = Label::tally(run).filter_map(|(label, count)| share(label, label.tag(messages).word, count));
    if run.findings.iter().any(|finding| finding.ruling.is_some()) { ruled.collect() } else { judged.collect() }
}
