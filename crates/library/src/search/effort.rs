//! How much work a search is given.

use researchx_core::named_enum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::LibrarySettings;

named_enum! {
    #[derive(Default)]
    pub enum Mode {
        /// No variants, hypothetical answers or reranking.
        Quick = "quick",
        /// The operator's defaults.
        #[default]
        Standard = "standard",
        /// The operator's maxima.
        Thorough = "thorough",
    }
}

named_enum! {
    /// From least to most effort.
    pub enum Rerank {
        Off = "off",
        /// Only for a query that is a question, which is what the reranker was trained on.
        Auto = "auto",
        On = "on",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Effort {
    pub(super) expand: u8,
    pub(super) hyde: u8,
    pub(super) rerank: Rerank,
}

impl Effort {
    pub(super) fn rewords(self) -> bool {
        self.expand > 0 || self.hyde > 0
    }
}

/// A mode, and any values to use in place of its own. Null means the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EffortRequest {
    pub mode: Option<Mode>,
    /// Variants of the query to search for too.
    pub expand: Option<u32>,
    /// Hypothetical answers to search for too.
    pub hyde: Option<u32>,
    pub rerank: Option<Rerank>,
}

impl EffortRequest {
    /// What is granted, with a sentence for each value that had to be lowered.
    pub(super) fn grant(self, settings: &LibrarySettings) -> (Effort, Vec<String>) {
        let most = Effort { expand: settings.max_expand, hyde: settings.max_hyde, rerank: settings.max_rerank };
        let base = match self.mode.unwrap_or_default() {
            Mode::Quick => Effort { expand: 0, hyde: 0, rerank: Rerank::Off },
            Mode::Standard => Effort { expand: settings.expand, hyde: settings.hyde, rerank: settings.rerank },
            Mode::Thorough => most,
        };
        let mut notes = Vec::new();
        let mut count = |knob, asked: Option<u32>, base: u8, most: u8| {
            clamp(knob, asked.unwrap_or(base.into()), most.into(), &mut notes) as u8
        };
        let expand = count("expand", self.expand, base.expand, most.expand);
        let hyde = count("hyde", self.hyde, base.hyde, most.hyde);
        let rerank = clamp("rerank", self.rerank.unwrap_or(base.rerank), most.rerank, &mut notes);
        (Effort { expand, hyde, rerank }, notes)
    }
}

fn clamp<T: Ord + std::fmt::Display>(knob: &str, asked: T, most: T, notes: &mut Vec<String>) -> T {
    if asked > most {
        notes.push(format!("`{knob}` was lowered from {asked} to {most}, the most that `library.max_{knob}` allows."));
    }
    asked.min(most)
}

/// What a search really did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Applied {
    /// How many variants and hypothetical answers were searched for.
    pub expand: usize,
    pub hyde: usize,
    pub rerank: bool,
    /// Whether vectors took part, as well as keywords.
    pub semantic: bool,
    pub variants: Vec<String>,
    /// Why any of this is less than was asked for.
    pub notes: Vec<String>,
}
