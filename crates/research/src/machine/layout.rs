//! Putting sections together into the body of a report: claims get their ids, and a quote is not given twice.

use researchx_core::report::{self, Block, Chart, Figure, SectionRole};
use researchx_core::{Cell, Claim, Messages, Table, Verdict};
use researchx_retrieve::Gist;

use super::claims::Kept;
use super::sections::{Body, Section, Slot};
use super::writing::Prose;
use crate::evidence::{Excerpt, Origin};
use crate::prose::Shape;

/// Fewer figures than this are read more easily in their table.
const LEAST_BARS: usize = 3;

/// Sections and claims in their final order.
#[derive(Default)]
pub(super) struct Layout {
    parts: Vec<Part>,
    pub(super) claims: Vec<(Kept, Gist)>,
    /// The last section of level 1 was left out, so the parts of it move up.
    lacks_parent: bool,
}

/// A section or sub-section.
struct Part {
    heading: String,
    level: u8,
    blocks: Vec<Block>,
    /// The ids of claims that follow the blocks, and have no shape of their own yet.
    loose: Vec<String>,
}

impl Layout {
    pub(super) fn add(&mut self, section: Section) {
        let first = self.claims.len();
        let mut blocks = Vec::new();
        if section.remark.is_some() || section.ruling.is_some() {
            blocks.push(Block::Remark { ruling: section.ruling, text: section.remark.unwrap_or_default() });
        }
        let mut sub_sections = Vec::new();
        match section.body {
            Body::Fixed(claims) => self.claims.extend(claims.into_iter().map(with_gist)),
            Body::UnlessRepeated(claims) => claims.into_iter().for_each(|kept| self.add_unless_repeated(kept)),
            Body::Extracted { sentences, most } => self.add_extracted(&sentences, most),
            Body::Table { columns, rows } => blocks.push(Block::Table { table: self.table(columns, rows) }),
            Body::Timeline { columns, rows } => blocks.push(Block::Timeline { table: self.table(columns, rows) }),
            Body::Plots { columns, rows, figures } => self.add_plots(columns, rows, figures, &mut blocks),
            Body::Prose(prose) => self.add_prose(&prose, &mut blocks, &mut sub_sections),
        }
        let is_shaped = !sub_sections.is_empty() || blocks.iter().any(|block| !matches!(block, Block::Remark { .. }));
        let loose: Vec<_> = (first..self.claims.len()).filter(|_| !is_shaped).map(claim_id).collect();
        let is_empty = loose.is_empty() && blocks.is_empty() && sub_sections.is_empty();
        if section.level == 1 {
            self.lacks_parent = is_empty;
        }
        if !is_empty {
            let level = if self.lacks_parent { 1 } else { section.level };
            self.parts.push(Part { heading: section.heading, level, blocks, loose });
            self.parts.append(&mut sub_sections);
        }
    }

    /// Its blocks in order, without the headings between them.
    pub(super) fn blocks(&self) -> Vec<Block> {
        self.parts.iter().flat_map(|part| part.blocks.clone()).collect()
    }

    /// How many claims the first section that has any has.
    pub(super) fn opening_claims(&self) -> usize {
        let count =
            |part: &Part| part.loose.len() + part.blocks.iter().map(|block| block.claims().len()).sum::<usize>();
        self.parts.iter().map(count).find(|&claims| claims > 0).unwrap_or_default()
    }

    /// The id of the claim that has this wording, or says the same. A fact comes before reasoning that repeats it.
    pub(super) fn id_of(&self, text: &str) -> Option<String> {
        let exact = self.claims.iter().rposition(|(kept, _)| kept.text == text);
        let gist = exact.is_none().then(|| Gist::of(text));
        let same = || {
            let says_it = |(kept, said): &(Kept, Gist)| {
                kept.ruling.verdict == Verdict::Supported && gist.iter().any(|gist| gist.repeats(said))
            };
            self.claims.iter().position(says_it)
        };
        exact.or_else(same).map(claim_id)
    }

