//! The contract of `SearchProvider`. A provider joins it with a row in `subjects.rs`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use researchx_core::{Error, ErrorCode};
use researchx_sources::{Filters, Query, Search, SearchProvider, SearchSettings};
use researchx_testkit::web::{self, FakePaper, FakeWeb, Fault, KEY};

use self::subjects::{SUBJECTS, Subject};
use crate::{assert_says, hanging_up, keyed, on_web, urls};

mod subjects;

const PASSWORD: &str = "hunter2";

/// One provider, with its key, credentials in its URL and a web of its own.
struct Trial {
    subject: &'static Subject,
    web: FakeWeb,
    search: Search,
    provider: Arc<dyn SearchProvider>,
    /// What a search for "grey heron" should find.
    herons: [String; 2],
}

fn settings(subject: &Subject, base: &str) -> SearchSettings {
    let Subject { name, path, .. } = subject;
    let url = format!("{}{path}?token={PASSWORD}", base.replace("//", &format!("//me:{PASSWORD}@")));
    let links = format!("doi_resolver = '{base}{}'", web::DOI_RESOLVER);
    toml::from_str(&format!("providers = ['{name}']\n{name}.url = '{url}'\ngoogle.engine = 'e'\n{links}")).unwrap()
}

/// Publishes the `number`th source, of the sort that `subject` finds, and returns its address.
fn publish(subject: &Subject, web: &FakeWeb, number: usize, title: &str, text: &str, date: &str) -> String {
    if subject.finds_papers {
        let paper = FakePaper::new(&format!("10.1234/{number}"), title, text).published(date).full_text(&["More."]);
        let link = web.paper(paper.on_arxiv(&format!("2401.{number:05}")).on_pubmed(&number.to_string()));
        return if subject.name == "arxiv" { format!("https://arxiv.org/abs/2401.{number:05}") } else { link };
    }
    let path = format!("/wiki/{}", title.replace(' ', "_"));
    let url = web.page(&path, title, &[text]);
    web.date(&path, date);
    url
}

/// Runs `case` on every provider at once.
async fn for_each(case: impl AsyncFn(Trial)) {
    let trials = SUBJECTS.iter().map(|subject| {
        let web = FakeWeb::start();
        let second = publish(subject, &web, 1, "Heron", "A heron wades.", "2020-06-01");
        let first = publish(subject, &web, 2, "Grey heron", "The grey heron eats fish &\n<frogs>.", "2024-03-09");
        let search = keyed(&settings(subject, &web.url("")), KEY);
        case(Trial { subject, provider: search.providers()[0].clone(), search, web, herons: [first, second] })
    });
    join_all(trials).await;
}

impl Trial {
    /// The error that `fault` leads to, which must name the provider and keep its secret.
    async fn failure(&self, fault: Fault) -> Error {
        self.web.fault(self.subject.path, fault);
        let error = self.provider.search("heron").await.expect_err(self.subject.name);
        assert!(error.message.starts_with(self.subject.name) && !error.hint.is_empty(), "{error:?}");
        assert!([PASSWORD, KEY].iter().all(|secret| !format!("{error:?}").contains(secret)), "{error:?}");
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
        assert_eq!(urls, trial.herons, "{}", trial.subject.name);
        assert_eq!(hits[0].published.as_deref(), trial.subject.gives_dates.then_some("2024-03-09"));
        assert_eq!(hits[0].paper.is_some(), trial.subject.finds_papers);
        assert_eq!((&*hits[0].title, &*hits[0].snippet), ("Grey heron", "The grey heron eats fish & <frogs>."));
    })
    .await;
}

#[tokio::test]
async fn a_deep_search_reads_on_while_there_are_pages() {
    for_each(async |trial| {
        for number in 10..115 {
            publish(trial.subject, &trial.web, number, &format!("Egret {number}"), "White.", "2024-01-01");
        }
        let searched = trial.search.find(&Query { limit: 102, ..on_web("egret") }).await.unwrap();
        assert_eq!((searched.hits.len(), searched.duplicates), (trial.subject.reach, 0), "{}", trial.subject.name);
        assert!(searched.hits.iter().zip(10..).all(|(hit, number)| hit.title == format!("Egret {number}")));
    })
    .await;
}

