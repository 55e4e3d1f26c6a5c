//! Figures that a writer works out. The writer gives the sum, and code checks its operands and does the arithmetic.

use std::iter::Peekable;
use std::str::Chars;

/// The significant digits of the factors between units of time and size, which a sum may use though no source gives
/// them. Powers of ten are among them, and so are 2, for halving and doubling, and 8, for bits in a byte.
const CONVERSIONS: [&str; 14] = ["1", "2", "3", "6", "7", "8", "12", "24", "36", "52", "144", "365", "864", "1024"];
/// A result may be rounded by this share of itself.
const ROUNDING: f64 = 0.05;
const MOST_NESTING: usize = 16;

/// The result of `sum`, as it is written there. `known` are the texts from which its operands must come.
pub(crate) fn check<'s>(sum: &'s str, known: &[String]) -> Result<&'s str, String> {
    let unreadable = || format!("The sum “{sum}” is not plain arithmetic with one result.");
    let (expression, stated) = sum.rsplit_once(['=', '≈']).ok_or_else(unreadable)?;
    let stated = numbers(stated).next().ok_or_else(unreadable)?;
    let is_known = |operand: &str| {
        let digits = significant(operand);
        CONVERSIONS.contains(&digits.as_str())
            || known.iter().flat_map(|text| numbers(text)).any(|figure| significant(figure) == digits)
    };
    if let Some(operand) = numbers(expression).find(|operand| !is_known(operand)) {
        return Err(format!("The figure “{operand}” in its sum is in nothing that it rests on."));
    }
    let plain = expression.replace([' ', ','], "");
    let mut rest = plain.chars().peekable();
    let actual =
        terms(&mut rest, 0).filter(|actual| actual.is_finite() && rest.peek().is_none()).ok_or_else(unreadable)?;
    if !is_near(value(stated), actual.abs()) {
        return Err(format!("Its sum comes to {}, and not to {stated}.", (actual * 1000.0).round() / 1000.0));
    }
    Ok(stated)
}

/// The figures of `text` that give one of `results`, each with the word after it, which may be its unit.
pub(crate) fn mentions(text: &str, results: &[&str]) -> Vec<String> {
    let words: Vec<_> = text.split(' ').collect();
    let gives_one =
        |word: &str| numbers(word).any(|own| results.iter().any(|result| is_near(value(own), value(result))));
    let with_unit = |place: usize| words[place..words.len().min(place + 2)].join(" ");
    (0..words.len()).filter(|&place| gives_one(words[place])).map(with_unit).collect()
}

/// A sum that has passed [`check`], for a reader. Whatever words followed its result are left out, being unchecked.
pub(crate) fn shown(sum: &str) -> String {
    let (expression, stated) = sum.rsplit_once(['=', '≈']).unwrap_or_default();
    format!("{} = {}", expression.trim().replace('*', "×"), numbers(stated).next().unwrap_or_default())
}

/// The sums that `text` shows, such as `45 × 12 = 540`. Every check that works a figure out gives its sum in that form, in
/// the reason for its verdict. What a reason quotes is passed over, since nothing has checked it.
pub(crate) fn sums_in(text: &str) -> Vec<String> {
    let unquoted = text.split('“').map(|part| part.split_once('”').map_or(part, |(_, rest)| rest));
    let words: Vec<&str> = unquoted.flat_map(|part| part.split(' ')).collect();
    let sum = |place: usize| {
        let length = words[..place].iter().rev().take_while(|word| is_term(word)).count();
        let expression = words[place - length..place].join(" ");
        let result = words.get(place + 1)?.trim_end_matches(['.', ',']);
        let is_sum = numbers(&expression).count() > 1 && numbers(result).count() == 1;
        is_sum.then(|| format!("{expression} = {result}"))
    };
    (0..words.len()).filter(|&place| words[place] == "=").filter_map(sum).collect()
}

/// Whether a word may be part of a sum. One that ends a sentence or a clause belongs to what came before.
fn is_term(word: &str) -> bool {
    let is_arithmetic = |c: char| c.is_ascii_digit() || ".,()+-−×x/÷".contains(c);
    !word.is_empty() && !word.ends_with(['.', ',']) && word.chars().all(is_arithmetic)
}

fn is_near(stated: f64, actual: f64) -> bool {
    (stated - actual).abs() <= ROUNDING * actual
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !(c.is_ascii_digit() || c == '.' || c == ','));
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
}

fn value(number: &str) -> f64 {
    number.replace(',', "").parse().unwrap_or(f64::NAN)
}

/// The same for 400, 0.4 and 400,000, since a sum may give "400 ms" in seconds.
fn significant(number: &str) -> String {
    number.replace(['.', ','], "").trim_matches('0').into()
}

fn terms(rest: &mut Peekable<Chars>, depth: usize) -> Option<f64> {
    let mut total = factors(rest, depth)?;
    while let Some(sign) = rest.next_if(|c| "+-−".contains(*c)) {
        total += factors(rest, depth)? * if sign == '+' { 1.0 } else { -1.0 };
    }
    Some(total)
}

fn factors(rest: &mut Peekable<Chars>, depth: usize) -> Option<f64> {
    let mut product = operand(rest, depth)?;
    while let Some(sign) = rest.next_if(|c| "*×x/÷".contains(*c)) {
        let next = operand(rest, depth)?;
        product = if "/÷".contains(sign) { product / next } else { product * next };
    }
    Some(product)
}

fn operand(rest: &mut Peekable<Chars>, depth: usize) -> Option<f64> {
    if depth < MOST_NESTING && rest.next_if_eq(&'(').is_some() {
        let inner = terms(rest, depth + 1)?;
        return rest.next_if_eq(&')').map(|_| inner);
    }
    std::iter::from_fn(|| rest.next_if(|c| c.is_ascii_digit() || *c == '.')).collect::<String>().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checked(sum: &str) -> Result<&str, String> {
        check(sum, &["We send 45,000 letters, and each takes 350 ms.".into()])
    }

    #[test]
    fn a_sum_of_known_figures_may_convert_units_and_be_rounded() {
        assert_eq!(checked("45,000 * 0.35 / 3600 = 4.4"), Ok("4.4"));
        assert_eq!(checked("(45000 × 350) / (1000 * 60) ≈ 260 minutes"), Ok("260"));
        assert_eq!(mentions("That is about 4.4 hours, not 9 hours.", &["4.375"]), ["4.4 hours,"]);
    }

    #[test]
    fn sums_are_read_back_from_a_reason_but_not_from_what_it_quotes() {
        assert_eq!(sums_in("It follows. 45 × 12 = 540. (9+1)/2 = 5. So."), ["45 × 12 = 540", "(9+1)/2 = 5"]);
        let of_table = "From “2 + 2 = 5” under “2024”, the table gives (5,370 − 4,764) ÷ 4,764 = 12.7%, not “9%”.";
        assert_eq!(sums_in(of_table), ["(5,370 − 4,764) ÷ 4,764 = 12.7%"]);
        assert!(sums_in("The table gives 12 for n = 310.").is_empty());
    }

    #[test]
    fn a_wrong_result_an_unknown_operand_and_words_are_refused() {
        let faults = [
            ("45000 * 0.35 = 19000", "comes to 15750"),
            ("45000 * 0.41 = 18450", "“0.41”"),
            ("letters * 2 = 9", "plain"),
            ("45000 / 0 = 1", "“0”"),
            ("45000", "plain"),
        ];
        for (sum, fault) in faults {
            assert!(checked(sum).unwrap_err().contains(fault), "{sum}: {:?}", checked(sum));
        }
    }
}
