//! Finds the figures in a text: "2,400", "twenty-one", "about $1.5bn", "under 12 per cent", "4 May 2018", "the 1990s".

use crate::figure::{Bound, Figure};
use crate::units::{self, Dimension, Unit};
use crate::words::{Kind, Token, term};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                     sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
                        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const MONTHS: &str = "january february march april may june july august september october november december";
const MULTIPLIERS: &[(f64, &str)] = &[
    (12.0, "dozen"),
    (1e2, "hundred"),
    (1e3, "thousand"),
    (1e4, "万"),
    (1e5, "lakh"),
    (1e6, "million millions mn millionen millones mio"),
    (1e7, "crore"),
    (1e8, "亿 億"),
    (1e9, "billion billions bn milliarden milliards"),
    (1e12, "trillion tn"),
];
const DASHES: &str = "- – — ‑ −";

pub(crate) fn figures(tokens: &[Token<'_>]) -> Vec<Figure> {
    let line = Line(tokens);
    let (mut found, mut at): (Vec<Figure>, _) = (Vec::new(), 0);
    let mut last_end = None;
    while at < tokens.len() {
        let Some((mut figure, end)) = line.numeric_date(at).or_else(|| line.month(at)).or_else(|| line.quantity(at))
        else {
            at += 1;
            continue;
        };
        if let Some(first) = found.last_mut().filter(|_| last_end == at.checked_sub(1)) {
            if line.is(at - 1, DASHES) || line.is(at - 1, "to and or") {
                join_range(first, &mut figure, line.digits(at));
            }
        }
        found.push(figure);
        (at, last_end) = (end, Some(end));
    }
    found
}

/// The ends of "5 to 7 million euros" and "2018–19" share what only one of them spells out.
fn join_range(first: &mut Figure, second: &mut Figure, second_digits: Option<f64>) {
    let Some(digits) = second_digits else { return };
    if first.dimension() == Some(Dimension::Year) && second.unit.is_none() && digits < 100.0 {
        second.other_value = Some((first.value / 100.0).floor() * 100.0 + digits);
    } else if first.value < digits && second.value > digits {
        first.other_value = Some(first.value * second.value / digits);
    }
}

/// Tokens that can be probed at any index: one that is out of range, even by wrapping below zero, matches nothing.
struct Line<'a>(&'a [Token<'a>]);

impl Line<'_> {
    fn is(&self, at: usize, words: &str) -> bool {
        self.0.get(at).is_some_and(|token| token.is_in(words))
    }

    fn precedes(&self, at: usize, distance: usize, words: &str) -> bool {
        self.is(at.wrapping_sub(distance), words)
    }

    fn position(&self, at: usize, words: &str) -> Option<f64> {
        let token = self.0.get(at).filter(|token| token.kind == Kind::Word)?;
        words.split(' ').position(|word| word.eq_ignore_ascii_case(token.text)).map(|index| index as f64)
    }

    /// Whether nothing separates the token at `at` from the one before.
    fn is_glued(&self, at: usize) -> bool {
        self.0.get(at.wrapping_sub(1)).zip(self.0.get(at)).is_some_and(|(before, token)| before.end() == token.start)
    }

    fn number(&self, at: usize) -> Option<&str> {
        self.0.get(at).filter(|token| token.kind == Kind::Number).map(|token| token.text)
    }

    fn digits(&self, at: usize) -> Option<f64> {
        self.number(at).and_then(read_digits).map(|amount| amount.value)
    }

    fn figure(&self, at: usize, end: usize, value: f64, unit: Option<Unit>) -> Figure {
        let near = |token: &Token<'_>| if token.kind == Kind::Word { term(token.text) } else { None };
        let is_open = |token: &&Token<'_>| token.kind == Kind::Word || token.is_in("- $ € £ =");
        Figure {
            range: self.0[at].start..self.0[end - 1].end(),
            value,
            other_value: None,
            step: 0.0,
            unit,
            bound: Bound::Exact,
            is_faint: false,
            before: self.0[..at].iter().rev().take(4).take_while(is_open).find_map(near),
            after: self.0[end..].iter().take(2).take_while(is_open).find_map(near),
        }
    }

    /// The month or day of "2018-04-19" or "4/19/2018". In the second form each number may be either.
    fn numeric_date(&self, at: usize) -> Option<(Figure, usize)> {
        let value = self.digits(at).filter(|&value| (1.0..=31.0).contains(&value))?;
        let is_date = |first: usize, year: usize| {
            self.number(first.wrapping_add(year)).is_some_and(|digits| digits.len() == 4)
                && [0, 2, 4].iter().all(|part| self.number(first.wrapping_add(*part)).is_some())
                && [1, 3].iter().all(|gap| self.is(first + gap, "- /") && self.is_glued(first + gap + 1))
        };
        let (second, third) = (at.wrapping_sub(2), at.wrapping_sub(4));
        let (dimension, partner) = match () {
            () if is_date(second, 0) => (Dimension::Month, None),
            () if is_date(third, 0) => (Dimension::Day, None),
            () if is_date(at, 4) => (Dimension::Month, self.digits(at + 2)),
            () if is_date(second, 4) => (Dimension::Day, self.digits(second)),
            () => return None,
        };
        Some((Figure { other_value: partner, ..self.figure(at, at + 1, value, Some(Unit::base(dimension))) }, at + 1))
    }

    fn month_number(&self, at: usize) -> Option<f64> {
        let token = self.0.get(at).filter(|token| token.is_capitalised() && token.text.len() >= 3)?;
        let name = token.text.to_ascii_lowercase();
        let is_named = |month: &str| month == name || ((name.len() == 3 || name == "sept") && month.starts_with(&name));
        MONTHS.split(' ').position(is_named).map(|index| index as f64 + 1.0)
    }

    fn month(&self, at: usize) -> Option<(Figure, usize)> {
        let value = self.month_number(at)?;
        // "May", "Jan" and "March" are also words and names.
        let is_dated = [at.wrapping_sub(1), at + 1, at + 2].iter().any(|&near| self.number(near).is_some())
            || self.precedes(
                at,
                1,
                "in of since until before after by from to on last next early late mid and between -",
            );
        let figure = self.figure(at, at + 1, value, Some(Unit::base(Dimension::Month)));
        Some((Figure { is_faint: !is_dated, ..figure }, at + 1))
    }

    fn quantity(&self, at: usize) -> Option<(Figure, usize)> {
        let is_footnote = self.precedes(at, 1, "[") && self.is(at + 1, "]");
        let (mut amount, mut end) = match self.number(at) {
            Some(_) if is_footnote => return None,
            Some(digits) => self.grouped(at, digits)?,
            None => self.spelled(at)?,
        };
        let is_share = self.fraction(at).is_some_and(|(_, share_end)| share_end == end);
        let currency = self.0.get(at.wrapping_sub(1)).filter(|token| token.is_in("$ € £ ¥ usd eur gbp"));
        while let Some(factor) = self.multiplier(end, currency.is_some()) {
            amount = Amount { is_faint: false, ..amount.times(factor) };
            end += 1;
        }
        let is_bare = end == at + 1 && self.number(at).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_digit()));
        let is_ordinal = self.is(end, "st nd rd th") && self.is_glued(end);
        end += usize::from(is_ordinal);
        if self.is(end, "m") && self.is_glued(end) {
            amount.other_value = Some(amount.value * 1e6);
        }

        let (unit, end) = match currency.and_then(|token| units::named(token.text)) {
            Some(unit) => (Some(unit), end),
            None if is_share => (Some(Unit::base(Dimension::Percent)), end),
            None => self.unit(end).map_or((None, end), |(unit, end)| (Some(unit), end)),
        };
        let start = at - usize::from(currency.is_some());
        let mut figure = Figure {
            other_value: amount.other_value,
            step: amount.step,
            bound: self.bound(start, end),
            is_faint: amount.is_faint && (unit.is_none() || !self.is(at, "one")),
            ..self.figure(start, end, amount.value, unit)
        };
        if figure.dimension() == Some(Dimension::Temperature) && self.is_negative(at) {
            figure.value = -figure.value;
            figure.range.start = self.0[at - 1].start;
        }
        // "Python 3.1" is no rounding of "Python 3.11".
        let labels = |token: &Token<'_>| {
            token.is_in("version release") || (token.is_capitalised() && term(token.text).is_some())
        };
        if unit.is_none() && self.0.get(at.wrapping_sub(1)).is_some_and(labels) {
            figure.step = 0.0;
        }
        if unit.is_none() {
            self.read_as_date(&mut figure, at, end, is_bare);
        }
        Some((figure, end))
    }

    fn is_negative(&self, at: usize) -> bool {
        self.precedes(at, 1, "minus") || (self.precedes(at, 1, DASHES) && self.is_glued(at) && !self.is_glued(at - 1))
    }

    fn read_as_date(&self, figure: &mut Figure, at: usize, end: usize, is_bare: bool) {
        let beside_month = [at.wrapping_sub(1), end].iter().any(|&near| self.month_number(near).is_some())
            || (self.is(end, "of") && self.month_number(end + 1).is_some())
            || (self.precedes(at, 1, ".") && self.month_number(at.wrapping_sub(2)).is_some());
        let dimension = if self.is(end + usize::from(self.is(end, "-")), "century") && figure.value >= 2.0 {
            (figure.other_value, figure.value) = (None, (figure.value - 1.0) * 100.0);
            figure.bound = Bound::Period(100.0);
            Dimension::Year
        } else if is_bare && (1000.0..=2100.0).contains(&figure.value) {
            figure.bound = match figure.bound {
                _ if self.is(end, "s") && self.is_glued(end) => {
                    Bound::Period(if figure.value % 100.0 == 0.0 { 99.0 } else { 9.0 })
                }
                // "Over 2000 people" is a count.
                Bound::AtLeast | Bound::AtMost | Bound::About if figure.after.is_some() => return,
                _ => self.date_bound(at),
            };
            Dimension::Year
        } else if is_bare && figure.value <= 31.0 && beside_month {
            figure.bound = self.date_bound(at);
            Dimension::Day
        } else {
            return;
        };
        (figure.unit, figure.step) = (Some(Unit::base(dimension)), 0.0);
    }

    /// "Before April 28, 2019" bounds its year and day.
    fn date_bound(&self, at: usize) -> Bound {
        let is_part =
            |&near: &usize| self.number(near).is_some() || self.month_number(near).is_some() || self.is(near, ", th");
        match (0..at).rev().take(6).find(|near| !is_part(near)) {
            Some(lead) if self.is(lead, "before by") => Bound::AtMost,
            Some(lead) if self.is(lead, "after") => Bound::AtLeast,
            _ => Bound::Exact,
        }
    }

    /// Digits, which may go on after a space: "2 400" is read both as 2,400 and as 2.
    fn grouped(&self, at: usize, digits: &str) -> Option<(Amount, usize)> {
        let mut amount = read_digits(digits)?;
        let is_group =
            |&next: &usize| self.number(next).is_some_and(|group| group.len() == 3 && !group.contains(['.', ',']));
        let groups = (at + 1..at + 4).take_while(is_group).count();
        if digits.len() <= 3 && groups > 0 && !self.0.get(at.wrapping_sub(1)).is_some_and(|t| t.kind == Kind::Number) {
            let whole = read_digits(&self.0[at..=at + groups].iter().map(|token| token.text).collect::<String>())?;
            // In a table the groups are more likely figures of their own.
            if self.number(at + groups).is_some_and(|group| group.ends_with("00") || group.starts_with('0')) {
                return Some((Amount { other_value: Some(amount.value), ..whole }, at + groups + 1));
            }
            amount.other_value = Some(whole.value);
        }
        if self.precedes(at, 1, ".") && self.is_glued(at) && !self.is_glued(at - 1) {
            amount = read_digits(&format!("0.{digits}"))?;
        }
        Some((amount, at + 1))
    }

    fn spelled(&self, at: usize) -> Option<(Amount, usize)> {
        let exact = |value: f64, is_faint: bool| Amount { value, other_value: None, step: 1.0, is_faint };
        if self.is(at, "half") && self.is(at + 1, "a") && self.multiplier(at + 2, false).is_some() {
            return Some((Amount { step: 0.1, ..exact(0.5, false) }, at + 2));
        }
        if let Some(share) = self.fraction(at) {
            return Some(share);
        }
        if let Some((mut value, mut end)) = self.below_hundred(at) {
            if self.is(end, "hundred") {
                let rest = self.below_hundred(end + 1 + usize::from(self.is(end + 1, "and")));
                (value, end) = rest.map_or((value, end), |(rest, end)| (value * 100.0 + rest, end));
            }
            return Some((exact(value, value <= 1.0), end));
        }
        let value = match self.position(at, ORDINALS) {
            Some(index) => index + 1.0,
            None if self.is(at, "twice double doubled both pair twofold") => 2.0,
            None if self.is(at, "thrice triple tripled threefold") => 3.0,
            None if self.is(at, "a an")
                && (self.multiplier(at + 1, false).is_some() || self.unit(at + 1).is_some()) =>
            {
                1.0
            }
            None => return None,
        };
        Some((exact(value, true), at + 1))
    }

    /// "Half" and "two thirds", as a percentage.
    fn fraction(&self, at: usize) -> Option<(Amount, usize)> {
        let share = |value: f64, end| {
            Some((Amount { value: value * 100.0, other_value: None, step: 4.0, is_faint: true }, end))
        };
        if self.is(at, "half halved") {
            return share(0.5, at + 1);
        }
        let parts = if self.is(at, "a") { 1.0 } else { self.position(at, SMALL)? };
        let next = at + 1 + usize::from(self.is(at + 1, "-"));
        let whole = (self.position(next, "thirds quarters fifths")).or_else(|| {
            self.position(next, "third quarter fifth").filter(|_| self.is(next + 1, "of") || next > at + 1)
        })?;
        share(parts / (whole + 3.0), next + 1)
    }

    fn below_hundred(&self, at: usize) -> Option<(f64, usize)> {
        let Some(tens) = self.position(at, TENS).map(|index| (index + 2.0) * 10.0) else {
            return Some((self.position(at, SMALL)?, at + 1));
        };
        let next = at + 1 + usize::from(self.is(at + 1, "-"));
        let ones = self.position(next, SMALL).or_else(|| self.position(next, ORDINALS).map(|index| index + 1.0));
        Some(ones.filter(|&ones| ones < 10.0).map_or((tens, at + 1), |ones| (tens + ones, next + 1)))
    }

    fn multiplier(&self, at: usize, is_money: bool) -> Option<f64> {
        let letter = match self.0.get(at)?.text {
            "k" | "K" => Some(1e3),
            "M" => Some(1e6),
            "m" if is_money => Some(1e6),
            "b" | "B" if is_money => Some(1e9),
            _ => None,
        };
        let word = || MULTIPLIERS.iter().find(|(_, words)| self.is(at, words)).map(|(factor, _)| *factor);
        letter.filter(|_| is_money || self.is_glued(at)).or_else(word)
    }

    fn unit(&self, at: usize) -> Option<(Unit, usize)> {
        let at = at + usize::from(self.is(at, "-") && self.is_glued(at));
        let scale = at + usize::from(self.is(at, "° degrees degree"));
        match () {
            () if self.is(at, "per pour") && self.is(at + 1, "cent") => Some((Unit::base(Dimension::Percent), at + 2)),
            () if self.is(at, "percentage") && self.is(at + 1, "point points") => {
                Some((Unit::base(Dimension::Points), at + 2))
            }
            () if scale > at && self.is(scale, "c celsius") => Some((Unit::base(Dimension::Temperature), scale + 1)),
            () if scale > at && self.is(scale, "f fahrenheit") => Some((Unit::FAHRENHEIT, scale + 1)),
            () => {
                let unit = units::named(self.0.get(at)?.text)?;
                let is_hourly = self.is(at + 1, "/ per an") && self.is(at + 2, "h hour");
                let speed = match () {
                    () if is_hourly && self.is(at, "miles") => units::named("mph"),
                    () if is_hourly && self.is(at, "km kilometres kilometers") => units::named("kph"),
                    () => None,
                };
                // A currency sign before a number belongs to that number.
                let is_next_price = self.is(at, "$ € £ ¥") && self.number(at + 1).is_some();
                speed.map(|speed| (speed, at + 3)).or((!is_next_price).then_some((unit, at + 1)))
            }
        }
    }

    fn bound(&self, at: usize, end: usize) -> Bound {
        let phrase = |first: &str, second: &str| self.precedes(at, 2, first) && self.precedes(at, 1, second);
        let trailing = |words: &str| self.is(end, "or and") && self.is(end + 1, words);
        let is_denied = self.precedes(at, 3, "no not") && self.precedes(at, 1, "than");
        let above = phrase("more greater higher larger longer older", "than")
            || phrase("at", "least")
            || phrase("upwards excess minimum", "of")
            || self.precedes(at, 1, "over above exceeds exceeded exceeding > ≥")
            || trailing("more older above over higher");
        let below = phrase("less fewer lower smaller shorter younger", "than")
            || phrase("at", "most")
            || phrase("up", "to")
            || self.precedes(at, 1, "under below within < ≤")
            || trailing("less fewer younger below under lower");
        let about = phrase("close", "to")
            || self.precedes(at, 1, "about around approximately roughly nearly almost some estimated circa ~ ≈");
        match () {
            () if above != below && above != is_denied => Bound::AtLeast,
            () if above != below => Bound::AtMost,
            () if about => Bound::About,
            () => Bound::Exact,
        }
    }
}

