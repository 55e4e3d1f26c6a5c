//! Which sentences can be lifted out of a source and still be read and understood?

use std::ops::Range;

use researchx_core::text::{is_unspaced, one_line, sentences};
use researchx_core::{Block, BlockKind, Document};

use crate::terms::{fold, words};

/// A sentence that opens with one of these leans on the sentence before it.
const LEANING_OPENERS: &[&str] = &[
    "additionally",
    "again",
    "also",
    "alternatively",
    "and",
    "another",
    "both",
    "but",
    "consequently",
    "conversely",
    "finally",
    "furthermore",
    "he",
    "hence",
    "her",
    "here",
    "his",
    "however",
    "instead",
    "it",
    "its",
    "likewise",
    "moreover",
    "nevertheless",
    "or",
    "otherwise",
    "second",
    "secondly",
    "she",
    "similarly",
    "so",
    "such",
    "that",
    "their",
    "then",
    "therefore",
    "these",
    "they",
    "third",
    "this",
    "those",
    "thus",
    "yet",
];

const LEANING_PHRASES: &[&str] = &[
    "as a result",
    "for example",
    "for instance",
    "in addition",
    "in contrast",
    "in other words",
    "in particular",
    "on the other hand",
    "the former",
    "the latter",
    "the other",
    "the second",
    "the third",
];

/// Phrases that point at something that a report will not have.
const POINTERS: &[&str] = &[
    "as follows",
    "shown above",
    "shown below",
    "described above",
    "described below",
    "listed above",
    "listed below",
    "the above",
    "the following",
    "this chapter",
    "this document",
    "this article",
    "this page",
    "this section",
    "see section",
    "for more information",
    "for additional information",
    "for details",
    "click here",
    "are described in",
    "is described in",
    "in figure",
    "in table",
];

const LONGEST_EXCERPT: usize = 620;

/// One sentence with the sentences before it that it cannot be understood without.
#[derive(Debug, Clone)]
pub(crate) struct Excerpt {
    pub(crate) range: Range<usize>,
    /// The sentence itself.
    pub(crate) last: Range<usize>,
    pub(crate) block: Range<usize>,
    /// How well it reads alone, from 0 to 1.
    pub(crate) polish: f32,
    /// Whether it needed the sentence before it.
    pub(crate) is_joined: bool,
}

/// The excerpts whose last sentence starts within `range`.
pub(crate) fn excerpts(document: &Document, range: &Range<usize>) -> Vec<Excerpt> {
    let first = document.blocks.partition_point(|block| block.range.end <= range.start);
    let blocks = document.blocks[first..].iter().take_while(|block| block.range.start < range.end);
    blocks.flat_map(|block| excerpts_of(&document.text, block, range)).collect()
}

fn excerpts_of(text: &str, block: &Block, range: &Range<usize>) -> Vec<Excerpt> {
    // Only the neighbourhood is split, so that a book saved as one paragraph costs no more than any other.
    let from = text.floor_char_boundary(range.start.saturating_sub(LONGEST_EXCERPT + 1)).max(block.range.start);
    let to = text.ceil_char_boundary(range.end + LONGEST_EXCERPT + 1).min(block.range.end);
    let all: Vec<_> = sentences(&text[from..to]).into_iter().map(|one| from + one.start..from + one.end).collect();
    let mut found = Vec::new();
    for (place, last) in all.iter().enumerate().filter(|(_, last)| range.contains(&last.start)) {
        let opening = (0..=place).rev().find(|&earlier| !leans(&text[all[earlier].clone()]));
        let whole = opening.map(|earlier| all[earlier].start..last.end).filter(|whole| whole.len() <= LONGEST_EXCERPT);
        let stands_alone = whole.is_some();
        let range = whole.unwrap_or(last.clone());
        if range.len() <= LONGEST_EXCERPT {
            let polish = polish(&text[range.clone()], block.kind) * if stands_alone { 1.0 } else { 0.6 };
            found.push(Excerpt { is_joined: range != *last, range, last: last.clone(), block: from..to, polish });
        }
    }
    found
}

/// The whole, readable excerpt that ends with the first sentence of `range`, if there is one.
pub fn standalone(document: &Document, range: &Range<usize>) -> Option<Range<usize>> {
    excerpts(document, range).into_iter().next().filter(|excerpt| excerpt.polish >= 0.8).map(|excerpt| excerpt.range)
}

