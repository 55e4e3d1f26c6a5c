//! Which sources a run will have, by date, language and domain.
//!
//! A provider is told as much of this as it understands, and its hits are then held to all of it. What is not known
//! of a source never counts against it.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use researchx_core::{Error, Metadata, Recency, Result};
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Hit, dates};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filters {
    pub recency: Recency,
    /// An ISO 639-1 code. A region, as in `pt-BR`, is ignored.
    pub language: Option<String>,
    /// If there are any, the only sites to use. Each is a domain, which covers its subdomains, and perhaps a path.
    pub allow: Vec<String>,
    /// Sites never to use, even if `allow` covers them.
    pub deny: Vec<String>,
}

impl Filters {
    /// Refuses a language or a site that could never match, and so would silently filter everything or nothing.
    pub fn check(&self) -> Result<()> {
        if let (Some(language), None) = (&self.language, self.language_code()) {
            let hint = "Give a two-letter ISO 639-1 code, such as en or de.";
            return Err(Error::invalid(format!("`{language}` is not a language code"), hint));
        }
        match self.allow.iter().chain(&self.deny).find(|entry| Site::parse(entry).is_none()) {
            Some(entry) => {
                let hint = "Give one domain an entry, such as example.org, gov or github.com/rust-lang.";
                Err(Error::invalid(format!("`{entry}` is not a domain"), hint))
            }
            None => Ok(()),
        }
    }

    /// The user's own files are on no site, and always pass.
    pub fn admits_url(&self, url: &str) -> bool {
        let Ok(url) = Url::parse(url) else { return self.allow.is_empty() };
        let covers = |entries: &[String]| sites(entries).any(|site| site.covers(&url));
        url.scheme() == "file" || (self.allow.is_empty() || covers(&self.allow)) && !covers(&self.deny)
    }

    /// Holds a source to the dates and the language, and says why it fails.
    pub fn admits(&self, metadata: &Metadata) -> Result<(), String> {
        if let Some(date) = metadata.published.as_deref().filter(|date| !self.admits_date(date)) {
            return Err(format!("published {date}, outside the dates asked for ({})", String::from(self.recency)));
        }
        match (self.language_code(), metadata.language.as_deref().and_then(code)) {
            (Some(wanted), Some(found)) if wanted != found => {
                Err(format!("written in `{found}`, not the language asked for (`{wanted}`)"))
            }
            _ => Ok(()),
        }
    }

    /// A paper passes if any of its addresses does.
    pub(super) fn admits_hit(&self, hit: &Hit) -> bool {
        let mut addresses = hit.paper.iter().flat_map(|paper| &paper.full_text).chain([&hit.url]);
        hit.published.as_deref().is_none_or(|date| self.admits_date(date)) && addresses.any(|url| self.admits_url(url))
    }

    /// `hit` with only the addresses that pass.
    pub(super) fn confine(&self, mut hit: Hit) -> Option<Hit> {
        if let Some(paper) = &mut hit.paper {
            paper.full_text.retain(|url| self.admits_url(url));
        }
        if !self.admits_url(&hit.url) {
            hit.url = hit.paper.as_ref()?.full_text.first()?.clone();
        }
        Some(hit)
    }

    /// A year or a month passes if any of its days does.
    fn admits_date(&self, date: &str) -> bool {
        let Recency { from, to } = self.recency;
        dates::span(date)
            .is_none_or(|(first, last)| from.is_none_or(|from| from <= last) && to.is_none_or(|to| first <= to))
    }

    pub(super) fn language_code(&self) -> Option<String> {
        code(self.language.as_deref()?)
    }

    /// The window with both its ends, for a provider that needs both. Journals date their issues ahead.
    pub(super) fn window(&self) -> Option<(Date, Date)> {
        let Recency { from, to } = self.recency;
        let (earliest, latest) = (Date::constant(1800, 1, 1), today().saturating_add(Span::new().years(2)));
        from.or(to).map(|known| (from.unwrap_or(earliest.min(known)), to.unwrap_or(latest.max(known))))
    }

    /// How many days back from today the window reaches.
    pub(super) fn days(&self) -> Option<i32> {
        Some((today() - self.recency.from?).get_days().max(0) + 1)
    }

    /// The shortest of `day`, `week`, `month` and `year` that reaches back over the whole window.
    pub(super) fn period(&self) -> Option<&'static str> {
        let days = self.days()?;
        let periods = [(1, "day"), (7, "week"), (28, "month"), (365, "year")];
        periods.into_iter().find(|&(length, _)| days <= length).map(|(_, period)| period)
    }

    /// The allowed domains, for a provider that takes up to `most`. None, unless they cover all that is allowed.
    pub(super) fn allowed_domains(&self, most: usize) -> Vec<String> {
        let domains: Option<Vec<_>> = sites(&self.allow).map(Site::domain).collect();
        domains.filter(|domains| domains.len() <= most).unwrap_or_default()
    }

    /// Up to `most` domains that are denied as a whole.
    pub(super) fn denied_domains(&self, most: usize) -> Vec<String> {
        sites(&self.deny)
            .filter(|site| site.path.is_empty() && site.port.is_none())
            .filter_map(Site::domain)
            .take(most)
            .collect()
    }
}

