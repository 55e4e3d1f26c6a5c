//! What a section is written from, and what it is once it has been checked.

use researchx_core::Verdict;
use researchx_core::report::ListStyle;
use serde::{Deserialize, Serialize};

use crate::Agent;
use crate::machine::claims::Kept;
use crate::machine::gather::by_rank;
use crate::prose::Shape;
use crate::steps::cards::Card;

/// A finding takes about this many tokens of a prompt, and findings may take half of it.
const TOKENS_A_FINDING: usize = 2 * 60;

/// One numbered passage of a writer's prompt.
#[derive(Clone, PartialEq)]
pub(in crate::machine) enum Material<'m> {
    Card(&'m Card),
    /// A claim of another section, with where and in what form it stands there.
    Finding(&'m Kept, String),
}

impl Material<'_> {
    pub(in crate::machine) fn shown(&self) -> String {
        match self {
            Self::Card(card) => card.shown(),
            Self::Finding(kept, place) => {
                let kind = if self.is_analysis() { "analysis" } else { "finding" };
                format!("({kind} in {place}) {}", kept.text.replace('\n', " ¶ "))
            }
        }
    }

    pub(in crate::machine) fn is_analysis(&self) -> bool {
        matches!(self, Self::Finding(kept, _) if kept.ruling.verdict == Verdict::Inference)
    }

    /// The sources' own words that stand behind it.
    pub(in crate::machine) fn cards(&self) -> Vec<Card> {
        match self {
            Self::Card(card) => vec![Card::clone(card)],
            Self::Finding(kept, _) => kept.quotes.iter().map(Card::of).collect(),
        }
    }
}

/// A section's checked statements, and the shapes that arrange them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::machine) struct Prose {
    pub(in crate::machine) shapes: Vec<Shape>,
    /// By the places that the shapes use. One that failed its checks is missing.
    pub(in crate::machine) statements: Vec<Option<Kept>>,
    /// What the run itself says of the section.
    pub(in crate::machine) remark: Option<String>,
}

impl Prose {
    /// The sources' own sentences, as a list.
    pub(in crate::machine) fn quoting(claims: impl Iterator<Item = Kept>) -> Self {
        let statements: Vec<_> = claims.map(Some).collect();
        let items = (0..statements.len()).map(|place| vec![place]).collect();
        Self { shapes: vec![Shape::List { style: ListStyle::Bullets, items }], statements, remark: None }
    }

    pub(in crate::machine) fn get(&self, place: usize) -> Option<&Kept> {
        self.statements.get(place)?.as_ref()
    }

    /// Its claims that stayed, without headings and labels.
    pub(in crate::machine) fn claims(&self) -> impl Iterator<Item = &Kept> {
        self.statements.iter().flatten().filter(|kept| !kept.is_label)
    }

    /// Its claims in order, as material for a later call.
    pub(in crate::machine) fn findings(&self, heading: &str) -> Vec<Material<'_>> {
        let label = |place: Option<&Option<usize>>| Some(self.get((*place?)?)?.text.as_str());
        let mut places: Vec<(usize, String)> = Vec::new();
        for shape in &self.shapes {
            match shape {
                Shape::Subheading(_) => {}
                Shape::Paragraph(run) => places.extend(run.iter().map(|&place| (place, String::new()))),
                Shape::List { style, items } => {
                    let form = if *style == ListStyle::Checklist { ", checklist" } else { ", list" };
                    places.extend(items.iter().flatten().map(|&place| (place, form.into())));
                }
                Shape::Code { code, .. } => places.push((*code, ", code".into())),
                Shape::Table { columns, rows } => {
                    for row in rows {
                        let Some(name) = label(row.first()) else { continue };
                        for (column, cell) in row.iter().enumerate().skip(1) {
                            let form = format!(", table: {name}, {}", label(columns.get(column)).unwrap_or_default());
                            places.extend(cell.map(|place| (place, form)));
                        }
                    }
                }
            }
        }
        // A person's edit stays in a report even if it failed its check, but nothing new may be built on it.
        let finding = |(place, form)| {
            let kept = self.get(place).filter(|kept| !kept.is_label && !kept.ruling.verdict.fails())?;
            Some(Material::Finding(kept, format!("“{heading}”{form}")))
        };
        places.into_iter().filter_map(finding).collect()
    }
}

/// The findings of `sections` in their order. If `reader` has no room for all, each section gives its first ones.
pub(in crate::machine) fn fitted<'m>(sections: Vec<Vec<Material<'m>>>, reader: Option<&Agent>) -> Vec<Material<'m>> {
    let room = reader.map_or(0, |agent| agent.context_tokens as usize / TOKENS_A_FINDING);
    let places = |(section, findings): (usize, &Vec<_>)| (0..findings.len()).map(|place| (section, place)).collect();
    if sections.iter().map(Vec::len).sum::<usize>() <= room {
        return sections.concat();
    }
    let mut kept = by_rank(&sections.iter().enumerate().map(places).collect::<Vec<_>>());
    kept.truncate(room);
    kept.sort_unstable();
    kept.into_iter().map(|(section, place)| sections[section][place].clone()).collect()
}
