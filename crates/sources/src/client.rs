//! The clients of the fetcher and the services, which say who is asking.

use reqwest::{Client, ClientBuilder};
use researchx_core::text::one_line;
use researchx_http::{builder, root_cause};

/// The name by which robots.txt files can address us.
pub(crate) const PRODUCT: &str = "ResearchX";

/// Builds a client off the async threads, since it reads the system's certificates from disk.
pub(crate) async fn build(builder: ClientBuilder, contact: Option<&str>) -> Result<Client, String> {
    let builder = builder.user_agent(user_agent(contact));
    let built = tokio::task::spawn_blocking(|| builder.build()).await.map_err(|error| error.to_string())?;
    built.map_err(|error| format!("cannot set up HTTPS: {}", root_cause(error)))
}

/// For an address that an administrator chose. It follows no redirect.
pub async fn plain_client() -> researchx_core::Result<Client> {
    build(builder().redirect(reqwest::redirect::Policy::none()), None).await.map_err(researchx_core::Error::internal)
}

fn user_agent(contact: Option<&str>) -> String {
    let about = contact.map_or_else(|| "research assistant".to_owned(), one_line);
    format!("{PRODUCT}/{} ({about})", env!("CARGO_PKG_VERSION"))
}
