//! A run as its readers see it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::AddAssign;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;
use crate::report::Report;
use crate::{
    Citation, Claim, Clarification, Dials, Disagreement, Error, Filing, Finding, Language, Need, Plan, Rejected,
    Review, Source, Tally, Unread, Verdict, Worker,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub id: RunId,
    pub question: String,
    /// That of its report: the question, unless a model or a person gave it another. Empty until the run ends.
    #[serde(default)]
    pub title: String,
    pub method: String,
    pub dials: Dials,
    pub options: RunOptions,
    /// The run that this one continues, repeats, retries, amends, overrules, revises or edits.
    pub parent: Option<RunId>,
    #[serde(flatten)]
    pub filing: Filing,
    pub status: Status,
    pub phase: Phase,
    pub outcome: Option<Outcome>,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    /// When `verify` last checked the run again.
    #[schemars(with = "Option<String>")]
    pub verified_at: Option<Timestamp>,
    pub clarifications: Vec<Clarification>,
    pub plan: Option<Plan>,
    /// About the most that the plan will cost.
    pub estimate: Option<Usage>,
    /// The follow-ups that await a person's approval, when they steer each round.
    pub next_round: Option<Plan>,
    /// The report as a tree, which every export renders. Empty until the run ends.
    #[serde(default)]
    pub document: Report,
    /// `document` as Markdown. Empty until the run ends.
    pub report: String,
    pub summary: String,
    pub writer: Writer,
    /// The body of `document` as a flat list.
    /// What a long report had to deliver. It is `answered` only if all are met.
    #[serde(default)]
    pub needs: Vec<Need>,
    pub findings: Vec<Finding>,
    /// In report order.
    pub claims: Vec<Claim>,
    pub tally: Tally,
    pub rejected: Vec<Rejected>,
    pub disagreements: Vec<Disagreement>,
    /// What the run came upon and did not settle.
    pub open_questions: Vec<String>,
    pub review: Option<Review>,
    /// In an audit, the sentences that state a fact and cite nothing.
    pub uncited: Vec<String>,
    /// All that was read, cited or not.
    pub sources: Vec<Source>,
    pub unread: Vec<Unread>,
    /// Every query that was searched.
    pub queries: Vec<String>,
    pub workers: Vec<Worker>,
    pub reused: Vec<Reuse>,
    pub usage: Usage,
    pub provenance: Provenance,
    /// What a reader should know of the method. Unlike a warning, none means that something went wrong.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub error: Option<Error>,
}

impl Run {
    /// A run that has done nothing yet.
    pub fn queued(id: RunId, question: String, method: String, dials: Dials, created_at: Timestamp) -> Self {
        Self {
            id,
            question,
            method,
            dials,
            options: RunOptions::default(),
            parent: None,
            filing: Filing::default(),
            status: Status::Queued,
            phase: Phase::Planning,
            outcome: None,
            created_at,
            verified_at: None,
            clarifications: Vec::new(),
            plan: None,
            estimate: None,
            next_round: None,
            document: Report::default(),
            report: String::new(),
            summary: String::new(),
            writer: Writer::Extractive,
            title: String::new(),
            needs: Vec::new(),
            findings: Vec::new(),
            claims: Vec::new(),
            tally: Tally::default(),
            rejected: Vec::new(),
            disagreements: Vec::new(),
            open_questions: Vec::new(),
            review: None,
            uncited: Vec::new(),
            sources: Vec::new(),
            unread: Vec::new(),
            queries: Vec::new(),
            workers: Vec::new(),
            reused: Vec::new(),
            usage: Usage::default(),
            provenance: Provenance::default(),
            notes: Vec::new(),
            warnings: Vec::new(),
            error: None,
        }
    }

    pub fn source(&self, id: &str) -> Option<&Source> {
        self.sources.iter().find(|source| source.id == id)
    }

    pub fn claim(&self, id: &str) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.id == id)
    }

    /// The claims of the first section as one text, with the verdict of any that is less than supported.
    pub fn opening(&self) -> String {
        let claims = self.findings.iter().take(1).flat_map(|first| &first.claims).filter_map(|id| self.claim(id));
        let marked = |claim: &Claim| match claim.verdict {
            Verdict::Supported => claim.text.clone(),
            verdict => format!("{} ({verdict})", claim.text),
        };
        claims.map(marked).collect::<Vec<_>>().join(" ")
    }

    /// Every quote in the report: those of the claims, then those of the disagreements.
    pub fn citations(&self) -> impl Iterator<Item = &Citation> {
        let disputed = self.disagreements.iter().flat_map(|pair| [&pair.first, &pair.second]);
        self.claims.iter().flat_map(|claim| &claim.citations).chain(disputed)
    }

    /// The sources that the report quotes, in the order of their first citation.
    pub fn cited_sources(&self) -> Vec<&Source> {
        let mut seen = std::collections::HashSet::new();
        self.citations()
            .filter(|citation| seen.insert(&citation.source))
            .filter_map(|c| self.source(&c.source))
            .collect()
    }
}

