//! Which parts of which documents bear on a question?
//!
//! A document is cut once into passages ([`Indexed`]). From a pool of those, [`best_passages`] picks what a chat model
//! should read. Without one, [`select`] picks the sentences that can stand in a report by themselves, and says whether
//! they answer the question. When an answer spans documents, [`named`] says which names to look up next and [`chain`]
//! puts the answer together. Everything is deterministic and blocking, and every result is a byte range of a document's text.

mod aids;
mod chain;
mod comparison;
mod entities;
mod features;
mod hops;
mod indexed;
mod keywords;
mod language;
mod leads;
mod lexicon;
mod links;
mod names;
mod outline;
mod overview;
mod passages;
mod periods;
mod prose;
mod query;
mod question;
mod quotes;
mod reading;
mod rows;
mod select;
mod terms;
mod themes;
mod variety;
mod weights;

pub use aids::Aids;
pub use chain::{Chain, chain};
pub use comparison::{Comparison, Side};
pub use entities::{could_be_a_name, entity_names};
pub use features::Features;
pub use hops::{Hop, named};
pub use indexed::Indexed;
pub use language::Language;
pub use names::proper_names;
pub use overview::asks_for_overview;
pub use passages::{best_documents, best_passages};
pub use prose::{readable, standalone};
pub use query::Query;
pub use question::{clauses, content_words, keywords, telling_words};
pub use quotes::{Wanted, quotes};
pub use rows::quoted;
pub use select::{Selection, Span, measure, on_subject, select};
pub use terms::Gist;
pub use themes::themes;
