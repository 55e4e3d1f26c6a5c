//! The contract of `SearchProvider`. A provider joins it with a row in [`SUBJECTS`].

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use researchx_core::{Error, ErrorCode};
use researchx_sources::{Search, SearchProvider, SearchSettings};
use researchx_testkit::web::{self, FakeWeb, Fault};

use crate::{assert_says, hanging_up};

struct Subject {
    name: &'static str,
    path: &'static str,
    max_query_chars: usize,
}

const SUBJECTS: &[Subject] = &[
    Subject { name: "searxng", path: web::SEARXNG, max_query_chars: 400 },
    Subject { name: "duckduckgo", path: web::DUCKDUCKGO, max_query_chars: 499 },
    Subject { name: "wikipedia", path: web::WIKIPEDIA, max_query_chars: 300 },
];

const PASSWORD: &str = "hunter2";

/// One provider, with credentials in its URL, and a web of its own.
struct Trial {
    subject: &'static Subject,
    web: FakeWeb,
    provider: Arc<dyn SearchProvider>,
}

fn provider(subject: &Subject, base: &str) -> Arc<dyn SearchProvider> {
    let Subject { name, path, .. } = subject;
    let url = format!("{}{path}?token={PASSWORD}", base.replace("//", &format!("//me:{PASSWORD}@")));
    let settings: SearchSettings =
        toml::from_str(&format!("providers = [\"{name}\"]\n{name}.url = \"{url}\"")).expect("valid settings");
    Search::new(&settings).expect("a known provider").providers()[0].clone()
}

/// Runs `case` on every provider at once.
async fn for_each(case: impl AsyncFn(Trial)) {
    let trials = SUBJECTS.iter().map(|subject| {
        let web = FakeWeb::start();
        web.page("/wiki/Heron", "Heron", &["A heron wades."]);
        web.page("/wiki/Grey_heron", "Grey heron", &["The grey heron eats fish &\n<frogs>."]);
        case(Trial { subject, provider: provider(subject, &web.url("")), web })
    });
    join_all(trials).await;
}

impl Trial {
    /// The error that `fault` leads to, which must name the provider and keep its secret.
    async fn failure(&self, fault: Fault) -> Error {
        self.web.fault(self.subject.path, fault);
        let error = self.provider.search("heron").await.expect_err(self.subject.name);
        assert!(error.message.starts_with(self.subject.name) && !error.hint.is_empty(), "{error:?}");
        assert!(!format!("{error:?}").contains(PASSWORD), "{error:?}");
        error
    }

    fn requests(&self) -> usize {
        self.web.requests().len()
    }
}

#[tokio::test]
async fn hits_are_ranked_canonical_and_plain() {
    for_each(async |trial| {
        let hits = trial.provider.search("grey heron").await.unwrap();
        let urls: Vec<_> = hits.iter().map(|hit| hit.url.clone()).collect();
        assert_eq!(urls, ["/wiki/Grey_heron", "/wiki/Heron"].map(|path| trial.web.url(path)), "{}", trial.subject.name);
        assert_eq!((&*hits[0].title, &*hits[0].snippet), ("Grey heron", "The grey heron eats fish & <frogs>."));
    })
    .await;
}

#[tokio::test]
async fn finding_nothing_is_not_an_error() {
    for_each(async |trial| assert_eq!(trial.provider.search("zebra").await, Ok(vec![]))).await;
}

#[tokio::test]
async fn a_query_without_words_is_never_sent() {
    for_each(async |trial| {
        for query in ["", " \n", "!! ?"] {
            assert_eq!(trial.provider.search(query).await.unwrap_err().code, ErrorCode::InvalidInput);
        }
        assert_eq!(trial.requests(), 0);
    })
    .await;
}

#[tokio::test]
async fn a_query_is_sent_as_text_within_the_limit() {
    for_each(async |trial| {
        trial.provider.search("!!g :fr intitle:heron -\"grey\" a&b=c").await.unwrap();
        assert!(!trial.provider.search(&"héron heron ".repeat(150)).await.unwrap().is_empty());
        let sent = trial.web.queries();
        assert_eq!(sent[0], "g fr intitle heron grey a&b=c");
        let limit = trial.subject.max_query_chars;
        assert!((limit - 6..=limit).contains(&sent[1].chars().count()));
    })
    .await;
}

