//! A total of several amounts, or the difference between two, where the claim says whose amounts it means.
//!
//! ```text
//! The north mill made 800 tonnes, and the south mill made 700 tonnes.
//! The north and south mills made 1,500 tonnes in total.             800 + 700 = 1,500
//! The north mill made 100 tonnes more than the south mill.          800 − 700 = 100
//! ```
//!
//! An amount is known by the words that its part of a sentence has and the others lack: here "north" and "south".

use std::ops::Range;

use super::{Operand, Sum};
use crate::figure::Figure;
use crate::statement::Statement;
use crate::tables::printed;

const SEAMS: &str = ", ; and while whereas but";
const TOTALS: &str = "combined together altogether plus sum total totaled totalled totals";

pub(super) fn adds(statement: &Statement<'_>) -> bool {
    statement.uses(TOTALS)
}

struct Part<'a> {
    operand: Operand<'a>,
    /// Its stretch of its sentence.
    range: Range<usize>,
    /// The stems and dates that tell it from the others.
    marks: Vec<String>,
}

impl Part<'_> {
    fn is_named(&self, claim: &Statement<'_>, within: Range<usize>) -> bool {
        marks(claim, within).any(|mark| self.marks.contains(&mark))
    }

    /// Its sentence up to its end, with `other` for its amount.
    fn with(&self, other: &str) -> String {
        let (text, amount) = (self.operand.sentence.statement.text, &self.operand.figure.range);
        [&text[self.range.start..amount.start], other, &text[amount.end..self.range.end]].concat()
    }
}

fn marks<'a>(statement: &'a Statement<'_>, within: Range<usize>) -> impl Iterator<Item = String> + 'a {
    let stems = statement.terms.iter().map(|term| (term.word.start, term.stem.clone()));
    let dates = statement.firm_figures().filter(|figure| figure.is_date());
    let dates = dates.map(|date| (date.range.start, statement.spelling(date).to_owned()));
    stems.chain(dates).filter(move |(start, _)| within.contains(start)).map(|(_, mark)| mark)
}

/// Those of `amounts` that are in the unit of `figure`.
fn parts<'a>(figure: &Figure, amounts: &[Operand<'a>]) -> Vec<Part<'a>> {
    let alike: Vec<_> = amounts.iter().filter(|one| one.figure.unit == figure.unit).collect();
    let part = |&&operand: &&Operand<'a>| {
        let Operand { sentence, figure } = operand;
        // A sentence is cut at the last seam between each two of its amounts.
        let neighbours: Vec<_> = alike.iter().filter(|one| one.sentence.index == sentence.index).collect();
        let cuts = neighbours.windows(2).map(|pair| {
            let between = pair[0].figure.range.end..pair[1].figure.range.start;
            let mut seams = sentence.statement.tokens.iter().filter(|token| token.is_in(SEAMS));
            seams.rfind(|seam| between.contains(&seam.start)).map_or(between.end, |seam| seam.start)
        });
        let (before, after): (Vec<_>, Vec<_>) = cuts.partition(|&cut| cut <= figure.range.start);
        let range =
            before.last().copied().unwrap_or(0)..after.first().copied().unwrap_or(sentence.statement.text.len());
        Part { operand, marks: marks(&sentence.statement, range.clone()).collect(), range }
    };
    let mut parts: Vec<_> = alike.iter().map(part).collect();
    let all: Vec<_> = parts.iter().map(|part| part.marks.clone()).collect();
    for part in &mut parts {
        part.marks.retain(|mark| all.iter().filter(|marks| marks.contains(mark)).count() == 1);
    }
    parts
}

/// `count` is how many amounts the claim says that it adds up.
pub(super) fn total(
    claim: &Statement<'_>,
    figure: &Figure,
    count: Option<&Figure>,
    amounts: &[Operand<'_>],
) -> Option<Sum> {
    let all = parts(figure, amounts);
    let named: Vec<_> = all.iter().filter(|part| part.is_named(claim, 0..claim.text.len())).collect();
    let is_definite = named.len() > 1 || count.is_some();
    let chosen = if named.is_empty() { all.iter().collect() } else { named };
    let result: f64 = chosen.iter().map(|part| part.operand.figure.value).sum();
    // A source may name only some of the parts, so a total that does not say whose it is can be borne out but not refuted.
    let is_settled = is_definite || figure.is_met_by(&Figure { value: result, other_value: None, ..figure.clone() });
    let has_own_total = chosen.iter().any(|part| adds(&part.operand.sentence.statement));
    if chosen.len() < 2 || count.is_some_and(|count| count.value != chosen.len() as f64) || !is_settled || has_own_total
    {
        return None;
    }
    let terms: Vec<_> = chosen.iter().map(|part| printed(part.operand.figure.value)).collect();
    let unit = claim.spelling(figure);
    let masked: Vec<_> = chosen.iter().map(|part| part.with(&format!("a part of the {unit}"))).collect();
    Some(Sum {
        sentences: chosen.iter().map(|part| part.operand.sentence.index).collect(),
        result,
        shown: format!("{} = {}", terms.join(" + "), printed(result)),
        has_direction: true,
        premise: format!("{} Together the {} come to {unit} in total.", masked.join(" "), chosen.len()),
    })
}

/// For a claim such as "A made 100 tonnes more than B".
pub(super) fn difference(
    claim: &Statement<'_>,
    figure: &Figure,
    amounts: &[Operand<'_>],
    is_more: bool,
) -> Option<Sum> {
    let than = claim.tokens.iter().find(|token| token.start > figure.range.start && token.is_in("than"))?.start;
    let parts = parts(figure, amounts);
    let named = |within: Range<usize>| {
        let found: Vec<_> = parts.iter().filter(|part| part.is_named(claim, within.clone())).collect();
        <[_; 1]>::try_from(found).ok().map(|[part]| part)
    };
    let (first, second) = (named(0..than)?, named(than..claim.text.len())?);
    let [own, other] = [first, second].map(|part| part.operand.figure.value);
    let comparison = claim.text[figure.range.start..].trim_end_matches('.');
    (!std::ptr::eq(first, second)).then(|| Sum {
        sentences: vec![first.operand.sentence.index, second.operand.sentence.index],
        result: (own - other).abs(),
        shown: format!("{} − {} = {}", printed(own), printed(other), printed(own - other)),
        has_direction: is_more == (own > other),
        premise: first.with(comparison),
    })
}
