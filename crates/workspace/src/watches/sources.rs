//! Following the sources that a watch's subject rests on, for changes and retractions.
//!
//! A source is compared with what the user was last told of it: the quotes of the subject's claims, amended by each of
//! the watch's hits in turn. So a figure that goes from A to B, back to A and to B again gives three hits, and the
//! newest always shows the present. All that changed in one source since the last check is one hit.

use researchx_core::text::counted;
use researchx_core::{AttachedQuote, Liveness, Metadata, Result, RetractionStatus};
use researchx_research::ReadSource;
use researchx_verify::find_quote;

use super::checking::{Check, Finding, Seen};
use super::evidence::quotes_on;
use super::outage::{LASTING_HOURS, Outage, is_version_of};
use super::{News, WatchHit};

/// For one check.
const MOST_SOURCES: usize = 40;
/// How many of the quotes that a source has lost are still looked for.
const LOSSES_REMEMBERED: usize = 20;

/// A source as the user was last told of it.
struct Followed {
    /// Any quote from it, for its address and identifiers.
    sample: AttachedQuote,
    /// The quotes that it is taken to have.
    standing: Vec<AttachedQuote>,
    /// The quotes that it was reported to have lost, oldest first.
    losses: Vec<Loss>,
}

struct Loss {
    quote: AttachedQuote,
    /// Whether the hit showed something in its place.
    was_replaced: bool,
}

/// How a source differs from what the user was last told.
#[derive(Default)]
struct Difference {
    before: Vec<AttachedQuote>,
    after: Vec<AttachedQuote>,
    /// Whether nothing of the earlier page can be recognised in this one.
    is_other_page: bool,
    /// Whether quotes are missing and none has an edited version in its place, as when a notice stands in for the text.
    is_bare_loss: bool,
}

