//! One check of a watch: what has changed since the last?
//!
//! A hit is keyed by what it says, so a check that is cut off and made again reports nothing twice. Of the user's own
//! documents nothing is asked outside: they are compared with the library's copy.

use std::collections::BTreeMap;

use researchx_core::text::counted;
use researchx_core::{AttachedQuote, Digest, Error, ErrorCode, Liveness, Metadata, Result, RetractionStatus};
use researchx_engine::{Engine, Reading};
use researchx_retrieve::Gist;
use researchx_store::{Filed, Record};
use researchx_verify::find_quote;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inbox::{Delivery, FollowUp, FollowUpState, WatchHit, deliver};
use super::{FollowUpKind, News, Subject, Watch};
use crate::{Access, Action, Context, Effects, Route};

/// For one check. What is left over of the first two waits for the next.
const MOST_DOCUMENTS: u32 = 500;
const MOST_PAGES: usize = 10;
const MOST_SOURCES: usize = 40;
const URLS_REMEMBERED: usize = 5_000;

/// What a watch has looked at.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Seen {
    watch: String,
    /// How far each collection has been read.
    marks: BTreeMap<String, i64>,
    /// The query whose results are known.
    query: Option<String>,
    urls: Vec<String>,
    /// By URL, the text last seen of each document of the library that bears on the subject.
    texts: BTreeMap<String, Digest>,
}

impl Record for Seen {
    const KIND: &'static str = "seen";

    fn key(&self) -> Option<String> {
        Some(self.watch.clone())
    }
}

impl Seen {
    /// The library as it is now.
    pub(super) async fn at_first(context: Context<'_>, watch: &Filed<Watch>) -> Result<Self> {
        let library = &context.desk.services.library;
        let marks = library.marks().await?;
        let mut holdings = library.find(&[], &watch.query, MOST_DOCUMENTS as usize).await?.holdings;
        for quote in quotes_on(context, &watch.subject, &watch.query).await?.iter().take(MOST_DOCUMENTS as usize) {
            holdings.extend(library.holding(&[], &quote.url).await?);
        }
        let texts = holdings.into_iter().map(|holding| (holding.url, holding.snapshot.text)).collect();
        Ok(Self { watch: watch.id.clone(), marks, query: None, urls: Vec::new(), texts })
    }
}

/// Checks a watch now, and gives the hits that are new.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckWatch {
    pub watch: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Checked {
    pub hits: Vec<Filed<WatchHit>>,
    pub warnings: Vec<String>,
}

impl Action for CheckWatch {
    type Output = Checked;
    const NAME: &'static str = "watches.check";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/watches/{watch}/check");

    async fn run(self, context: Context<'_>) -> Result<Checked> {
        let workspace = context.workspace();
        let watch = workspace.record::<Watch>(&self.watch).await?;
        let busy =
            || Error::new(ErrorCode::InvalidTransition, "the watch is being checked", "Look at the inbox shortly.");
        let _held = workspace.lock(&format!("watch-{}", watch.id)).await?.ok_or_else(busy)?;
        let Filed { id, body: mut seen, .. } = match workspace.keyed::<Seen>(&watch.id).await? {
            Some(seen) => seen,
            None => workspace.add(&watch.user, Some(&watch.id), &Seen::at_first(context, &watch).await?).await?,
        };

        let mut check = Check { context, engine: context.desk.engine(), watch, hits: Vec::new(), warnings: Vec::new() };
        let looked = check.everything(&mut seen).await;
        let Check { watch, hits, mut warnings, .. } = check;
        // What was found before a failure is delivered too.
        warnings.extend(deliver(context, &watch).await?);
        warnings.dedup();
        looked?;
        workspace.change(&id, |stored: &mut Seen| Ok(std::mem::replace(stored, seen))).await?;
        let conclude = |watch: &mut Watch| {
            (watch.checked_at, watch.warnings, watch.error) = (Some(context.app.now()), warnings.clone(), None);
            Ok(())
        };
        workspace.change(&watch.id, conclude).await?;
        let mut delivered = Vec::new();
        for id in hits {
            delivered.push(workspace.record(&id).await?);
        }
        Ok(Checked { hits: delivered, warnings })
    }
}

struct Check<'a> {
    context: Context<'a>,
    engine: Engine,
    watch: Filed<Watch>,
    hits: Vec<String>,
    warnings: Vec<String>,
}

