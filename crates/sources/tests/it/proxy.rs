//! The proxy that the environment names. The fetcher's routes are tested beside its transport.

use std::process::Command;

use researchx_sources::{Search, SearchSettings};
use researchx_testkit::web::{FakeWeb, SEARXNG};

use crate::{config, fetcher, read};

/// The environment cannot be changed safely inside a test, so this one runs itself again with a proxy set.
#[tokio::test]
async fn a_distant_service_is_reached_through_the_proxy_and_loopback_never_is() {
    const NAME: &str = "proxy::a_distant_service_is_reached_through_the_proxy_and_loopback_never_is";
    const IS_CHILD: &str = "RESEARCHX_TEST_BEHIND_PROXY";
    let web = FakeWeb::start();
    let url = web.page("/a", "Heron", &[]);
    if std::env::var_os(IS_CHILD).is_none() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--exact", NAME]).env(IS_CHILD, "1").env_remove("NO_PROXY").env_remove("no_proxy");
        let output = child.env("HTTP_PROXY", web.url("")).env("http_proxy", web.url("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        let [request] = &web.requests()[..] else { panic!("{:?}", web.requests()) };
        assert_eq!((&*request.path, request.header("host")), (SEARXNG, Some("searx.example")));
        return;
    }
    assert!(read(&fetcher(&web), &url).await.is_ok());
    let distant: SearchSettings = toml::from_str(r#"searxng.url = "http://searx.example""#).unwrap();
    for settings in [config(&web).search, distant] {
        assert_eq!(Search::new(&settings).unwrap().providers()[0].search("heron").await.unwrap().len(), 1);
    }
}
