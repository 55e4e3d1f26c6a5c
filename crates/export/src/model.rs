//! A report's tree put into words, in no format. Markdown, HTML, PDF and DOCX are all laid out from this, so none can
//! leave out a warning that another shows. No string in it is markup.

use researchx_core::report::{Drawing, FlowPhase, FlowStage, ListStyle, SectionRole};
use researchx_core::{Citation, Claim, FactRuling, Messages, Run, Source, Verdict};

/// Stands before the number of an inference.
pub(crate) const INFERENCE_SIGN: &str = "◇";

/// Made by [`WordedReport::of`].
#[derive(Debug, Clone)]
pub(crate) struct WordedReport<'a> {
    pub title: String,
    /// What stands between the title and the first section.
    pub lead: Vec<Block<'a>>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Section<'a> {
    pub role: Role,
    /// 1 for a section, 2 for a sub-section, and so on.
    pub level: u8,
    pub heading: String,
    pub blocks: Vec<Block<'a>>,
    /// What it is in the tree, for a format that has its content elsewhere, as Markdown has its quotes in the ledger.
    pub subject: SectionRole,
}

/// How a section is set.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The first finding, which answers the question.
    Summary,
    Finding,
    /// In an audit, the sentences that have this verdict.
    Judged(Verdict),
    /// An account of the run itself: its method, sources and notes.
    Apparatus,
}

#[derive(Debug, Clone)]
pub(crate) enum Block<'a> {
    Paragraph(Line<'a>),
    /// The report's comment on what is beside it.
    Aside(Line<'a>),
    Quote(Line<'a>),
    List(ListStyle, Vec<Line<'a>>),
    /// The caption says where the code is from.
    Code {
        language: Option<&'a str>,
        code: &'a str,
        caption: Line<'a>,
    },
    Chart {
        title: &'a str,
        bars: Vec<Bar<'a>>,
    },
    Figure(Figure<'a>),
    Inferences(Vec<Inference<'a>>),
    Table(Table<'a>),
    /// A table of two columns, dates and what happened then, in order of time.
    Timeline(Table<'a>),
    /// A PRISMA 2020 flow diagram, from top to bottom.
    Flow(&'a [FlowStage]),
    References(Vec<Reference<'a>>),
}

/// Running text. The spaces between its parts are parts too.
pub(crate) type Line<'a> = Vec<Inline<'a>>;

#[derive(Debug, Clone)]
pub(crate) enum Inline<'a> {
    /// The report's own fixed words and figures, which are harmless in Markdown as they are.
    Own(String),
    /// Anyone else's words.
    Text(String),
    Strong(Line<'a>),
    Emphasis(Line<'a>),
    Code(String),
    /// `url` is as it was found. Only [`crate::link_target`] says whether it may be followed.
    Link {
        label: String,
        url: String,
    },
    /// A claim's wording. Its markers and its mark follow it.
    Claim {
        text: String,
        verdict: Verdict,
        /// Whether it needs quotation marks, being a source's words among a model's.
        is_quoted: bool,
        /// Whether words between backticks are code, as they are in a model's prose. See [`code_spans`].
        has_code: bool,
    },
    Marker(Marker<'a>),
    /// Says that the claim before it is the writer's own reasoning, and leads to its premises.
    Inference {
        number: usize,
        claim: &'a Claim,
        premises: Vec<&'a Claim>,
    },
    /// What a reader must know of the claim before it: that it is quoted or less than supported, and any remarks.
    Mark {
        tag: Option<Tag>,
        remarks: &'a [String],
    },
    Ruling {
        ruling: FactRuling,
        words: String,
    },
    /// Something that is wrong with a source.
    Alarm(String),
}

impl Inline<'_> {
    pub(crate) fn own(words: impl Into<String>) -> Self {
        Self::Own(words.into())
    }

    pub(crate) fn text(words: impl Into<String>) -> Self {
        Self::Text(words.into())
    }
}

/// What a claim is shown as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    /// A source's own sentence, whose verdict is `supported`.
    Quoted,
    Verdict(Verdict),
}

impl Label {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let verdicts = Verdict::ALL.iter().map(|&verdict| Self::Verdict(verdict));
        verdicts.clone().take(1).chain([Self::Quoted]).chain(verdicts.skip(1))
    }

    pub(crate) fn of(run: &Run, claim: &Claim) -> Self {
        if run.document.quoted.contains(&claim.id) { Self::Quoted } else { Self::Verdict(claim.verdict) }
    }

    /// Each label that the run's claims have, with how many have it.
    pub(crate) fn tally(run: &Run) -> impl Iterator<Item = (Self, usize)> {
        let labels: Vec<_> = run.claims.iter().map(|claim| Self::of(run, claim)).collect();
        let count = move |label| (label, labels.iter().filter(|&&other| other == label).count());
        Self::all().map(count).filter(|(_, count)| *count > 0)
    }

    /// As a class in HTML, and in the key of its message.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Quoted => "quoted",
            Self::Verdict(verdict) => verdict.as_str(),
        }
    }

    pub(crate) fn tag(self, messages: Messages) -> Tag {
        Tag { label: self, word: messages.text(&format!("label.{}", self.name())) }
    }
}

impl From<Verdict> for Label {
    fn from(verdict: Verdict) -> Self {
        Self::Verdict(verdict)
    }
}

/// A label with its word in the report's language.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Tag {
    pub label: Label,
    pub word: &'static str,
}

/// Points at one page of one reference.
#[derive(Debug, Clone)]
pub(crate) struct Marker<'a> {
    /// The reference's.
    pub number: usize,
    /// `[1]`, `[2, p. 27]` or `[3, abstract]`.
    pub label: String,
    pub source: &'a Source,
    /// At least one.
    pub citations: Vec<&'a Citation>,
    /// The claim that they are meant to carry, where the report does not show the quotes themselves.
    pub claim: Option<&'a Claim>,
}

#[derive(Debug, Clone)]
pub(crate) struct Table<'a> {
    pub columns: Vec<String>,
    /// Each has one cell for each column.
    pub rows: Vec<Vec<Line<'a>>>,
}

/// A table whose second column holds drawings. One that has no columns is just its drawings.
#[derive(Debug, Clone)]
pub(crate) struct Figure<'a> {
    pub caption: &'a str,
    pub columns: &'a [String],
    pub rows: Vec<FigureRow<'a>>,
}

#[derive(Debug, Clone)]
pub(crate) struct FigureRow<'a> {
    /// With the markers of the quotes that the row is drawn from.
    pub label: Line<'a>,
    pub drawing: &'a Drawing,
    pub values: &'a [String],
}

#[derive(Debug, Clone)]
pub(crate) struct Bar<'a> {
    pub label: &'a str,
    /// Its length as a share of the longest bar's, from 0 to 1.
    pub share: f32,
    /// The claim that states its value.
    pub value: Line<'a>,
}

