//! Numbered references, and the markers that point at them.

use std::fmt::Write;

use researchx_core::text::shortened;
use researchx_core::{Citation, Liveness, QualityLevel, RetractionStatus, Run, Source, SourceKind};

use crate::escape;

/// The cited sources of a run, numbered by first citation. A marker and its entry come from the same list.
pub(crate) struct References<'a>(Vec<&'a Source>);

impl<'a> References<'a> {
    pub(crate) fn of(run: &'a Run) -> Self {
        Self(run.cited_sources())
    }

    /// Copies of a cited source, and of each other, count once.
    pub(crate) fn independent(&self) -> usize {
        let originals = self.0.iter().map(|source| source.duplicate_of.as_ref().unwrap_or(&source.id));
        originals.collect::<std::collections::HashSet<_>>().len()
    }

    fn find(&self, id: &str) -> Option<(usize, &'a Source)> {
        (1..).zip(self.0.iter().copied()).find(|(_, source)| source.id == id)
    }

    /// `[1]`, `[2, p. 27]`, `[3, abstract]` or `[4] (**retracted**)`, once for each source and page.
    pub(crate) fn markers(&self, citations: &[Citation]) -> String {
        let mut markers: Vec<String> = Vec::new();
        for citation in citations {
            let Some((number, source)) = self.find(&citation.source) else { continue };
            let page = citation.page.map(|page| format!(", p. {page}"));
            let page = page.or(source.abstract_only.then(|| ", abstract".into())).unwrap_or_default();
            let alarm = alarm(source).map(|alarm| format!(" (**{alarm}**)")).unwrap_or_default();
            let marker = format!("[{number}{page}]{alarm}");
            if !markers.contains(&marker) {
                markers.push(marker);
            }
        }
        markers.join(" ")
    }

    /// The "Sources" section, or nothing when none is cited.
    pub(crate) fn section(&self, heading: &str) -> String {
        let mut section = if self.0.is_empty() { String::new() } else { format!("\n## {heading}\n\n") };
        for (source, number) in self.0.iter().zip(1..) {
            let _ = writeln!(section, "{number}. {}", self.entry(source));
        }
        section
    }

    fn entry(&self, source: &Source) -> String {
        let (metadata, standing) = (&source.metadata, &source.standing);
        let authors = match metadata.authors.as_slice() {
            [] => None,
            [first, _, _, _, ..] => Some(format!("{first} et al.")),
            few => Some(few.join(", ")),
        };
        let doi = metadata.doi.as_ref().map(|doi| format!("doi:{doi}"));
        let record: Vec<_> =
            [authors, metadata.publisher.clone(), metadata.published.clone(), doi].into_iter().flatten().collect();
        let mut parts = vec![title_link(source), escape::text(&shortened(&record.join(", "), 300))];

        parts.extend(source.abstract_only.then(|| "**Abstract only**: no open full text could be read".into()));
        let quality = &standing.quality;
        if !matches!(quality.kind, SourceKind::Document) && quality.level != QualityLevel::Unrated {
            let reasons: Vec<_> = quality.reasons.iter().map(|reason| reason.trim_end_matches('.')).collect();
            parts.push(format!("Quality {} ({}): {}", quality.level, quality.kind, escape::text(&reasons.join("; "))));
        }
        if let Some((number, _)) = source.duplicate_of.as_ref().and_then(|original| self.find(original)) {
            parts.push(format!("A near copy of source {number}"));
        }
        let detail = |detail: &Option<String>| {
            detail.as_ref().map(|text| format!(": {}", escape::text(text))).unwrap_or_default()
        };
        match alarm(source) {
            Some(alarm) => parts.push(format!("**Warning, {alarm}**{}", detail(&standing.retraction.detail))),
            None if standing.retraction.status == RetractionStatus::Corrected => {
                parts.push("Has a published correction".into());
            }
            None => {}
        }
        if standing.liveness != Liveness::Live {
            parts.push(format!("**Link {}**{}", standing.liveness, detail(&standing.liveness_reason)));
        }
        parts.extend(standing.archive_url.iter().map(|url| escape::link("Archived copy", url)));
        let parts = parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{}.", part.trim_end_matches('.')));
        parts.collect::<Vec<_>>().join(" ")
    }
}

pub(crate) fn title_link(source: &Source) -> String {
    escape::link(&shortened(&source.title, 200), &source.url)
}

/// What a reader must know wherever the source is cited.
pub(crate) fn alarm(source: &Source) -> Option<&'static str> {
    match source.standing.retraction.status {
        RetractionStatus::Retracted => Some("retracted"),
        RetractionStatus::Concern => Some("expression of concern"),
        _ => None,
    }
}
