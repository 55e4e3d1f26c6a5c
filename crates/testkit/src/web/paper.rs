//! A paper of the fake web.

use super::escaped;

/// OpenAlex and Crossref know every paper. arXiv and PubMed know those that have their id.
#[derive(Debug, Clone, Default)]
pub struct FakePaper {
    pub(super) doi: String,
    pub(super) title: String,
    pub(super) summary: String,
    pub(super) authors: Vec<String>,
    pub(super) published: String,
    pub(super) venue: String,
    pub(super) arxiv: Option<String>,
    pub(super) pmid: Option<String>,
    pub(super) is_preprint: bool,
    /// DOIs.
    pub(super) references: Vec<String>,
    pub(super) body: Vec<String>,
    pub(super) link: String,
    pub(super) open_copy: Option<String>,
}

impl FakePaper {
    /// A journal article of 15 January 2024, with no open copy.
    pub fn new(doi: &str, title: &str, abstract_text: &str) -> Self {
        Self {
            doi: doi.to_lowercase(),
            title: title.to_owned(),
            summary: abstract_text.to_owned(),
            authors: vec!["First Author".to_owned(), "Second Writer".to_owned()],
            published: "2024-01-15".to_owned(),
            venue: "Journal of Tests".to_owned(),
            ..Self::default()
        }
    }

    /// `YYYY-MM-DD`.
    pub fn published(self, date: &str) -> Self {
        Self { published: date.to_owned(), ..self }
    }

    /// Each with the family name last.
    pub fn by(self, authors: &[&str]) -> Self {
        Self { authors: owned(authors), ..self }
    }

    /// Gives it an open copy, in which these paragraphs follow the abstract.
    pub fn full_text(self, paragraphs: &[&str]) -> Self {
        Self { body: owned(paragraphs), ..self }
    }

    /// The DOIs of its references.
    pub fn cites(self, dois: &[&str]) -> Self {
        Self { references: dois.iter().map(|doi| doi.to_lowercase()).collect(), ..self }
    }

    pub fn preprint(self) -> Self {
        Self { is_preprint: true, venue: "Preprints of Tests".to_owned(), ..self }
    }

    /// Call [`full_text`](Self::full_text) first, or its hits would lead to the real arXiv.
    pub fn on_arxiv(self, id: &str) -> Self {
        assert!(!self.body.is_empty(), "a paper on arXiv has a full text");
        Self { arxiv: Some(id.to_owned()), ..self }
    }

    pub fn on_pubmed(self, pmid: &str) -> Self {
        Self { pmid: Some(pmid.to_owned()), ..self }
    }

    /// The publisher's page: the record, the abstract and `body`.
    pub(super) fn page(&self, body: &[String]) -> String {
        let fields = [("doi", &self.doi), ("publication_date", &self.published), ("journal_title", &self.venue)];
        let fields = fields.into_iter().chain(self.authors.iter().map(|name| ("author", name)));
        let meta =
            |(name, value): (&str, &String)| format!("<meta name=\"citation_{name}\" content=\"{}\">", escaped(value));
        let record: String = fields.map(meta).collect();
        let text: String =
            [&self.summary].into_iter().chain(body).map(|line| format!("<p>{}</p>\n", escaped(line))).collect();
        let title = escaped(&self.title);
        format!(
            "<!doctype html>\n<html><head><meta charset=\"utf-8\"><title>{title}</title>{record}</head>\n\
             <body><article><h1>{title}</h1>\n{text}</article></body></html>\n"
        )
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(ToString::to_string).collect()
}
