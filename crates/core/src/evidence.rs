//! Claims, the quotes behind them and their verdicts.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Table, named_enum};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// `c1`, `c2` and so on, in report order.
    pub id: String,
    pub text: String,
    pub verdict: Verdict,
    /// How sure the checker is of the verdict, from 0 to 1.
    pub confidence: f32,
    /// Why, in words for the reader.
    pub reason: String,
    pub citations: Vec<Citation>,
    /// Whether the text is a source's own wording.
    pub verbatim: bool,
    /// For an inference, the ids of the supported claims that it is drawn from.
    #[serde(default)]
    pub premises: Vec<String>,
    /// What a reader should know beside it, such as its date or that only one source says it.
    #[serde(default)]
    pub remarks: Vec<String>,
    /// The arithmetic behind a figure that was worked out, such as `45 × 12 = 540`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sums: Vec<String>,
    /// Present if a person has reworded it. Such a claim stays in its report whatever its verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edit: Option<ClaimEdit>,
}

/// Who last reworded a claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct ClaimEdit {
    /// The person's name at the time.
    pub by: String,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// Whether it is checked as reasoning, against its premises. The verdict no longer says so once an edit has failed.
    pub is_analysis: bool,
}

/// A byte range in a snapshot. `quote` is always exactly the text of that range.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    /// The id of a source of the same run.
    pub source: String,
    pub quote: String,
    pub start: usize,
    pub end: usize,
    pub page: Option<u32>,
}

named_enum! {
    /// From best to worst.
    pub enum Verdict {
        /// The source says so.
        Supported = "supported",
        /// Doubtful: it stays in the report, visibly marked.
        Partial = "partial",
        /// The writer's own reasoning from supported claims.
        Inference = "inference",
        /// It passed the guards, but no checker could judge its meaning.
        Unchecked = "unchecked",
        Unsupported = "unsupported",
        Contradicted = "contradicted",
    }
}

impl Verdict {
    /// Whether a claim with this verdict must be repaired or left out of a report.
    pub fn fails(self) -> bool {
        matches!(self, Self::Unsupported | Self::Contradicted)
    }
}

/// One section of a report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub id: String,
    pub heading: String,
    /// 1 for a section, 2 for a part of the section before it.
    pub level: u8,
    /// Those in its table too.
    pub claims: Vec<String>,
    /// What the run itself has to say of the section, such as how much evidence it rests on.
    pub remark: Option<String>,
    /// In a fact-check, the ruling on the statement that is the heading.
    pub ruling: Option<FactRuling>,
    pub table: Option<Table>,
}

named_enum! {
    /// How the sources that were read stand to a statement.
    pub enum FactRuling {
        Supported = "supported",
        Refuted = "refuted",
        Mixed = "mixed",
        Unverifiable = "unverifiable",
    }
}

/// Wording that was removed or replaced.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rejected {
    pub text: String,
    pub reason: String,
    /// The wording that took its place.
    pub replacement: Option<String>,
}

/// Two sources that say conflicting things.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Disagreement {
    pub first: Citation,
    pub second: Citation,
    pub reason: String,
}

/// How many claims have each verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub supported: usize,
    pub partial: usize,
    pub inference: usize,
    pub unchecked: usize,
    pub unsupported: usize,
    pub contradicted: usize,
}

impl Tally {
    pub fn of(claims: &[Claim]) -> Self {
        let count = |verdict| claims.iter().filter(|claim| claim.verdict == verdict).count();
        Self {
            supported: count(Verdict::Supported),
            partial: count(Verdict::Partial),
            inference: count(Verdict::Inference),
            unchecked: count(Verdict::Unchecked),
            unsupported: count(Verdict::Unsupported),
            contradicted: count(Verdict::Contradicted),
        }
    }
}

/// The counts that are not zero: "7 supported, 1 partial".
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts =
            [self.supported, self.partial, self.inference, self.unchecked, self.unsupported, self.contradicted];
        let parts = counts.iter().zip(Verdict::ALL).filter(|(count, _)| **count > 0);
        f.write_str(&parts.map(|(count, verdict)| format!("{count} {verdict}")).collect::<Vec<_>>().join(", "))
    }
}