    /// The body of the report. `claims` are those of this layout, in their final form. Fixed headings are translated
    /// only here, because prompts and searches use their English.
    pub(super) fn body(&self, claims: &[Claim], messages: Messages) -> Vec<report::Section> {
        let mut sections: Vec<report::Section> = Vec::new();
        for part in &self.parts {
            let role = if sections.is_empty() { SectionRole::Summary } else { SectionRole::Body };
            let mut blocks = Vec::new();
            for mut block in part.blocks.iter().cloned() {
                if let Block::Table { table } | Block::Timeline { table } = &mut block {
                    table.columns.iter_mut().for_each(|column| *column = messages.heading(column).into());
                }
                blocks.push(block.clone());
                if let Block::Table { table } = &block
                    && !part.blocks.iter().any(|other| matches!(other, Block::Figure { .. }))
                {
                    let charts = (1..table.columns.len()).filter_map(|column| Chart::of_column(table, column, claims));
                    blocks.extend(
                        charts
                            .filter(|chart| chart.bars.len() >= LEAST_BARS)
                            .take(1)
                            .map(|chart| Block::Chart { chart }),
                    );
                }
            }
            let loose: Vec<_> = claims.iter().filter(|claim| part.loose.contains(&claim.id)).collect();
            blocks.extend(Block::running_text(&loose, role));
            let section = report::Section { role, ..report::Section::body(messages.heading(&part.heading), blocks) };
            match sections.last_mut() {
                Some(parent) if part.level > 1 => parent.sections.push(section),
                _ => sections.push(section),
            }
        }
        sections
    }

    fn push(&mut self, kept: Kept) -> String {
        self.claims.push(with_gist(kept));
        claim_id(self.claims.len() - 1)
    }

    fn table(&mut self, columns: Vec<String>, rows: Vec<Vec<Slot>>) -> Table {
        let mut cell = |slot| match slot {
            Slot::Label(text) => Cell::Label { text },
            Slot::Ruling(ruling) => Cell::Ruling { ruling },
            Slot::Blank => Cell::Claims { claims: Vec::new() },
            Slot::Claim(None) => Cell::NotFound,
            Slot::Claim(Some(kept)) => Cell::Claims { claims: vec![self.push(kept)] },
        };
        Table { columns, rows: rows.into_iter().map(|row| row.into_iter().map(&mut cell).collect()).collect() }
    }

    /// A study's row in a plot gets the claims of its rows in the table.
    fn add_plots(
        &mut self,
        columns: Vec<String>,
        rows: Vec<(String, Vec<Slot>)>,
        figures: Vec<Figure>,
        blocks: &mut Vec<Block>,
    ) {
        let (studies, rows): (Vec<_>, _) = rows.into_iter().unzip();
        let table = self.table(columns, rows);
        let claims = |cell: &Cell| if let Cell::Claims { claims } = cell { claims.clone() } else { Vec::new() };
        let drawn = |mut figure: Figure| {
            for row in &mut figure.rows {
                let own = studies.iter().zip(&table.rows).filter(|(study, _)| row.study.as_ref() == Some(study));
                row.claims = own.flat_map(|(_, cells)| cells).flat_map(claims).collect();
            }
            Block::Figure { figure }
        };
        let figures: Vec<_> = figures.into_iter().map(drawn).collect();
        blocks.extend((!studies.is_empty()).then_some(Block::Table { table }).into_iter().chain(figures));
    }

