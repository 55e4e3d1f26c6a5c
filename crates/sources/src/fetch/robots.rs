//! A site's robots.txt, as RFC 9309 has it: no file allows everything, and a file that cannot be had allows nothing.
//!
//! It is requested once, however many pages are waiting for it.

use std::sync::Arc;
use std::time::Duration;

use reqwest::header::HeaderMap;
use researchx_http::{self as http, Body};
use texting_robots::Robot;
use tokio::sync::Mutex;
use tokio::time::Instant;
use url::Url;

use super::transport::Transport;
use super::{FetchError, FetchFailure, reply};
use crate::client::PRODUCT;

/// The least that the RFC lets a reader parse, and the least number of redirects that it must follow.
const MAX_BYTES: u64 = 500 << 10;
const MAX_REDIRECTS: usize = 5;
/// Each rule that ends in `$` is compiled to a regular expression, at a cost of kilobytes.
const MAX_ANCHORED_RULES: usize = 500;
const KEEP_RULES: Duration = Duration::from_secs(60 * 60);
const KEEP_FAILURE: Duration = Duration::from_secs(10);
/// Longer delays are meant for crawlers that take whole sites. Here a person is waiting for a few pages.
const MAX_CRAWL_DELAY: Duration = Duration::from_secs(2);

type Outcome = Result<Rules, FetchError>;

/// The last outcome, with its expiry. The lock is held during the request, which is what makes the others wait for it.
#[derive(Debug, Default)]
pub(super) struct Robots(Mutex<Option<(Outcome, Instant)>>);

#[derive(Debug, Clone, Default)]
pub(super) struct Rules(Option<Arc<Robot>>);

impl Robots {
    /// The rules of the site of `page`. Fetching them may take up to `limit`.
    pub(super) async fn rules(&self, transport: &Transport, page: &Url, limit: Duration) -> Outcome {
        let mut kept = self.0.lock().await;
        if let Some((outcome, _)) = kept.as_ref().filter(|(_, expiry)| Instant::now() < *expiry) {
            return outcome.clone();
        }
        let outcome = tokio::time::timeout(limit, download(transport, page)).await.unwrap_or_else(|_| {
            let seconds = limit.as_secs_f32();
            let reason =
                format!("no answer for robots.txt within the {seconds} s limit (half of fetch.timeout_seconds)");
            Err(FetchError::new(FetchFailure::TimedOut, reason))
        });
        *kept = Some((outcome.clone(), Instant::now() + if outcome.is_ok() { KEEP_RULES } else { KEEP_FAILURE }));
        outcome
    }
}

async fn download(transport: &Transport, page: &Url) -> Outcome {
    let forbidding = |why: String| {
        FetchError::new(FetchFailure::Blocked, format!("robots.txt cannot be read, which rules out the site: {why}"))
    };
    let mut url = page.clone();
    url.set_path("/robots.txt");
    url.set_query(None);
    for redirects in 0..=MAX_REDIRECTS {
        let mut response = match transport.get(&url, HeaderMap::new()).await {
            Ok(response) => response,
            // This is the page's own host, so the page would fare no better.
            Err(error) if redirects == 0 => return Err(error),
            Err(error) => return Err(forbidding(error.reason)),
        };
        if let Ok(Some(next)) = reply::redirect(&response) {
            url = next;
            continue;
        }
        return match response.status().as_u16() {
            200..=299 => {
                let body = http::read_body(&mut response, MAX_BYTES).await.map_err(http::describe);
                let body = body.map_err(forbidding)?;
                tokio::task::spawn_blocking(|| Rules::parse(body)).await.map_err(|error| forbidding(error.to_string()))
            }
            429 | 500.. => Err(forbidding(http::status_line(response.status()))),
            _ => Ok(Rules::default()),
        };
    }
    Ok(Rules::default())
}

