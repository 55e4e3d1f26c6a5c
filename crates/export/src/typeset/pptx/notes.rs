//! A slide's speaker notes: each of its claims in full above the quotes behind it, and then their sources.

use std::collections::{BTreeSet, HashSet};

use researchx_core::{Citation, Claim, Verdict};

use super::blocks;
use super::layout::Slide;
use super::text::{Paragraph, Setting};
use crate::link_target;
use crate::model::{Block, Inline, Label, Reference, inference_label};
use crate::typeset::edition::Edition;
use crate::typeset::span::Span;

const SIZE: f32 = 12.0;

/// Nothing for a slide that cites nothing.
pub(super) fn of(edition: &Edition, slide: &Slide) -> Vec<Paragraph> {
    let mut notes = Notes { edition, paragraphs: Vec::new(), claims: HashSet::new(), sources: BTreeSet::new() };
    for part in &slide.parts {
        for inline in part.all_strips().flat_map(|strip| &strip.words) {
            match inline {
                Inline::Marker(marker) => match marker.claim {
                    Some(claim) => notes.claim(claim),
                    None => marker.citations.iter().for_each(|citation| notes.quote(citation)),
                },
                Inline::Inference { number, claim, premises } => {
                    notes.claim(claim);
                    for premise in premises {
                        notes.premise(*number, premise);
                    }
                }
                // An edited sentence that failed may have no citation to be found by.
                Inline::Claim { text, verdict, .. } if verdict.fails() => {
                    edition.run.claims.iter().filter(|claim| claim.text == *text).for_each(|claim| notes.claim(claim));
                }
                _ => {}
            }
        }
    }
    notes.finish()
}

struct Notes<'a> {
    edition: &'a Edition<'a>,
    paragraphs: Vec<Paragraph>,
    /// The ids of the claims so far. One claim may have several markers, or stand in both a table and its chart.
    claims: HashSet<String>,
    /// The numbers of the references so far.
    sources: BTreeSet<usize>,
}

impl<'a> Notes<'a> {
    fn claim(&mut self, claim: &Claim) {
        if !self.claims.insert(claim.id.clone()) {
            return;
        }
        self.paragraphs.push(Paragraph::plain(&claim.text, SIZE).bold());
        if claim.verdict != Verdict::Supported {
            let messages = self.edition.messages;
            let (word, colon) = (Label::from(claim.verdict).tag(messages).word, messages.text("format.colon"));
            self.beneath(&format!("{word}{colon}{}", claim.reason));
        } else {
            claim.sums.iter().for_each(|sum| self.beneath(sum));
        }
        claim.citations.iter().for_each(|citation| self.quote(citation));
    }

    fn premise(&mut self, inference: usize, premise: &Claim) {
        self.beneath(&format!("{} ← {}", inference_label(inference), premise.text));
        premise.citations.iter().for_each(|citation| self.quote(citation));
    }

    fn quote(&mut self, citation: &Citation) {
        let Some(reference) = self.references().iter().find(|one| one.source.id == citation.source) else { return };
        let page =
            citation.page.map(|page| format!(", {}", self.edition.messages.say("text.page", &[("page", &page)])));
        self.beneath(&format!("“{}” [{}{}]", citation.quote, reference.number, page.unwrap_or_default()));
        self.sources.insert(reference.number);
    }

    fn beneath(&mut self, text: &str) {
        self.paragraphs.push(Paragraph::plain(text, SIZE).set(Setting::Indented));
    }

    fn references(&self) -> &'a [Reference<'a>] {
        let edition: &'a Edition<'a> = self.edition;
        for block in edition.report.sections.iter().flat_map(|section| &section.blocks) {
            if let Block::References(references) = block {
                return references;
            }
        }
        &[]
    }

    fn finish(mut self) -> Vec<Paragraph> {
        if !self.sources.is_empty() {
            self.paragraphs.push(Paragraph::new(Vec::new(), SIZE));
            self.paragraphs.push(Paragraph::plain(self.edition.messages.text("heading.sources"), SIZE).bold());
        }
        for reference in self.references() {
            if self.sources.contains(&reference.number) {
                let mut spans = blocks::reference(reference);
                // Notes are often printed, or read where no link can be followed.
                let is_shown = |url: &String| spans.iter().any(|span| span.text == *url);
                let address = link_target(&reference.source.url).filter(|url| !is_shown(url));
                spans.extend(address.map(|url| Span::plain(&format!(" {url}"))));
                self.paragraphs.push(Paragraph::new(spans, SIZE));
            }
        }
        self.paragraphs
    }
}