impl Check<'_> {
    /// Checks the sources that the subject's claims and the watch's own hits quote, the newest first.
    pub(super) async fn known_sources(&mut self, seen: &mut Seen) -> Result<()> {
        if !self.wants(News::Changes) && !self.wants(News::Retractions) {
            return Ok(());
        }
        let claimed = quotes_on(&self.services.workspace, &self.engine, &self.watch.subject, &self.watch.query).await?;
        let mut sources =
            followed(claimed, self.hits.iter().map(|hit| &hit.body).filter(|hit| hit.news != News::Knowledge));
        if sources.len() > MOST_SOURCES {
            let all = counted(sources.len(), "source");
            self.could_not(format!("Only the newest {MOST_SOURCES} of {all} were checked. Narrow the watch."));
            sources.truncate(MOST_SOURCES);
        }
        seen.outages.retain(|url, _| sources.iter().any(|source| source.sample.url == *url));
        for source in &sources {
            if self.wants(News::Changes) {
                self.followed.insert(source.sample.url.clone());
                self.changes(source, seen).await?;
            }
            if self.wants(News::Retractions) && !source.sample.is_own {
                self.retraction(source).await?;
            }
        }
        Ok(())
    }

    async fn changes(&mut self, source: &Followed, seen: &mut Seen) -> Result<()> {
        let reading = match source.sample.is_own {
            true => self.library_copy(source, seen).await?,
            false => self.live_page(source, seen).await?,
        };
        let Some(reading) = reading else { return Ok(()) };
        let url = &source.sample.url;
        let Difference { before, mut after, is_other_page, is_bare_loss } = self.compare(source, &reading).await?;
        // A file is replaced on purpose, but a server may show anything for a while.
        let failure = if is_other_page { "it shows some other page" } else { "what was quoted is missing from it" };
        if is_bare_loss && !url.starts_with("file:") && !self.has_lasted(url, failure, seen) {
            return Ok(());
        }
        seen.outages.remove(url);
        self.checked += 1;
        let summary = match (before.is_empty(), after.is_empty()) {
            (true, true) => return Ok(()),
            (true, false) => "A source again has what was quoted from it.",
            (false, _) if is_other_page => "A source has been replaced by a different text.",
            (false, _) => "A source no longer has what was quoted from it.",
        };
        // Whatever else the new version says on the subject belongs in the same hit.
        if source.sample.is_own && self.wants(News::Library) {
            let known = self.text(seen.texts.get(url).unwrap_or(&source.sample.sha256)).await;
            for quote in self.engine.on_subject(&self.watch.query, &reading, &known).await? {
                add_unless_covered(&mut after, quote);
            }
            seen.texts.insert(url.clone(), reading.snapshot().text.clone());
        }
        self.report_change(source, summary, before, after).await
    }

    /// None if there is nothing to compare, which has then been reported.
    async fn library_copy(&mut self, source: &Followed, seen: &Seen) -> Result<Option<ReadSource>> {
        let (AttachedQuote { url, title, .. }, library) = (&source.sample, &self.services.library);
        match library.current(&[], url).await? {
            Ok(stored) => return Ok(Some(stored.into())),
            Err(unread) if library.stored_document(&[], url).await?.is_some() => {
                self.could_not(format!("“{title}” was not checked: {}.", unread.reason));
            }
            Err(_) if source.standing.is_empty() => self.checked += 1,
            Err(_) if seen.texts.contains_key(url) => {
                self.checked += 1;
                let summary = "A source has been removed from the library.";
                self.report_change(source, summary, source.standing.clone(), Vec::new()).await?;
            }
            Err(_) => self.could_not(format!("“{title}” was not checked: it is not in the library.")),
        }
        Ok(None)
    }

    /// None if there is nothing to compare, which has then been reported.
    async fn live_page(&mut self, source: &Followed, seen: &mut Seen) -> Result<Option<ReadSource>> {
        let url = &source.sample.url;
        let unread = match self.engine.read_afresh(url).await? {
            Ok(reading) => return Ok(Some(reading)),
            Err(unread) => unread,
        };
        if unread.liveness != Liveness::Dead {
            self.could_not(format!("{url} was not read again: {}.", unread.reason));
        } else if source.standing.is_empty() {
            self.checked += 1;
        } else if self.has_lasted(url, &unread.reason, seen) {
            self.checked += 1;
            seen.outages.remove(url);
            let summary = format!("A source is gone: {}.", unread.reason);
            self.report_change(source, &summary, source.standing.clone(), Vec::new()).await?;
        }
        Ok(None)
    }

    /// Counts a failure of the page at `url`. Until that has lasted, it is a warning.
    fn has_lasted(&mut self, url: &str, failure: &str, seen: &mut Seen) -> bool {
        let now = self.clock.now();
        let outage = Outage::extended(seen.outages.get(url).copied(), now);
        seen.outages.insert(url.into(), outage);
        if !outage.has_lasted(now) {
            self.could_not(format!("{url}: {failure}. That becomes a hit if it lasts {LASTING_HOURS} hours."));
        }
        outage.has_lasted(now)
    }

    async fn compare(&self, source: &Followed, reading: &ReadSource) -> Result<Difference> {
        let text = self.services.workspace.text(&reading.snapshot().text).await?;
        let is_there = |quote: &AttachedQuote| find_quote(&quote.citation.quote, &text).is_some();
        let mut difference = Difference::default();
        for Loss { quote, .. } in source.losses.iter().filter(|loss| is_there(&loss.quote)) {
            difference.after.push(quote.clone());
        }
        let lost: Vec<_> = source.standing.iter().filter(|quote| !is_there(quote)).collect();
        let mut is_edited = lost.is_empty() || !difference.after.is_empty();
        let mut is_recognised = lost.len() < source.standing.len();
        for quote in lost {
            let earlier = self.text(&quote.sha256).await;
            let successor = self.engine.nearest(&quote.citation.quote, reading, &earlier).await?.filter(is_there);
            is_edited |= successor.as_ref().is_some_and(|new| is_edit_of(new, quote));
            is_recognised |= is_version_of(&text, &earlier);
            difference.before.push(quote.clone());
            successor.into_iter().for_each(|new| add_unless_covered(&mut difference.after, new));
        }
        // A quote that went with nothing in its place, as when its page was gone, may have come back changed.
        for Loss { quote, .. } in source.losses.iter().filter(|loss| !loss.was_replaced && !is_there(&loss.quote)) {
            let earlier = self.text(&quote.sha256).await;
            let successor = self.engine.nearest(&quote.citation.quote, reading, &earlier).await?.filter(is_there);
            if let Some(new) = successor.filter(|new| is_edit_of(new, quote) && !has(&source.standing, new)) {
                difference.before.push(quote.clone());
                add_unless_covered(&mut difference.after, new);
            }
        }
        Ok(Difference { is_other_page: !is_edited && !is_recognised, is_bare_loss: !is_edited, ..difference })
    }

    async fn report_change(
        &mut self,
        source: &Followed,
        summary: &str,
        before: Vec<AttachedQuote>,
        mut after: Vec<AttachedQuote>,
    ) -> Result<()> {
        // A page that now redirects is still followed under the address that was cited.
        after.iter_mut().for_each(|quote| quote.url.clone_from(&source.sample.url));
        self.changed.insert(source.sample.url.clone());
        self.report(Finding { news: News::Changes, summary: summary.into(), before, after }, None).await
    }

    async fn retraction(&mut self, source: &Followed) -> Result<()> {
        let AttachedQuote { url, doi, pmid, .. } = source.sample.clone();
        let found = self.services.registries.retraction(&Metadata { doi, pmid, ..Metadata::default() }).await;
        self.checked += usize::from(found.status != RetractionStatus::Unchecked);
        let summary = match found.status {
            RetractionStatus::Retracted => "A source has been retracted",
            RetractionStatus::Concern => "A source has an expression of concern",
            RetractionStatus::Corrected => "A source has been corrected",
            RetractionStatus::Clear => return Ok(()),
            RetractionStatus::Unchecked => {
                found
                    .detail
                    .into_iter()
                    .for_each(|why| self.could_not(format!("Retractions were not checked: {why}.")));
                return Ok(());
            }
        };
        let summary = format!("{summary}{}.", found.detail.map(|detail| format!(" ({detail})")).unwrap_or_default());
        let before = if source.standing.is_empty() { vec![source.sample.clone()] } else { source.standing.clone() };
        let finding = Finding { news: News::Retractions, summary, before, after: Vec::new() };
        self.report(finding, Some(format!("{url} {}", found.status))).await
    }
}

