//! Changing a finished report as its reader asks. The sections that the change does not touch stay word for word, and
//! a statement that is kept is not checked again.

use researchx_core::report::{self, Block};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Cell, Claim, Outcome, Run};
use researchx_workflow::{Replayed, join};
use serde::{Deserialize, Serialize};

use super::needs;
use super::writer::{Writer, section_of};
use crate::calls::outline::Leaf;
use crate::calls::revise::{Action, Changes, PlanRevision};
use crate::earlier::excerpt_of;
use crate::evidence::Page;
use crate::machine::claims::Kept;
use crate::machine::gather::{merged, note_page};
use crate::machine::planning::Study;
use crate::machine::replay::Replay;
use crate::machine::sections::Section;
use crate::machine::writing::{Material, Prose, Written, fitted};
use crate::prose::Shape;
use crate::ruling::{Checked, Ruling};

const SECTION_WORDS: (usize, usize) = (20, 2_000);
const KEEP: &str = "The passages that are marked as being in this section are its present text. Repeat word for word, \
    citing that passage, each statement that need not change.";

/// A report, and what is to be done to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Revision {
    instruction: String,
    title: String,
    #[serde(default)]
    was_partial: bool,
    /// The place of the only section that may change, besides the summary.
    #[serde(default)]
    only: Option<usize>,
    /// The summary first.
    sections: Vec<Written>,
}

impl Revision {
    /// `pages` are the sources of `run`. `part` is the id of the section or sub-section that is meant, if only one is.
    pub(crate) fn of(run: &Run, pages: &[Page], instruction: String, part: Option<&str>) -> Self {
        let place = run.findings.iter().position(|finding| Some(finding.id.as_str()) == part);
        let instruction = match place {
            Some(place) => format!("In the section “{}”: {instruction}", run.findings[place].heading),
            None => instruction,
        };
        // The first finding is a section, and each later one of level 1 starts the next.
        let section_at = |place: usize| run.findings.iter().take(place + 1).skip(1).filter(|it| it.level == 1).count();
        let written = |section: &report::Section| {
            let mut reader = Reader { run, pages, prose: Prose::default() };
            reader.section(section);
            Written { heading: Some(section.heading.clone()), prose: reader.prose }
        };
        Self {
            instruction,
            title: run.title.clone(),
            was_partial: run.outcome == Some(Outcome::Partial),
            only: place.map(section_at),
            sections: run.document.body().iter().map(written).collect(),
        }
    }
}

pub(in crate::machine) fn revise<'a>(
    replay: &mut Replay<'a>,
    study: &Study<'a>,
    revision: &Revision,
) -> Replayed<Vec<Section>> {
    let pages = study.research.earlier.iter().flat_map(|earlier| &earlier.pages);
    let pool = merged(Vec::new(), pages.filter_map(|page| note_page(replay, page).cloned()).collect());
    let old = &revision.sections;
    let share = study.writer.map_or(0, |agent| agent.context_tokens as usize) / old.len().max(1);
    let call = PlanRevision {
        instruction: revision.instruction.clone(),
        sections: old.iter().map(|one| described(one, share)).collect(),
    };
    let mut changes = replay.ask("revise", call)?.map_or(Vec::new(), |Changes(changes)| changes.clone());
    changes.retain(|(place, action, _)| {
        revision.only.is_none_or(|only| *place == only || (*place == 0 && *action == Action::Rewrite))
    });
    let outline: Vec<_> = old
        .iter()
        .skip(1)
        .map(|one| Leaf { heading: one.heading.clone().unwrap_or_default(), ..Leaf::default() })
        .collect();
    let writer = Writer::new(study, pool, "", &outline);

    // The summary is written last, from the sections as they have become.
    let write = |replay: &mut Replay, number: usize, findings: Vec<Material>| {
        let (_, action, leaf) = &changes[number];
        let keep = if *action == Action::Rewrite { KEEP } else { "" };
        let covers =
            format!("The reader asks: {} {} {keep}", revision.instruction, shortened(&one_line(&leaf.covers), 1_500));
        let (heading, words) =
            (shortened(&one_line(&leaf.heading), 120), leaf.words.clamp(SECTION_WORDS.0, SECTION_WORDS.1));
        writer.section(
            replay,
            &format!("revised{}", number + 1),
            &Leaf { heading, covers, words, ..leaf.clone() },
            &findings,
        )
    };
    let change_at = |place: usize, action: Action| changes.iter().position(|one| (one.0, one.1) == (place, action));
    let parts = join((0..old.len()).map(|place| {
        let rewritten = change_at(place, Action::Rewrite).filter(|_| place > 0);
        let rewritten = rewritten.map(|number| write(replay, number, old[place].prose.findings("this section")));
        let additions =
            (0..changes.len()).filter(|&number| (changes[number].0, changes[number].1) == (place, Action::AddAfter));
        let others = || fitted(old.iter().map(Written::findings).collect(), study.writer);
        let mut added = join(additions.map(|number| write(replay, number, others())))?;
        if added.extract_if(.., |section| section.findings().is_empty()).count() > 0 {
            replay.falls_short("A section could not be added, since nothing that was written for it stood.");
        }
        let is_removed = place == 0 || change_at(place, Action::Remove).is_some();
        let own = rewritten.transpose()?.map_or_else(|| old[place].clone(), |new| or_else(replay, new, &old[place]));
        Ok((!is_removed).then_some(own).into_iter().chain(added).collect::<Vec<_>>())
    }))?;
    let sections = parts.concat();
    let Some(mut summary) = old.first().cloned() else { return Ok(Vec::new()) };
    if let Some(number) = change_at(0, Action::Rewrite) {
        let findings =
            std::iter::once(summary.prose.findings("this section")).chain(sections.iter().map(Written::findings));
        let new = write(replay, number, fitted(findings.collect(), study.writer))?;
        summary = or_else(replay, new, &summary);
    }
    if summary == old[0] && sections == old[1..] {
        replay.falls_short("The report could not be changed as asked, and is as it was.");
    }
    if !study.plan.needs.is_empty() {
        let findings = needs::findings(replay, &summary, &sections);
        let review = needs::review(replay, study, "review", &findings, 0)?;
        needs::note(replay, study, review, &findings)?;
    } else if revision.was_partial {
        replay.falls_short("The report that this one revises answered only in part.");
    }
    replay.notes.title = Some(revision.title.clone());
    Ok(std::iter::once(summary).chain(sections).map(|written| section_of(written, study)).collect())
}

