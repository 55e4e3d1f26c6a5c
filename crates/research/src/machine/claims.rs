//! Claims that may stand in a report, and the guards on a model's labels and headings.

use researchx_core::text::is_unspaced;
use researchx_core::{ClaimEdit, Language, Rejected, RunId, Verdict};
use researchx_retrieve::quoted;
use serde::{Deserialize, Serialize};

use super::replay::Replay;
use crate::evidence::Excerpt;
use crate::fallback::cues::count;
use crate::ruling::{Checked, Ruling};

/// A claim that may stand in the report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Kept {
    pub(super) text: String,
    pub(super) ruling: Ruling,
    pub(super) quotes: Vec<Excerpt>,
    pub(super) is_verbatim: bool,
    /// A heading or the label of a row or column, which has passed its checks and is no claim.
    pub(super) is_label: bool,
    /// For an inference, the texts of the claims that it follows from.
    pub(super) premises: Vec<String>,
    pub(super) remarks: Vec<String>,
    /// The earlier run in which it was checked.
    pub(super) reused_from: Option<RunId>,
    /// Who reworded it, in the report that a revision takes it from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) edit: Option<ClaimEdit>,
}

impl Kept {
    pub(super) fn new(text: &str, checked: Checked) -> Self {
        Self {
            text: text.into(),
            ruling: checked.ruling,
            quotes: checked.quotes,
            is_verbatim: false,
            is_label: false,
            premises: Vec::new(),
            remarks: Vec::new(),
            reused_from: None,
            edit: None,
        }
    }

    pub(super) fn label(text: &str) -> Self {
        let ruling = Ruling { is_final: false, ..Ruling::certain(Verdict::Inference, "It passed the guards.") };
        Self { is_label: true, ..Self::new(text, Checked::unquoted(ruling)) }
    }

    /// A source's own sentence or table row, which is supported by construction.
    pub(super) fn quoting(excerpt: &Excerpt) -> Self {
        let ruling = Ruling::certain(Verdict::Supported, "These are the source's own words.");
        let quotes: Vec<_> = std::iter::once(excerpt).chain(&excerpt.context).cloned().collect();
        let text = quoted(&quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>());
        Self { is_verbatim: true, ..Self::new(&text, Checked { ruling, quotes }) }
    }
}

/// A small model may hand back the question, a heading or a passage's id, all of which a source "says".
pub(super) fn states_nothing(text: &str) -> bool {
    text.ends_with(['?', '？']) || (text.split(' ').count() < 3 && !text.contains(is_unspaced))
}

/// Whether a label that a model wrote has no name, figure or link but those of the question and of `known`.
pub(super) fn passes(replay: &mut Replay, label: &str, known: &[&str], otherwise: Option<&str>) -> bool {
    let (known, language) = ([&[replay.topic.as_str()], known].concat(), replay.spec.language());
    let verdict = researchx_verify::guard_label(label, &known, language.as_ref().map(Language::code));
    if let Err(reason) = &verdict {
        reject(replay, label, reason, otherwise.map(str::to_owned));
    }
    verdict.is_ok()
}

/// Whether a heading may be a statement, by its wording alone: it has a verb that helps another, or three words in a row
/// that could be a subject, a verb and an object.
pub(super) fn asserts(heading: &str) -> bool {
    let lower = heading.to_lowercase();
    let words: Vec<_> = lower.split(' ').collect();
    let is_link = |word: &&str| researchx_text::is_function_word(word) || word.ends_with([',', ':']);
    let is_sentence = count("is, are, was, were, has, have, will, can, cannot, does, did", &lower) > 0
        || words.split(is_link).any(|run| run.len() >= 3);
    is_sentence && !lower.ends_with('?')
}

/// The words and titles of `excerpts`, for a label to be guarded against.
pub(super) fn wording<'e>(excerpts: impl IntoIterator<Item = &'e Excerpt>) -> Vec<&'e str> {
    excerpts.into_iter().flat_map(|excerpt| [excerpt.text.as_str(), &excerpt.origin.title]).collect()
}

pub(super) fn reject(replay: &mut Replay, text: &str, reason: &str, replacement: Option<String>) {
    replay.notes.rejected.push(Rejected { text: text.into(), reason: reason.into(), replacement });
}
