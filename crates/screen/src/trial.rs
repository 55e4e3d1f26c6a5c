//! What is taken from a trial's report: its numbers for each outcome, and its risk of bias.
//!
//! All of this is stored, so it may gain fields that have defaults, and may lose none.

use std::collections::BTreeMap;

use researchx_core::{Citation, Error, Messages, Result, Verdict, named_enum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assessment, Domain, Measure};

/// One comparison on one outcome.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TrialOutcome {
    /// `o1`, `o2` and so on.
    pub id: String,
    /// Such as "Death within one year".
    pub name: String,
    /// The two arms.
    pub treated: String,
    pub control: String,
    /// It decides which numbers are wanted: events and totals, or means, SDs and totals.
    pub measure: Measure,
}

named_enum! {
    /// These are also the columns of a table for `researchx pool`.
    pub enum Field {
        EventsTreated = "events_treated",
        MeanTreated = "mean_treated",
        SdTreated = "sd_treated",
        TotalTreated = "total_treated",
        EventsControl = "events_control",
        MeanControl = "mean_control",
        SdControl = "sd_control",
        TotalControl = "total_control",
    }
}

impl Field {
    /// `events`, `mean`, `sd` or `total`.
    pub fn quantity(self) -> &'static str {
        self.as_str().split('_').next().unwrap_or_default()
    }

    pub fn is_treated(self) -> bool {
        self < Self::EventsControl
    }

    /// The same quantity in the other arm.
    pub fn counterpart(self) -> Self {
        Self::ALL[(self as usize + Self::ALL.len() / 2) % Self::ALL.len()]
    }

    /// Fails unless a trial could have this value.
    pub fn check(self, value: f64) -> Result<()> {
        let is_count = value.fract() == 0.0 && value <= f64::from(u32::MAX);
        let wanted = match self.quantity() {
            "events" if !is_count || value < 0.0 => "a whole number from 0",
            "total" if !is_count || value < 1.0 => "a whole number from 1",
            "sd" if value <= 0.0 => "above 0",
            _ if !value.is_finite() => "a number",
            _ => return Ok(()),
        };
        Err(Error::invalid(format!("`{self}` is {value}, and must be {wanted}"), "Check the number in the report."))
    }
}

impl TrialOutcome {
    pub fn fields(&self) -> Vec<Field> {
        let unwanted: &[&str] = if self.measure.is_binary() { &["mean", "sd"] } else { &["events"] };
        Field::ALL.iter().copied().filter(|field| !unwanted.contains(&field.quantity())).collect()
    }

    pub fn arm(&self, field: Field) -> &str {
        if field.is_treated() { &self.treated } else { &self.control }
    }

    /// Such as "Placebo: events".
    pub fn header(&self, field: Field, messages: Messages) -> String {
        [self.arm(field), messages.text("format.colon"), messages.text(&format!("trial.{}", field.quantity()))].concat()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TrialNumber")]
pub struct Number {
    pub value: f64,
    /// The row or sentence in which it stands, and a row's header.
    pub quotes: Vec<Citation>,
    /// Whether the report gives this number, for this arm and outcome.
    pub verdict: Verdict,
    pub reason: String,
    /// The name of the person who confirmed or entered it.
    pub confirmed_by: Option<String>,
    /// Whether a person gave it, and not a model.
    pub is_entered: bool,
}

impl Number {
    /// One that a person gives, with no text to check it against.
    pub fn entered(value: f64) -> Self {
        let reason = "It has not been checked against the study's text.".into();
        Self { value, quotes: Vec::new(), verdict: Verdict::Unsupported, reason, confirmed_by: None, is_entered: true }
    }

    pub fn unquoted(&self) -> Self {
        Self { confirmed_by: self.confirmed_by.clone(), ..Self::entered(self.value) }
    }

    /// Whether it may be pooled.
    pub fn is_settled(&self) -> bool {
        self.verdict == Verdict::Supported || self.confirmed_by.is_some()
    }
}

pub type Numbers = BTreeMap<Field, Number>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    /// The id of its record.
    pub record: String,
    /// Such as "Lee 2020".
    pub label: String,
    /// By the id of the outcome.
    pub numbers: BTreeMap<String, Numbers>,
    pub bias: BTreeMap<Domain, Assessment>,
}
