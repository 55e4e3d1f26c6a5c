//! What a watch has found, and its review by a person.

use researchx_core::{AttachedQuote, Digest, Error, ErrorCode, Result, Verdict, named_enum};
use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FollowUpKind, News};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WatchHit {
    /// The watch's id, and its subject in words.
    pub watch: String,
    pub subject: String,
    pub news: News,
    pub summary: String,
    /// Those of the source. A hit on the knowledge has no URL.
    pub url: String,
    pub title: String,
    /// What had been quoted from it.
    pub before: Vec<AttachedQuote>,
    /// What it says now.
    pub after: Vec<AttachedQuote>,
    /// The claims and entities that a hit on the knowledge tells of. It goes to the trash with any of them.
    #[serde(default)]
    pub known: Vec<NewlyKnown>,
    pub is_reviewed: bool,
    pub follow_up: Option<FollowUp>,
    /// Null if the watch had no webhook.
    pub delivery: Option<Delivery>,
    pub fingerprint: Digest,
}

impl Record for WatchHit {
    const KIND: &'static str = "hit";
    const WHEN_FULL: &'static str = "Pause this watch, and start another on the same subject.";

    fn key(&self) -> Option<String> {
        Some(self.fingerprint.to_string())
    }
}

impl WatchHit {
    /// Records a person's decision. An approved follow-up is still to be carried out.
    pub fn review(&mut self, decision: Review) -> Result<()> {
        let open = self.follow_up.as_mut().filter(|follow_up| follow_up.state != FollowUpState::Approved);
        self.is_reviewed = decision != Review::Reopen;
        match (open, decision) {
            (Some(open), Review::Approve) => open.state = FollowUpState::Approved,
            (Some(open), Review::Dismiss) => open.state = FollowUpState::Declined,
            (Some(open), Review::Reopen) => open.state = FollowUpState::AwaitingApproval,
            (None, Review::Approve) => {
                return Err(Error::new(
                    ErrorCode::InvalidTransition,
                    "no follow-up of this hit awaits approval",
                    "Dismiss it.",
                ));
            }
            (None, _) => {}
        }
        Ok(())
    }
}

/// A claim or an entity.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewlyKnown {
    pub id: String,
    /// The claim, or the entity's name.
    pub text: String,
    /// Null for an entity.
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FollowUp {
    pub kind: FollowUpKind,
    /// The question to research, or the task's title.
    pub text: String,
    pub state: FollowUpState,
    /// The id of the run or task.
    pub made: Option<String>,
}

named_enum! {
    pub enum FollowUpState {
        AwaitingApproval = "awaiting_approval",
        Approved = "approved",
        Declined = "declined",
    }
}

named_enum! {
    pub enum Delivery {
        /// It is tried at the next check.
        Pending = "pending",
        Sent = "sent",
        /// The receiver may have it, so it is not sent again.
        Unconfirmed = "unconfirmed",
    }
}

named_enum! {
    pub enum Review {
        /// Carries out the follow-up.
        Approve = "approve",
        /// Marks it as seen, and declines any follow-up.
        Dismiss = "dismiss",
        /// Puts it back in the inbox.
        Reopen = "reopen",
    }
}