/// What is chosen for one run, whatever its methodology.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunOptions {
    /// The language of the report. The default is the question's.
    pub language: Option<Language>,
    /// The only language of sources. The default is any.
    pub search_language: Option<Language>,
    /// The only domains to read, with their subdomains.
    pub allow_domains: Vec<String>,
    pub deny_domains: Vec<String>,
    /// The only search providers to ask, from among those that are configured.
    pub providers: Vec<String>,
    /// A systematic review takes every hit of each search, up to 10,000, and not only the best.
    pub whole_searches: bool,
}

/// What a run took over from an earlier one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Reuse {
    pub run: RunId,
    pub question: String,
    /// Ids in this run.
    pub sources: Vec<String>,
    pub claims: Vec<String>,
}

/// One line of a list of runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunSummary {
    pub id: RunId,
    pub question: String,
    pub method: String,
    pub status: Status,
    pub phase: Phase,
    pub outcome: Option<Outcome>,
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    pub usage: Usage,
    #[serde(flatten)]
    pub filing: Filing,
    #[serde(flatten)]
    pub gist: Gist,
}

/// What a list shows of a run's report.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gist {
    /// The start of its summary.
    pub excerpt: String,
    pub tally: Tally,
    /// How many of the supported claims are shown as quoted.
    pub quoted: usize,
    /// The ids of the first few cited sources that have an image.
    pub pictured: Vec<String>,
}

impl Gist {
    pub fn of(run: &Run) -> Self {
        let pictured = run.cited_sources().into_iter().filter(|source| source.picture().is_some());
        let pictured = pictured.take(3).map(|source| source.id.clone()).collect();
        Self {
            excerpt: crate::text::shortened(&run.summary, 240),
            tally: run.tally,
            quoted: run.document.quoted.len(),
            pictured,
        }
    }
}

/// Lower-case letters and digits only, and so always safe as a file name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct RunId(String);

impl RunId {
    /// Spells 40 bits of `random` in an alphabet without look-alike characters.
    pub fn from_random(random: u64) -> Self {
        const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        Self((0..8).map(|place| char::from(ALPHABET[(random >> (5 * place)) as usize % 32])).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for RunId {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        if (1..=32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            Ok(Self(text.to_ascii_lowercase()))
        } else {
            Err(Error::invalid(format!("`{text}` is not a run id"), "`researchx runs list` shows the ids."))
        }
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

named_enum! {
    pub enum Status {
        Queued = "queued",
        Running = "running",
        AwaitingInput = "awaiting_input",
        AwaitingApproval = "awaiting_approval",
        Paused = "paused",
        Cancelling = "cancelling",
        Cancelled = "cancelled",
        RetryWaiting = "retry_waiting",
        Completed = "completed",
        Failed = "failed",
        TimedOut = "timed_out",
        RetryExhausted = "retry_exhausted",
    }
}

impl Status {
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Cancelled | Self::Completed | Self::Failed | Self::TimedOut | Self::RetryExhausted)
    }

    /// Whether the run will change without anyone's word.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Queued | Self::Running | Self::Cancelling | Self::RetryWaiting)
    }
}

named_enum! {
    /// The earliest stage that still has work.
    pub enum Phase {
        Planning = "planning",
        AwaitingApproval = "awaiting_approval",
        Searching = "searching",
        Extracting = "extracting",
        Reflecting = "reflecting",
        Synthesizing = "synthesizing",
        Verifying = "verifying",
        Done = "done",
    }
}

named_enum! {
    pub enum Outcome {
        Answered = "answered",
        /// The run was stopped or ran out of budget, and reports what it had.
        Partial = "partial",
        NoEvidence = "no_evidence",
    }
}

named_enum! {
    /// Whose words the claims are.
    pub enum Writer {
        /// The sources' own sentences.
        Extractive = "extractive",
        Model = "model",
        /// A model's prose, with the sources' own sentences where that failed.
        Mixed = "mixed",
        /// Someone else's report, under audit.
        Audited = "audited",
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Usage {
    pub model_calls: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
    pub searches: u64,
    pub pages: u64,
    /// In the currency of the configured prices; 0 without them.
    pub money: f64,
}

impl Usage {
    pub fn tokens(&self) -> u64 {
        self.prompt_tokens.saturating_add(self.completion_tokens)
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.model_calls += more.model_calls;
        self.prompt_tokens = self.prompt_tokens.saturating_add(more.prompt_tokens);
        self.completion_tokens = self.completion_tokens.saturating_add(more.completion_tokens);
        self.searches += more.searches;
        self.pages += more.pages;
        self.money += more.money;
    }
}

/// What made a run, so that it can be traced to its configuration.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Provenance {
    /// The version of ResearchX.
    pub version: String,
    /// The model's name for each role that had one.
    pub models: BTreeMap<String, String>,
    /// Where the model of each role runs, such as `local Ollama`.
    pub providers: BTreeMap<String, String>,
    /// The names of the files, folders and collections that the run was given.
    pub documents: Vec<String>,
    /// A hash of each prompt template.
    pub prompts: BTreeMap<String, String>,
}
