//! The tree of a report, which is stored with its run and served as `document`.
//!
//! Markdown, HTML, PDF, DOCX and the studio all render this tree, and none of them decides what is in it. Its leaves
//! are ids: a claim's text, verdict and citations are in `Run::claims`, and a source's standing is in `Run::sources`,
//! so that checking a run again changes them in one place.
//!
//! A writer makes only the body, and [`Run::compose_report`](crate::Run::compose_report) adds the rest:
//!
//! ```text
//! let body = vec![
//!     Section::summary("Answer", vec![Block::Paragraph { claims: vec!["c1".into(), "c2".into()] }]),
//!     Section::body("Backups", vec![Block::Code { language: Some("sh".into()), claim: "c3".into() }]),
//! ];
//! run.compose_report("Moving to PostgreSQL".into(), body);
//! ```

mod apparatus;
mod body;
mod chart;
mod figure;
mod findings;
mod flow;
mod manuscript;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::chart::{Bar, Chart};
pub use self::figure::{Drawing, Figure, FigureRow, Shape, Tone};
pub use self::findings::sections_from_findings;
pub use self::flow::{FlowCount, FlowPhase, FlowStage, flow_stages};
pub use self::manuscript::{ManuscriptHeading, ManuscriptSentence, Setting};
use crate::{FactRuling, Language, Reuse, Table, Unread, Verdict, named_enum};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportDocument")]
pub struct Report {
    /// The question, unless the writer gave the report a title of its own.
    pub title: String,
    /// Why the report has no claims, if it has none.
    pub empty_reason: Option<EmptyReason>,
    /// The ids of the cited sources. The first is reference 1, and so on.
    pub references: Vec<String>,
    /// How many sources are cited, when copies of one another count once.
    pub independent_sources: usize,
    pub sections: Vec<Section>,
    /// Of the rules by which it is worded. A report keeps the version that it was written with, and so its look. From 1
    /// on, its own words are all in its `language` and its quotes are labelled.
    #[serde(default)]
    pub version: u8,
    /// The language that was asked for, or else the question's, if that is known.
    #[serde(default)]
    pub language: Option<Language>,
    #[serde(default)]
    pub is_right_to_left: bool,
    /// The ids of the claims that are shown as quoted, and not as supported. A source's own sentence is supported by
    /// construction, which says nothing of whether it answers the question.
    #[serde(default)]
    pub quoted: Vec<String>,
    /// The words that a renderer puts around the tree, by their keys in the catalogue. It is empty for English.
    #[serde(default)]
    pub messages: BTreeMap<String, String>,
}

named_enum! {
    pub enum EmptyReason {
        /// The run's `error` says what went wrong.
        Failed = "failed",
        /// The run was stopped before it found anything.
        Stopped = "stopped",
        /// No sentence of the audited report has a citation.
        NothingCited = "nothing_cited",
        NothingFound = "nothing_found",
        /// Pages were found, and none could be read.
        NothingRead = "nothing_read",
        /// No record met the criteria of the systematic review.
        NothingIncluded = "nothing_included",
        /// Sources were read, and none bears on the question.
        NothingRelevant = "nothing_relevant",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "ReportSection")]
pub struct Section {
    /// Unique in the report. A section of the body has the id of its entry in the run's `findings`.
    pub id: String,
    pub role: SectionRole,
    /// In a report of version 0 its own headings are in English here, and an export may translate them.
    pub heading: String,
    pub blocks: Vec<Block>,
    /// Its sub-sections, which follow its blocks.
    pub sections: Vec<Section>,
}

named_enum! {
    pub enum SectionRole {
        /// The part of the body that answers the question.
        Summary = "summary",
        /// Any other part of the body.
        Body = "body",
        /// In an audit, the sentences that have one verdict.
        Audited = "audited",
        DeadLinks = "dead_links",
        Uncited = "uncited",
        /// The audited report as it was written, and each of its own sections.
        Manuscript = "manuscript",
        /// What was read as its references, and so not as sentences.
        ManuscriptReferences = "manuscript_references",
        Searches = "searches",
        Disagreements = "disagreements",
        OpenQuestions = "open_questions",
        Assumptions = "assumptions",
        Protocol = "protocol",
        SearchLog = "search_log",
        Flow = "flow",
        Screening = "screening",
        Sources = "sources",
        Inferences = "inferences",
        Unread = "unread",
        Notes = "notes",
        Evidence = "evidence",
    }
}

