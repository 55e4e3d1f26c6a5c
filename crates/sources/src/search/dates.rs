//! Dates of publication, which may be known only to the month or the year.

use jiff::civil::Date;
use jiff::fmt::rfc2822;

/// The first and last day that `YYYY`, `YYYY-MM` or `YYYY-MM-DD` may stand for.
pub(super) fn span(date: &str) -> Option<(Date, Date)> {
    let mut parts = date.splitn(3, '-');
    let year = parts.next().filter(|year| year.len() == 4)?.parse().ok().filter(|&year| year >= 1000)?;
    let (month, day) = (parts.next().map(str::parse).transpose().ok()?, parts.next().map(str::parse).transpose().ok()?);
    let first = Date::new(year, month.unwrap_or(1), day.unwrap_or(1)).ok()?;
    Some(match (month, day) {
        (None, _) => (first, first.last_of_year()),
        (_, None) => (first, first.last_of_month()),
        _ => (first, first),
    })
}

/// One of those three forms, from itself, an ISO 8601 time or the date of an HTTP header.
pub(super) fn tidy(text: &str) -> Option<String> {
    let date = text.trim().split(['T', ' ']).next()?;
    if matches!(date.len(), 4 | 7 | 10) && span(date).is_some() {
        return Some(date.to_owned());
    }
    rfc2822::parse(text).ok().map(|time| time.date().to_string())
}

/// From a year, a month and a day, as far as they are given.
pub(super) fn from_parts(parts: impl IntoIterator<Item = Option<u32>>) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().take(3).map_while(|part| Some(format!("{:02}", part?))).collect();
    tidy(&parts.join("-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_keep_their_precision() {
        assert_eq!(["2024", "2024-02"].map(|date| tidy(date).unwrap()), ["2024", "2024-02"]);
        for text in ["2025-03-11T17:00:00.000Z", "2025-03-11 17:00:00", "Tue, 11 Mar 2025 17:00:00 GMT"] {
            assert_eq!(tidy(text).unwrap(), "2025-03-11");
        }
        for text in ["", "3 days ago", "2024-13", "2023-02-29", "0001-01-01T00:00:00", "03/11/2025"] {
            assert_eq!(tidy(text), None, "{text}");
        }
        assert_eq!(span("2024-02").unwrap().1.day(), 29);
    }
}
