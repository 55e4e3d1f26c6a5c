//! The twelve dials that a methodology sets and a user may turn.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;
use crate::{Error, Result};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dials {
    /// Rounds of search and reflection, 1 to 5.
    pub depth: u8,
    /// Sub-questions under each question, 1 to 8.
    pub breadth: u8,
    pub sources: Vec<SourceClass>,
    #[schemars(with = "String")]
    pub recency: Recency,
    pub quality: QualityFloor,
    /// Viewpoints that each ask their own questions, 0 to 6.
    pub perspectives: u8,
    pub counter_evidence: CounterEvidence,
    /// Independent sources wanted for a key claim, 1 to 3.
    pub corroboration: u8,
    pub verification: Verification,
    pub format: ReportFormat,
    pub oversight: Oversight,
    pub budget: Budget,
}

/// The most that a run may spend. A missing limit is no limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Budget {
    /// Working time; time spent paused or waiting for a person does not count.
    pub seconds: Option<u64>,
    pub tokens: Option<u64>,
    pub pages: Option<u64>,
    pub money: Option<f64>,
}

impl Dials {
    pub const NAMES: [&str; 15] = [
        "depth",
        "breadth",
        "sources",
        "recency",
        "quality",
        "perspectives",
        "counter_evidence",
        "corroboration",
        "verification",
        "format",
        "oversight",
        "budget.seconds",
        "budget.tokens",
        "budget.pages",
        "budget.money",
    ];

    /// Turns one dial, given as in `--dial NAME=VALUE`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        if !Self::NAMES.contains(&name) {
            let hint = format!("The dials are: {}.", Self::NAMES.join(", "));
            return Err(Error::invalid(format!("there is no dial `{name}`"), hint));
        }
        self.parse_into(name, value.trim())
            .map_err(|error| Error::invalid(format!("dial `{name}`: {}", error.message), error.hint))
    }

    fn parse_into(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "depth" => self.depth = within(value, 1..=5)?,
            "breadth" => self.breadth = within(value, 1..=8)?,
            "sources" => {
                self.sources = value.split(',').map(|class| class.trim().parse()).collect::<Result<_>>()?;
                self.sources.sort();
                self.sources.dedup();
            }
            "recency" => self.recency = value.parse()?,
            "quality" => self.quality = value.parse()?,
            "perspectives" => self.perspectives = within(value, 0..=6)?,
            "counter_evidence" => self.counter_evidence = value.parse()?,
            "corroboration" => self.corroboration = within(value, 1..=3)?,
            "verification" => self.verification = value.parse()?,
            "format" => self.format = value.parse()?,
            "oversight" => self.oversight = value.parse()?,
            "budget.seconds" => self.budget.seconds = limit(value, 1..=604_800)?,
            "budget.tokens" => self.budget.tokens = limit(value, 0..=1_000_000_000)?,
            "budget.pages" => self.budget.pages = limit(value, 1..=10_000)?,
            _ => self.budget.money = limit(value, 0.0..=1_000_000.0)?,
        }
        Ok(())
    }
}

fn within<T: FromStr + PartialOrd + fmt::Display>(value: &str, range: RangeInclusive<T>) -> Result<T> {
    value.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let hint = format!("Give a number from {} to {}.", range.start(), range.end());
        Error::invalid(format!("`{value}` is not a number in its range"), hint)
    })
}

fn limit<T: FromStr + PartialOrd + fmt::Display>(value: &str, range: RangeInclusive<T>) -> Result<Option<T>> {
    if value.eq_ignore_ascii_case("none") { Ok(None) } else { within(value, range).map(Some) }
}

/// A window of publication dates, written `any` or `FROM..TO` with either end optional.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Recency {
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl FromStr for Recency {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.eq_ignore_ascii_case("any") {
            return Ok(Self::default());
        }
        let refusal = || {
            let hint = "Write `any`, or a window such as `2024-01-01..2024-12-31` with either end optional.";
            Error::invalid(format!("`{text}` is not a date window"), hint)
        };
        let end = |text: &str| (!text.is_empty()).then(|| text.parse::<Date>().map_err(|_| refusal())).transpose();
        let (from, to) = text.split_once("..").ok_or_else(refusal)?;
        let window = Self { from: end(from)?, to: end(to)? };
        if window.from.zip(window.to).is_some_and(|(from, to)| from > to) { Err(refusal()) } else { Ok(window) }
    }
}