#[tokio::test]
async fn a_hit_may_lack_all_but_its_address() {
    for_each(async |trial| {
        let (route, body) = trial.subject.sparse;
        trial.web.fault(&format!("{}{route}", trial.subject.path), Fault::Body(body.to_owned()));
        let searched = trial.search.find(&on_web("heron")).await.expect(trial.subject.name);
        assert_eq!(searched.hits.len(), 1, "{}", trial.subject.name);
        assert!(searched.hits[0].snippet.is_empty() && searched.hits[0].published.is_none());
    })
    .await;
}

/// The fakes ignore every filter.
#[tokio::test]
async fn filters_hold_whether_or_not_the_provider_heeds_them() {
    for_each(async |trial| {
        let filtered = async |filters| trial.search.find(&Query { filters, ..on_web("grey heron") }).await.unwrap();
        let recent = filtered(Filters { recency: "2023-01-01..".parse().unwrap(), ..Filters::default() }).await;
        assert_eq!(urls(&recent), trial.herons[..if trial.subject.gives_dates { 1 } else { 2 }]);
        let denying = filtered(Filters { deny: vec!["127.0.0.1".into(), "arxiv.org".into()], ..Filters::default() });
        assert_eq!(denying.await.counts, [(trial.subject.name.to_owned(), 0)]);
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
        trial.provider.search("!!g :fr intitle:heron -\"grey\" OR x[mh] a&b=c").await.unwrap();
        assert_eq!(trial.web.queries()[0], trial.subject.commands_become, "{}", trial.subject.name);
        let long: String = (0..200).map(|number| format!("heron héron{number} ")).collect();
        assert!(!trial.provider.search(&long).await.unwrap().is_empty());
        assert!(trial.web.queries().iter().all(|sent| sent.chars().count() <= trial.subject.max_query_chars));
    })
    .await;
}

#[tokio::test]
async fn a_query_is_cut_only_past_its_most_characters() {
    for_each(async |trial| {
        let Subject { name, max_query_chars: most, .. } = *trial.subject;
        for length in [most, most + 1] {
            trial.provider.search(&"é".repeat(length)).await.unwrap();
            assert_eq!(trial.web.queries().pop().unwrap().matches('é').count(), most, "{name}");
        }
    })
    .await;
}

