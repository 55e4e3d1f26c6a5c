//! Puts a report's tree into words. It adds no section and moves none.

mod body;
mod intro;
mod manuscript;
mod notes;
pub(crate) mod references;
mod review;

use researchx_core::report::{self as tree, ListStyle, SectionRole};
use researchx_core::text::shortened;
use researchx_core::{Citation, MessagePart, Messages, Run, Unread};

use self::references::References;
use crate::model::{Block, Inline, Label, Line, Role, Section, Table, WordedReport};

const LONGEST_TITLE: usize = 300;
const MOST_UNREAD_SHOWN: usize = 20;

impl<'a> WordedReport<'a> {
    /// Every section of the run's tree that has something to say, in reading order.
    pub(crate) fn of(run: &'a Run) -> Self {
        let inferences = run.document.blocks().find_map(|block| match block {
            tree::Block::Inferences { claims } => Some(claims.as_slice()),
            _ => None,
        });
        let wording = Wording {
            run,
            messages: run.messages(),
            references: References::of(run),
            inferences: inferences.unwrap_or_default(),
        };
        let sections = run.document.outline().into_iter().filter_map(|(level, one)| wording.section(level, one));
        Self {
            title: shortened(&run.document.title, LONGEST_TITLE),
            lead: intro::blocks(run),
            sections: sections.collect(),
        }
    }
}

/// Its methods each give the words for one part of the tree.
struct Wording<'a> {
    run: &'a Run,
    messages: Messages,
    references: References<'a>,
    /// The ids of the inferences. The first is marked with the number 1, and so on.
    inferences: &'a [String],
}

