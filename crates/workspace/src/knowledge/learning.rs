//! Taking checked claims into a workspace's knowledge, and finding the entities in them.

use std::collections::HashSet;

use researchx_core::{AttachedClaim, Citation, Paging, Result, Run, RunId, Status, Verdict};
use researchx_research::{Agent, Engine, NamedEntity, Services};
use researchx_retrieve::{could_be_a_name, entity_names};
use researchx_store::{Record, RunFilter, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, KnownClaim, Names, Question, Stance, Testimony, folded};

const CLAIMS_A_CALL: usize = 20;
const LONGEST_NAME: usize = 80;

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Learned {
    pub runs: usize,
    /// Those that were new.
    pub claims: usize,
    pub entities: usize,
    /// Whether there are runs left for another call.
    pub has_more: bool,
    pub warnings: Vec<String>,
}

/// A run that has been taken in, so that a claim which someone deletes does not come back.
#[derive(Debug, Serialize, Deserialize)]
struct Lesson {
    run: String,
}

impl Record for Lesson {
    const KIND: &'static str = "lesson";
    const MOST: u32 = u32::MAX;

    fn key(&self) -> Option<String> {
        Some(self.run.clone())
    }
}

#[derive(Debug)]
pub struct Learning<'a> {
    services: &'a Services,
    /// The id of the user in whose name the new records are made.
    user: &'a str,
    /// Without one, entities are found by rule.
    reader: Option<Agent>,
    /// The new claims that are supported.
    fresh: Vec<String>,
    learned: Learned,
}

impl<'a> Learning<'a> {
    pub fn new(services: &'a Services, user: &'a str, reader: Option<Agent>) -> Self {
        Self { services, user, reader, fresh: Vec::new(), learned: Learned::default() }
    }

    /// Takes in the claims that answered a person's `message`.
    pub async fn of_turn(&mut self, chat: &str, message: &str, claims: &[AttachedClaim]) -> Result<()> {
        let question = Question { text: message.into(), run: None, chat: Some(chat.into()) };
        for claim in claims {
            self.take(KnownClaim::new(claim.clone(), Some(question.clone()))).await?;
        }
        Ok(())
    }

    pub async fn of_run(&mut self, engine: &Engine, run: &Run) -> Result<()> {
        let readings = engine.readings(&run.id).await?;
        let question = Question { text: run.question.clone(), run: Some(run.id.to_string()), chat: None };
        for claim in &run.claims {
            let mut known = KnownClaim::new(run.attached(claim), Some(question.clone()));
            let is_cited = |side: &Citation| {
                claim
                    .citations
                    .iter()
                    .any(|own| own.source == side.source && own.start < side.end && side.start < own.end)
            };
            for pair in run.disagreements.iter().filter(|_| !claim.verdict.fails()) {
                let sides = [(&pair.first, &pair.second), (&pair.second, &pair.first)];
                let against = sides.into_iter().filter(|(own, other)| is_cited(own) && !is_cited(other));
                let quotes = against.filter_map(|(_, other)| run.attached_quote(other));
                known.evidence.extend(quotes.map(|quote| Testimony { stance: Stance::Contradicts, quote }));
            }
            for Testimony { quote, .. } in &mut known.evidence {
                quote.is_own |= readings.iter().any(|reading| reading.url() == quote.url && reading.is_own());
            }
            self.take(known).await?;
        }
        let lesson = Lesson { run: run.id.to_string() };
        self.services.workspace.add_if_new(self.user, None, &lesson).await?;
        self.learned.runs += 1;
        Ok(())
    }

    async fn take(&mut self, claim: KnownClaim) -> Result<()> {
        let workspace = &self.services.workspace;
        if claim.evidence.is_empty() {
            return Ok(());
        }
        if workspace.add_if_new(self.user, None, &claim).await?.is_some() {
            self.learned.claims += 1;
            self.note(&claim);
        } else if let Some(known) = workspace.keyed::<KnownClaim>(&claim.key().unwrap_or_default()).await? {
            let absorb = |known: &mut KnownClaim| {
                known.absorb(claim);
                Ok(())
            };
            workspace.change(&known.id, absorb).await?;
        }
        Ok(())
    }

    /// Has the entities of a stored claim looked for, if it is verified.
    pub fn note(&mut self, claim: &KnownClaim) {
        self.fresh.extend((claim.verdict == Verdict::Supported).then(|| claim.text.clone()));
    }

    pub async fn finish(mut self) -> Result<Learned> {
        let (workspace, fresh) = (&self.services.workspace, std::mem::take(&mut self.fresh));
        if fresh.is_empty() {
            return Ok(self.learned);
        }
        let mut names = Names::of(&workspace.all().await?);
        for claims in fresh.chunks(CLAIMS_A_CALL) {
            for NamedEntity { name, kind } in self.named_in(claims).await? {
                if names.exactly(&name).is_some() {
                    continue;
                }
                let id = if let Some(id) = names.abbreviated(&name).cloned() {
                    let add_alias = |entity: &mut Entity| {
                        entity.aliases.push(name.clone());
                        Ok(())
                    };
                    workspace.change(&id, add_alias).await?.0.id
                } else {
                    let entity = Entity { name: name.clone(), kind, ..Entity::default() };
                    let Some(made) = workspace.add_if_new(self.user, None, &entity).await? else {
                        continue;
                    };
                    self.learned.entities += 1;
                    made.id
                };
                names.add(&name, &id);
            }
        }
        Ok(self.learned)
    }

    /// A model can only point at words of the claims, and say in one word what they name.
    async fn named_in(&mut self, claims: &[String]) -> Result<Vec<NamedEntity>> {
        if let Some(reader) = &self.reader {
            match self.services.find_entities(reader, claims.to_vec()).await? {
                Ok(mut entities) => {
                    let texts: Vec<_> = claims.iter().map(|claim| format!(" {} ", folded(claim))).collect();
                    let is_there = |name: &str| texts.iter().any(|text| text.contains(&format!(" {} ", folded(name))));
                    let is_name = |name: &str| name.len() <= LONGEST_NAME && could_be_a_name(name);
                    entities.retain(|named| is_name(&named.name) && is_there(&named.name));
                    return Ok(entities);
                }
                Err(warnings) => {
                    self.learned.warnings.extend(warnings);
                    self.reader = None;
                }
            }
        }
        let names = entity_names(claims).into_iter();
        Ok(names.map(|name| NamedEntity { name: name.into(), kind: String::new() }).collect())
    }
}

/// The runs that have not been taken in, from among the newest page of completed runs.
pub async fn unlearned(workspace: &Workspace, most: usize) -> Result<Vec<RunId>> {
    let filter = RunFilter { statuses: vec![Status::Completed], ..RunFilter::default() };
    let (runs, _) = workspace.runs(&filter, &Paging::new(Some(Paging::MOST), None)?).await?;
    let lessons: HashSet<_> = workspace.all::<Lesson>().await?.into_iter().map(|lesson| lesson.body.run).collect();
    Ok(runs.into_iter().map(|run| run.id).filter(|id| !lessons.contains(id.as_str())).take(most).collect())
}