/// An entry in the list of inferences.
#[derive(Debug, Clone)]
pub(crate) struct Inference<'a> {
    pub number: usize,
    pub conclusion: Line<'a>,
    pub premises: Vec<Line<'a>>,
    /// Only the first words of each premise, for a format in which a long list would crowd the report.
    pub in_brief: Line<'a>,
}

/// The parts of a claim's text, each with whether it is code. If `has_code`, that is what stands between two backticks.
pub(crate) fn code_spans(text: &str, has_code: bool) -> Vec<(&str, bool)> {
    let (mut parts, mut rest) = (Vec::new(), text);
    while has_code
        && let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`').filter(|(code, _)| !code.trim().is_empty())
    {
        parts.extend([(before, false), (code, true)]);
        rest = after;
    }
    parts.push((rest, false));
    parts
}

/// What the report writes after an inference, and before its entry in the list of them: `◇3`.
pub(crate) fn inference_label(number: usize) -> String {
    format!("{INFERENCE_SIGN}{number}")
}

pub(crate) fn phase_name(messages: Messages, phase: FlowPhase) -> &'static str {
    messages.text(&format!("phase.{phase}"))
}

pub(crate) fn ruling_name(messages: Messages, ruling: FactRuling) -> &'static str {
    messages.text(&format!("ruling.{ruling}"))
}

#[derive(Debug, Clone)]
pub(crate) struct Reference<'a> {
    /// From 1, by first citation.
    pub number: usize,
    pub source: &'a Source,
    /// What the source is.
    pub entry: Line<'a>,
    /// How far it can be relied on. Empty when there is nothing to say.
    pub standing: Line<'a>,
}