/// `new`, unless nothing of it passed its checks. The old heading stands in for one that failed.
fn or_else(replay: &mut Replay, new: Written, old: &Written) -> Written {
    if new.findings().is_empty() {
        replay.falls_short(format!(
            "“{}” could not be rewritten, and is as it was.",
            old.heading.as_deref().unwrap_or_default()
        ));
        return old.clone();
    }
    Written { heading: new.heading.or_else(|| old.heading.clone()), ..new }
}

fn described(section: &Written, most_chars: usize) -> String {
    let texts: Vec<_> = section.prose.statements.iter().flatten().map(|kept| kept.text.as_str()).collect();
    let (heading, text) = (section.heading.as_deref().unwrap_or_default(), texts.join(" "));
    format!("(“{heading}”, {} words) {}", text.split(' ').count(), shortened(&text, most_chars))
}

/// Takes a stored section apart into statements and shapes again.
struct Reader<'r> {
    run: &'r Run,
    pages: &'r [Page],
    prose: Prose,
}

impl Reader<'_> {
    fn section(&mut self, section: &report::Section) {
        for block in &section.blocks {
            let shape = match block {
                Block::Paragraph { claims } => Shape::Paragraph(self.claims(claims)),
                Block::List { style, items } => {
                    Shape::List { style: *style, items: items.iter().map(|item| self.claims(item)).collect() }
                }
                Block::Table { table } | Block::Timeline { table } => Shape::Table {
                    columns: table.columns.iter().map(|column| Some(self.label(column))).collect(),
                    rows: table.rows.iter().map(|row| row.iter().map(|cell| self.cell(cell)).collect()).collect(),
                },
                Block::Code { language, claim } => {
                    Shape::Code { language: language.clone().unwrap_or_default(), code: self.claim(claim) }
                }
                Block::Remark { text, .. } => {
                    self.prose.remark = Some(text.clone());
                    continue;
                }
                // A chart is drawn again from its table.
                _ => continue,
            };
            self.prose.shapes.push(shape);
        }
        for part in &section.sections {
            let heading = self.label(&part.heading);
            self.prose.shapes.push(Shape::Subheading(heading));
            self.section(part);
        }
    }

    fn cell(&mut self, cell: &Cell) -> Option<usize> {
        match cell {
            Cell::NotFound => None,
            Cell::Label { text } => Some(self.label(text)),
            _ => Some(self.claim(cell.claims().first().map_or("", String::as_str))),
        }
    }

    fn claims(&mut self, ids: &[String]) -> Vec<usize> {
        ids.iter().map(|id| self.claim(id)).collect()
    }

    fn claim(&mut self, id: &str) -> usize {
        let kept = |claim: &Claim| {
            let ruling = Ruling { confidence: claim.confidence, ..Ruling::certain(claim.verdict, &claim.reason) };
            let quotes =
                claim.citations.iter().filter_map(|citation| excerpt_of(self.run, self.pages, citation)).collect();
            Kept {
                is_verbatim: claim.verbatim,
                premises: claim.premises.iter().filter_map(|id| Some(self.run.claim(id)?.text.clone())).collect(),
                remarks: claim.remarks.clone(),
                edit: claim.edit.clone(),
                ..Kept::new(&claim.text, Checked { ruling, quotes })
            }
        };
        self.push(self.run.claim(id).map(kept))
    }

    fn label(&mut self, text: &str) -> usize {
        self.push(Some(Kept::label(text)))
    }

    fn push(&mut self, kept: Option<Kept>) -> usize {
        self.prose.statements.push(kept);
        self.prose.statements.len() - 1
    }
}
