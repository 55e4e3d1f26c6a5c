//! What sources say of one subject, as a row of a table or as its results. Every cell is checked.

use researchx_core::text::shortened;
use researchx_workflow::Replayed;

use super::claims::Kept;
use super::evidence::{Ranking, find_cards, select};
use super::gather::by_rank;
use super::planning::Study;
use super::replay::Replay;
use super::sections::{Body, Planned, Slot, sift, sift_for_one, sources_of, throughout};
use super::writing::{Material, settle};
use crate::calls::tabulate::Tabulate;
use crate::evidence::{Excerpt, Origin, Page};
use crate::fallback::aspects::AspectQuery;
use crate::fallback::cues::{NO_RESULT, RESULT};
use crate::methodology::{Aspect, Part};
use crate::prose::Shape;

/// A row's writer sees this many cards for each column, beyond the methodology's `passages`.
const CARDS_A_COLUMN: usize = 3;

impl Study<'_> {
    /// What `studies` found on the question, as a model tells it or else in their own words.
    pub(super) fn results(&self, replay: &mut Replay, id: &str, studies: &[Origin], part: &Part) -> Replayed<Body> {
        let planned = Planned {
            heading: &part.heading,
            covers: "Say what the studies found on the question, and where they differ. Use no table.".into(),
            claims: 2 * part.claims,
            queries: self.queries(&replay.topic),
            pool: studies,
            findings: Vec::new(),
        };
        let prose = self.prose(replay, id, planned);
        let quoted = self.results_by_rule(replay, id, studies, part.claims)?;
        Ok(prose?.map_or(quoted, Body::Prose))
    }

    /// The best finding of each study, and then its second best.
    pub(super) fn results_by_rule(
        &self,
        replay: &mut Replay,
        id: &str,
        studies: &[Origin],
        most: usize,
    ) -> Replayed<Body> {
        let topic = replay.topic.clone();
        let evidence = select(replay, &format!("results/{id}"), &self.query(&topic), studies)?;
        replay.notes.evidence.extend(&evidence.sentences);
        let finding = Aspect { avoid: NO_RESULT.into(), figure: true, ..Aspect::new("Result", RESULT) };
        let sought = AspectQuery { topic, aspects: vec![finding], subject: None, stands_alone: true };
        let found = sift_for_one(replay, &format!("results/{id}"), sought, &throughout(studies))?;
        let of_one =
            |study: &Origin| found.iter().filter(|sentence| sentence.origin == *study).take(2).cloned().collect();
        let findings = by_rank(&sources_of(found).iter().map(of_one).collect::<Vec<_>>());
        Ok(Body::either(None, if findings.is_empty() { &evidence.sentences } else { &findings }, most))
    }

    /// A cell for each aspect that is sought, empty where `sources` do not give it.
    pub(super) fn row(
        &self,
        replay: &mut Replay,
        id: &str,
        sought: &AspectQuery,
        sources: &[Origin],
    ) -> Replayed<Vec<Slot>> {
        self.row_by_model(replay, id, sought, sources)?.map_or_else(|| row_by_rule(replay, id, sought, sources), Ok)
    }

    /// None without a model, or if it fails. A row that has no named subject is about the first of `sources`.
    pub(super) fn row_by_model(
        &self,
        replay: &mut Replay,
        id: &str,
        sought: &AspectQuery,
        sources: &[Origin],
    ) -> Replayed<Option<Vec<Slot>>> {
        let Some(first) = sources.first().filter(|_| self.writer.is_some()) else { return Ok(None) };
        let columns: Vec<_> = sought.aspects.iter().map(|aspect| aspect.heading.clone()).collect();
        let (subject, mut queries, ranking): (_, Vec<_>, _) = match &sought.subject {
            Some((name, _)) => {
                (name.clone(), columns.iter().map(|column| format!("{name} {column}")).collect(), Ranking::Meaning)
            }
            None => {
                let with_cues = |aspect: &Aspect| format!("{} {}", aspect.heading, aspect.cues);
                let subject = format!("the document “{}”", shortened(&first.title, 120));
                (subject, sought.aspects.iter().map(with_cues).collect(), Ranking::Keywords)
            }
        };
        queries.push(format!("{subject} {}", sought.topic));
        let limit = self.methodology.reading.passages + CARDS_A_COLUMN * columns.len();
        let cards = find_cards(replay, &format!("row/{id}"), &queries, sources, limit, ranking)?;
        if cards.is_empty() {
            return Ok(None);
        }
        let call = Tabulate { subject, has_rivals: sought.subject.is_some(), columns, cards: cards.to_vec() };
        let Ok(draft) = replay.ask(&format!("tabulate/{id}"), call)? else { return Ok(None) };
        let material: Vec<_> = cards.iter().map(Material::Card).collect();
        let prose = settle(replay, &format!("row/{id}"), None, Some(draft), &material)?.prose;
        let Some(Shape::Table { rows, .. }) = prose.shapes.first() else { return Ok(None) };
        let slot = |place: Option<usize>| match place.map(|place| prose.get(place)) {
            Some(None) => Slot::Blank,
            kept => Slot::Claim(kept.flatten().cloned()),
        };
        Ok(Some(rows.concat().into_iter().map(slot).collect()))
    }
}

/// A row in the sources' own words.
pub(super) fn row_by_rule(
    replay: &mut Replay,
    id: &str,
    sought: &AspectQuery,
    sources: &[Origin],
) -> Replayed<Vec<Slot>> {
    let found = sift(replay, id, sought.clone(), &throughout(sources))?;
    Ok(distinct_cells(found).into_iter().map(|sentence| Slot::Claim(sentence.map(Kept::quoting))).collect())
}

/// Each column's best sentence. One that two columns want goes to the first that has no other.
fn distinct_cells(found: &[Vec<Excerpt>]) -> Vec<Option<&Excerpt>> {
    let mut order: Vec<usize> = (0..found.len()).collect();
    order.sort_by_key(|&column| found[column].len());
    let mut cells: Vec<Option<&Excerpt>> = vec![None; found.len()];
    for column in order {
        let is_free = |sentence: &&Excerpt| cells.iter().flatten().all(|taken| !taken.overlaps(sentence));
        cells[column] = found[column].iter().take(2).find(is_free).or(found[column].first());
    }
    cells
}

/// A study as a table names it: "Title (First Author, 2021)".
pub(super) fn label(page: &Page) -> String {
    let year = page.metadata.published.as_ref().and_then(|date| date.get(..4));
    let record: Vec<_> = page.metadata.authors.first().map(String::as_str).into_iter().chain(year).collect();
    let title = shortened(&page.origin.title, 100);
    if record.is_empty() { title } else { format!("{title} ({})", shortened(&record.join(", "), 60)) }
}