impl<'a> Wording<'a> {
    fn section(&self, level: u8, section: &'a tree::Section) -> Option<Section<'a>> {
        let role = match (section.role, section.blocks.as_slice()) {
            (_, [tree::Block::Audited { verdict, .. }]) => Role::Judged(*verdict),
            (SectionRole::Summary, _) => Role::Summary,
            (
                SectionRole::Body
                | SectionRole::DeadLinks
                | SectionRole::Uncited
                | SectionRole::Manuscript
                | SectionRole::Disagreements
                | SectionRole::OpenQuestions,
                _,
            ) => Role::Finding,
            _ => Role::Apparatus,
        };
        let blocks: Vec<_> = section.blocks.iter().flat_map(|block| self.block(block, section.role)).collect();
        let heading = self.messages.heading(&section.heading).into();
        (!blocks.is_empty() || !section.sections.is_empty()).then_some(Section {
            role,
            level,
            heading,
            blocks,
            subject: section.role,
        })
    }

    fn block(&self, block: &'a tree::Block, role: SectionRole) -> Vec<Block<'a>> {
        let (run, messages) = (self.run, self.messages);
        match block {
            tree::Block::Paragraph { claims } => vec![Block::Paragraph(self.sentences(claims))],
            tree::Block::List { style, items } => {
                vec![Block::List(*style, items.iter().map(|item| self.sentences(item)).collect())]
            }
            tree::Block::Table { table } => vec![Block::Table(self.table(table))],
            tree::Block::Timeline { table } => vec![Block::Timeline(self.table(table))],
            tree::Block::Code { language, claim } => Vec::from_iter(self.code(language.as_deref(), claim)),
            tree::Block::Chart { chart } => vec![self.chart(chart)],
            tree::Block::Figure { figure } => vec![self.figure(figure)],
            tree::Block::Remark { ruling, text } => vec![body::remark(messages, *ruling, text)],
            tree::Block::Audited { claims, .. } => self.claims(claims).flat_map(|claim| self.audited(claim)).collect(),
            tree::Block::Manuscript { sentences } => self.manuscript(sentences),
            // An assumption may set a flag in backticks, which the report has no use for.
            tree::Block::Texts { texts } if role == SectionRole::Assumptions => {
                bullets(texts.iter().map(|text| vec![Inline::Text(text.replace('`', ""))]))
            }
            tree::Block::Texts { texts } => bullets(texts.iter().map(|text| vec![Inline::text(text)])),
            tree::Block::Queries { queries } => bullets(queries.iter().map(|query| vec![Inline::Code(query.clone())])),
            // Dead links are what an audit found, so every one is listed.
            tree::Block::Unread { pages } if role == SectionRole::DeadLinks => unread(messages, pages, pages.len()),
            tree::Block::Unread { pages } => unread(messages, pages, MOST_UNREAD_SHOWN),
            tree::Block::Disagreements => vec![self.disagreements()],
            tree::Block::Protocol => review::protocol(run),
            tree::Block::SearchLog => {
                run.review.iter().flat_map(|review| review::search_log(messages, review)).collect()
            }
            tree::Block::Flow { stages } => vec![Block::Flow(stages)],
            tree::Block::Screening => run.review.iter().flat_map(|review| review::decisions(run, review)).collect(),
            tree::Block::Inferences { claims } => vec![self.premises(claims)],
            tree::Block::References => vec![Block::References(self.references.entries())],
            tree::Block::Notes { notes } => bullets(notes.iter().filter_map(|note| notes::line(run, note))),
            tree::Block::Evidence { claims } => vec![self.evidence(claims)],
        }
    }

    fn disagreements(&self) -> Block<'a> {
        let rows = self.run.disagreements.iter();
        let rows = rows
            .map(|pair| vec![self.quoted(&pair.first), self.quoted(&pair.second), vec![Inline::text(&pair.reason)]]);
        table(self.messages, &["column.one_source", "column.another", "column.conflict"], rows)
    }

    fn evidence(&self, claims: &'a [String]) -> Block<'a> {
        let rows = self.claims(claims).map(|claim| {
            let mark = Inline::Mark { tag: Some(Label::from(claim.verdict).tag(self.messages)), remarks: &[] };
            let quotes = claim.citations.iter().map(|citation| self.quoted(citation));
            vec![vec![Inline::text(&claim.text), Inline::own(" "), mark], spaced(quotes)]
        });
        table(self.messages, &["column.claim", "column.quote"], rows)
    }

    fn quoted(&self, citation: &'a Citation) -> Line<'a> {
        let quote = vec![Inline::own("“"), Inline::text(&citation.quote), Inline::own("”")];
        spaced([quote, self.references.markers(std::slice::from_ref(citation), None)])
    }
}

fn unread<'a>(messages: Messages, pages: &[Unread], most: usize) -> Vec<Block<'a>> {
    let line = |page: &Unread| vec![Inline::Code(page.url.clone()), Inline::own(": "), Inline::text(&page.reason)];
    let more = pages.len().checked_sub(most).filter(|&more| more > 0);
    let more = more.map(|more| vec![Inline::Own(messages.counted("page.more_unread", more))]);
    bullets(pages.iter().take(most).map(line).chain(more))
}

/// One list, or no block at all if there is no item.
fn bullets<'a>(items: impl Iterator<Item = Line<'a>>) -> Vec<Block<'a>> {
    let items: Vec<_> = items.collect();
    if items.is_empty() { Vec::new() } else { vec![Block::List(ListStyle::Bullets, items)] }
}

/// `columns` are keys of messages.
fn table<'a>(messages: Messages, columns: &[&str], rows: impl IntoIterator<Item = Vec<Line<'a>>>) -> Block<'a> {
    Block::Table(Table {
        columns: columns.iter().map(|key| messages.text(key).into()).collect(),
        rows: rows.into_iter().collect(),
    })
}

/// A message whose placeholders hold more than the report's own words.
fn filled<'a>(messages: Messages, key: &str, values: &[(&str, Inline<'a>)]) -> Line<'a> {
    let fill = |part| match part {
        MessagePart::Words(words) => Some(Inline::own(words)),
        MessagePart::Placeholder(name) => {
            values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
        }
    };
    messages.parts(key).filter_map(fill).collect()
}

/// The lines that are not empty, with a space between them.
fn spaced<'a>(lines: impl IntoIterator<Item = Line<'a>>) -> Line<'a> {
    lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join(&Inline::own(" "))
}