impl Check<'_> {
    fn wants(&self, news: News) -> bool {
        self.watch.looks_for.contains(&news)
    }

    async fn everything(&mut self, seen: &mut Seen) -> Result<()> {
        self.note_lost_subject().await?;
        self.known_sources(seen).await?;
        self.library(seen).await?;
        self.results(seen).await
    }

    async fn note_lost_subject(&mut self) -> Result<()> {
        let (Subject::Entity { entity: id } | Subject::Claim { claim: id }) = &self.watch.subject else {
            return Ok(());
        };
        if self.context.app.database.workspace_of_record(id).await?.as_deref() != Some(self.context.workspace().id()) {
            self.warnings.push("Its subject has been deleted, so the sources of that are no longer followed.".into());
        }
        Ok(())
    }

    async fn library(&mut self, seen: &mut Seen) -> Result<()> {
        let library = &self.context.desk.services.library;
        if !self.wants(News::Library) {
            seen.marks = library.marks().await?;
            return Ok(());
        }
        let holdings = library.added_since(&mut seen.marks, MOST_DOCUMENTS).await?;
        if holdings.len() == MOST_DOCUMENTS as usize
            && !library.added_since(&mut seen.marks.clone(), 1).await?.is_empty()
        {
            self.warnings.push(format!("Only {MOST_DOCUMENTS} new documents are read in one check. The next goes on."));
        }
        for reading in holdings.into_iter().map(Reading::from) {
            let (summary, known) = match seen.texts.get(reading.url()) {
                Some(text) => {
                    ("A document in the library says something new of it.", self.context.workspace().text(text).await?)
                }
                None => ("A new document in the library bears on it.", String::new()),
            };
            if self.consider(News::Library, summary, &reading, &known).await? || !known.is_empty() {
                seen.texts.insert(reading.url().into(), reading.snapshot().text.clone());
            }
        }
        Ok(())
    }

    async fn results(&mut self, seen: &mut Seen) -> Result<()> {
        if !self.wants(News::Results) {
            seen.query = None;
            return Ok(());
        }
        let (mut sightings, failures) = self.engine.look_out(&self.watch.query).await?;
        self.warnings.extend(failures.iter().map(|failure| format!("A search failed: {failure}.")));
        sightings.retain(|sighting| seen.urls.iter().all(|url| url != sighting.url()));
        if seen.query.as_ref() != Some(&self.watch.query) {
            seen.query = Some(self.watch.query.clone()).filter(|_| failures.is_empty() || !sightings.is_empty());
            seen.urls.extend(sightings.drain(..).map(|sighting| sighting.url().to_owned()));
        }
        for sighting in sightings.iter().take(MOST_PAGES) {
            match self.engine.read(sighting).await? {
                Ok(reading) => _ = self.consider(News::Results, "A new result bears on it.", &reading, "").await?,
                Err(unread) => {
                    self.warnings.push(format!("A new result, {}, was not read: {}.", unread.url, unread.reason));
                }
            }
            seen.urls.push(sighting.url().into());
        }
        seen.urls.drain(..seen.urls.len().saturating_sub(URLS_REMEMBERED));
        Ok(())
    }

    /// Whether it has anything on the subject that is not in the text `known`.
    async fn consider(&mut self, news: News, summary: &str, reading: &Reading, known: &str) -> Result<bool> {
        let mut quotes = self.engine.on_subject(&self.watch.query, reading, known).await?;
        if quotes.is_empty() {
            return Ok(false);
        }
        let earlier = self.context.workspace().children::<WatchHit>(&self.watch.id, 0).await?;
        let told: Vec<_> = earlier.iter().flat_map(|hit| &hit.after).map(|quote| &quote.citation.quote).collect();
        quotes.retain(|quote| !told.contains(&&quote.citation.quote));
        let Some(first) = quotes.first().cloned() else { return Ok(true) };
        self.report(news, &first.citation.quote, summary.into(), Vec::new(), quotes).await.map(|()| true)
    }

    /// Those that the subject's claims and the watch's own hits quote, the newest first.
    async fn known_sources(&mut self, seen: &Seen) -> Result<()> {
        if !self.wants(News::Changes) && !self.wants(News::Retractions) {
            return Ok(());
        }
        let mut quotes = quotes_on(self.context, &self.watch.subject, &self.watch.query).await?;
        let earlier = self.context.workspace().children::<WatchHit>(&self.watch.id, 0).await?;
        quotes.extend(earlier.into_iter().rev().flat_map(|hit| hit.body.after));
        let mut sources: Vec<Vec<AttachedQuote>> = Vec::new();
        for quote in quotes {
            match sources.iter_mut().find(|source| source[0].url == quote.url) {
                Some(source) if source.iter().any(|known| known.citation.quote == quote.citation.quote) => {}
                Some(source) => source.push(quote),
                None => sources.push(vec![quote]),
            }
        }
        if sources.len() > MOST_SOURCES {
            let all = counted(sources.len(), "source");
            self.warnings.push(format!("Only the newest {MOST_SOURCES} of {all} were checked. Narrow the watch."));
        }
        for quotes in sources.iter().take(MOST_SOURCES) {
            if self.wants(News::Changes) {
                self.changes(quotes, seen).await?;
            }
            if self.wants(News::Retractions) && !quotes[0].is_own {
                self.retraction(quotes).await?;
            }
        }
        Ok(())
    }

    async fn changes(&mut self, quotes: &[AttachedQuote], seen: &Seen) -> Result<()> {
        let (url, services) = (&quotes[0].url, &self.context.desk.services);
        let reading = if quotes[0].is_own {
            match services.library.holding(&[], url).await? {
                Some(holding) => Reading::from(holding),
                None if seen.texts.contains_key(url) => {
                    let summary = "A source has been removed from the library.".into();
                    return self.report(News::Changes, url, summary, quotes.to_vec(), Vec::new()).await;
                }
                None => return Ok(()),
            }
        } else {
            match self.engine.read_afresh(url).await? {
                Ok(reading) => reading,
                Err(unread) if unread.liveness == Liveness::Dead => {
                    let summary = format!("A source is gone: {}.", unread.reason);
                    return self.report(News::Changes, url, summary, quotes.to_vec(), Vec::new()).await;
                }
                Err(unread) => {
                    self.warnings.push(format!("{url} was not read again: {}.", unread.reason));
                    return Ok(());
                }
            }
        };
        let text = services.workspace.text(&reading.snapshot().text).await?;
        for quote in
            quotes.iter().filter(|quote| find_quote(&quote.citation.quote, &text).is_none()).collect::<Vec<_>>()
        {
            let now = self.engine.nearest(&quote.citation.quote, &reading).await?;
            let (what, summary) =
                (format!("{url} {}", quote.citation.quote), "A source no longer has what was quoted from it.");
            self.report(News::Changes, &what, summary.into(), vec![quote.clone()], Vec::from_iter(now)).await?;
        }
        Ok(())
    }

    async fn retraction(&mut self, quotes: &[AttachedQuote]) -> Result<()> {
        let AttachedQuote { url, doi, pmid, .. } = quotes[0].clone();
        let found =
            self.context.desk.services.registries.retraction(&Metadata { doi, pmid, ..Metadata::default() }).await;
        let summary = match found.status {
            RetractionStatus::Retracted => "A source has been retracted",
            RetractionStatus::Concern => "A source has an expression of concern",
            RetractionStatus::Corrected => "A source has been corrected",
            RetractionStatus::Clear => return Ok(()),
            RetractionStatus::Unchecked => {
                let warning = found.detail.map(|why| format!("Retractions were not checked: {why}."));
                self.warnings.extend(warning.filter(|warning| !self.warnings.contains(warning)));
                return Ok(());
            }
        };
        let summary = format!("{summary}{}.", found.detail.map(|detail| format!(" ({detail})")).unwrap_or_default());
        self.report(News::Retractions, &format!("{url} {}", found.status), summary, quotes.to_vec(), Vec::new()).await
    }

    /// `what` tells this hit from any other of the watch.
    async fn report(
        &mut self,
        news: News,
        what: &str,
        summary: String,
        before: Vec<AttachedQuote>,
        after: Vec<AttachedQuote>,
    ) -> Result<()> {
        let watch = &self.watch;
        let Some(AttachedQuote { url, title, .. }) = after.iter().chain(&before).next().cloned() else { return Ok(()) };
        let text = match watch.follow_up {
            FollowUpKind::None => None,
            FollowUpKind::Research => Some(watch.query.clone()),
            FollowUpKind::Task => {
                Some(researchx_core::text::shortened(&format!("Review “{title}”: {}", watch.title), 200))
            }
        };
        let follow_up = text.map(|text| FollowUp {
            kind: watch.follow_up,
            text,
            state: FollowUpState::AwaitingApproval,
            made: None,
        });
        let hit = WatchHit {
            watch: watch.id.clone(),
            subject: watch.title.clone(),
            fingerprint: Digest::of(format!("{} {what}", watch.id)),
            delivery: watch.webhook.as_ref().map(|_| Delivery::Pending),
            is_reviewed: false,
            news,
            summary,
            url,
            title,
            before,
            after,
            follow_up,
        };
        let stored = self.context.workspace().add_if_new(&watch.user, Some(&watch.id), &hit).await?;
        self.hits.extend(stored.map(|hit| hit.id));
        Ok(())
    }
}

/// The evidence of the workspace's claims on a subject, the newest first.
pub(super) async fn quotes_on(context: Context<'_>, subject: &Subject, query: &str) -> Result<Vec<AttachedQuote>> {
    let (topic, (_, claims)) = (Gist::of(query), context.knowledge().await?);
    let claims = claims.into_iter().filter(|listed| match subject {
        Subject::Topic { .. } => topic.share_in(&Gist::of(&listed.claim.text)) >= 0.6,
        Subject::Entity { entity } => listed.entities.contains(entity),
        Subject::Claim { claim } => listed.claim.id == *claim,
    });
    Ok(claims.flat_map(|listed| listed.claim.body.evidence).map(|testimony| testimony.quote).collect())
}
