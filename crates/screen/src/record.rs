//! One result of a literature search, and the name that it goes by.

use std::collections::{HashMap, HashSet};

use researchx_core::text::shortened;
use researchx_core::{Digest, Error, Metadata, Result};
use researchx_extract::{Hints, Reference, references};
use researchx_text::{Marks, fold, words};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_RECORDS: usize = 200_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "BibliographicRecord")]
pub struct Record {
    /// Its own id, or one made from its content. It never depends on the record's place in a file.
    pub id: String,
    pub title: String,
    /// Empty when there is none.
    #[serde(rename = "abstract")]
    pub abstract_: String,
    pub authors: Vec<String>,
    pub year: Option<u16>,
    pub journal: Option<String>,
    pub volume: Option<String>,
    pub issue: Option<String>,
    pub pages: Option<String>,
    pub doi: Option<String>,
    pub pmid: Option<String>,
    pub url: Option<String>,
}

impl Record {
    /// All the records of a file called `name`, or else an error. Bytes that do not decode add to `warnings`.
    ///
    /// Only those that have an id of their own have one yet: [`identify`](Self::identify) sees to the rest.
    pub fn read(bytes: &[u8], name: &str, warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        let entries = references(bytes, &Hints { content_type: None, name: Some(name.to_owned()) }, warnings)?;
        if entries.len() > MAX_RECORDS {
            let message = format!("the file has {} records, over the limit of {MAX_RECORDS}", entries.len());
            return Err(Error::limit(message, "Narrow the search, or split the file."));
        }
        let record = |Reference { key, title, abstract_, url, metadata }| Self {
            id: key.unwrap_or_default(),
            url,
            ..Self::new(title, abstract_, metadata)
        };
        Ok(entries.into_iter().map(record).collect())
    }

    pub fn new(title: String, abstract_: String, metadata: Metadata) -> Self {
        let Metadata { authors, published, publisher: journal, volume, issue, page_range: pages, doi, pmid, .. } =
            metadata;
        let year = published.and_then(|date| date.get(..4)?.parse().ok());
        Self { id: String::new(), title, abstract_, authors, year, journal, volume, issue, pages, doi, pmid, url: None }
    }

    /// Gives each record an id that no other has, and that is none of `taken`. One that has no id gets the hash of its
    /// title, first author, year and DOI. Where different records share an id, each gains the hash of all its content.
    pub fn identify(records: &mut [Self], taken: &HashSet<&str>) {
        let mut contents = HashMap::<String, HashSet<String>>::new();
        let whole = |record: &Self| hash(&serde_json::to_string(record).unwrap_or_default(), 6);
        for record in &mut *records {
            if record.id.is_empty() {
                let text = if record.title.is_empty() { &record.abstract_ } else { &record.title };
                let work = (plain(text), record.authors.first().map(|name| plain(name)), record.year, &record.doi);
                record.id = format!("c{}", hash(&serde_json::to_string(&work).unwrap_or_default(), 10));
            }
            contents.entry(record.id.clone()).or_default().insert(whole(record));
        }
        let (mut used, mut copies) = (HashSet::new(), HashMap::new());
        for record in records {
            let is_shared = contents[&record.id].len() > 1 || taken.contains(record.id.as_str());
            let stem = if is_shared { format!("{}~{}", record.id, whole(record)) } else { record.id.clone() };
            // Which of two exact copies is the second makes no difference.
            record.id.clone_from(&stem);
            while taken.contains(record.id.as_str()) || !used.insert(record.id.clone()) {
                record.id =
                    format!("{stem}~{}", copies.entry(stem.clone()).and_modify(|count| *count += 1).or_insert(2));
            }
        }
    }

    /// As a plot names a study: "Lee 2020", or else the start of its title.
    pub fn label(&self) -> String {
        let family = |name: &String| match name.split_once(',') {
            Some((family, _)) => family.to_owned(),
            // "Ann Lee", or "Lee A" as PubMed has it.
            None => name.rsplit(' ').find(|word| word.contains(char::is_lowercase)).unwrap_or(name).to_owned(),
        };
        let name = shortened(&self.authors.first().map_or(self.title.clone(), family), 40);
        self.year.map_or(name.clone(), |year| format!("{name} {year}"))
    }
}

/// The letters and digits of `text`, in which databases agree.
pub(crate) fn plain(text: &str) -> String {
    words(&fold(text, Marks::Accents).replace('.', " ")).concat()
}

fn hash(text: &str, digits: usize) -> String {
    Digest::of(text).as_str()[..digits].into()
}
