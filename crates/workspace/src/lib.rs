//! What people keep in a workspace besides runs: notes, tasks, the plan, items, knowledge, watches and reviews.
//!
//! This crate has the records, their limits and the work on them. It knows nothing of who is calling or whether they
//! may: the actions in `researchx-app` settle that, and then call in here.

pub mod bounds;
pub mod cadence;
pub mod chats;
pub mod comments;
pub mod items;
pub mod knowledge;
pub mod links;
pub mod notes;
pub mod plan;
pub mod reviews;
pub mod shares;
pub mod tasks;
pub mod versions;
pub mod watches;
