//! One check of a watch: what has changed since the last?
//!
//! Each finding is compared with the watch's stored hits, so a check that is cut off and made again reports nothing
//! twice. Of the user's own documents nothing is asked outside: they are compared with the library's copy.

use std::collections::{BTreeMap, HashSet};

use jiff::Timestamp;
use researchx_core::text::{counted, shortened};
use researchx_core::{AttachedQuote, Digest, Error, ErrorCode, Result};
use researchx_research::{Engine, ReadSource, Services};
use researchx_store::{Filed, Record};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evidence::quotes_on;
use super::hits::{Delivery, FollowUp, FollowUpState, NewlyKnown, WatchHit};
use super::outage::Outage;
use super::{FollowUpKind, News, Subject, Watch};
use crate::cadence::Clock;

/// For one check. What is left over waits for the next.
const MOST_DOCUMENTS: u32 = 500;
const MOST_PAGES: usize = 10;
const LONGEST_KNOWN_TITLE: usize = 120;
const URLS_REMEMBERED: usize = 5_000;
/// A new result that says nothing on the subject may be showing a maintenance notice, so it is read this often.
const READINGS_OF_A_RESULT: u32 = 3;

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
    pub(super) texts: BTreeMap<String, Digest>,
    /// By URL, the followed sources that are failing, but not yet for long enough to report.
    #[serde(default)]
    pub(super) outages: BTreeMap<String, Outage>,
    /// By URL, the new results that have given nothing so far, and will be read again.
    #[serde(default)]
    retries: BTreeMap<String, Outage>,
    /// Claims and entities that were stored up to this time are not news. It is set by the first check.
    #[serde(default)]
    pub(super) known_until: Option<Timestamp>,
}

impl Record for Seen {
    const KIND: &'static str = "seen";

    fn key(&self) -> Option<String> {
        Some(self.watch.clone())
    }
}

impl Seen {
    /// The library as it is now.
    pub(super) async fn at_first(services: &Services, engine: &Engine, watch: &Filed<Watch>) -> Result<Self> {
        let library = &services.library;
        let marks = library.marks().await?;
        let mut documents = library.find(&[], &watch.query, MOST_DOCUMENTS as usize).await?.stored_documents;
        for quote in quotes_on(&services.workspace, engine, &watch.subject, &watch.query)
            .await?
            .iter()
            .take(MOST_DOCUMENTS as usize)
        {
            documents.extend(library.stored_document(&[], &quote.url).await?);
        }
        let texts = documents.into_iter().map(|stored| (stored.url, stored.snapshot.text)).collect();
        let (outages, retries) = Default::default();
        Ok(Self {
            watch: watch.id.clone(),
            marks,
            query: None,
            urls: Vec::new(),
            texts,
            outages,
            retries,
            known_until: None,
        })
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Checked {
    pub hits: Vec<Filed<WatchHit>>,
    /// What came of the check, in a sentence.
    pub summary: String,
    /// Whether all that the watch looks at could be checked. If not, the warnings say what could not.
    pub is_complete: bool,
    pub warnings: Vec<String>,
    /// Set if nothing at all could be checked.
    pub error: Option<Error>,
}

/// Checks a watch now. `deliver` is awaited once the new hits are stored, and says why if one did not arrive.
pub async fn check(
    services: &Services,
    engine: Engine,
    clock: &Clock,
    watch: Filed<Watch>,
    deliver: impl Future<Output = Result<Option<String>>>,
) -> Result<Checked> {
    let workspace = &services.workspace;
    let busy = || Error::new(ErrorCode::InvalidTransition, "the watch is being checked", "Look at the inbox shortly.");
    let _held = workspace.lock(&format!("watch-{}", watch.id)).await?.ok_or_else(busy)?;
    let Filed { id, body: mut seen, .. } = match workspace.keyed::<Seen>(&watch.id).await? {
        Some(seen) => seen,
        None => workspace.add(&watch.user, Some(&watch.id), &Seen::at_first(services, &engine, &watch).await?).await?,
    };

    let hits = workspace.children(&watch.id, 0).await?;
    let earlier = hits.len();
    let mut check = Check {
        services,
        engine,
        clock,
        watch,
        hits,
        followed: HashSet::new(),
        changed: HashSet::new(),
        checked: 0,
        gaps: Vec::new(),
        warnings: Vec::new(),
    };
    let looked = check.everything(&mut seen).await;
    let Check { watch, hits, checked, gaps, warnings, .. } = check;
    // What was found before a failure is delivered too.
    let undelivered = deliver.await?;
    looked?;
    workspace.change(&id, |stored: &mut Seen| Ok(std::mem::replace(stored, seen))).await?;

    let (summary, is_complete) = (summary(hits.len() - earlier, checked, gaps.is_empty()), gaps.is_empty());
    let error = (checked == 0 && !is_complete).then(|| {
        let hint = "The watch's warnings say why. Its next check tries again.";
        Error::new(ErrorCode::ProviderUnavailable, "nothing that the watch looks at could be checked", hint)
    });
    let warnings: Vec<_> = warnings.into_iter().chain(gaps).chain(undelivered).collect();
    let conclude = |watch: &mut Watch| {
        if error.is_none() {
            watch.checked_at = Some(clock.now());
        }
        (watch.warnings, watch.error) = (warnings.clone(), error.clone());
        Ok(())
    };
    workspace.change(&watch.id, conclude).await?;
    let mut delivered = Vec::new();
    for hit in &hits[earlier..] {
        delivered.push(workspace.record(&hit.id).await?);
    }
    Ok(Checked { hits: delivered, summary, is_complete, warnings, error })
}

fn summary(hits: usize, checked: usize, is_complete: bool) -> String {
    match (hits, checked, is_complete) {
        (0, 0, true) => "The watch has nothing to check yet.".into(),
        (0, 0, false) => "Nothing could be checked.".into(),
        (0, _, true) => "Nothing is new.".into(),
        (0, _, false) => "Not everything could be checked. The rest has no news.".into(),
        (_, _, true) => format!("{} in the inbox.", counted(hits, "new hit")),
        (_, _, false) => format!("{} in the inbox, and not everything could be checked.", counted(hits, "new hit")),
    }
}

/// A check under way.
pub(super) struct Check<'a> {
    pub(super) services: &'a Services,
    pub(super) clock: &'a Clock,
    pub(super) engine: Engine,
    pub(super) watch: Filed<Watch>,
    /// All of the watch's hits, oldest first, with those of this check at the end.
    pub(super) hits: Vec<Filed<WatchHit>>,
    /// The URLs of the sources that were looked at for changes, and of those among them that gave a hit.
    pub(super) followed: HashSet<String>,
    pub(super) changed: HashSet<String>,
    /// How many things were checked: the library, the knowledge, the search, and each source.
    pub(super) checked: usize,
    /// What could not be checked, and why.
    gaps: Vec<String>,
    warnings: Vec<String>,
}

/// What a hit has to say.
pub(super) struct Finding {
    pub(super) news: News,
    pub(super) summary: String,
    pub(super) before: Vec<AttachedQuote>,
    pub(super) after: Vec<AttachedQuote>,
}

impl Check<'_> {
    pub(super) fn wants(&self, news: News) -> bool {
        self.watch.looks_for.contains(&news)
    }

