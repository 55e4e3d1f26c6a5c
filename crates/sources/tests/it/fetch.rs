//! Reading one page: what comes back, and each way in which nothing does.

use std::io::Write;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use researchx_sources::FetchFailure::{Blocked, Failed, Gone, Refused, TimedOut, TooLarge};
use researchx_sources::{FetchSettings, Fetched, Fetcher, Validators};
use researchx_testkit::web::{FakeWeb, Fault};

use crate::{assert_says, config, fetcher, hanging_up, read, redirect};

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("writing to memory")
}

#[tokio::test]
async fn bytes_arrive_untouched_whatever_they_are_labelled() {
    let web = FakeWeb::start();
    let url = web.raw("/get?id=7", "application/octet-stream", b"%PDF-1.7\xff\x00".as_slice(), "paper");
    let page = read(&fetcher(&web), &format!("{}#page=2", url.replace("//", "//me:secret@"))).await.unwrap();
    assert_eq!((page.url.as_str(), page.body.as_slice()), (url.as_str(), b"%PDF-1.7\xff\x00".as_slice()));
    assert_eq!(page.content_type.as_deref(), Some("application/octet-stream"));
    assert!(web.requests().iter().all(|request| request.header("authorization").is_none()));
}

#[tokio::test]
async fn a_page_is_revalidated_until_it_changes() {
    let web = FakeWeb::start();
    let (fetcher, url) = (fetcher(&web), web.page("/a", "A", &["One."]));
    let known = read(&fetcher, &url).await.unwrap().validators;
    assert_eq!(fetcher.fetch(&url, &known).await, Ok(Fetched::NotModified));
    web.page("/a", "A", &["Two."]);
    assert!(matches!(fetcher.fetch(&url, &known).await, Ok(Fetched::Page(page)) if page.validators != known));
}

#[tokio::test]
async fn a_date_is_not_offered_to_the_target_of_a_redirect() {
    let web = FakeWeb::start();
    web.fault("/old", Fault::Redirect(web.page("/new", "New", &[])));
    let known = Validators { etag: None, last_modified: Some("Wed, 21 Oct 2015 07:28:00 GMT".to_owned()) };
    fetcher(&web).fetch(&web.url("/old"), &known).await.unwrap();
    let dated = web.requests().into_iter().filter(|request| request.header("if-modified-since").is_some());
    assert_eq!(dated.map(|request| request.path).collect::<Vec<_>>(), ["/old"]);
}

#[tokio::test]
async fn freshness_comes_from_the_cache_headers() {
    let web = FakeWeb::start();
    for (headers, seconds) in [
        (&[("cache-control", "public, Max-Age=600"), ("age", "100")][..], Some(500)),
        (&[("cache-control", "max-age=600"), ("cache-control", "no-cache")], Some(0)),
        (&[("cache-control", "max-age=soon")], Some(0)),
        (&[("cache-control", "s-maxage=600")], None),
    ] {
        web.fault("/a", Fault::reply(200, headers, "Text."));
        let page = read(&fetcher(&web), &web.url("/a")).await.unwrap();
        assert_eq!(page.fresh_for, seconds.map(Duration::from_secs), "{headers:?}");
    }
}

#[tokio::test]
async fn redirects_are_followed_up_to_a_limit() {
    let web = FakeWeb::start();
    let end = web.page("/docs/end", "End", &[]);
    web.fault("/start", Fault::reply(301, &[("location", "/docs/middle")], ""));
    web.fault("/docs/middle", Fault::reply(308, &[("location", "end#top")], ""));
    assert_eq!(read(&fetcher(&web), &web.url("/start")).await.unwrap().url.as_str(), end);

    redirect(&web, "/far", 10, &end);
    assert_eq!(read(&fetcher(&web), &web.url("/far")).await.unwrap().url.as_str(), end);
    redirect(&web, "/far", 11, &end);
    assert_says(&read(&fetcher(&web), &web.url("/far")).await.unwrap_err().reason, "limit of 10 redirects");

    web.fault("/loop", Fault::Redirect("/loop".to_owned()));
    assert_says(&read(&fetcher(&web), &web.url("/loop")).await.unwrap_err().reason, "limit of 10 redirects");
    assert_eq!(web.hits("/loop"), 11);
}

