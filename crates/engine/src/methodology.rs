//! Methodologies: how to research, as data. A run stores its own copy, so a later edit never changes it.

use researchx_core::{Dials, Error, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const BUILT_IN: &[&str] =
    &[include_str!("../methodologies/rapid-answer.toml"), include_str!("../methodologies/deep-report.toml")];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Methodology {
    pub id: String,
    pub card: Card,
    pub dials: Dials,
    pub(crate) reading: Reading,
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
}

/// The most that each sub-question gets.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reading {
    pub(crate) queries: usize,
    pub(crate) pages: usize,
    /// Shown to a model in one call.
    pub(crate) passages: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Outline {
    pub(crate) summary: Part,
    /// Its heading is for a section that has none of its own.
    pub(crate) findings: Part,
    /// Sides of any question, with which the model-free planner fills its breadth.
    pub(crate) facets: Vec<Facet>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    pub(crate) heading: String,
    pub(crate) claims: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Facet {
    pub(crate) heading: String,
    pub(crate) words: String,
}

/// What the methodology adds to the common prompts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Guidance {
    pub(crate) plan: String,
    pub(crate) write: String,
}

impl Methodology {
    pub const DEFAULT: &str = "rapid-answer";

    pub fn all() -> Result<Vec<Self>> {
        BUILT_IN.iter().map(|text| toml::from_str(text).map_err(Error::internal)).collect()
    }

    pub fn named(id: &str) -> Result<Self> {
        let all = Self::all()?;
        let hint =
            format!("The methodologies are: {}.", all.iter().map(|one| one.id.as_str()).collect::<Vec<_>>().join(", "));
        let found = all.into_iter().find(|one| one.id.eq_ignore_ascii_case(id));
        found.ok_or_else(|| Error::invalid(format!("there is no methodology `{id}`"), hint))
    }
}