#[derive(Clone, Copy)]
struct Amount {
    value: f64,
    other_value: Option<f64>,
    step: f64,
    is_faint: bool,
}

impl Amount {
    fn times(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            other_value: self.other_value.map(|value| value * factor),
            step: self.step * factor,
            ..self
        }
    }
}

/// Reads "1,234.5", "1.234,5" and "12,3". Of a version such as "3.7.0" it reads the first two parts.
fn read_digits(text: &str) -> Option<Amount> {
    let groups: Vec<&str> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let marks: Vec<char> = text.chars().filter(|c| !c.is_ascii_digit()).collect();
    let (first, last) = (groups[0], groups[groups.len() - 1]);
    let decimal = |whole: &[&str], part: &str| format!("{}.{part}", whole.concat()).parse::<f64>().ok();
    let is_uniform = marks.iter().all(|mark| *mark == marks[0]);
    let may_be_thousands = is_uniform && last.len() == 3 && first.len() <= 3 && first != "0";

    let (value, other_value, decimals) = match marks[..] {
        [] => (decimal(&groups, "")?, None, 0),
        ['.' | '·'] => (decimal(&[first], last)?, decimal(&groups, "").filter(|_| may_be_thousands), last.len()),
        [','] if may_be_thousands => {
            (decimal(&groups, "")?, decimal(&[first], last).filter(|_| !last.ends_with('0')), 0)
        }
        _ if may_be_thousands => (decimal(&groups, "")?, None, 0),
        ['.', '.', ..] if is_uniform => (decimal(&[first], groups[1])?, None, groups[1].len()),
        _ => (decimal(&groups[..groups.len() - 1], last)?, None, last.len()),
    };
    // Trailing zeros mark a rounded figure only where two significant digits remain: "2,400", but not "2,000".
    let digits = groups.concat();
    let zeros =
        if decimals == 0 && digits.len() > 3 { digits.len() - digits.trim_end_matches('0').len().max(2) } else { 0 };
    let step = 10_f64.powi(zeros as i32 - decimals as i32);
    value.is_finite().then_some(Amount { value, other_value, step, is_faint: false })
}
