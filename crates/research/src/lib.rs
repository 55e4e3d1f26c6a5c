//! Research runs, on `researchx_workflow`. Read the example at the head of that crate first.
//!
//! `machine` is the replayed procedure, which says what to do next. `steps` and `calls` are what it can ask for, and
//! `executor` is what they are performed with. [`Engine`] is the way in. This crate knows nothing of terminals, HTTP
//! servers or configuration files.

mod amending;
mod answering;
mod arithmetic;
mod assisting;
mod calls;
mod catalogue;
mod decisions;
mod diff;
mod driver;
mod earlier;
mod engine;
mod evidence;
mod executor;
mod fallback;
mod lead;
mod machine;
mod methodology;
mod pairs;
mod prose;
mod reassigning;
mod recheck;
mod recorder;
mod reviewing;
mod rewording;
mod role_models;
mod ruling;
mod sequels;
mod spec;
mod steps;
mod watching;

pub use answering::{Exchange, Inquiry, ReadSource, Response};
pub use assisting::{Attempt, ToolLoop};
pub use calls::entities::NamedEntity;
pub use calls::tools::{EarlierTurn, Situation, ToolCall};
pub use catalogue::Catalogue;
pub use decisions::Amendments;
pub use diff::{Change, Diff, Reversal};
pub use driver::RunLimits;
pub use engine::Engine;
pub use executor::{Services, compute, read_file};
pub use machine::tool_loop::Move;
pub use methodology::{Card, Methodology};
pub use pairs::{Pair, PairVerdict};
pub use researchx_workflow::Done;
pub use reviewing::{Dossier, RunRecords};
pub use role_models::{Agent, ChatModels, Prices, RoleModels};
pub use sequels::{Ruled, Sequel};
pub use spec::{CitedSentence, Job, ManuscriptLine, Research, Spec};
pub use watching::SearchResult;
