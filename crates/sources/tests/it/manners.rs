//! How the fetcher treats a site: robots.txt, pacing and requests for a rest.

use std::num::NonZeroU8;
use std::time::Duration;

use futures::future::join_all;
use researchx_sources::FetchFailure::{Blocked, TimedOut};
use researchx_sources::{FetchSettings, Fetcher};
use researchx_testkit::web::{FakeWeb, Fault};

use crate::{assert_says, config, fetcher, read, redirect};

#[tokio::test]
async fn robots_txt_is_obeyed_on_every_hop() {
    let (web, other) = (FakeWeb::start(), FakeWeb::start());
    let rules = "User-agent: *\nDisallow: /\n\nUser-agent: researchx\nDisallow: /drafts\nAllow: /drafts/open\n";
    web.fault("/robots.txt", Fault::Body(rules.to_owned()));
    let fetcher = fetcher(&web);
    assert!(read(&fetcher, &web.page("/drafts/open", "A", &[])).await.is_ok());
    let closed = web.page("/drafts/closed", "B", &[]);
    other.fault("/away", Fault::Redirect(closed.clone()));
    for url in [closed, other.url("/away")] {
        let error = read(&fetcher, &url).await.unwrap_err();
        assert_eq!(error.kind, Blocked);
        assert_says(&error.reason, "robots.txt disallows");
    }
    assert_eq!(web.hits("/drafts/closed"), 0);
}

#[tokio::test]
async fn robots_txt_is_requested_once_for_many_pages() {
    let web = FakeWeb::start();
    web.fault("/robots.txt", Fault::Delay(Duration::from_millis(100)));
    let (fetcher, url) = (fetcher(&web), web.page("/a", "A", &[]));
    assert!(join_all((0..10).map(|_| read(&fetcher, &url))).await.iter().all(Result::is_ok));
    assert_eq!((web.hits("/robots.txt"), web.hits("/a")), (1, 10));
}

#[tokio::test]
async fn a_missing_robots_txt_allows_all_and_a_failing_one_nothing() {
    let web = FakeWeb::start();
    let url = web.page("/a", "A", &[]);
    for (fault, expected) in [
        (Fault::Status(404), Ok(())),
        (Fault::Status(403), Ok(())),
        (Fault::Redirect("/robots.txt".to_owned()), Ok(())),
        (Fault::reply(200, &[], b"\xff\x00<html>".as_slice()), Ok(())),
        (Fault::Status(429), Err(Blocked)),
        (Fault::Status(503), Err(Blocked)),
        (Fault::Redirect(web.raw("/rules", "text/plain", "User-agent: *\nDisallow: /", "")), Err(Blocked)),
    ] {
        web.fault("/robots.txt", fault.clone());
        assert_eq!(read(&fetcher(&web), &url).await.map(drop).map_err(|error| error.kind), expected, "{fault:?}");
    }
}

#[tokio::test]
async fn robots_txt_is_read_up_to_its_size() {
    let (web, start, end) = (FakeWeb::start(), "User-agent: *\n#", "\nDisallow: /a");
    let url = web.page("/a", "A", &[]);
    for (bytes, expected) in [(500 << 10, Err(Blocked)), ((500 << 10) + 1, Ok(()))] {
        web.fault("/robots.txt", Fault::Body([start, &"-".repeat(bytes - start.len() - end.len()), end].concat()));
        assert_eq!(read(&fetcher(&web), &url).await.map(drop).map_err(|error| error.kind), expected, "{bytes}");
    }
}

#[tokio::test]
async fn robots_txt_is_followed_through_five_redirects() {
    let web = FakeWeb::start();
    let (url, rules) = (web.page("/a", "A", &[]), web.raw("/rules", "text/plain", "User-agent: *\nDisallow: /", ""));
    for (redirects, expected) in [(5, Err(Blocked)), (6, Ok(()))] {
        redirect(&web, "/robots.txt", redirects, &rules);
        assert_eq!(read(&fetcher(&web), &url).await.map(drop).map_err(|error| error.kind), expected, "{redirects}");
    }
}

