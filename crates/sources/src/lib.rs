//! Search providers, the polite fetcher and the standing of sources.