/// Wherever a block has `claim` or `claims`, these are ids in the run's `claims`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(rename = "ReportBlock")]
pub enum Block {
    Paragraph {
        claims: Vec<String>,
    },
    /// Each item is one or more claims.
    List {
        style: ListStyle,
        items: Vec<Vec<String>>,
    },
    /// The first cell of each row is that row's label.
    Table {
        table: Table,
    },
    /// A table of two columns, dates and what happened then, in order of time.
    Timeline {
        table: Table,
    },
    /// A claim whose text is code. Its line breaks and indentation are kept.
    Code {
        language: Option<String>,
        claim: String,
    },
    Chart {
        chart: Chart,
    },
    Figure {
        figure: Figure,
    },
    /// What the run itself says of a section, such as how much evidence it rests on. A fact-check's has its ruling.
    Remark {
        ruling: Option<FactRuling>,
        text: String,
    },
    /// Audited sentences, each shown with the reason for its verdict and the nearest quote.
    Audited {
        verdict: Verdict,
        claims: Vec<String>,
    },
    /// Part of an audited report as it was written.
    Manuscript {
        sentences: Vec<ManuscriptSentence>,
    },
    /// A list of texts that are not claims, such as open questions.
    Texts {
        texts: Vec<String>,
    },
    Queries {
        queries: Vec<String>,
    },
    Unread {
        pages: Vec<Unread>,
    },
    /// The run's `disagreements`.
    Disagreements,
    /// The criteria of the run's `plan`, and the limits among its `dials`.
    Protocol,
    /// The searches of the run's `review`.
    SearchLog,
    /// A PRISMA 2020 flow diagram, from top to bottom.
    Flow {
        stages: Vec<FlowStage>,
    },
    /// The records of the run's `review`.
    Screening,
    /// Claims that are the writer's own reasoning, each shown with its premises.
    Inferences {
        claims: Vec<String>,
    },
    /// The report's `references`.
    References,
    Notes {
        notes: Vec<Note>,
    },
    /// Claims that are not a source's own words, each shown beside its quotes.
    Evidence {
        claims: Vec<String>,
    },
}

named_enum! {
    pub enum ListStyle {
        Bullets = "bullets",
        Numbers = "numbers",
        /// Things to do, each with an empty box.
        Checklist = "checklist",
    }
}

/// Something that a reader should know of how the report was made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[schemars(rename = "ReportNote")]
pub enum Note {
    /// Something went wrong.
    Warning {
        text: String,
    },
    Method {
        text: String,
    },
    Reused {
        reuse: Reuse,
    },
    /// Explains the mark of a verdict that the report uses.
    Legend {
        verdict: Verdict,
    },
    /// Explains the label of the report's `quoted` claims.
    Quoted,
    /// How many drafted statements were removed or replaced.
    Rejected {
        count: usize,
    },
    CheckedAgain {
        #[schemars(with = "String")]
        at: jiff::Timestamp,
    },
}

impl Report {
    /// A report of today's version that has nothing in it yet.
    pub fn in_language(language: Option<Language>) -> Self {
        let is_right_to_left = language.as_ref().is_some_and(Language::is_right_to_left);
        Self { version: 1, language, is_right_to_left, ..Self::default() }
    }

    /// Every section in reading order, with its level: 1 for a section, 2 for a sub-section, and so on.
    pub fn outline(&self) -> Vec<(u8, &Section)> {
        fn visit<'a>(sections: &'a [Section], level: u8, found: &mut Vec<(u8, &'a Section)>) {
            for section in sections {
                found.push((level, section));
                visit(&section.sections, level.saturating_add(1), found);
            }
        }
        let mut found = Vec::new();
        visit(&self.sections, 1, &mut found);
        found
    }

    /// Every block in reading order.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.outline().into_iter().flat_map(|(_, section)| &section.blocks)
    }

    /// The sections that the writer made, from which the report can be composed again.
    pub fn body(&self) -> Vec<Section> {
        self.sections.iter().filter(|section| section.role.is_body()).cloned().collect()
    }
}

impl Section {
    /// A section of the body. It gets its id when the report is composed.
    pub fn body(heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { id: String::new(), role: SectionRole::Body, heading: heading.into(), blocks, sections: Vec::new() }
    }

    /// The section that answers the question, which comes first.
    pub fn summary(heading: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { role: SectionRole::Summary, ..Self::body(heading, blocks) }
    }
}

impl SectionRole {
    pub fn is_body(self) -> bool {
        matches!(self, Self::Summary | Self::Body)
    }
}

impl Block {
    /// The ids of the claims that a block of the body states. A chart only repeats those of its table.
    pub fn claims(&self) -> Vec<&String> {
        match self {
            Self::Paragraph { claims } => claims.iter().collect(),
            Self::List { items, .. } => items.iter().flatten().collect(),
            Self::Table { table } | Self::Timeline { table } => {
                table.rows.iter().flatten().flat_map(crate::Cell::claims).collect()
            }
            Self::Code { claim, .. } => vec![claim],
            _ => Vec::new(),
        }
    }
}
