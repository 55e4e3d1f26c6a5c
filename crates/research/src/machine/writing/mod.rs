//! The one writer, which every procedure and the chat use: a model drafts from cards, each statement is checked, and
//! what fails is mended once or removed.

mod checks;
mod material;
mod mending;

use researchx_workflow::Replayed;
use serde::{Deserialize, Serialize};

pub(super) use self::material::{Material, Prose, fitted};
pub(super) use self::mending::settle;
use super::claims::{Kept, reject};
use super::replay::Replay;
use crate::calls::section::{Coverage, Setting, TOKENS_A_WORD, WriteSection};
use crate::prose::{Kind, Statement};
use crate::steps::cards::Card;

/// A piece is written, judged, mended and judged again.
pub(super) const CALLS_A_PIECE: usize = 4;
/// A methodology gives lengths in claims, and a writer is told them in words.
pub(super) const WORDS_A_CLAIM: usize = 30;

/// What is to be written.
pub(super) struct Piece {
    pub(super) heading: String,
    /// Instructions for the writer.
    pub(super) covers: String,
    pub(super) words: usize,
    pub(super) setting: Setting,
}

/// A checked piece.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Written {
    /// None if it failed its check, or none was checked.
    pub(super) heading: Option<String>,
    pub(super) prose: Prose,
}

impl Written {
    pub(super) fn findings(&self) -> Vec<Material<'_>> {
        self.prose.findings(self.heading.as_deref().unwrap_or_default())
    }

    pub(super) fn cites_a_source(&self) -> bool {
        self.prose.claims().any(|kept| !kept.quotes.is_empty())
    }
}

/// `piece` as the model writes it from `material`, with how much of it the writer finds answered there. That is `None`
/// where the sources' own sentences must stand in: there is no model, it failed, or nothing that it wrote passed.
/// `heading` is checked with the statements.
pub(super) fn write(
    replay: &mut Replay,
    id: &str,
    piece: Piece,
    heading: Option<&str>,
    material: &[Material],
) -> Replayed<(Written, Option<Coverage>)> {
    let Some(writer) = replay.spec.role_models.writer.as_ref().filter(|_| !material.is_empty()) else {
        return Ok((Written::default(), None));
    };
    let call = WriteSection {
        heading: piece.heading,
        covers: piece.covers,
        // A reply may take a third of the model's context.
        words: piece.words.min(writer.context_tokens as usize / 3 / TOKENS_A_WORD),
        setting: piece.setting,
        material: material.iter().map(Material::shown).collect(),
    };
    let mut draft = replay.ask(&format!("write/{id}"), call)?.ok();
    let finds_nothing = draft.take_if(|draft| draft.coverage == Coverage::Nothing).is_some();
    let written = settle(replay, id, heading, draft, material)?;
    let coverage = match draft {
        // A model that is too weak to judge claims is not believed on this either.
        None => (finds_nothing && replay.spec.role_models.judge.is_some()).then_some(Coverage::Nothing),
        Some(_) if written.findings().is_empty() => {
            replay.warn(replay.messages().text("outcome.quoted_instead"));
            None
        }
        Some(draft) => Some(draft.coverage),
    };
    Ok((written, coverage))
}

/// How a statement that cites all of `material` stands after one round of checks. It is not mended, and may have failed.
pub(super) fn examine_alone(
    replay: &mut Replay,
    id: &str,
    statement: &Statement,
    material: &[Material],
) -> Replayed<Kept> {
    let statements = [Statement { material: (0..material.len()).collect(), ..statement.clone() }];
    let mut examined = checks::Section { statements: &statements, material }.examine(replay, id, &[0])?;
    Ok(examined.swap_remove(0).kept)
}

/// For each of a model's `headings`, whether it may stand. They are checked together, against the cards that it saw.
pub(super) fn fit_headings(replay: &mut Replay, id: &str, headings: &[String], cards: &[Card]) -> Replayed<Vec<bool>> {
    let statements: Vec<_> =
        headings.iter().map(|text| Statement { kind: Kind::Heading, ..Statement::label(text) }).collect();
    let (material, places): (Vec<_>, Vec<_>) =
        (cards.iter().map(Material::Card).collect(), (0..headings.len()).collect());
    let examined = checks::Section { statements: &statements, material: &material }.examine(replay, id, &places)?;
    for failed in examined.iter().filter(|one| one.has_failed()) {
        reject(replay, &failed.kept.text, &failed.kept.ruling.reason, None);
    }
    Ok(examined.iter().map(|one| !one.has_failed()).collect())
}
