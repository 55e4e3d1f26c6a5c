//! A verdict on a claim, and how a judge model's opinion may change it.

use researchx_core::{EventKind, Verdict};
use researchx_verify::Assessment;
use researchx_workflow::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::arithmetic::sums_in;
use crate::evidence::Excerpt;

/// What the check of a claim found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub(crate) ruling: Ruling,
    pub(crate) quotes: Vec<Excerpt>,
}

impl Record for Checked {
    const KIND: &'static str = "checked";
}

impl Checked {
    pub(crate) fn unquoted(ruling: Ruling) -> Self {
        Self { ruling, quotes: Vec::new() }
    }

    pub(crate) fn events(&self, claim: &str) -> Vec<EventKind> {
        vec![EventKind::Checked { text: claim.into(), verdict: self.ruling.verdict }]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    pub(crate) confidence: f32,
    pub(crate) reason: String,
    /// A hard failure, which no opinion changes.
    pub(crate) is_final: bool,
    pub(crate) is_doubtful: bool,
}

/// The judge gives a word and no prose, so nothing that it writes can reach a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Opinion {
    Supported,
    Partial,
    Unsupported,
    Contradicted,
}

/// A judge's accuracy is unknown to us, so its word alone is given a fixed confidence.
const JUDGE_CONFIDENCE: f32 = 0.8;

impl From<&Assessment> for Ruling {
    fn from(assessment: &Assessment) -> Self {
        Self {
            verdict: assessment.verdict,
            confidence: assessment.confidence,
            reason: assessment.reason.clone(),
            is_final: assessment.guard_failed,
            is_doubtful: assessment.doubtful,
        }
    }
}

impl Ruling {
    /// A ruling that rests on no model's judgement.
    pub(crate) fn certain(verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { verdict, confidence: 1.0, reason: reason.into(), is_final: true, is_doubtful: false }
    }

    /// Whether a hard guard has failed the claim, which no opinion changes.
    pub(crate) fn is_guarded_out(&self) -> bool {
        self.is_final && self.verdict.fails()
    }

    /// The ruling on a fact once the judge has given its opinion, which outranks the embedded checker both ways.
    pub(crate) fn judged(&self, opinion: Opinion) -> Self {
        let (verdict, finding) = match opinion {
            _ if self.is_guarded_out() => return self.clone(),
            Opinion::Supported => (Verdict::Supported, "the source says this"),
            Opinion::Partial => (Verdict::Partial, "the source says only part of this"),
            Opinion::Unsupported => (Verdict::Unsupported, "the source does not say this"),
            Opinion::Contradicted => (Verdict::Contradicted, "the source says otherwise"),
        };
        let confidence = JUDGE_CONFIDENCE.max(if verdict == self.verdict { self.confidence } else { 0.0 });
        let mut reason = format!("The judge model finds that {finding}.");
        // A claim's sums are read from its reason.
        reason.extend(sums_in(&self.reason).iter().filter(|_| verdict == self.verdict).map(|sum| format!(" {sum}.")));
        Self { verdict, confidence, reason, is_final: false, is_doubtful: false }
    }

    /// Likewise for a writer's own reasoning, which either follows or is removed.
    pub(crate) fn judged_as_reasoning(&self, opinion: Opinion) -> Self {
        let (verdict, reason) = match opinion {
            _ if self.is_guarded_out() || opinion == Opinion::Contradicted => return self.judged(opinion),
            Opinion::Supported => {
                (Verdict::Inference, format!("{} The judge model finds that it follows.", self.reason))
            }
            _ => (Verdict::Unsupported, "The judge model finds that it goes beyond what it rests on.".into()),
        };
        Self { verdict, confidence: JUDGE_CONFIDENCE, reason, is_final: false, is_doubtful: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judge_outranks_the_checker_both_ways_and_never_a_guard() {
        let judged =
            |verdict, is_final, opinion| Ruling { is_final, ..Ruling::certain(verdict, "") }.judged(opinion).verdict;
        assert_eq!(judged(Verdict::Contradicted, false, Opinion::Supported), Verdict::Supported);
        assert_eq!(judged(Verdict::Supported, false, Opinion::Unsupported), Verdict::Unsupported);
        assert_eq!(judged(Verdict::Contradicted, true, Opinion::Supported), Verdict::Contradicted);
    }
}
