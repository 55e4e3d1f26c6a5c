//! A report, made ready for a page: what HTML, PDF, DOCX and PPTX share beyond its words.

use crate::model::{Block, Inline, Line, Reference, Role, Section, WordedReport};
use researchx_core::text::shortened;
use researchx_core::{Messages, Run, Source, Writer};

use crate::typeset::script::{is_right_to_left, language_of};
use crate::typeset::theme::Theme;
use crate::typeset::{Picture, Presentation};

/// A shorter report is taken in at a glance.
const LEAST_SECTIONS_FOR_CONTENTS: usize = 6;

pub(crate) struct Edition<'a> {
    pub run: &'a Run,
    pub report: WordedReport<'a>,
    pub messages: Messages,
    pub theme: Theme,
    /// An ISO 639-1 code, or `und`.
    pub language: &'a str,
    pub is_right_to_left: bool,
    presentation: &'a Presentation,
}

impl<'a> Edition<'a> {
    pub(crate) fn of(run: &'a Run, presentation: &'a Presentation) -> Self {
        let mut report = WordedReport::of(run);
        let asked = run.document.language.as_ref().or(run.options.language.as_ref());
        let formatter = presentation.style.formatter(asked);
        for block in report.sections.iter_mut().flat_map(|section| &mut section.blocks) {
            let Block::References(references) = block else { continue };
            for Reference { source, entry, .. } in references {
                if let Some(styled) = formatter.as_ref().and_then(|formatter| formatter.entry(source)) {
                    *entry = with_link(styled, source);
                }
            }
        }
        let claims = run.claims.iter().map(|claim| claim.text.as_str());
        let prose: String = std::iter::once(run.document.title.as_str()).chain(claims).collect();
        let language = asked.map_or_else(|| language_of(run, &prose), |asked| asked.code());
        let is_right_to_left = match run.document.language {
            Some(_) => run.document.is_right_to_left,
            None => is_right_to_left(&prose),
        };
        Self { run, report, messages: run.messages(), theme: Theme::of(run), language, is_right_to_left, presentation }
    }

    /// Splits each table that has more columns than a page has room for.
    pub(crate) fn for_paper(mut self) -> Self {
        for section in &mut self.report.sections {
            let narrowed = std::mem::take(&mut section.blocks).into_iter().flat_map(|block| match block {
                Block::Table(table) => super::wide_table::split(table).into_iter().map(Block::Table).collect(),
                other => vec![other],
            });
            section.blocks = narrowed.collect();
        }
        self
    }

    /// What stands above the title: the methodology.
    pub(crate) fn kicker(&self) -> String {
        match self.messages.get(&format!("method.{}", self.run.method)) {
            _ if self.run.writer == Writer::Audited => "AUDIT".into(),
            Some(name) => self.messages.capitals(name),
            None => self.run.method.replace('-', " ").to_uppercase(),
        }
    }

    /// A diagram follows its labels, which on a page that is read leftwards may still be in English.
    pub(crate) fn mirrors_diagrams(&self) -> bool {
        is_right_to_left(self.messages.text("phase.screening"))
    }

    /// What traces a copy to its run.
    pub(crate) fn imprint(&self) -> String {
        let run = self.messages.say("page.run", &[("run", &self.run.id)]);
        format!("ResearchX · {run} · {}", self.messages.date(self.run.created_at))
    }

    pub(crate) fn has_contents(&self) -> bool {
        self.report.sections.len() >= LEAST_SECTIONS_FOR_CONTENTS
    }

    /// Each section with its heading as shown, which is numbered where the theme numbers findings.
    pub(crate) fn headed_sections(&self) -> Vec<(String, &Section<'a>)> {
        let findings = self.report.sections.iter().filter(|section| section.role == Role::Finding);
        let (is_numbered, mut major, mut minor) = (self.theme.is_numbered && findings.count() > 1, 0, 0);
        let mut heading = |section: &Section| {
            if !is_numbered || section.role != Role::Finding || section.level > 2 {
                section.heading.clone()
            } else if section.level > 1 && major > 0 {
                minor += 1;
                format!("{major}.{minor}\u{2002}{}", section.heading)
            } else {
                (major, minor) = (major + 1, 0);
                format!("{major}\u{2002}{}", section.heading)
            }
        };
        self.report.sections.iter().map(|section| (heading(section), section)).collect()
    }

    pub(crate) fn picture(&self, source: &Source) -> Option<&'a Picture> {
        self.presentation.pictures.get(&source.id)
    }
}

/// Many styles print no address, or only a DOI, and a reader must still be able to open what was read.
fn with_link<'a>(mut entry: Line<'a>, source: &Source) -> Line<'a> {
    if !entry.iter().any(|part| matches!(part, Inline::Link { url, .. } if *url == source.url)) {
        let address = match source.url.split_once("://") {
            Some((_, address)) => {
                let host = address.split('/').next().unwrap_or_default();
                Inline::Link { label: shortened(host, 60), url: source.url.clone() }
            }
            // One of the user's own documents, which is known here only by the name of its file.
            None if source.url == source.title => return entry,
            None => Inline::Code(source.url.clone()),
        };
        entry.extend([Inline::own(" · "), address]);
    }
    entry
}
