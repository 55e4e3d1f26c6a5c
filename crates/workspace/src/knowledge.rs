//! What a workspace knows: checked claims with their evidence, and the entities that they name.
//!
//! No link between the two is stored. A claim mentions an entity when it has one of its names, so an entity that is
//! added, renamed or merged is at once linked as it should be.

pub mod canvas;
pub mod graph;
mod learning;
mod listing;
mod names;

use researchx_core::text::one_line;
use researchx_core::{AttachedClaim, AttachedQuote, Digest, Error, Result, Verdict, named_enum};
use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::learning::{Learned, Learning, unlearned};
pub(crate) use self::listing::everything;
pub use self::listing::{Knowledge, ListedClaim, ListedEntity};
pub use self::names::{Names, folded};
use crate::bounds::{at_most, line, prose};

const LONGEST_NAME: usize = 200;
const MOST_ALIASES: usize = 100;
const MOST_TESTIMONIES: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Entity {
    pub name: String,
    /// Such as `person` or `product`. It may be empty.
    pub kind: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// Anyone's own words, which nothing checks.
    pub note: String,
}

impl Record for Entity {
    const KIND: &'static str = "entity";

    fn key(&self) -> Option<String> {
        Some(folded(&self.name))
    }
}

impl Entity {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.aliases)
    }

    pub fn tidy(&mut self) -> Result<()> {
        (self.name, self.kind) = (line("name", &self.name, LONGEST_NAME)?, one_line(&self.kind).to_lowercase());
        let mut seen = std::collections::HashSet::from([folded(&self.name)]);
        if !seen.insert(String::new()) {
            return Err(Error::invalid("the name has no letter or digit", "Give it one."));
        }
        self.aliases =
            self.aliases.iter().map(|alias| one_line(alias)).filter(|alias| seen.insert(folded(alias))).collect();
        self.aliases.iter().try_for_each(|alias| prose("alias", alias, LONGEST_NAME))?;
        at_most("aliases", self.aliases.len(), MOST_ALIASES)?;
        prose("kind", &self.kind, 40).and(prose("note", &self.note, 20_000))
    }

    /// Takes the names of the `others` as aliases, and their notes.
    pub fn absorb(&mut self, others: Vec<Self>) -> Result<()> {
        for other in others {
            self.aliases.extend(other.names().cloned());
            self.note = format!("{}\n\n{}", self.note, other.note).trim().into();
            self.kind = if self.kind.is_empty() { other.kind } else { self.kind.clone() };
        }
        self.tidy()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct KnownClaim {
    pub text: String,
    pub verdict: Verdict,
    pub reason: String,
    /// Those that it answers.
    pub questions: Vec<Question>,
    pub evidence: Vec<Testimony>,
    /// Anyone's own words, which nothing checks.
    pub note: String,
}

impl Record for KnownClaim {
    const KIND: &'static str = "claim";
    const MOST: u32 = 20_000;

    fn key(&self) -> Option<String> {
        Some(Digest::of(self.text.to_lowercase()).to_string())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Question {
    pub text: String,
    /// Where it was asked.
    pub run: Option<String>,
    pub chat: Option<String>,
}

impl Question {
    /// The id of the run or chat in which it was asked.
    pub fn origin(&self) -> Option<&str> {
        self.run.as_deref().or(self.chat.as_deref())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Testimony {
    pub stance: Stance,
    #[serde(flatten)]
    pub quote: AttachedQuote,
}

named_enum! {
    pub enum Stance {
        Supports = "supports",
        Contradicts = "contradicts",
    }
}

impl KnownClaim {
    /// The quotes of a claim that is unsupported or unchecked say nothing either way.
    pub fn new(claim: AttachedClaim, question: Option<Question>) -> Self {
        let stance = match claim.verdict {
            Verdict::Supported | Verdict::Partial => Some(Stance::Supports),
            Verdict::Contradicted => Some(Stance::Contradicts),
            _ => None,
        };
        let evidence =
            claim.quotes.into_iter().filter_map(|quote| Some(Testimony { stance: stance?, quote })).collect();
        let AttachedClaim { text, verdict, reason, .. } = claim;
        Self { text, verdict, reason, questions: Vec::from_iter(question), evidence, note: String::new() }
    }

    /// Notes a question that it answers. Each run and chat that asked it counts, since any may be deleted.
    pub fn answers(&mut self, question: Question) {
        if self.questions.len() < MOST_TESTIMONIES && !self.questions.contains(&question) {
            self.questions.push(question);
        }
    }

    /// Takes in another finding of the same claim. The better verdict stands, beside any evidence against it.
    fn absorb(&mut self, other: Self) {
        if other.verdict < self.verdict {
            (self.verdict, self.reason) = (other.verdict, other.reason);
        }
        other.questions.into_iter().for_each(|question| self.answers(question));
        for new in other.evidence {
            let is_same = |old: &Testimony| {
                old.quote.url == new.quote.url && old.quote.citation.quote == new.quote.citation.quote
            };
            if self.evidence.len() < MOST_TESTIMONIES && !self.evidence.iter().any(is_same) {
                self.evidence.push(new);
            }
        }
    }
}
