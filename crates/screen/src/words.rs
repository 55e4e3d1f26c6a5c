//! The words of a title or abstract, however a database has spelled them.

use researchx_core::text::is_unspaced;
use unicode_normalization::UnicodeNormalization;

/// `text` in lower case and without accents.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    text.nfkd().filter(|c| !matches!(c, '\u{300}'..='\u{36f}')).nfc().flat_map(char::to_lowercase).collect()
}

/// In a script without spaces, each pair of characters stands for a word.
pub(crate) fn words(folded: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in folded.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        if run.is_ascii() || !run.contains(is_unspaced) {
            words.push(run);
        } else {
            let starts: Vec<_> = run.char_indices().map(|(start, _)| start).chain([run.len()]).collect();
            words.extend(starts.windows(starts.len().min(3)).map(|pair| &run[pair[0]..pair[pair.len() - 1]]));
        }
    }
    words
}