#[tokio::test]
async fn a_hung_robots_txt_costs_half_a_deadline_once() {
    let web = FakeWeb::start();
    web.fault("/robots.txt", Fault::Hang);
    let fetcher = Fetcher::new(FetchSettings { timeout_seconds: 3, ..config(&web).fetch });
    for path in ["/a", "/b"] {
        let error = read(&fetcher, &web.url(path)).await.unwrap_err();
        assert_eq!(error.kind, TimedOut);
        assert_says(&error.reason, "robots.txt within the 1.5 s limit");
    }
    assert_eq!(web.requests().len(), 1);
}

#[tokio::test]
async fn waiting_for_a_turn_is_not_charged_to_the_deadline() {
    let web = FakeWeb::start();
    web.fault("/a", Fault::OneAtATime(Duration::from_millis(400)));
    let fetcher = Fetcher::new(FetchSettings { timeout_seconds: 3, per_host: NonZeroU8::MIN, ..config(&web).fetch });
    let url = web.page("/a", "A", &[]);
    for outcome in join_all((0..9).map(|_| read(&fetcher, &url))).await {
        outcome.unwrap();
    }
}

#[tokio::test]
async fn a_turn_is_waited_for_only_if_it_comes_within_thirty_seconds() {
    let web = FakeWeb::start();
    let url = web.page("/a", "A", &[]);
    let after_one_page = async |interval_ms| {
        let fetcher = Fetcher::new(FetchSettings { per_host: NonZeroU8::MIN, interval_ms, ..config(&web).fetch });
        read(&fetcher, &url).await.unwrap();
        fetcher
    };
    let near = after_one_page(30_000).await;
    assert!(tokio::time::timeout(Duration::from_millis(200), read(&near, &url)).await.is_err());
    let error = read(&after_one_page(40_000).await, &url).await.unwrap_err();
    assert_eq!(error.kind, TimedOut);
    assert_says(&error.reason, "no turn at this site within the 30 s limit");
}

#[tokio::test]
async fn a_hung_page_holds_up_no_other_and_frees_its_turn_when_dropped() {
    let web = FakeWeb::start();
    web.fault("/hung", Fault::Hang);
    let per_host = NonZeroU8::new(2).unwrap();
    let fetcher = Fetcher::new(FetchSettings { per_host, timeout_seconds: 600, ..config(&web).fetch });
    let (hung, url) = (web.url("/hung"), web.page("/a", "A", &[]));
    for round in 1..=3 {
        let beside = async {
            while web.hits("/hung") < round {
                tokio::time::sleep(Duration::from_millis(5)).await;
            }
            read(&fetcher, &url).await
        };
        tokio::select! {
            outcome = read(&fetcher, &hung) => panic!("the hung page ended with {outcome:?}"),
            outcome = beside => assert!(outcome.is_ok()),
        }
    }
}

#[tokio::test]
async fn a_short_rest_is_waited_out_and_a_long_one_spares_the_site() {
    let web = FakeWeb::start();
    let (fetcher, url) = (fetcher(&web), web.page("/a", "A", &[]));
    web.fault("/a", Fault::reply(429, &[("retry-after", "0")], "").times(1));
    assert!(read(&fetcher, &url).await.is_ok());

    web.fault("/a", Fault::reply(429, &[("retry-after", "120")], ""));
    assert_eq!(read(&fetcher, &url).await.unwrap_err().kind, Blocked);
    assert_says(&read(&fetcher, &web.url("/b")).await.unwrap_err().reason, "asked to be left alone");
    assert_eq!((web.hits("/a"), web.hits("/b")), (3, 0));
}

#[tokio::test]
async fn the_user_agent_says_who_is_asking() {
    let web = FakeWeb::start();
    let fetcher = Fetcher::new(FetchSettings { contact: Some("me@example.org\n".to_owned()), ..config(&web).fetch });
    read(&fetcher, &web.page("/a", "A", &[])).await.unwrap();
    let expected = format!("ResearchX/{} (me@example.org)", env!("CARGO_PKG_VERSION"));
    assert!(web.requests().iter().all(|request| request.header("user-agent") == Some(&expected)));
}