/// A quote as a report shows it: on one line, without the source's own footnote marks.
pub fn readable(quote: &str) -> String {
    let mut text = String::new();
    let mut rest = quote;
    while let Some((before, after)) = rest.split_once('[') {
        text += before;
        // After a letter the brackets may be an index, as in `argv[0]`.
        let is_mark = |inner: &str| {
            let follows_punctuation = text.ends_with(['.', ',', ';', ':', '"', '”']);
            follows_punctuation
                && (inner == "citation needed" || (!inner.is_empty() && inner.bytes().all(|b| b.is_ascii_digit())))
        };
        rest = match after.split_once(']') {
            Some((inner, beyond)) if is_mark(inner) => beyond,
            _ => {
                text.push('[');
                after
            }
        };
    }
    one_line(&(text + rest))
}

fn leans(sentence: &str) -> bool {
    let opening: Vec<_> = words(sentence).into_iter().take(7).map(fold).collect();
    let phrase = opening.join(" ") + " ";
    // "It is important to..." points forward, not back.
    let is_impersonal = ["it is ", "it s ", "it may be ", "it can be "].iter().any(|start| phrase.starts_with(start))
        && opening.iter().any(|word| word == "to" || word == "that");
    let points_back = |word: &String| matches!(word.as_str(), "this" | "these" | "those");
    sentence.starts_with('(')
        || opening.iter().skip(1).take(3).any(points_back)
        || LEANING_PHRASES.iter().any(|start| phrase.starts_with(start))
        || opening.first().is_some_and(|first| LEANING_OPENERS.contains(&first.as_str()) && !is_impersonal)
}

fn polish(text: &str, kind: BlockKind) -> f32 {
    let text = readable(text);
    let count = if text.contains(is_unspaced) { text.chars().count() / 2 } else { text.split(' ').count() };
    let ending = text.trim_end_matches(['"', '”', '’', '\'', ')', '」']);
    let first_word = text.split(' ').next().unwrap_or_default();
    let symbols = text.chars().filter(|c| "{}[]<>=|\\*;$@#^~".contains(*c)).count();
    let lower = text.to_lowercase();
    let flaws = [
        (matches!(kind, BlockKind::Code), 0.3),
        (matches!(kind, BlockKind::TableRow), 0.75),
        (ending.ends_with(['?', '？', ':', '：']), 0.3),
        (!ending.ends_with(['.', '!', '。', '！', '।']), 0.6),
        (first_word.chars().all(char::is_lowercase), 0.7),
        (text.matches('(').count() != text.matches(')').count(), 0.6),
        (symbols * 40 > text.len(), 0.7),
        (POINTERS.iter().any(|pointer| lower.contains(pointer)) || lower.starts_with("see "), 0.55),
        (count < 4, 0.5),
        (count < 7, 0.9),
        (count > 48, 0.92),
        (count > 70, 0.9),
    ];
    flaws.iter().filter(|(has, _)| *has).map(|(_, factor)| factor).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone(text: &str, from: &str) -> Option<String> {
        let blocks = vec![Block { kind: BlockKind::Paragraph, range: 0..text.len() }];
        let document = Document { text: text.into(), blocks, ..Document::default() };
        standalone(&document, &(text.find(from).unwrap()..text.len())).map(|range| text[range].to_owned())
    }

    #[test]
    fn a_leaning_sentence_brings_its_antecedent() {
        let text = "Pumps wear out. The K7 pump is for wells. It must be serviced every 400 hours.";
        assert_eq!(alone(text, "It must").unwrap(), "The K7 pump is for wells. It must be serviced every 400 hours.");
        assert_eq!(alone("This means that the pump must be serviced.", "This"), None);
        assert!(alone("It is important to service the pump every year.", "It").is_some());
    }

    #[test]
    fn lead_ins_questions_and_pointers_do_not_stand_alone() {
        for text in
            ["The pump has these four parts:", "How often is the pump serviced?", "See Section 4 for the pump's parts."]
        {
            assert_eq!(alone(text, text), None, "{text}");
        }
    }

    #[test]
    fn footnote_marks_go_and_indexes_stay() {
        assert_eq!(readable("It opened,[3] then\nread argv[0].[4][citation needed]"), "It opened, then read argv[0].");
    }
}
