//! The checkable statements of a text.

use researchx_core::text::sentences;
use researchx_retrieve::keywords;

use super::cues::count;
use super::players::capitalised;

const PREAMBLES: &[&str] =
    &["is it true that ", "true or false: ", "fact-check: ", "fact check: ", "verify that ", "i heard that "];
/// Dropping one of these from a yes-or-no question leaves a statement, if a clumsy one.
const AUXILIARIES: &[&str] = &["does ", "do ", "did "];
const OPINIONS: &str = "i think, i feel, i believe, in my opinion, i love, i hate, thank*";
const VERBS: &str = "is, are, was, were, has, have, had, can, cannot, does, did, will";

/// The statements that can be true or false, and the sentences that are opinion or ask something open.
pub(crate) fn split(text: &str) -> (Vec<String>, Vec<String>) {
    let (mut statements, mut others) = (Vec::new(), Vec::new());
    for sentence in sentences(text).into_iter().map(|range| &text[range]) {
        let opens_with = |start: &&&str| sentence.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
        let is_question = sentence.ends_with('?');
        let opening = PREAMBLES.iter().chain(AUXILIARIES.iter().filter(|_| is_question)).find(opens_with);
        let is_open = is_question && ["wh", "how "].iter().any(|start| opens_with(&start));
        if is_open || count(OPINIONS, &sentence.to_lowercase()) > 0 {
            others.push(sentence.to_owned());
            continue;
        }
        let bare = sentence[opening.map_or(0, |start| start.len())..].trim_end_matches(['.', '?', '!']);
        statements.extend(clauses(bare).into_iter().map(|clause| format!("{}.", capitalised(clause))));
    }
    (statements, others)
}

/// A sentence is cut only where both sides have a verb, and the second a subject of its own.
fn clauses(sentence: &str) -> Vec<&str> {
    let has_verb =
        |part: &str| count(VERBS, part) > 0 || part.split(' ').any(|word| word.len() > 4 && word.ends_with("ed"));
    for joint in ["; ", ", and ", ", but "] {
        if let Some((first, second)) = sentence.split_once(joint) {
            let subject = second.split(' ').next().unwrap_or_default();
            let leans = has_verb(subject) || count("it, its, he, she, they, this, that", subject) > 0;
            if has_verb(first) && has_verb(second) && !leans {
                return [clauses(first), clauses(second)].concat();
            }
        }
    }
    vec![sentence]
}

/// The statement's subject without its figures, so that a search finds the true ones if those are wrong.
pub(crate) fn subject(statement: &str, most: usize) -> String {
    let is_figure = |word: &&str| word.trim_start_matches(['$', '€', '£']).starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<_> = statement.split(' ').filter(|word| !is_figure(word)).collect();
    keywords(&if words.is_empty() { statement.to_owned() } else { words.join(" ") }, most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_splits_into_what_can_be_checked() {
        let text = "Is it true that the bridge opened in 1932? The tower is 90 m tall, and the clock was added later, \
                    but it stopped. I think it is ugly. Who built it?";
        let (statements, others) = split(text);
        let expected =
            ["The bridge opened in 1932.", "The tower is 90 m tall.", "The clock was added later, but it stopped."];
        assert_eq!(statements, expected);
        assert_eq!(others, ["I think it is ugly.", "Who built it?"]);
        assert_eq!(subject(&statements[0], 8), "bridge opened");
    }
}
