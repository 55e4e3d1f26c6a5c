//! Methodologies: how to research, as data. A run stores its own copy, so a later edit never changes it.
//!
//! The `format` dial chooses the procedure, and the rest of a methodology is what that procedure works from.

use researchx_core::{Dials, Error, ReportFormat, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const BUILT_IN: &[&str] = &[
    include_str!("../methodologies/rapid-answer.toml"),
    include_str!("../methodologies/deep-report.toml"),
    include_str!("../methodologies/sota-survey.toml"),
    include_str!("../methodologies/systematic-review.toml"),
    include_str!("../methodologies/fact-check.toml"),
    include_str!("../methodologies/multi-perspective.toml"),
    include_str!("../methodologies/competitive-landscape.toml"),
    include_str!("../methodologies/corpus-interrogation.toml"),
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Methodology {
    pub id: String,
    /// The procedure that makes its reports, if not the one that has the name of its dial `format`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) procedure: Option<String>,
    pub card: Card,
    pub dials: Dials,
    pub(crate) reading: ReadingLimits,
    pub(crate) outline: Outline,
    pub(crate) prompts: Guidance,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Card {
    pub name: String,
    pub purpose: String,
    /// When to choose another.
    pub not_for: String,
    /// What a run without a chat model goes without.
    pub with_model: String,
    /// Cues in a question for which it is suggested.
    #[serde(default)]
    pub suits: Vec<String>,
}

/// The most that each sub-question gets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct ReadingLimits {
    pub(crate) queries: usize,
    /// In a systematic review, the records taken from each search.
    pub(crate) pages: usize,
    /// Shown to the writer of one row of a table, besides three for each column.
    pub(crate) passages: usize,
    /// Shown to the writer of an answer or a section, if its context has room for them.
    #[serde(default = "usual_cards")]
    pub(crate) cards: usize,
}

fn usual_cards() -> usize {
    56
}

fn usual_words() -> usize {
    2_500
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outline {
    /// About how long a long report is, if the evidence bears that.
    #[serde(default = "usual_words")]
    pub(crate) words: usize,
    pub(crate) summary: Part,
    /// Its heading is for a section that has none of its own.
    pub(crate) findings: Part,
    /// Sides of any question, with which the model-free planner fills its breadth.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) facets: Vec<Facet>,
    /// The table's columns, unless the question or the plan names others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) columns: Vec<Aspect>,
    /// A review's criteria.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) include: Vec<Aspect>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) exclude: Vec<Aspect>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    pub(crate) heading: String,
    pub(crate) claims: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Facet {
    pub(crate) heading: String,
    pub(crate) words: String,
}

/// Something to look for in a text, with the wording by which it is known when there is no model.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Aspect {
    pub(crate) heading: String,
    /// Words or phrases with commas between them, where a final `*` stands for any ending. Without any, the heading's
    /// own words are looked for.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) cues: String,
    /// Likewise, for what counts against a sentence.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) avoid: String,
    /// Whether a sentence with a figure is better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) figure: bool,
}

/// What the methodology adds to the common prompts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Guidance {
    pub(crate) plan: String,
    pub(crate) write: String,
}

impl Methodology {
    pub const DEFAULT: &str = "rapid-answer";
    /// The default when each document is asked in turn.
    pub const FOR_EACH: &str = "corpus-interrogation";

    pub(crate) fn built_in() -> Result<Vec<Self>> {
        BUILT_IN.iter().map(|text| toml::from_str(text).map_err(Error::internal)).collect()
    }

    /// This methodology made fit for `format`: for another than its own, with the outline that ships for that one.
    pub fn in_format(self, format: ReportFormat) -> Result<Self> {
        if format == self.dials.format {
            return Ok(self);
        }
        let usual = Self::built_in()?.into_iter().find(|one| one.dials.format == format);
        let Self { card, outline, prompts, .. } = usual.ok_or_else(|| Error::internal("a format has no outline"))?;
        let (card, dials) = (Card { with_model: card.with_model, ..self.card }, Dials { format, ..self.dials });
        Ok(Self { procedure: None, card, dials, outline, prompts, ..self })
    }

    /// As a file that could be its own.
    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(Error::internal)
    }
}

impl Aspect {
    pub(crate) fn new(heading: &str, cues: &str) -> Self {
        Self { heading: heading.into(), cues: cues.into(), ..Self::default() }
    }

    /// The aspect that a plan calls `heading`: one of `known` by that name or with that cue, or else its bare words.
    pub(crate) fn called(heading: &str, known: &[Self]) -> Self {
        let is_it = |name: &str| name.trim().trim_end_matches('*').eq_ignore_ascii_case(heading.trim());
        let found =
            known.iter().find(|one| is_it(&one.heading)).or(known.iter().find(|one| one.cues.split(',').any(is_it)));
        Self { heading: heading.into(), ..found.cloned().unwrap_or(Self { figure: true, ..Self::default() }) }
    }
}