/// The sources of the `claimed` quotes and then those of `hits`, which come oldest first, as those hits left them.
fn followed<'a>(
    claimed: Vec<AttachedQuote>,
    hits: impl DoubleEndedIterator<Item = &'a WatchHit> + Clone,
) -> Vec<Followed> {
    let mut sources: Vec<Followed> = Vec::new();
    let place_of = |sources: &mut Vec<Followed>, quote: &AttachedQuote| {
        sources.iter().position(|source| source.sample.url == quote.url).unwrap_or_else(|| {
            sources.push(Followed { sample: quote.clone(), standing: Vec::new(), losses: Vec::new() });
            sources.len() - 1
        })
    };
    for quote in claimed {
        let place = place_of(&mut sources, &quote);
        if !has(&sources[place].standing, &quote) {
            sources[place].standing.push(quote);
        }
    }
    for quote in hits.clone().rev().flat_map(|hit| &hit.after) {
        place_of(&mut sources, quote);
    }
    for hit in hits.filter(|hit| hit.news != News::Retractions) {
        let url = hit.before.first().map_or(&hit.url, |quote| &quote.url);
        sources.iter_mut().filter(|source| source.sample.url == *url).for_each(|source| source.amend(hit));
    }
    sources
}

impl Followed {
    fn amend(&mut self, WatchHit { before, after, .. }: &WatchHit) {
        let is_untouched = |quote: &AttachedQuote| !has(before, quote) && !has(after, quote);
        self.standing.retain(is_untouched);
        self.standing.extend(after.iter().cloned());
        self.losses.retain(|loss| is_untouched(&loss.quote));
        self.losses.extend(before.iter().map(|quote| Loss { quote: quote.clone(), was_replaced: !after.is_empty() }));
        self.losses.drain(..self.losses.len().saturating_sub(LOSSES_REMEMBERED.max(before.len())));
    }
}

fn has(quotes: &[AttachedQuote], wanted: &AttachedQuote) -> bool {
    quotes.iter().any(|quote| quote.citation.quote == wanted.citation.quote)
}

fn is_edit_of(new: &AttachedQuote, old: &AttachedQuote) -> bool {
    is_version_of(&new.citation.quote, &old.citation.quote)
}

fn add_unless_covered(quotes: &mut Vec<AttachedQuote>, new: AttachedQuote) {
    if !quotes.iter().any(|quote| quote.citation.quote.contains(&new.citation.quote)) {
        quotes.push(new);
    }
}
