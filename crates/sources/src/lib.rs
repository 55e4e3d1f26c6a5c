//! Everything that reaches out for sources: search providers, the polite fetcher, and the registries that know
//! whether a source is archived or retracted.
//!
//! There are two levels of trust. The address of a page comes from strangers, so [`Fetcher`] guards it. The address
//! of a service comes from the configuration, so it may be private. Either way each request has a deadline and a
//! size cap, and waits its turn. Constructors do no I/O, and a service is paced across the whole process.

mod browser;
mod canonical;
mod client;
mod endpoint;
mod fetch;
mod guard;
mod identifiers;
mod key;
mod pace;
mod pubmed_central;
mod quality;
mod reader;
mod registries;
mod search;
mod service;

pub use browser::Browser;
pub use canonical::canonical;
pub use client::plain_client;
pub use endpoint::Endpoint;
pub use fetch::{FetchError, FetchFailure, FetchSettings, Fetched, FetchedPage, Fetcher, Validators};
pub use pace::share_limits;
pub use quality::{Record, quality};
pub use reader::{Download, ReadFailure, Reader};
pub use registries::{LivenessSettings, Registries};
pub use search::{
    Batch, CitationIndex, Direction, Filters, Hit, MAX_HITS, Paper, Query, Search, SearchProvider, SearchSettings,
    Searched, warnings,
};
