//! Tells a statement of fact from a question, a transition or an opinion, by English cues.
//!
//! It leans towards fact: to list a harmless sentence as uncited costs less than to miss a claim.

use crate::flow::{ends_sentence, weight};

const OPENINGS: &[&str] = &[
    "consider",
    "imagine",
    "let",
    "lets",
    "please",
    "see",
    "suppose",
    "here is",
    "here are",
    "heres",
    "below",
    "read on",
    "next we",
    "now we",
    "we now",
    "we will",
    "we turn",
    "we begin",
    "the following",
    "the next section",
    "thanks",
    "thank you",
];

const PHRASES: &[&str] = &[
    "this report",
    "this section",
    "this review",
    "this document",
    "this article",
    "this post",
    "this memo",
    "i think",
    "i believe",
    "i feel",
    "i hope",
    "i suspect",
    "we think",
    "we believe",
    "we feel",
    "we hope",
    "we recommend",
    "i recommend",
    "my opinion",
    "our opinion",
    "my view",
    "our view",
    "arguably",
    "hopefully",
    "it is worth",
    "remains to be seen",
    "time will tell",
    "more research is needed",
    "further research is needed",
];

pub(super) fn is_factual(text: &str, is_row: bool) -> bool {
    let has_figure = text.contains(|c: char| c.is_ascii_digit());
    if is_row {
        return has_figure || ends_sentence(text);
    }
    let words = text.to_lowercase().replace(['\'', '’'], "").replace(|c: char| !c.is_alphanumeric(), " ");
    let words = format!(" {} ", researchx_core::text::one_line(&words));
    let is_aside = OPENINGS.iter().any(|opening| words.starts_with(&format!(" {opening} ")))
        || PHRASES.iter().any(|phrase| words.contains(&format!(" {phrase} ")));
    match text.trim_end_matches(['"', '”', ')']).chars().next_back() {
        Some('?' | '？' | '؟') => false,
        _ if is_aside => text.contains('%'),
        _ if has_figure => weight(text) >= 15,
        Some(':') => false,
        _ => weight(text) >= if ends_sentence(text) { 20 } else { 40 },
    }
}
