//! A change, share, total or difference that a claim works out from figures in its source's prose.
//!
//! ```text
//! Sales were $200 million in 2022. In 2023 they were $250 million.
//! Sales grew 25% in 2023.                                (250,000,000 − 200,000,000) ÷ 200,000,000 = 25.0%
//! ```
//!
//! The model is never asked to calculate. It reads the source as if that gave the claim's figure, which shows whether the
//! claim speaks of this change or share. The sum then decides whether the figure is right.

mod parts;

use researchx_core::Verdict;
use researchx_models::Entailment;

use crate::anchor::{Anchor, Candidate};
use crate::figure::{Bound, Figure};
use crate::guards::excerpt;
use crate::reading::relate;
use crate::statement::Statement;
use crate::tables::{DOWN, UP, printed};
use crate::units::Dimension;
use crate::{Assessment, Rule};

/// Operands are sought this many sentences from the nearest one.
const REACH: usize = 2;
const LEAST_ENTAILED: f32 = 0.7;

pub(crate) struct Calculation {
    pub(crate) assessment: Assessment,
    /// Those of the operands.
    pub(crate) sentences: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Operand<'a> {
    sentence: &'a Candidate<'a>,
    figure: &'a Figure,
}

/// What some operands come to.
struct Sum {
    /// Those of the operands.
    sentences: Vec<usize>,
    result: f64,
    shown: String,
    /// Whether it goes the way that the claim says.
    has_direction: bool,
    /// The source, as it would read if the claim's figure were right.
    premise: String,
}

/// Nothing, unless the claim has one figure, the source lacks it, and it is plain from which others it would follow.
pub(crate) fn calculate(model: &dyn Entailment, claim: &Statement<'_>, anchor: &Anchor<'_>) -> Option<Calculation> {
    // The "two" of "the two mills" says how many amounts to add.
    let count = claim.firm_figures().find(|figure| parts::adds(claim) && figure.is_inferable() && !figure.is_date());
    let is_count = |figure: &Figure| count.is_some_and(|count| count.range == figure.range);
    let mut values = claim.firm_figures().filter(|figure| !figure.is_date() && !is_count(figure));
    let (Some(figure), None, false) = (values.next(), values.next(), claim.is_negated()) else { return None };
    if anchor.ranked.iter().flat_map(|one| &one.statement.figures).any(|found| figure.is_stated_by(found)) {
        return None;
    }
    let sum = match (claim.uses(UP), claim.uses(DOWN)) {
        (false, false) if parts::adds(claim) => parts::total(claim, figure, count, &amounts(anchor, REACH))?,
        (false, false) => share(claim, figure, operands(anchor)?)?,
        (rises, falls) if rises != falls => operands(anchor)
            .and_then(|operands| change(claim, figure, operands, rises))
            .or_else(|| parts::difference(claim, figure, &amounts(anchor, REACH), rises))?,
        _ => return None,
    };
    // If the model fails, the claim is checked as any other, which tells of that.
    let entails = relate(model, &sum.premise, claim.text).ok()?.entails;
    let result = Figure { value: sum.result, other_value: None, bound: Bound::Exact, ..figure.clone() };
    let reason = format!("The source's figures give {}", sum.shown);
    let assessment = match () {
        () if entails < LEAST_ENTAILED => return None,
        () if sum.has_direction && figure.is_met_by(&result) => {
            Assessment::uncertain(Verdict::Supported, entails * Rule::Cell.confidence(), format!("{reason}."))
        }
        () if !sum.has_direction => contradicted(format!("{reason}, which goes the other way.")),
        () => contradicted(format!("{reason}, not “{}”.", excerpt(claim.spelling(figure)))),
    };
    Some(Calculation { assessment, sentences: sum.sentences })
}

fn contradicted(reason: String) -> Assessment {
    Assessment::by_rule(Rule::Conflict, Verdict::Contradicted, reason)
}

/// The amounts within `reach` of the nearest sentence, in the source's order.
fn amounts<'a>(anchor: &'a Anchor<'a>, reach: usize) -> Vec<Operand<'a>> {
    let near = anchor.ranked.iter().filter(|one| !one.is_row && one.index.abs_diff(anchor.best().index) <= reach);
    let all =
        near.flat_map(|sentence| sentence.statement.firm_figures().map(move |figure| Operand { sentence, figure }));
    let is_amount = |one: &Operand<'_>| !one.figure.is_date() && !is_percent(one.figure) && one.figure.value > 0.0;
    let mut amounts: Vec<_> = all.filter(is_amount).collect();
    amounts.sort_by_key(|one| (one.sentence.index, one.figure.range.start));
    amounts
}