#[tokio::test]
async fn credentials_are_sent_but_never_shown() {
    for_each(async |trial| {
        trial.provider.search("heron").await.unwrap();
        let request = &trial.web.requests()[0];
        assert_eq!(request.header("authorization"), Some("Basic bWU6aHVudGVyMg=="));
        assert_eq!(request.param("token"), Some(PASSWORD));
        assert_eq!(trial.provider.name(), trial.subject.name);
        assert_eq!(trial.provider.endpoint(), trial.web.url(trial.subject.path));
        assert!(!format!("{:?}", trial.provider).contains(PASSWORD));
    })
    .await;
}

#[tokio::test]
async fn a_bad_key_is_not_tried_again() {
    for_each(async |trial| {
        assert_eq!(trial.failure(Fault::Status(401)).await.code, ErrorCode::MissingCredentials);
        assert_eq!(trial.requests(), 1);
    })
    .await;
}

#[tokio::test]
async fn an_outage_is_an_error_after_a_few_attempts() {
    for_each(async |trial| {
        assert_eq!(trial.failure(Fault::Status(500)).await.code, ErrorCode::ProviderUnavailable);
        assert!((2..=3).contains(&trial.requests()));
        let error = provider(trial.subject, &hanging_up()).search("heron").await.unwrap_err();
        assert_eq!(error.code, ErrorCode::ProviderUnavailable);
        assert!(error.message.starts_with(trial.subject.name) && !error.message.contains(PASSWORD), "{error}");
    })
    .await;
}

#[tokio::test]
async fn a_passing_fault_is_ridden_out() {
    for fault in [Fault::Status(503), Fault::reply(429, &[("retry-after", "0.3")], "")] {
        for_each(async |trial| {
            trial.web.fault(trial.subject.path, fault.clone().times(1));
            assert_eq!(trial.provider.search("heron").await.unwrap().len(), 2);
        })
        .await;
    }
}

#[tokio::test]
async fn a_long_retry_after_is_honoured_without_waiting() {
    for_each(async |trial| {
        for _ in 0..2 {
            let error = trial.failure(Fault::reply(429, &[("retry-after", "600")], "")).await;
            assert_eq!(error.code, ErrorCode::RateLimited);
        }
        assert_eq!(trial.requests(), 1);
    })
    .await;
}

#[tokio::test]
async fn a_service_that_rejects_concurrent_requests_still_answers_them_all() {
    for_each(async |trial| {
        trial.web.fault(trial.subject.path, Fault::OneAtATime(Duration::from_millis(100)));
        for outcome in join_all((0..4).map(|_| trial.provider.search("heron"))).await {
            assert_eq!(outcome.unwrap().len(), 2);
        }
    })
    .await;
}

#[tokio::test]
async fn a_reply_in_another_format_is_never_an_empty_result() {
    for body in ["", "{}", "{\"results\": [", "<html><p>Sign in to this network.</p></html>"] {
        for_each(async |trial| {
            assert_says(&trial.failure(Fault::Body(body.to_owned())).await.message, "not in its format");
        })
        .await;
    }
}

#[tokio::test]
async fn an_oversized_reply_is_refused() {
    for_each(async |trial| {
        assert_says(&trial.failure(Fault::Body(" ".repeat(9 << 20))).await.message, "8 MiB limit");
    })
    .await;
}

#[tokio::test]
async fn a_redirect_to_another_site_is_not_followed() {
    for_each(async |trial| {
        let elsewhere = FakeWeb::start();
        assert_says(&trial.failure(Fault::Redirect(elsewhere.url("/"))).await.message, "302");
        assert!(elsewhere.requests().is_empty());
    })
    .await;
}

#[tokio::test]
async fn silence_ends_at_a_deadline() {
    for_each(async |trial| assert_eq!(trial.failure(Fault::Hang).await.code, ErrorCode::ProviderTimeout)).await;
}
