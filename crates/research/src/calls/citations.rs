//! The ids by which a model cites what it was shown.

use researchx_core::text::one_line;

use super::fenced;

pub(super) fn has_words(text: &str) -> bool {
    without_marks(text).0.contains(char::is_alphanumeric)
}

/// Untrusted `lines` under the ids `S1`, `S2` and so on, for the letter `S`.
pub(super) fn listed(letter: char, lines: &[String]) -> String {
    fenced(lines.iter().zip(1..).map(|(line, number)| format!("{letter}{number}: {line}")))
}

/// The place that `id` names, if it is one of the first `count` ids with that letter. This is what keeps a model from
/// citing anything that it was not shown.
pub(super) fn place_of(letter: char, id: &str, count: usize) -> Option<usize> {
    let number: usize =
        id.trim_matches(['[', ']', ' ']).strip_prefix([letter, letter.to_ascii_lowercase()])?.parse().ok()?;
    number.checked_sub(1).filter(|&place| place < count)
}

/// The number in `P3`, `p3`, `[P3]` or `3`.
pub(crate) fn passage_number(id: &str) -> Option<usize> {
    let id = id.trim_matches(['[', ']', ' ']);
    id.strip_prefix(['P', 'p']).unwrap_or(id).parse().ok()
}

/// `text` without the citation marks that a model adds out of habit, and those marks. Only code numbers references.
pub(super) fn without_marks(text: &str) -> (String, Vec<String>) {
    let (mut kept, mut marks) = (String::new(), Vec::new());
    let mut rest = text;
    while let Some(open) = rest.find(['[', '(']) {
        let (bracket, after) = (&rest[open..=open], &rest[open + 1..]);
        kept += &rest[..open];
        // "(2019)" is a year and `argv[0]` is code, but "(P2)" and " [2]" are marks.
        let is_mark = |inner: &str| {
            inner.split(',').all(|id| passage_number(id).is_some())
                && (inner.starts_with('P') || (bracket == "[" && !kept.ends_with(char::is_alphanumeric)))
        };
        rest = match after.split_once(if bracket == "[" { ']' } else { ')' }) {
            Some((inner, beyond)) if is_mark(inner) => {
                marks.push(inner.to_owned());
                kept.truncate(kept.trim_end().len());
                beyond
            }
            _ => {
                kept += bracket;
                after
            }
        };
    }
    (one_line(&(kept + rest)), marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_lifted_out_and_other_brackets_stay() {
        let (text, marks) = without_marks("In Lee (2019), argv[0] fell [1, 9][P2] by half (P3).");
        assert_eq!((text.as_str(), marks.join("|").as_str()), ("In Lee (2019), argv[0] fell by half.", "1, 9|P2|P3"));
    }
}