/// The two amounts of one unit around the nearest sentence.
fn operands<'a>(anchor: &'a Anchor<'a>) -> Option<[Operand<'a>; 2]> {
    let two = |reach| <[_; 2]>::try_from(amounts(anchor, reach)).ok();
    (0..=REACH).filter_map(two).find(|[one, other]| one.figure.unit == other.figure.unit)
}

fn is_percent(figure: &Figure) -> bool {
    figure.dimension() == Some(Dimension::Percent)
}

/// Whether one of `words` is among the two before the figure.
fn is_led_by(statement: &Statement<'_>, figure: &Figure, words: &str) -> bool {
    let before = statement.tokens.iter().rev().filter(|token| token.start < figure.range.start);
    before.take(2).any(|token| token.is_in(words))
}

fn years<'a>(statement: &'a Statement<'_>) -> impl Iterator<Item = f64> + 'a {
    statement.firm_figures().filter(|figure| figure.dimension() == Some(Dimension::Year)).map(|figure| figure.value)
}

fn share(claim: &Statement<'_>, figure: &Figure, [one, other]: [Operand<'_>; 2]) -> Option<Sum> {
    let (part, whole) = if one.figure.value < other.figure.value { (one, other) } else { (other, one) };
    let source = &part.sentence.statement;
    if !is_percent(figure)
        || part.sentence.index != whole.sentence.index
        || !is_led_by(source, whole.figure, "of among")
    {
        return None;
    }
    let (result, range) = (100.0 * part.figure.value / whole.figure.value, &part.figure.range);
    Some(Sum {
        sentences: vec![part.sentence.index],
        result,
        shown: format!("{} ÷ {} = {result:.1}%", printed(part.figure.value), printed(whole.figure.value)),
        has_direction: true,
        premise: [&source.text[..range.start], claim.spelling(figure), &source.text[range.end..]].concat(),
    })
}

fn change(claim: &Statement<'_>, figure: &Figure, operands: [Operand<'_>; 2], rises: bool) -> Option<Sum> {
    if is_led_by(claim, figure, "to from at than") || !(is_percent(figure) || figure.unit == operands[0].figure.unit) {
        return None;
    }
    let [earlier, later] = in_order_of_time(claim, operands)?.map(|one| one.figure.value);
    let (difference, subtraction) = (later - earlier, format!("{} − {}", printed(later), printed(earlier)));
    let (result, shown) = match 100.0 * difference / earlier {
        rate if is_percent(figure) => (rate, format!("({subtraction}) ÷ {} = {rate:.1}%", printed(earlier))),
        _ => (difference, format!("{subtraction} = {}", printed(difference))),
    };
    // With the operands left out, the model cannot be swayed by its own guess at the sum.
    let Operand { sentence, figure: first } = operands[0];
    let subject = sentence.statement.text[..first.range.start].trim_end();
    let time = years(claim).last().map_or(String::new(), |year| format!(" in {year}"));
    let verb = if rises { "rose" } else { "fell" };
    let premise = format!("{subject} a certain amount. That amount {verb} by {}{time}.", claim.spelling(figure));
    let sentences = operands.map(|one| one.sentence.index).into();
    Some(Sum { sentences, result: result.abs(), shown, has_direction: rises == (difference > 0.0), premise })
}

/// By their years, which must include any of the claim's, or else by the word "from".
fn in_order_of_time<'a>(claim: &Statement<'_>, [one, other]: [Operand<'a>; 2]) -> Option<[Operand<'a>; 2]> {
    let mut dates: Vec<_> = years(&one.sentence.statement).collect();
    dates.extend(years(&other.sentence.statement).filter(|_| other.sentence.index != one.sentence.index));
    let is_start = |operand: Operand<'_>| is_led_by(&operand.sentence.statement, operand.figure, "from");
    let is_forward = match dates[..] {
        [first, second] if first != second => first < second,
        _ if is_start(one) != is_start(other) => is_start(one),
        _ => return None,
    };
    let is_of_these = years(claim).all(|year| dates.contains(&year))
        && years(claim).reduce(f64::max).is_none_or(|last| dates.iter().all(|&date| date <= last));
    is_of_these.then_some(if is_forward { [one, other] } else { [other, one] })
}
