//! Token counts without a tokenizer, since a server does not say which one its model uses.

use researchx_core::text::is_unspaced;

/// Costs are in twelfths of a token, so that they add up exactly.
const TOKEN: u64 = 12;

/// How many tokens `text` takes, erring high.
///
/// It follows how byte-pair tokenizers split text: a short word is one token, while digits, punctuation and changes of
/// case each start another, which is what makes code and tables dear. Other scripts are priced by the character.
pub fn estimate_tokens(text: &str) -> u32 {
    let mut cost = 0;
    let mut previous = '\n';
    let mut letters = 0;
    for c in text.chars() {
        let continues_word = previous.is_ascii_alphabetic() && !(previous.is_lowercase() && c.is_uppercase());
        letters = if continues_word { letters + 1 } else { 1 };
        cost += match c {
            'a'..='z' | 'A'..='Z' if letters == 1 => TOKEN,
            'A'..='Z' => TOKEN / 2,
            'a'..='z' if letters <= 4 => 0,
            'a'..='z' => TOKEN / 3,
            // One space joins the word after it, but not a number.
            ' ' if previous == ' ' => TOKEN / 4,
            ' ' => 0,
            '0'..='9' if previous == ' ' => 2 * TOKEN,
            _ => match c.len_utf8() {
                1 | 2 => TOKEN,
                3 => 2 * TOKEN,
                _ => 3 * TOKEN,
            },
        };
        previous = c;
    }
    u32::try_from(cost.div_ceil(TOKEN)).unwrap_or(u32::MAX)
}

/// A count that even the most frugal tokenizer reaches: one token a word, or one for three unspaced characters.
pub(crate) fn fewest_tokens(text: &str) -> usize {
    text.split_whitespace().map(|word| (word.chars().filter(|&c| is_unspaced(c)).count() / 3).max(1)).sum()
}
