//! The address guard, aimed at the tests' own servers.

use researchx_sources::FetchFailure::Refused;
use researchx_sources::{FetchSettings, Fetcher};
use researchx_testkit::web::{FakeWeb, Fault};

use crate::{assert_says, fetcher, read};

#[tokio::test]
async fn a_private_address_gets_no_request_of_any_kind() {
    let web = FakeWeb::start();
    let (fetcher, url) = (Fetcher::new(FetchSettings::default()), web.page("/a", "A", &[]));
    for host in ["127.0.0.1", "2130706433", "[::ffff:127.0.0.1]", "localhost"] {
        let error = read(&fetcher, &url.replace("127.0.0.1", host)).await.unwrap_err();
        assert_eq!(error.kind, Refused, "{host}: {error}");
        assert_says(&error.reason, "loopback address, and fetch.allow_private does not list it");
    }
    assert!(web.requests().is_empty());
}

#[tokio::test]
async fn a_listed_address_is_reached_by_name_too() {
    let web = FakeWeb::start();
    let fetcher = Fetcher::new(toml::from_str(r#"allow_private = ["127.0.0.1"]"#).unwrap());
    assert!(read(&fetcher, &web.page("/a", "A", &[]).replace("127.0.0.1", "localhost")).await.is_ok());
    let mistake = toml::from_str::<FetchSettings>(r#"allow_private = ["localhost"]"#).unwrap_err();
    assert_says(mistake.message(), "a network such as");
}

#[tokio::test]
async fn only_web_addresses_are_fetched_even_after_a_redirect() {
    let web = FakeWeb::start();
    web.fault("/away", Fault::Redirect(web.url("/a").replace("http", "ftp")));
    for url in ["file:///notes.md", "data:text/plain,hi", "notes", &web.url("/away"), &web.url(&"/a".repeat(5000))] {
        assert_eq!(read(&fetcher(&web), url).await.unwrap_err().kind, Refused);
    }
}

/// Listing only the IPv4-mapped spelling of loopback makes one of our servers reachable and the other not.
#[tokio::test]
async fn a_redirect_is_guarded_like_the_first_request() {
    let (outer, inner) = (FakeWeb::start(), FakeWeb::start());
    let allow_private = vec!["::ffff:127.0.0.1/128".parse().unwrap()];
    let settings = FetchSettings { allow_private, ..FetchSettings::default() };
    let start = outer.url("/away").replace("127.0.0.1", "[::ffff:127.0.0.1]");
    for target in [inner.url("/a"), inner.url("/a").replace("127.0.0.1", "localhost")] {
        for path in ["/away", "/robots.txt"] {
            outer.fault(path, Fault::Redirect(target.clone()));
            let error = read(&Fetcher::new(settings.clone()), &start).await.unwrap_err();
            assert_says(&error.reason, "fetch.allow_private");
            outer.heal(path);
        }
    }
    assert_eq!((outer.hits("/away"), inner.requests().len()), (2, 0));
}