#[tokio::test]
async fn an_address_is_fetched_up_to_its_length() {
    let web = FakeWeb::start();
    let page = |bytes: usize| web.page(&format!("/{}", "a".repeat(bytes - web.url("/").len())), "A", &[]);
    let error = read(&fetcher(&web), &page(8193)).await.unwrap_err();
    assert_eq!((error.kind, web.requests().len()), (Refused, 0));
    assert_says(&error.reason, "limit of 8192 bytes");
    read(&fetcher(&web), &page(8192)).await.unwrap();
}

#[tokio::test]
async fn compressed_pages_are_decoded() {
    // One stored block of five bytes, then an empty last block.
    let brotli = b"\x40\x00\x10Text.\x03".to_vec();
    let web = FakeWeb::start();
    for (encoding, body) in [("gzip", gzipped(b"Text.")), ("br", brotli)] {
        web.fault("/a", Fault::reply(200, &[("content-encoding", encoding)], body));
        assert_eq!(read(&fetcher(&web), &web.url("/a")).await.unwrap().body, b"Text.", "{encoding}");
    }
}

#[tokio::test]
async fn the_size_limit_counts_bytes_after_decompression() {
    let web = FakeWeb::start();
    let fetcher = Fetcher::new(FetchSettings { max_bytes: 10_000, ..config(&web).fetch });
    web.fault("/packed", Fault::reply(200, &[("content-encoding", "gzip")], gzipped(&[b'a'; 10_001])));
    for url in [web.url("/packed"), web.raw("/plain", "text/plain", [b'a'; 10_001], "")] {
        let error = read(&fetcher, &url).await.unwrap_err();
        assert_eq!(error.kind, TooLarge);
        assert_says(&error.reason, "10000 bytes (fetch.max_bytes)");
    }
    assert!(read(&fetcher, &web.raw("/exact", "text/plain", [b'a'; 10_000], "")).await.is_ok());
}

#[tokio::test]
async fn each_failure_has_its_kind_and_a_reason() {
    let web = FakeWeb::start();
    let half = gzipped(b"A page that stops half way.")[..20].to_vec();
    for (fault, kind, reason) in [
        (Fault::Status(404), Gone, "404"),
        (Fault::Status(410), Gone, "410"),
        (Fault::Status(401), Blocked, "401"),
        (Fault::Status(403), Blocked, "403"),
        (Fault::Status(429), Blocked, "429"),
        (Fault::Status(500), Failed, "500"),
        (Fault::Status(206), Failed, "206"),
        (Fault::Status(304), Failed, "304"),
        (Fault::Status(302), Failed, "no valid address"),
        (Fault::reply(503, &[("cf-mitigated", "challenge")], ""), Blocked, "bot check"),
        (Fault::Body("<title>Just a moment...</title><script></script>".to_owned()), Blocked, "bot check"),
        (Fault::reply(200, &[("content-encoding", "gzip")], half), Failed, "cut short"),
        (Fault::reply(200, &[("content-encoding", "zstd")], "?"), Failed, "zstd"),
    ] {
        web.fault("/a", fault);
        let error = read(&fetcher(&web), &web.url("/a")).await.unwrap_err();
        assert_eq!(error.kind, kind, "{error}");
        assert_says(&error.reason, reason);
    }
    assert!(read(&fetcher(&web), &web.page("/essay", "Just a moment", &["On waiting."])).await.is_ok());
}

#[tokio::test]
async fn a_site_that_hangs_up_is_not_gone() {
    let error = read(&fetcher(&FakeWeb::start()), &hanging_up()).await.unwrap_err();
    assert_eq!(error.kind, Failed, "{error}");
}

#[tokio::test]
async fn one_deadline_covers_silence_dripping_and_slow_redirects() {
    let web = FakeWeb::start();
    let fetcher = Fetcher::new(FetchSettings { timeout_seconds: 3, ..config(&web).fetch });
    web.fault("/hung", Fault::Hang);
    web.fault("/dripping", Fault::Drip);
    // Either part fits the deadline alone.
    let slow = FakeWeb::start();
    slow.fault("/robots.txt", Fault::Delay(Duration::from_millis(500)));
    slow.fault("/a", Fault::Delay(Duration::from_millis(2600)));
    web.fault("/moved", Fault::Redirect(slow.page("/a", "A", &[])));
    let urls = ["/hung", "/dripping", "/moved"].map(|path| web.url(path));
    for outcome in futures::future::join_all(urls.iter().map(|url| read(&fetcher, url))).await {
        let error = outcome.unwrap_err();
        assert_eq!(error.kind, TimedOut);
        assert_says(&error.reason, "no answer within the 3 s limit (fetch.timeout_seconds)");
    }
}
