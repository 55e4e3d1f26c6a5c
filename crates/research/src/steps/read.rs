//! Reading one source into a snapshot.

use researchx_core::{EventKind, Liveness, Phase, Result, Unread, Usage};
use researchx_workflow::{Done, Record, Step};
use serde::{Deserialize, Serialize};

use crate::evidence::{Page, is_local};
use crate::executor::{Cache, Context, Executor};
use crate::lead::Target;

#[derive(Debug, Serialize)]
pub(crate) struct Read(pub(crate) Target);

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ReadFailed(pub(crate) Unread);

impl Record for ReadFailed {
    const KIND: &'static str = "unread";

    /// A page that is known to be gone will not come back for a retry.
    fn is_setback(&self) -> bool {
        self.0.liveness == Liveness::Unknown
    }
}

impl Step<Executor> for Read {
    const NAME: &'static str = "Read";
    const PHASE: Phase = Phase::Extracting;
    type Output = Result<Page, ReadFailed>;

    async fn perform(&self, executor: &Executor, _: &Context) -> Result<Done<Self::Output>> {
        let (url, mut attempt) = (self.0.url.as_str(), executor.page(&self.0).await?);
        // Someone else's report was written when its links worked, so the archive may show what its author saw.
        if attempt.as_ref().is_err_and(|unread| unread.liveness == Liveness::Dead)
            && executor.spec.research().is_none()
            && !is_local(url)
            && let Ok(Some(archive_url)) = executor.services.registries.archived(url).await
            && let Ok(mut page) = executor.web_page(&archive_url, Cache::Use).await?
        {
            (page.origin.url, page.archive_url) = (url.into(), Some(archive_url));
            attempt = Ok(page);
        }
        let is_at_hand = self.0.abstract_alone().as_ref() == Some(&self.0);
        let usage = Usage { pages: (attempt.is_ok() && !is_at_hand).into(), ..Usage::default() };
        Ok(Done { usage, ..attempt.map_err(ReadFailed).into() })
    }

    fn events(&self, output: &Self::Output) -> Vec<EventKind> {
        vec![match output {
            Ok(page) => EventKind::Read { url: page.origin.url.clone(), title: page.origin.title.clone() },
            Err(ReadFailed(page)) => EventKind::Unread { url: page.url.clone(), reason: page.reason.clone() },
        }]
    }
}
