//! An English sentence in other words, by rules: common words are exchanged, clauses turned round and asides dropped.

use std::sync::LazyLock;

/// Each phrase with its stand-in. Longer phrases come before those that they start with.
const STAND_INS: &str = "in order to>so as to, for example>for instance, a number of>several, as well as>along with, \
    at the same time>simultaneously, is able to>can, is used to>serves to, are used to>serve to, be used to>serve to, \
    is used>is employed, are used>are employed, be used>be employed, can be>is able to be, cannot>can not, \
    must>will have to, should>ought to, may>might, usually>as a rule, normally>ordinarily, typically>usually, \
    generally>in general, often>frequently, always>invariably, also>likewise, however>nevertheless, thus>therefore, \
    hence>consequently, therefore>thus, only>solely, simply>merely, very>extremely, significantly>markedly, \
    automatically>by itself, approximately>roughly, immediately>at once, eventually>in the end, but>yet, \
    because>since, although>though, whether>if, until>till, within>inside, via>through, using>employing, \
    uses>employs, allows>permits, allow>permit, allowed>permitted, provides>offers, provide>offer, provided by>offered by, \
    requires>needs, require>need, required>needed, contains>holds, contain>hold, occurs>happens, occur>happen, \
    creates>makes, created>made, prevents>stops, prevent>stop, ensures>guarantees, ensure>guarantee, specifies>sets, \
    specified>given, performs>carries out, perform>carry out, performed>carried out, removes>takes away, \
    removed>taken away, begins>starts, remains>stays, remain>stay, returns>gives back, controls>governs, \
    determines>decides, indicates>shows, means>implies, happens>takes place, needs>requires, tries>attempts, \
    modified>altered, changed>altered, enabled>turned on, disabled>turned off, executed>run, stored>kept, \
    faster>quicker, large>big, larger>bigger, small>little, many>numerous, multiple>several, various>assorted, \
    additional>extra, different>distinct, entire>whole, original>initial, important>significant, useful>helpful, \
    necessary>needed, possible>feasible, similar>comparable, each>every, way>manner, problem>difficulty, \
    problems>difficulties, advantages>benefits, disadvantages>drawbacks, changes>alterations, part>portion";

const CONJUNCTIONS: [&str; 8] = ["if", "when", "because", "since", "although", "unless", "once", "whenever"];
const OPENERS: &str = "a, all, an, any, as, but, by, each, every, for, however, if, in, it, note, on, one, so, some, that, \
    the, there, these, this, to, when, with, you";

/// What `sentence` says, never in the same words.
pub(crate) fn paraphrase(sentence: &str) -> String {
    let plain = without_asides(sentence.trim_end_matches('.'));
    let turned = turned(&plain).unwrap_or_else(|| plain.clone());
    match exchanged(&turned) {
        same if same == plain => format!("It is the case that {}.", continuing(&same)),
        other => opening(&other) + ".",
    }
}

/// The words that [`paraphrase`] may bring into a sentence.
pub(crate) fn is_stand_in(word: &str) -> bool {
    stand_ins().any(|(_, phrase)| phrase.split(' ').any(|part| part == word))
}

fn stand_ins() -> impl Iterator<Item = (&'static str, &'static str)> {
    static PAIRS: LazyLock<Vec<(&str, &str)>> =
        LazyLock::new(|| STAND_INS.split(", ").filter_map(|pair| pair.split_once('>')).collect());
    PAIRS.iter().copied()
}

fn without_asides(text: &str) -> String {
    let aside = text.split_once(" (").and_then(|(before, rest)| Some((before, rest.split_once(')')?)));
    match aside {
        Some((before, (inner, after))) if !inner.contains('(') => format!("{before}{}", without_asides(after)),
        _ => text.into(),
    }
}

/// "If A, B" as "B if A", or the reverse.
fn turned(text: &str) -> Option<String> {
    let is_conjunction = |word: &str| CONJUNCTIONS.contains(&word.to_lowercase().as_str());
    match text.split(", ").collect::<Vec<_>>()[..] {
        [first, second] if first.split(' ').next().is_some_and(is_conjunction) => {
            Some(format!("{} {}", second.trim_start_matches("then "), first[..1].to_lowercase() + &first[1..]))
        }
        [whole] => CONJUNCTIONS.iter().find_map(|word| {
            let (main, condition) = whole.split_once(&format!(" {word} "))?;
            let is_bound = ["only", "even", "and", "or", "as", "except"].contains(&main.rsplit(' ').next()?);
            (!is_bound).then(|| format!("{word} {condition}, {}", continuing(main)))
        }),
        _ => None,
    }
}

fn exchanged(text: &str) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let ends_a_word = |after: &str| after.is_empty() || after.starts_with([' ', ',']);
        let lowered = if done.is_empty() { continuing(rest) } else { rest.into() };
        let found = stand_ins().find(|(phrase, _)| lowered.strip_prefix(phrase).is_some_and(ends_a_word));
        let length = found.map_or(0, |(phrase, _)| phrase.len());
        let next = rest[length..].find(' ').map_or(rest.len(), |space| length + space + 1);
        done.extend([found.map_or("", |(_, stand_in)| stand_in), &rest[length..next]]);
        rest = &rest[next..];
    }
    if done.eq_ignore_ascii_case(text) { text.into() } else { done }
}

/// `text` as it stands in the middle of a sentence. A first word that may be a name keeps its capital.
fn continuing(text: &str) -> String {
    let first = text.split([' ', ',']).next().unwrap_or_default();
    match OPENERS.split(", ").find(|opener| opener.eq_ignore_ascii_case(first)) {
        Some(opener) => format!("{opener}{}", &text[first.len()..]),
        None => text.into(),
    }
}

/// `text` with a capital first.
pub(crate) fn opening(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_never_keeps_its_wording() {
        for (sentence, expected) in [
            ("If the log is large, then reads often stall.", "Reads frequently stall if the log is big."),
            ("The lock is freed when the task ends.", "When the task ends, the lock is freed."),
            ("However, Zoë (its author) uses fork() only.", "Nevertheless, Zoë employs fork() solely."),
            ("The cache holds 40 pages.", "It is the case that the cache holds 40 pages."),
        ] {
            assert_eq!(paraphrase(sentence), expected);
        }
    }
}
