//! Keeping watch on a topic, an entity or a claim.

mod checking;
mod evidence;
mod hits;
mod knowledge;
mod outage;
mod sources;

use jiff::Timestamp;
use researchx_core::{Error, Result, named_enum};
use researchx_research::{Engine, Services};
use researchx_store::{Filed, Record, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::checking::Seen;
pub use self::checking::{Checked, check};
pub use self::evidence::quotes_on;
pub use self::hits::{Delivery, FollowUp, FollowUpState, NewlyKnown, Review, WatchHit};
use crate::bounds::{LONGEST_TITLE, line};
use crate::cadence::Cadence;
use crate::knowledge::{Entity, KnownClaim};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Watch {
    pub subject: Subject,
    /// The subject in words.
    pub title: String,
    /// What is searched for. With `results`, it is all that the watch sends to search providers.
    pub query: String,
    pub looks_for: Vec<News>,
    #[serde(flatten)]
    pub cadence: Cadence,
    pub webhook: Option<String>,
    pub follow_up: FollowUpKind,
    #[schemars(with = "Option<String>")]
    pub checked_at: Option<Timestamp>,
    /// What the last check could not do.
    pub warnings: Vec<String>,
    /// Why the last check did not take place, or could check nothing.
    pub error: Option<Error>,
    /// The id of the API token that made it, if one did. It works only as long as that does.
    pub token: Option<String>,
}

impl Record for Watch {
    const KIND: &'static str = "watch";
    const MOST: u32 = 200;

    fn due_at(&self) -> Option<Timestamp> {
        self.cadence.next_at
    }
}

impl Watch {
    pub fn tidy(&mut self) -> Result<()> {
        self.query = line("query", &self.query, LONGEST_TITLE)?;
        self.looks_for.sort();
        self.looks_for.dedup();
        if self.looks_for.is_empty() {
            return Err(Error::invalid(
                "the watch looks for nothing",
                "Choose among library, results, changes, retractions and knowledge.",
            ));
        }
        self.webhook.take_if(|name| name.is_empty());
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Subject {
    Topic {
        text: String,
    },
    /// The id of one in the workspace's knowledge, as is a claim's.
    Entity {
        entity: String,
    },
    Claim {
        claim: String,
    },
}

impl Subject {
    /// The subject in words. It fails if the workspace has no such entity or claim.
    pub async fn title(&self, workspace: &Workspace) -> Result<String> {
        Ok(match self {
            Self::Topic { text } => line("topic", text, LONGEST_TITLE)?,
            Self::Entity { entity } => workspace.record::<Entity>(entity).await?.body.name,
            Self::Claim { claim } => workspace.record::<KnownClaim>(claim).await?.body.text,
        })
    }
}

named_enum! {
    pub enum News {
        /// New documents in the workspace's library.
        Library = "library",
        /// New results on the web and in the literature.
        Results = "results",
        /// Quotes that have gone from their sources.
        Changes = "changes",
        Retractions = "retractions",
        /// New claims and entities in the workspace's knowledge.
        Knowledge = "knowledge",
    }
}

named_enum! {
    /// What each hit proposes. Nothing is done until a person approves it.
    #[derive(Default)]
    pub enum FollowUpKind {
        #[default]
        None = "none",
        Research = "research",
        Task = "task",
    }
}

/// Stores a new watch. Whatever is in the library or the knowledge now counts as known.
pub async fn start(services: &Services, engine: &Engine, user: &str, watch: &Watch) -> Result<Filed<Watch>> {
    let workspace = &services.workspace;
    let watch = workspace.add(user, None, watch).await?;
    workspace.add_if_new(user, Some(&watch.id), &Seen::at_first(services, engine, &watch).await?).await?;
    // Adding its child has raised its revision.
    workspace.record(&watch.id).await
}

/// Turns the watches on entities that have been merged to the one that stays.
pub async fn follow_merge(workspace: &Workspace, merged: &[String], into: &str) -> Result<()> {
    for watch in workspace.all::<Watch>().await? {
        if matches!(&watch.subject, Subject::Entity { entity } if merged.contains(entity)) {
            let subject = Subject::Entity { entity: into.into() };
            workspace.change(&watch.id, |watch: &mut Watch| Ok(std::mem::replace(&mut watch.subject, subject))).await?;
        }
    }
    Ok(())
}