fn today() -> Date {
    TimeZone::UTC.to_datetime(Timestamp::now()).date()
}

fn code(language: &str) -> Option<String> {
    let code = language.trim().split(['-', '_']).next()?;
    (code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_alphabetic())).then(|| code.to_ascii_lowercase())
}

fn sites(entries: &[String]) -> impl Iterator<Item = Site> {
    entries.iter().filter_map(|entry| Site::parse(entry))
}

/// An entry of `allow` or `deny`.
struct Site {
    host: String,
    is_named: bool,
    port: Option<u16>,
    /// In lower case, without a final slash.
    path: String,
}

impl Site {
    /// Takes a domain as people write it: `*.example.org`, `.gov`, `https://www.example.org/docs/`.
    fn parse(entry: &str) -> Option<Self> {
        let address = entry.trim().split_once("://").map_or(entry.trim(), |(_, address)| address);
        let url = Url::parse(&format!("http://{}", address.trim_start_matches(['*', '.']))).ok()?;
        let host = url.host_str()?.trim_end_matches('.');
        let host = host.strip_prefix("www.").filter(|rest| rest.contains('.')).unwrap_or(host).to_owned();
        let (is_named, path) = (url.domain().is_some(), url.path().trim_end_matches('/').to_lowercase());
        let is_sound = !is_named || host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
        is_sound.then(|| Self { host, is_named, port: url.port(), path })
    }

    fn covers(&self, url: &Url) -> bool {
        let (host, path) = (url.host_str().unwrap_or_default().trim_end_matches('.'), url.path().to_lowercase());
        host.strip_suffix(&self.host).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
            && path.strip_prefix(&self.path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// Providers take neither an IP address nor a bare ending such as `gov`.
    fn domain(self) -> Option<String> {
        (self.is_named && self.host.contains('.')).then_some(self.host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(allow: &[&str], deny: &[&str]) -> Filters {
        let owned = |entries: &[&str]| entries.iter().map(ToString::to_string).collect();
        Filters { allow: owned(allow), deny: owned(deny), ..Filters::default() }
    }

    #[test]
    fn a_site_covers_its_subdomains_and_subpaths_and_no_lookalike() {
        let filters =
            listing(&["https://www.A.example/", "*.gov", "code.example/Rust", "bücher.example"], &["x.a.example"]);
        for url in "https://a.example http://b.a.example./x https://nasa.gov/ https://code.example/rust/book \
                    https://bücher.example/ file:///notes.md"
            .split(' ')
        {
            assert!(filters.admits_url(url), "{url}");
        }
        for url in "https://nota.example https://a.example.net https://a.example@b.example https://y.x.a.example/ \
                    https://code.example/rusty https://b.example/a.example nonsense"
            .split(' ')
        {
            assert!(!filters.admits_url(url), "{url}");
        }
    }

    #[test]
    fn a_provider_is_never_told_a_narrower_filter_than_the_real_one() {
        assert_eq!(listing(&["a.example/docs", "b.example"], &[]).allowed_domains(2), ["a.example", "b.example"]);
        assert!(listing(&["a.example", "b.example"], &[]).allowed_domains(1).is_empty());
        assert!(listing(&["a.example", "gov"], &[]).allowed_domains(9).is_empty());
        assert_eq!(listing(&[], &["a.example/blog", "b.example"]).denied_domains(9), ["b.example"]);
        let since = |days: i64| {
            let recency = Recency { from: Some(today() - Span::new().days(days)), to: None };
            Filters { recency, ..Filters::default() }.period()
        };
        assert_eq!([3, 10, 200, 400].map(since), [Some("week"), Some("month"), Some("year"), None]);
    }

    #[test]
    fn only_what_is_known_counts_against_a_source() {
        let recency = "2024-03-15..2025-01-01".parse().unwrap();
        let filters = Filters { recency, language: Some("pt-BR".into()), ..Filters::default() };
        let dated = |date: &str| filters.admits(&Metadata { published: Some(date.into()), ..Metadata::default() });
        assert!(["2024", "2024-03", "2025-01-01", "2025"].iter().all(|date| dated(date).is_ok()));
        assert!(["2023", "2024-02", "2024-03-14", "2025-01-02"].iter().all(|date| dated(date).is_err()));
        let written = |code: &str| filters.admits(&Metadata { language: Some(code.into()), ..Metadata::default() });
        assert_eq!(written("pt"), Ok(()));
        assert_eq!(written("en").unwrap_err(), "written in `en`, not the language asked for (`pt`)");
    }

    #[test]
    fn filters_that_could_never_match_are_refused() {
        for entry in ["", "a.example,b.example", "a b", "a*.example"] {
            assert!(listing(&[], &[entry]).check().is_err(), "{entry}");
        }
        assert!(Filters { language: Some("German".into()), ..Filters::default() }.check().is_err());
    }
}