#[tokio::test]
async fn credentials_are_sent_but_never_shown() {
    for_each(async |trial| {
        trial.provider.search("heron").await.unwrap();
        let request = &trial.web.requests()[0];
        let authorization = request.header("authorization").unwrap();
        assert!(authorization == "Basic bWU6aHVudGVyMg==" || authorization == format!("Bearer {KEY}"));
        assert_eq!(request.param("token"), Some(PASSWORD));
        assert_eq!(trial.provider.name(), trial.subject.name);
        assert_eq!(trial.provider.endpoint(), trial.web.url(trial.subject.path));
        assert!([PASSWORD, KEY].iter().all(|secret| !format!("{:?}", trial.search).contains(secret)));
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
async fn a_wrong_key_names_its_secret_and_never_itself() {
    for_each(async |trial| {
        let settings = settings(trial.subject, &trial.web.url(""));
        assert_eq!(settings.secret_names(), Vec::from_iter(trial.subject.secret));
        let Some(secret) = trial.subject.secret else { return };
        for wrong in ["wrong-key", "wrong-key\nHost: x"] {
            let error = keyed(&settings, wrong).find(&on_web("heron")).await.unwrap_err();
            assert_eq!(error.code, ErrorCode::MissingCredentials, "{error}");
            assert!(error.hint.contains(secret) && !format!("{error:?}").contains("wrong-key"), "{error:?}");
        }
        assert_eq!(trial.requests(), 1);
        assert!(keyed(&settings, &format!(" {KEY}\r\n")).find(&on_web("heron")).await.is_ok());
    })
    .await;
}

#[tokio::test]
async fn a_missing_key_fails_only_searches_and_only_where_one_is_needed() {
    for_each(async |trial| {
        let outcome = keyed(&settings(trial.subject, &trial.web.url("")), " ").find(&on_web("heron")).await;
        assert_eq!(outcome.is_err(), trial.subject.needs_key, "{}", trial.subject.name);
        if let Err(error) = outcome {
            assert_eq!((error.code, trial.requests()), (ErrorCode::MissingCredentials, 0));
            assert_says(&error.message, trial.subject.secret.unwrap());
        }
    })
    .await;
}

#[tokio::test]
async fn a_spent_quota_is_named_and_not_asked_again() {
    for_each(async |trial| {
        let Some((status, body)) = trial.subject.spent else { return };
        for _ in 0..2 {
            let error = trial.failure(Fault::reply(status, &[], body)).await;
            assert_eq!(error.code, ErrorCode::LimitExceeded);
            assert_says(&error.message, "out of quota");
        }
        assert_eq!(trial.requests(), 1);
    })
    .await;
}

#[tokio::test]
async fn an_outage_is_an_error_after_a_few_attempts() {
    for_each(async |trial| {
        assert_eq!(trial.failure(Fault::Status(500)).await.code, ErrorCode::ProviderUnavailable);
        assert_eq!(trial.requests(), trial.subject.attempts, "{}", trial.subject.name);
        let error = keyed(&settings(trial.subject, &hanging_up()), KEY).find(&on_web("heron")).await.unwrap_err();
        assert_eq!(error.code, ErrorCode::ProviderUnavailable);
        assert!(error.message.starts_with(trial.subject.name) && !error.message.contains(PASSWORD), "{error}");
        assert!(!error.message.contains(KEY), "{error}");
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
        let error = trial.failure(Fault::reply(429, &[("retry-after", "600")], "")).await;
        assert_eq!(error.code, ErrorCode::RateLimited);
        let another_run = keyed(&settings(trial.subject, &trial.web.url("")), KEY);
        assert_says(&another_run.find(&on_web("heron")).await.unwrap_err().message, "left alone");
        assert_eq!(trial.requests(), 1);
    })
    .await;
}

#[tokio::test]
async fn only_so_many_requests_are_open_at_once() {
    for_each(async |trial| {
        let Subject { name, path, at_once, .. } = *trial.subject;
        trial.web.fault(path, Fault::Hang);
        let arrivals = async {
            while trial.requests() < at_once {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            // By then no rate would hold back one more.
            tokio::time::sleep(Duration::from_millis(3500)).await;
        };
        tokio::select! {
            _ = join_all((0..=at_once).map(|_| trial.provider.search("heron"))) => panic!("{name} opened too few"),
            () = arrivals => assert_eq!(trial.requests(), at_once, "{name}"),
        }
    })
    .await;
}

#[tokio::test]
async fn a_request_past_the_rate_is_put_off_or_refused() {
    for_each(async |trial| {
        let (Subject { name, rate: (requests, seconds), .. }, start) = (trial.subject, Instant::now());
        while trial.requests() < *requests {
            trial.provider.search("zebra").await.unwrap();
        }
        match trial.provider.search("zebra").await {
            Ok(_) => assert!(start.elapsed() >= Duration::from_secs(*seconds), "{name}"),
            Err(error) => assert_says(&error.message, &format!("takes {requests} requests in {seconds} s")),
        }
    })
    .await;
}

#[tokio::test]
async fn a_service_that_rejects_concurrent_requests_still_answers_them_all() {
    for_each(async |trial| {
        trial.web.fault(trial.subject.path, Fault::OneAtATime(Duration::from_millis(100)));
        for outcome in join_all((0..3).map(|_| trial.provider.search("heron"))).await {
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
    for_each(async |trial| {
        let error = trial.failure(Fault::Hang).await;
        assert_eq!(error.code, ErrorCode::ProviderTimeout);
        assert_says(&error.message, &format!("within the {} s limit", trial.subject.deadline_seconds));
    })
    .await;
}