    /// Whatever is left with no claim is left out.
    fn add_prose(&mut self, prose: &Prose, blocks: &mut Vec<Block>, sub_sections: &mut Vec<Part>) {
        blocks.extend(prose.remark.clone().map(|text| Block::Remark { ruling: None, text }));
        for shape in &prose.shapes {
            let is_code = matches!(shape, Shape::Code { .. });
            let mut add = |kept: &Kept| {
                let is_quoted_before =
                    kept.is_verbatim && !is_code && self.repeated(kept, &Gist::of(&kept.text)).is_some();
                (!is_quoted_before).then(|| self.push(kept.clone()))
            };
            let mut run = |places: &[usize]| -> Vec<String> {
                places.iter().filter_map(|&place| add(prose.get(place)?)).collect()
            };
            let block = match shape {
                Shape::Subheading(place) => {
                    let part = |kept: &Kept| Part {
                        heading: kept.text.clone(),
                        level: 2,
                        blocks: Vec::new(),
                        loose: Vec::new(),
                    };
                    sub_sections.extend(prose.get(*place).map(part));
                    continue;
                }
                Shape::Paragraph(places) => Block::Paragraph { claims: run(places) },
                Shape::List { style, items } => Block::List {
                    style: *style,
                    items: items.iter().map(|item| run(item)).filter(|item| !item.is_empty()).collect(),
                },
                Shape::Code { language, code } => {
                    let Some(claim) = run(&[*code]).pop() else { continue };
                    Block::Code { language: Some(language.clone()).filter(|name| !name.is_empty()), claim }
                }
                Shape::Table { columns, rows } => {
                    let (columns, rows) = table_of(prose, columns, rows);
                    Block::Table { table: self.table(columns, rows) }
                }
            };
            let has_rows = matches!(&block, Block::Table { table } if !table.rows.is_empty());
            if has_rows || !block.claims().is_empty() {
                sub_sections.last_mut().map_or(&mut *blocks, |part| &mut part.blocks).push(block);
            }
        }
        sub_sections.retain(|part| !part.blocks.is_empty());
    }

    fn add_unless_repeated(&mut self, kept: Kept) {
        let (kept, gist) = with_gist(kept);
        if self.repeated(&kept, &gist).is_none() {
            self.claims.push((kept, gist));
        }
    }

    /// The summary keeps the best sentence first. Elsewhere each source's sentences stand together, in its own order.
    fn add_extracted(&mut self, sentences: &[Excerpt], most: usize) {
        let first = self.claims.len();
        for (kept, gist) in sentences.iter().map(Kept::quoting).map(with_gist) {
            if self.claims.len() - first < most && self.repeated(&kept, &gist).is_none() {
                self.claims.push((kept, gist));
            }
        }
        if first > 0 {
            let order: Vec<Origin> =
                self.claims[first..].iter().map(|(kept, _)| kept.quotes[0].origin.clone()).collect();
            self.claims[first..].sort_by_key(|(kept, _)| {
                (order.iter().position(|origin| *origin == kept.quotes[0].origin), kept.quotes[0].range.start)
            });
        }
    }

    /// The place of an earlier claim that says the same.
    fn repeated(&self, kept: &Kept, gist: &Gist) -> Option<usize> {
        self.claims.iter().position(|(earlier, said)| {
            // Its later quotes are context, which the rows of one table share.
            let shares_words = kept.is_verbatim
                && earlier.quotes.iter().any(|quote| kept.quotes.first().is_some_and(|own| quote.overlaps(own)));
            shares_words || gist.repeats(said)
        })
    }
}

fn with_gist(kept: Kept) -> (Kept, Gist) {
    let gist = Gist::of(&kept.text);
    (kept, gist)
}

pub(super) fn claim_id(place: usize) -> String {
    format!("c{}", place + 1)
}

/// The table without the columns and rows whose labels failed their checks, since their cells could not be read.
fn table_of(prose: &Prose, columns: &[Option<usize>], rows: &[Vec<Option<usize>>]) -> (Vec<String>, Vec<Vec<Slot>>) {
    let label = |place: &Option<usize>| Some(prose.get((*place)?)?.text.clone());
    let kept: Vec<usize> =
        (0..columns.len()).filter(|&column| column == 0 || label(&columns[column]).is_some()).collect();
    let row = |cells: &Vec<Option<usize>>| {
        let slot = |&column: &usize| match cells.get(column).copied().flatten().map(|place| prose.get(place)) {
            Some(Some(kept)) if kept.is_label => Slot::Label(kept.text.clone()),
            Some(Some(kept)) => Slot::Claim(Some(kept.clone())),
            Some(None) => Slot::Blank,
            None => Slot::Claim(None),
        };
        let slots: Vec<_> = kept.iter().map(slot).collect();
        let says_something = slots.iter().skip(1).any(|slot| !matches!(slot, Slot::Blank));
        (matches!(slots.first(), Some(Slot::Label(_))) && says_something).then_some(slots)
    };
    (
        kept.iter().map(|&column| label(&columns[column]).unwrap_or_default()).collect(),
        rows.iter().filter_map(row).collect(),
    )
}
