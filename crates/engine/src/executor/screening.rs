//! The steps of a systematic review that read its records.

use std::sync::Arc;

use researchx_core::text::shortened;
use researchx_core::{Document, Result};
use researchx_retrieve::{Indexed, Query, rank};
use researchx_screen::Record;

use super::papers::record;
use super::{Executor, compute};
use crate::output::{Done, Lead, Origin, Output, Screened};
use crate::step::Via;
use crate::twins::screening::Criteria;
use crate::twins::subjects::is_about;

/// About an abstract.
const SUMMARY_CHARS: usize = 1_600;

impl Executor {
    pub(super) async fn screen(&self, query: &Query, criteria: &Criteria, leads: &[Lead]) -> Result<Done> {
        let mut records = Vec::new();
        for Lead { target, title, summary } in leads {
            let mut record = Record {
                title: title.clone(),
                abstract_: summary.clone(),
                url: Some(target.url.clone()),
                ..Record::default()
            };
            if let Via::Paper(paper) = &target.via {
                let year = paper.published.as_ref().and_then(|date| date.get(..4)?.parse().ok());
                record = Record {
                    authors: paper.authors.clone(),
                    year,
                    doi: paper.doi.clone(),
                    pmid: paper.pmid.clone(),
                    ..record
                };
            } else if target.is_own()
                && let Ok(page) = self.page(target).await?
            {
                // The opening of one of the user's documents stands in for an abstract.
                record.abstract_ =
                    shortened(&self.services.workspace.text(&page.origin.snapshot.text).await?, SUMMARY_CHARS);
            }
            records.push(record);
        }
        let (query, criteria) = (query.clone(), criteria.clone());
        compute(move || {
            let texts: Vec<_> = records
                .iter()
                .map(|one| Indexed::new("", Arc::new(record(&one.title, abstract_or_title(one)))))
                .collect();
            let mut is_relevant = vec![false; texts.len()];
            rank(&query, &texts.iter().collect::<Vec<_>>(), texts.len())
                .into_iter()
                .for_each(|place| is_relevant[place] = true);
            let wanted = criteria.include.iter().map(|one| one.heading.as_str()).collect::<Vec<_>>().join(". ");
            let promises = researchx_screen::rank(&query.topic, &wanted, &records, &[]);
            let mut first_at = std::collections::HashMap::new();
            let repeats = researchx_screen::duplicates(&records).into_iter().zip(&records).enumerate().map(
                |(place, (same, one))| {
                    Some(*first_at.entry(&one.url).or_insert(same.unwrap_or(place))).filter(|&first| first != place)
                },
            );
            let screened = repeats.zip(promises).zip(texts.iter().zip(is_relevant)).map(
                |((repeats, promise), (text, is_relevant))| Screened {
                    repeats,
                    promise,
                    ..judged(&criteria, text.document(), is_relevant, false)
                },
            );
            Output::Screened(screened.collect()).into()
        })
        .await
    }

    pub(super) async fn assess(&self, query: &Query, criteria: &Criteria, source: &Origin) -> Result<Done> {
        let (texts, query, criteria) = (self.load([source]).await?, query.clone(), criteria.clone());
        compute(move || {
            let judge = |text: &Arc<Indexed>| {
                let is_relevant =
                    query.variants.iter().chain([&query.topic]).any(|wording| is_about(wording, text.document()));
                judged(&criteria, text.document(), is_relevant, true)
            };
            Output::Screened(texts.iter().map(judge).collect()).into()
        })
        .await
    }
}

/// Only prose is searched, so a record with nothing but a title is searched by that.
fn abstract_or_title(record: &Record) -> &str {
    if record.abstract_.is_empty() { &record.title } else { &record.abstract_ }
}

fn judged(criteria: &Criteria, document: &Document, is_relevant: bool, is_full_text: bool) -> Screened {
    let (objection, text) =
        (criteria.objection(document, is_relevant, is_full_text), shortened(&document.text, SUMMARY_CHARS));
    Screened { repeats: None, objection, promise: 0.0, text }
}