    pub(super) fn could_not(&mut self, why: String) {
        if !self.gaps.contains(&why) {
            self.gaps.push(why);
        }
    }

    /// An earlier version of a source. It is empty if it has been deleted, so that all of the present one counts as new.
    pub(super) async fn text(&self, snapshot: &Digest) -> String {
        self.services.workspace.text(snapshot).await.unwrap_or_default()
    }

    async fn everything(&mut self, seen: &mut Seen) -> Result<()> {
        self.note_lost_subject().await?;
        self.known_sources(seen).await?;
        self.library(seen).await?;
        self.note_library_copies(seen).await?;
        self.knowledge(seen).await?;
        self.results(seen).await
    }

    async fn note_lost_subject(&mut self) -> Result<()> {
        let (Subject::Entity { entity: id } | Subject::Claim { claim: id }) = &self.watch.subject else {
            return Ok(());
        };
        if self.services.workspace.database().workspace_of_record(id).await?.as_deref()
            != Some(self.services.workspace.id())
        {
            self.warnings.push("Its subject has been deleted, so the sources of that are no longer followed.".into());
        }
        Ok(())
    }

    async fn library(&mut self, seen: &mut Seen) -> Result<()> {
        let library = &self.services.library;
        if !self.wants(News::Library) {
            seen.marks = library.marks().await?;
            return Ok(());
        }
        let documents = library.added_since(&mut seen.marks, MOST_DOCUMENTS).await?;
        self.checked += usize::from(!seen.marks.is_empty());
        if documents.len() == MOST_DOCUMENTS as usize
            && !library.added_since(&mut seen.marks.clone(), 1).await?.is_empty()
        {
            self.could_not(format!("Only {MOST_DOCUMENTS} new documents are read in one check. The next goes on."));
        }
        for reading in documents.into_iter().map(ReadSource::from) {
            if self.changed.contains(reading.url()) {
                continue;
            }
            let (summary, known) = match seen.texts.get(reading.url()) {
                Some(text) => ("A document in the library says something new of it.", self.text(text).await),
                None => ("A new document in the library bears on it.", String::new()),
            };
            if self.consider(News::Library, summary, &reading, &known).await? || !known.is_empty() {
                seen.texts.insert(reading.url().into(), reading.snapshot().text.clone());
            }
        }
        Ok(())
    }

