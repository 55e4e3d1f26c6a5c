//! Numbered references, and the markers that point at them.

use researchx_core::text::shortened;
use researchx_core::{Citation, Claim, Liveness, Messages, QualityLevel, RetractionStatus, Run, Source, SourceKind};

use super::spaced;
use crate::model::{Inline, Line, Marker, Reference};

/// The cited sources of a run, numbered by first citation. A marker and its entry come from the same list.
pub(super) struct References<'a> {
    sources: Vec<&'a Source>,
    messages: Messages,
}

impl<'a> References<'a> {
    pub(super) fn of(run: &'a Run) -> Self {
        Self {
            sources: run.document.references.iter().filter_map(|id| run.source(id)).collect(),
            messages: run.messages(),
        }
    }

    fn find(&self, id: &str) -> Option<(usize, &'a Source)> {
        (1..).zip(self.sources.iter().copied()).find(|(_, source)| source.id == id)
    }

    /// One marker for each source and page, followed by any alarm: `[1] [2, p. 27] (retracted)`.
    pub(super) fn markers(
        &self,
        citations: impl IntoIterator<Item = &'a Citation>,
        claim: Option<&'a Claim>,
    ) -> Line<'a> {
        let mut markers: Vec<Marker> = Vec::new();
        for citation in citations {
            let Some((number, source)) = self.find(&citation.source) else { continue };
            let page = citation.page.map(|page| self.messages.say("text.page", &[("page", &page)]));
            let place = page.or(source.abstract_only.then(|| self.messages.text("text.abstract").into()));
            let label = place.map_or(format!("[{number}]"), |place| format!("[{number}, {place}]"));
            match markers.iter_mut().find(|marker| marker.label == label) {
                Some(marker) => marker.citations.push(citation),
                None => markers.push(Marker { number, label, source, citations: vec![citation], claim }),
            }
        }
        spaced(markers.into_iter().map(|marker| {
            let alarm = alarm(self.messages, marker.source)
                .map(|alarm| [Inline::own(" ("), Inline::Alarm(alarm.into()), Inline::own(")")]);
            std::iter::once(Inline::Marker(marker)).chain(alarm.into_iter().flatten()).collect()
        }))
    }

    pub(super) fn entries(&self) -> Vec<Reference<'a>> {
        let reference = |(&source, number)| Reference {
            number,
            source,
            entry: entry(self.messages, source),
            standing: self.standing(source),
        };
        self.sources.iter().zip(1..).map(reference).collect()
    }

    fn standing(&self, source: &Source) -> Line<'a> {
        let (standing, quality) = (&source.standing, &source.standing.quality);
        let (mut parts, messages) = (Vec::new(), self.messages);
        let explained = |opening, detail: Option<&str>| explained(messages, opening, detail);
        if source.abstract_only {
            let opening = Inline::Strong(vec![Inline::own(messages.text("source.abstract_only"))]);
            parts.push(explained(opening, Some(messages.text("source.no_full_text"))));
        }
        if !matches!(quality.kind, SourceKind::Document) && quality.level != QualityLevel::Unrated {
            let reasons: Vec<_> =
                quality.reasons.iter().map(|reason| messages.reason(reason.trim_end_matches('.'))).collect();
            let [level, kind] =
                [format!("quality.{}", quality.level), format!("kind.{}", quality.kind)].map(|key| messages.text(&key));
            let opening = Inline::Own(messages.say("source.quality", &[("level", &level), ("kind", &kind)]));
            parts.push(explained(opening, Some(&reasons.join("; "))));
        }
        if let Some((number, _)) = source.duplicate_of.as_ref().and_then(|original| self.find(original)) {
            parts.push(vec![Inline::Own(messages.say("source.copy", &[("number", &number)]))]);
        }
        if let Some(alarm) = alarm(messages, source) {
            parts.push(explained(
                Inline::Alarm(messages.say("source.warning", &[("alarm", &alarm)])),
                standing.retraction.detail.as_deref(),
            ));
        } else if standing.retraction.status == RetractionStatus::Corrected {
            parts.push(vec![Inline::own(messages.text("source.corrected"))]);
        }
        if standing.liveness != Liveness::Live {
            let opening = Inline::Alarm(messages.text(&format!("link.{}", standing.liveness)).into());
            parts.push(explained(opening, standing.liveness_reason.as_deref()));
        }
        if let Some(url) = &standing.archive_url {
            parts.push(explained(
                Inline::Link { label: messages.text("source.archived").into(), url: url.clone() },
                None,
            ));
        }
        spaced(parts)
    }
}

fn entry<'a>(messages: Messages, source: &Source) -> Line<'a> {
    let metadata = &source.metadata;
    let authors = match metadata.authors.as_slice() {
        [] => None,
        [first, _, _, _, ..] => Some(format!("{first} et al.")),
        few => Some(few.join(", ")),
    };
    let doi = metadata.doi.as_ref().map(|doi| format!("doi:{doi}"));
    let record: Vec<_> = [authors, metadata.publisher.clone(), metadata.locator(), metadata.published.clone(), doi]
        .into_iter()
        .flatten()
        .collect();
    let record = (!record.is_empty()).then(|| Inline::text(shortened(&record.join(", "), 300).trim_end_matches('.')));
    let title = match short_title(source) {
        // A document without a title of its own goes by the name of its file, which need not be given twice.
        name if name == source.url && crate::link_target(&name).is_none() => Inline::Text(name),
        label => Inline::Link { label, url: source.url.clone() },
    };
    spaced(std::iter::once(title).chain(record).map(|part| explained(messages, part, None)))
}

/// A sentence: "Opening: detail."
fn explained<'a>(messages: Messages, opening: Inline<'a>, detail: Option<&str>) -> Line<'a> {
    let detail = detail.map(|detail| {
        [Inline::own(messages.text("format.colon")), Inline::text(detail.trim_end().trim_end_matches('.'))]
    });
    std::iter::once(opening)
        .chain(detail.into_iter().flatten())
        .chain([Inline::own(messages.text("format.stop"))])
        .collect()
}

pub(crate) fn short_title(source: &Source) -> String {
    shortened(&source.title, 200)
}

/// What a reader must know wherever the source is cited.
pub(crate) fn alarm(messages: Messages, source: &Source) -> Option<&'static str> {
    match source.standing.retraction.status {
        RetractionStatus::Retracted => Some(messages.text("source.retracted")),
        RetractionStatus::Concern => Some(messages.text("source.concern")),
        _ => None,
    }
}
