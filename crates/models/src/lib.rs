//! A trait for each kind of model, clients of OpenAI-compatible servers, and typed answers on top of any chat model.
//!
//! Callers use [`ask`], which returns a validated value or a [`Failure`] shaped by what they can do about it, and
//! always what it cost. Every quirk of a server ends at [`OpenAiCompatible`]. Nothing here knows about research.

mod ask;
mod embeddings;
mod inference;
mod model;
mod openai;
mod profile;
mod repair;
mod schema;
mod tokens;
mod trial;

pub use ask::{Answer, Ask, Failure, MAX_ATTEMPTS, ask, ask_with_history, overhead_tokens};
pub use embeddings::{EmbedderSettings, EmbeddingClient};
pub use inference::{AnswerSpan, Answerer, Embedder, Entailment, Piece, Relation, Reranker};
pub use model::{CallError, Completion, Finish, Listener, Message, Model, Progress, Recourse, Request, Schema, Tokens};
pub use openai::{Address, Endpoint, Offer, OpenAiCompatible, Survey};
pub use profile::Profile;
pub use schema::schema_for;
pub use tokens::estimate_tokens;
pub use trial::{JudgeTrial, StructuredOutput, Trial, try_out, try_out_as_judge};
