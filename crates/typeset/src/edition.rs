//! A report, made ready for a page: what HTML, PDF and DOCX share beyond its words.

use percent_encoding::percent_decode_str;
use researchx_core::text::shortened;
use researchx_core::{Run, Source, Writer};
use researchx_report::model::{Block, Inline, Line, Reference, Report, Role, Section, Table};

use crate::script::{is_right_to_left, language_of};
use crate::theme::Theme;
use crate::{Picture, Presentation};

/// A shorter report is taken in at a glance.
const LEAST_SECTIONS_FOR_CONTENTS: usize = 6;
/// More columns of prose than this cannot be read side by side on paper.
const MOST_COLUMNS_ON_PAPER: usize = 5;

pub(crate) struct Edition<'a> {
    pub run: &'a Run,
    pub report: Report<'a>,
    pub theme: Theme,
    /// An ISO 639-1 code, or `und`.
    pub language: &'a str,
    pub is_right_to_left: bool,
    presentation: &'a Presentation,
}

impl<'a> Edition<'a> {
    pub(crate) fn of(run: &'a Run, presentation: &'a Presentation) -> Self {
        let mut report = Report::of(run).with_evidence(run);
        let formatter = presentation.style.formatter(run.options.language.as_ref());
        for block in report.sections.iter_mut().flat_map(|section| &mut section.blocks) {
            let Block::References(references) = block else { continue };
            for Reference { source, entry, .. } in references {
                if let Some(styled) = formatter.as_ref().and_then(|formatter| formatter.entry(source)) {
                    *entry = with_link(styled, source);
                }
            }
        }
        let claims = run.claims.iter().map(|claim| claim.text.as_str());
        let prose: String = std::iter::once(run.question.as_str()).chain(claims).collect();
        let language = run.options.language.as_ref().map_or_else(|| language_of(run, &prose), |asked| asked.code());
        Self { run, report, theme: Theme::of(run), language, is_right_to_left: is_right_to_left(&prose), presentation }
    }

    /// Turns each table that is too wide for paper into one table for each of its rows.
    pub(crate) fn for_paper(mut self) -> Self {
        for section in &mut self.report.sections {
            let narrowed = std::mem::take(&mut section.blocks).into_iter().flat_map(|block| match block {
                Block::Table(table) if table.columns.len() > MOST_COLUMNS_ON_PAPER => by_row(table),
                other => vec![other],
            });
            section.blocks = narrowed.collect();
        }
        self
    }

    /// What stands above the title: the methodology.
    pub(crate) fn kicker(&self) -> String {
        if self.run.writer == Writer::Audited {
            "AUDIT".into()
        } else {
            self.run.method.replace('-', " ").to_uppercase()
        }
    }

    /// What traces a copy to its run.
    pub(crate) fn imprint(&self) -> String {
        format!("ResearchX · run {} · {}", self.run.id, self.run.created_at.strftime("%Y-%m-%d"))
    }

    pub(crate) fn has_contents(&self) -> bool {
        self.report.sections.len() >= LEAST_SECTIONS_FOR_CONTENTS
    }

    /// Each section with its heading as shown, which is numbered where the theme numbers findings.
    pub(crate) fn headed_sections(&self) -> Vec<(String, &Section<'a>)> {
        let findings = self.report.sections.iter().filter(|section| section.role == Role::Finding);
        let (is_numbered, mut major, mut minor) = (self.theme.is_numbered && findings.count() > 1, 0, 0);
        let mut heading = |section: &Section| {
            if !is_numbered || section.role != Role::Finding {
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
        let label = match source.url.split_once("://") {
            Some(("file", path)) => path.rsplit('/').next().map(|name| percent_decode_str(name).decode_utf8_lossy()),
            Some((_, address)) => address.split('/').next().map(Into::into),
            None => None,
        };
        let link = Inline::Link { label: shortened(&label.unwrap_or_default(), 60), url: source.url.clone() };
        entry.extend([Inline::own(" · "), link]);
    }
    entry
}

fn by_row(Table { columns, rows }: Table<'_>) -> Vec<Block<'_>> {
    let table = |row: Vec<_>| {
        let mut cells = columns.iter().zip(row);
        let header = cells.next().map(|(name, cell): (_, Line)| vec![name.clone(), crate::span::plain(&cell)]);
        let rows = cells.map(|(name, cell)| vec![vec![Inline::Emphasis(vec![Inline::text(name)])], cell]).collect();
        Block::Table(Table { columns: header.unwrap_or_default(), rows })
    };
    rows.into_iter().map(table).collect()
}
