//! One spelling for each address, so that a page found twice is read once.

use url::Url;

/// Longer addresses are refused by most servers.
pub(crate) const MAX_URL_BYTES: usize = 8192;

/// Parameters that only say who sent the reader. Any that might choose content, such as `ref` or `source`, stay.
const TRACKERS: &[&str] = &[
    "_ga",
    "_gl",
    "_hsenc",
    "_hsmi",
    "dclid",
    "fbclid",
    "gad_source",
    "gbraid",
    "gclid",
    "igshid",
    "mc_cid",
    "mc_eid",
    "mkt_tok",
    "msclkid",
    "ref_src",
    "srsltid",
    "ttclid",
    "twclid",
    "wbraid",
    "yclid",
];

/// `url` without its fragment, credentials, tracking parameters and default port, if it is an HTTP(S) address.
///
/// Nothing that a server may tell apart is touched: the scheme, `www.`, a final slash, and the order and encoding of
/// parameters all stay, so the result can still be fetched.
pub fn canonical(url: &str) -> Option<String> {
    let mut url = web_url(Url::parse(url).ok()?)?;
    let pairs = url.query().unwrap_or_default().split('&');
    let query = pairs.filter(|pair| !pair.is_empty() && !is_tracker(pair)).collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    Some(String::from(url)).filter(|url| url.len() <= MAX_URL_BYTES)
}

/// `url` without its fragment and credentials, if it is an HTTP(S) address.
pub(crate) fn web_url(mut url: Url) -> Option<Url> {
    if !matches!(url.scheme(), "http" | "https") {
        return None;
    }
    url.set_fragment(None);
    url.set_password(None).ok()?;
    url.set_username("").ok()?;
    Some(url)
}

fn is_tracker(pair: &str) -> bool {
    let name = pair.split('=').next().unwrap_or_default().to_ascii_lowercase();
    name.starts_with("utm_") || TRACKERS.contains(&name.as_str())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn drops_only_what_cannot_change_the_page() {
        for (given, expected) in [
            (" HTTPS://me:pw@Example.COM:443/a/../b?utm_source=x&id=7&FBCLID=1#top", "https://example.com/b?id=7"),
            ("http://example.com?utm_medium=mail", "http://example.com/"),
            ("http://www.example.com:8080/A/?b=%2F+x&a&ref=main", "http://www.example.com:8080/A/?b=%2F+x&a&ref=main"),
            ("https://bücher.example/é", "https://xn--bcher-kva.example/%C3%A9"),
        ] {
            assert_eq!(canonical(given).as_deref(), Some(expected));
        }
    }

    #[test]
    fn only_web_addresses_have_a_canonical_form() {
        let long = format!("https://example.com/{}", "a".repeat(MAX_URL_BYTES));
        for given in ["", "example.com", "/path", "file:///notes.md", "javascript:void(0)", "ftp://example.com", &long]
        {
            assert_eq!(canonical(given), None, "{given}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_canonical_url_is_its_own_canonical_form(url in "https?://[a-c@:.]{1,6}(utm_a|[/?&=#% .]|\\PC){0,20}") {
            if let Some(once) = canonical(&url) {
                prop_assert_eq!(canonical(&once), Some(once));
            }
        }
    }
}