impl TryFrom<String> for Recency {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Recency> for String {
    fn from(window: Recency) -> Self {
        let end = |date: Option<Date>| date.map(|date| date.to_string()).unwrap_or_default();
        if window == Recency::default() { "any".into() } else { format!("{}..{}", end(window.from), end(window.to)) }
    }
}

named_enum! {
    pub enum SourceClass {
        Web = "web",
        Scholarly = "scholarly",
        Code = "code",
        /// The user's own documents.
        Library = "library",
    }
}

named_enum! {
    pub enum QualityFloor {
        Any = "any",
        Reputable = "reputable",
        PeerReviewed = "peer-reviewed",
    }
}

named_enum! {
    pub enum CounterEvidence {
        Off = "off",
        Seek = "seek",
        Adversarial = "adversarial",
    }
}

named_enum! {
    pub enum Verification {
        /// Every check but entailment.
        Anchor = "anchor",
        /// Adds entailment, and the judge model for doubtful claims.
        Entail = "entail",
        /// The judge sees every claim, and repair may rewrite.
        Full = "full",
    }
}

named_enum! {
    pub enum ReportFormat {
        Memo = "memo",
        Executive = "executive",
        Survey = "survey",
        Review = "review",
        FactCheck = "fact-check",
        Perspectives = "perspectives",
        Matrix = "matrix",
        Answer = "answer",
    }
}

named_enum! {
    pub enum Oversight {
        Auto = "auto",
        /// A person approves the plan once.
        Plan = "plan",
        /// A person steers each round.
        Round = "round",
    }
}

/// The dials of a plain, quick run; methodologies state all of their own.
impl Default for Dials {
    fn default() -> Self {
        Self {
            depth: 1,
            breadth: 1,
            sources: vec![SourceClass::Web],
            recency: Recency::default(),
            quality: QualityFloor::Any,
            perspectives: 0,
            counter_evidence: CounterEvidence::Off,
            corroboration: 1,
            verification: Verification::Entail,
            format: ReportFormat::Memo,
            oversight: Oversight::Auto,
            budget: Budget::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(name: &str, value: &str) -> String {
        let error = Dials::default().set(name, value).unwrap_err();
        format!("{} {}", error.message, error.hint)
    }

    #[test]
    fn twelve_dials_survive_json() {
        let mut dials = Dials::default();
        for (name, value) in [("recency", "2024-01-01.."), ("sources", "library, Web"), ("budget.money", "0.5")] {
            dials.set(name, value).unwrap();
        }
        let json = serde_json::to_value(&dials).unwrap();
        assert_eq!(json.as_object().unwrap().len(), 12);
        assert_eq!(json["sources"], serde_json::json!(["web", "library"]));
        assert_eq!(serde_json::from_value::<Dials>(json).unwrap(), dials);
    }

    #[test]
    fn a_refusal_names_what_is_allowed() {
        assert!(refusal("budget.money", "NaN").contains("from 0 to"));
        assert!(refusal("verification", "some").contains("anchor, entail, full"));
        assert!(refusal("recency", "2025-01-01..2024-01-01").contains("date window"));
        assert!(refusal("dept", "1").contains("depth, breadth"));
    }

    #[test]
    fn a_number_is_taken_at_each_end_of_its_range_and_not_beyond() {
        for (name, least, most) in [
            ("depth", 1, 5),
            ("breadth", 1, 8),
            ("perspectives", 0, 6),
            ("corroboration", 1, 3),
            ("budget.seconds", 1, 604_800),
            ("budget.tokens", 0, 1_000_000_000),
            ("budget.pages", 1, 10_000),
            ("budget.money", 0, 1_000_000),
        ] {
            for (end, beyond) in [(least, least - 1), (most, most + 1)] {
                assert!(Dials::default().set(name, &end.to_string()).is_ok(), "{name} = {end}");
                assert!(refusal(name, &beyond.to_string()).contains(&format!("from {least} to {most}.")), "{name}");
            }
        }
    }
}
