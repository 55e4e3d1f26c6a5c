//! Whether a claim turns a sentence around, by a negation or by an opposite word.

use crate::lexicon::{are_opposite, is_direction};
use crate::statement::{Statement, Term};

const CONTRASTS: &str = "instead rather unlike except unless only few little rarely hardly";

/// How one statement reverses another. Both ways at once cancel out: "did not rise" may well paraphrase "fell".
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reversal<'a> {
    Negation,
    Direction { claimed: &'a str, found: &'a str },
}

pub(crate) fn reversal<'a>(claim: &Statement<'a>, source: &Statement<'a>) -> Option<Reversal<'a>> {
    let denies = |one: &Statement<'_>, other: &Statement<'_>| {
        let always_negated = |stem: &str| one.terms.iter().filter(|term| term.stem == stem).all(|term| term.is_negated);
        !other.is_negated()
            && one.terms.iter().any(|term| term.is_negated && other.has(&term.stem) && always_negated(&term.stem))
    };
    let direction = claim.terms.iter().filter(|term| !source.has(&term.stem)).find_map(|claimed| {
        let found =
            source.terms.iter().find(|found| are_opposite(&claimed.stem, &found.stem) && !claim.has(&found.stem))?;
        Some((claimed, found))
    });
    match direction {
        Some((claimed, found)) if claimed.is_negated || found.is_negated => None,
        Some((claimed, found)) => Some(Reversal::Direction { claimed: claimed.word.text, found: found.word.text }),
        None => (denies(claim, source) || denies(source, claim)).then_some(Reversal::Negation),
    }
}

/// Whether the claim is an unbroken run of the source's terms, but for one direction. Only then is a reversal beyond
/// doubt: with the terms in another order, "A is slower than B" is a fair reading of "B is faster than A".
pub(crate) fn is_near_copy(claim: &Statement<'_>, source: &Statement<'_>) -> bool {
    let is_alike =
        |(own, theirs): (&Term<'_>, &Term<'_>)| own.stem == theirs.stem || are_opposite(&own.stem, &theirs.stem);
    let is_copy = |run: &[Term<'_>]| {
        let turned = claim.terms.iter().zip(run).filter(|(own, theirs)| own.stem != theirs.stem).count();
        turned <= 1 && claim.terms.iter().zip(run).all(is_alike)
    };
    let subjects = claim.terms.iter().filter(|term| !is_direction(&term.stem)).count();
    // A negated claim may rest on a contrast, as "X does not use Y" does on "X uses Z instead of Y".
    let has_contrast = source.uses(CONTRASTS) && !claim.uses(CONTRASTS);
    subjects >= 2 && !has_contrast && source.terms.windows(claim.terms.len()).any(is_copy)
}
