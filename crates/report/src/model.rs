//! What a report says, in no format. Markdown, HTML, PDF and DOCX are all rendered from this, so none can leave out a
//! warning that another shows. No string in it is markup.

use researchx_core::{Citation, Claim, FactRuling, Source, Verdict};

/// Made by [`Report::of`].
#[derive(Debug, Clone)]
pub struct Report<'a> {
    pub title: String,
    /// What stands between the title and the first section.
    pub lead: Vec<Block<'a>>,
    pub sections: Vec<Section<'a>>,
}

#[derive(Debug, Clone)]
pub struct Section<'a> {
    pub role: Role,
    /// 1 for a section, 2 for a part of the section before it.
    pub level: u8,
    pub heading: String,
    pub blocks: Vec<Block<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The first finding, which answers the question.
    Summary,
    Finding,
    /// In an audit, the sentences that have this verdict.
    Judged(Verdict),
    /// An account of the run itself: its method, sources and notes.
    Apparatus,
}

#[derive(Debug, Clone)]
pub enum Block<'a> {
    Paragraph(Line<'a>),
    /// The report's comment on what is beside it.
    Aside(Line<'a>),
    Quote(Line<'a>),
    List(Vec<Line<'a>>),
    Table(Table<'a>),
    /// A table of two columns, dates and what happened then, in order of time.
    Timeline(Table<'a>),
    /// A PRISMA 2020 flow diagram, from top to bottom.
    Flow(Vec<Stage>),
    References(Vec<Reference<'a>>),
}

/// Running text. The spaces between its parts are parts too.
pub type Line<'a> = Vec<Inline<'a>>;

#[derive(Debug, Clone)]
pub enum Inline<'a> {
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
    },
    Marker(Marker<'a>),
    /// What a reader must know of the claim before it: a verdict that is less than supported, and any remarks.
    Mark {
        verdict: Option<Verdict>,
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
    pub fn own(words: impl Into<String>) -> Self {
        Self::Own(words.into())
    }

    pub fn text(words: impl Into<String>) -> Self {
        Self::Text(words.into())
    }
}

/// Points at one page of one reference.
#[derive(Debug, Clone)]
pub struct Marker<'a> {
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
pub struct Table<'a> {
    pub columns: Vec<String>,
    /// Each has one cell for each column.
    pub rows: Vec<Vec<Line<'a>>>,
}

/// One row of a flow diagram.
#[derive(Debug, Clone)]
pub struct Stage {
    /// Identification, Screening or Included.
    pub phase: &'static str,
    /// The box of what reached this stage.
    pub reached: Vec<Count>,
    /// The box beside it, of what went no further. The last stage has none.
    pub dropped: Vec<Count>,
}

#[derive(Debug, Clone)]
pub struct Count {
    pub label: String,
    pub count: usize,
    /// Whether it is a share of the count above it.
    pub is_part: bool,
}

#[derive(Debug, Clone)]
pub struct Reference<'a> {
    /// From 1, by first citation.
    pub number: usize,
    pub source: &'a Source,
    /// What the source is.
    pub entry: Line<'a>,
    /// How far it can be relied on. Empty when there is nothing to say.
    pub standing: Line<'a>,
}
