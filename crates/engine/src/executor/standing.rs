//! How a cited source stands today: whether its quotes are still there, and whether it has been retracted.

use jiff::Timestamp;
use researchx_core::text::counted;
use researchx_core::{Liveness, Metadata, Result, Retraction, Standing};
use researchx_verify::find_quote;

use super::reading::{Cache, RECENT};
use super::{Executor, compute};
use crate::output::{Done, Output, Page, is_local};

pub(crate) const NO_ARCHIVE: &str =
    "The Wayback Machine could not be asked, so some sources have no link to an archived copy.";

type Finding = (Liveness, Option<String>);

impl Executor {
    pub(super) async fn inspect(&self, page: &Page, quotes: &[String]) -> Result<Done> {
        let url = &page.origin.url;
        let finding = match &page.archive_url {
            Some(_) => (Liveness::Dead, Some("the page is gone".into())),
            // Nothing is asked about a page of the library, since that would tell others what it holds.
            None if page.origin.is_own && !is_local(url) => {
                let reason = format!("the library's copy of {} was read", page.retrieved_at.strftime("%Y-%m-%d"));
                let standing =
                    Standing { liveness_reason: Some(reason), quality: page.quality(), ..Standing::default() };
                return Ok(Output::Inspected(standing).into());
            }
            None if is_local(url) && is_untouched_since(url, page.retrieved_at) => (Liveness::Live, None),
            None if !is_local(url) && page.retrieved_at.duration_until(Timestamp::now()) < RECENT => {
                (Liveness::Live, None)
            }
            None => self.liveness(url, if page.abstract_only { &[] } else { quotes }).await?,
        };
        let (standing, warnings) =
            self.standing(url, &page.origin.title, &page.metadata, page.archive_url.clone(), finding).await;
        Ok(Done { warnings, ..Output::Inspected(standing).into() })
    }

    /// Reads the source again, whatever the cache holds, and looks for `quotes` in it.
    pub(crate) async fn liveness(&self, url: &str, quotes: &[String]) -> Result<Finding> {
        let page = match self.attempt(url, Cache::Bypass).await? {
            Ok(page) => page,
            Err(unread) => return Ok((unread.liveness, Some(unread.reason))),
        };
        let (text, quotes) = (self.services.workspace.text(&page.origin.snapshot.text).await?, quotes.to_vec());
        compute(move || match quotes.iter().filter(|quote| find_quote(quote, &text).is_none()).count() {
            0 => (Liveness::Live, None),
            _ if quotes.len() == 1 => (Liveness::Stale, Some("it has changed, and no longer has the quote".into())),
            gone => (
                Liveness::Stale,
                Some(format!(
                    "it has changed, and no longer has {gone} of the {} quoted",
                    counted(quotes.len(), "passage")
                )),
            ),
        })
        .await
    }

    /// Asks the registries about a web source. Of the user's own files they are told nothing.
    pub(crate) async fn standing(
        &self,
        url: &str,
        title: &str,
        metadata: &Metadata,
        known_archive: Option<String>,
        (mut liveness, mut liveness_reason): Finding,
    ) -> (Standing, Vec<String>) {
        let registries = &self.services.registries;
        let is_known = known_archive.is_some();
        let archive = async { if is_known { Ok(None) } else { registries.archived(url).await } };
        let (archive, retraction) = if is_local(url) {
            (Ok(None), Retraction::default())
        } else {
            tokio::join!(archive, registries.retraction(metadata))
        };
        let mut warnings = Vec::new();
        let found = archive.unwrap_or_else(|_| {
            warnings.push(NO_ARCHIVE.into());
            None
        });
        let archive_url = known_archive.or(found);
        if liveness == Liveness::Dead && archive_url.is_some() {
            liveness = Liveness::Stale;
            liveness_reason = liveness_reason.map(|reason| format!("{reason}, but the archive has a copy"));
        }
        let quality = researchx_sources::quality(url, title, metadata, &retraction);
        (Standing { liveness, liveness_reason, archive_url, retraction, quality }, warnings)
    }
}

fn is_untouched_since(url: &str, read_at: Timestamp) -> bool {
    let path = url::Url::parse(url).ok().and_then(|url| url.to_file_path().ok());
    path.and_then(|path| path.metadata().ok()?.modified().ok())
        .is_some_and(|modified| Timestamp::try_from(modified).is_ok_and(|modified| modified <= read_at))
}