impl Rules {
    fn parse(body: Body) -> Self {
        let mut lines: Vec<_> = body.bytes.split(|byte| matches!(byte, b'\n' | b'\r')).collect();
        if body.is_cut {
            // Half a rule would match more than the whole one.
            lines.pop();
        }
        let compile = |lines: &[&[u8]]| Robot::new(PRODUCT, &lines.join(&b'\n')).ok();
        let is_affordable = lines.iter().filter(|line| line.contains(&b'$')).count() <= MAX_ANCHORED_RULES;
        let exact = is_affordable.then(|| compile(&lines)).flatten();
        let robot = exact.or_else(|| compile(&lines.iter().copied().filter_map(unanchored).collect::<Vec<_>>()));
        Self(robot.map(Arc::new))
    }

    pub(super) fn permit(&self, url: &Url) -> Result<(), FetchError> {
        if self.0.as_ref().is_none_or(|robot| robot.allowed(url.as_str())) {
            return Ok(());
        }
        Err(FetchError::new(FetchFailure::Blocked, "the site's robots.txt disallows this page"))
    }

    pub(super) fn crawl_delay(&self) -> Option<Duration> {
        Duration::try_from_secs_f32(self.0.as_ref()?.delay?.min(MAX_CRAWL_DELAY.as_secs_f32())).ok()
    }
}

/// `line` in a form that needs no regular expression, and that allows no more than it did.
fn unanchored(line: &[u8]) -> Option<&[u8]> {
    let Some(anchor) = line.iter().position(|&byte| byte == b'$') else { return Some(line) };
    let allows = line.trim_ascii_start().get(..5).is_some_and(|key| key.eq_ignore_ascii_case(b"allow"));
    (!allows).then_some(&line[..anchor])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rules(text: &str, is_cut: bool) -> Rules {
        Rules::parse(Body { bytes: text.into(), is_cut })
    }

    fn allows(rules: &Rules, path: &str) -> bool {
        rules.permit(&format!("https://site.example{path}").parse().unwrap()).is_ok()
    }

    #[test]
    fn a_rule_that_cannot_be_compiled_does_not_void_the_others() {
        let rules =
            rules(&format!("\u{feff}User-agent: *\r\nDisallow: /{}$\r\nDisallow: /drafts", "a*".repeat(5000)), false);
        assert!(!allows(&rules, "/drafts/1") && allows(&rules, "/news"));
    }

    #[test]
    fn too_many_anchored_rules_are_read_on_the_strict_side() {
        let file = |anchored: usize| {
            format!("User-agent: *\nDisallow: /d\nAllow: /d/open$\n{}", "Disallow: /*.pdf$\n".repeat(anchored - 1))
        };
        let verdicts = |rules: Rules| ["/a.pdf", "/a.pdf.html", "/d/open", "/news"].map(|path| allows(&rules, path));
        assert_eq!(verdicts(rules(&file(500), false)), [false, true, true, true]);
        assert_eq!(verdicts(rules(&file(501), false)), [false, false, false, true]);
    }

    #[test]
    fn a_rule_cut_by_the_size_limit_is_ignored() {
        let rules = rules("User-agent: *\nDisallow: /drafts\nDisallow: /", true);
        assert!(!allows(&rules, "/drafts/1") && allows(&rules, "/news"));
    }

    #[test]
    fn a_damaged_file_never_asks_for_too_long_a_delay() {
        let file = "\u{feff}User-agent: *\r\nCrawl-delay: 2.5\nDisallow: /*.pdf$ # why\nAllow: /a%20b/*\n";
        researchx_testkit::fuzz::each_mutant(&[file], 200, |text| {
            let rules = rules(text, text.len() % 2 == 0);
            assert!(rules.crawl_delay() <= Some(MAX_CRAWL_DELAY) && allows(&rules, "/robots.txt"));
        });
    }

    #[test]
    fn a_crawl_delay_is_honoured_up_to_a_limit() {
        let delay = |value: &str| rules(&format!("User-agent: *\nCrawl-delay: {value}\n"), false).crawl_delay();
        assert_eq!(["0.5", "1e30", "-3"].map(delay), [Some(Duration::from_millis(500)), Some(MAX_CRAWL_DELAY), None]);
    }
}