    /// Remembers which followed sources are in the library, and lets go of the texts of documents that have left it.
    async fn note_library_copies(&self, seen: &mut Seen) -> Result<()> {
        for url in seen.texts.keys().chain(&self.followed).cloned().collect::<Vec<_>>() {
            match self.services.library.stored_document(&[], &url).await? {
                Some(stored) => _ = seen.texts.entry(url).or_insert(stored.snapshot.text),
                None => _ = seen.texts.remove(&url),
            }
        }
        Ok(())
    }

    async fn results(&mut self, seen: &mut Seen) -> Result<()> {
        if !self.wants(News::Results) {
            seen.query = None;
            return Ok(());
        }
        let (mut results, failures) = self.engine.search_for_watch(&self.watch.query).await?;
        failures.iter().for_each(|failure| self.could_not(format!("A search failed: {failure}.")));
        if !failures.is_empty() && results.is_empty() {
            return Ok(());
        }
        self.checked += 1;
        results.retain(|result| seen.urls.iter().all(|url| url != result.url()));
        // The first results of a query count as known, and so does a source that is followed for changes.
        let is_first = seen.query.replace(self.watch.query.clone()).as_ref() != Some(&self.watch.query);
        let known = results.extract_if(.., |result| is_first || self.followed.contains(result.url()));
        seen.urls.extend(known.map(|result| result.url().to_owned()));
        seen.retries.retain(|url, _| results.iter().any(|result| result.url() == url));
        results.sort_by_key(|result| seen.retries.get(result.url()).map(|tried| tried.checks));

        for result in results.iter().take(MOST_PAGES) {
            let (url, now) = (result.url(), self.clock.now());
            let tried = Outage::extended(seen.retries.remove(url), now);
            let is_settled = match self.engine.read(result).await? {
                Ok(reading) => {
                    self.consider(News::Results, "A new result bears on it.", &reading, "").await?
                        || tried.checks >= READINGS_OF_A_RESULT
                }
                Err(unread) => {
                    self.could_not(format!("A new result, {}, was not read: {}.", unread.url, unread.reason));
                    tried.checks >= READINGS_OF_A_RESULT && tried.has_lasted(now)
                }
            };
            if is_settled {
                seen.urls.push(url.into());
            } else {
                seen.retries.insert(url.into(), tried);
            }
        }
        seen.urls.drain(..seen.urls.len().saturating_sub(URLS_REMEMBERED));
        Ok(())
    }

    /// Reports what `reading` says on the subject that is not in the text `known`, and says whether there was any.
    async fn consider(&mut self, news: News, summary: &str, reading: &ReadSource, known: &str) -> Result<bool> {
        let mut quotes = self.engine.on_subject(&self.watch.query, reading, known).await?;
        if quotes.is_empty() {
            return Ok(false);
        }
        // A sentence is not repeated from another source. But a document that goes back to what it said before its
        // latest hit has changed again.
        let (own, others): (Vec<_>, Vec<_>) =
            self.hits.iter().filter(|hit| hit.news != News::Knowledge).partition(|hit| hit.url == reading.url());
        let told: Vec<_> = others.iter().chain(own.last()).flat_map(|hit| &hit.after).collect();
        quotes.retain(|quote| told.iter().all(|earlier| earlier.citation.quote != quote.citation.quote));
        self.report(Finding { news, summary: summary.into(), before: Vec::new(), after: quotes }, None).await?;
        Ok(true)
    }

    /// Stores a hit, if it has any quote. One that names an `event`, such as a retraction, is stored only once.
    pub(super) async fn report(&mut self, finding: Finding, event: Option<String>) -> Result<()> {
        let first = finding.after.first().or(finding.before.first()).cloned();
        let Some(AttachedQuote { url, title, .. }) = first else { return Ok(()) };
        let what = event.unwrap_or_else(|| format!("{url} after {}", self.hits.last().map_or("", |hit| &hit.id)));
        self.store(finding, url, title, Vec::new(), &what).await
    }

    /// Stores a hit on new claims and entities, under the words of the first.
    pub(super) async fn report_known(&mut self, finding: Finding, known: Vec<NewlyKnown>) -> Result<()> {
        let Some(NewlyKnown { id, text, .. }) = known.first().cloned() else { return Ok(()) };
        self.store(finding, String::new(), shortened(&text, LONGEST_KNOWN_TITLE), known, &id).await
    }

    /// No two hits of a watch are on the same `what`.
    async fn store(
        &mut self,
        finding: Finding,
        url: String,
        title: String,
        known: Vec<NewlyKnown>,
        what: &str,
    ) -> Result<()> {
        let (watch, Finding { news, summary, before, after }) = (&self.watch, finding);
        let text = match watch.follow_up {
            FollowUpKind::None => None,
            FollowUpKind::Research => Some(watch.query.clone()),
            FollowUpKind::Task => Some(shortened(&format!("Review “{title}”: {}", watch.title), 200)),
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
            known,
            follow_up,
        };
        let stored = self.services.workspace.add_if_new(&watch.user, Some(&watch.id), &hit).await?;
        self.hits.extend(stored);
        Ok(())
    }
}
