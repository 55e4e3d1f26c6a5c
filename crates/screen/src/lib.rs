//! The reckoning of a systematic review: which records are the same, which to read next and when to stop, where a
//! trial's numbers stand in its text, and what the trials show together.
//!
//! Everything is deterministic and blocking, needs no model, and takes time in proportion to the number of records.

mod agreement;
mod bias;
mod criteria;
mod decisions;
mod duplicates;
mod effects;
mod learner;
mod locating;
mod neighbours;
mod plots;
mod pooling;
mod ranking;
mod record;
mod stopping;
mod study;
mod synthesis;
mod trial;
mod vectors;

pub use agreement::kappa;
pub use bias::{Assessment, Domain, Risk, traffic_lights};
pub use criteria::Criteria;
pub use decisions::{Converted, Decision, Names, read_decisions};
pub use duplicates::duplicates;
pub use effects::Measure;
pub use locating::{Located, Side, Sought, locate};
pub use plots::forest;
pub use pooling::{Estimate, Pooled, StudyEffect, pool};
pub use ranking::Ranker;
pub use record::Record;
pub use stopping::Stopping;
pub use study::Study;
pub use synthesis::Synthesis;
pub use trial::{Field, Number, Numbers, Trial, TrialOutcome};
