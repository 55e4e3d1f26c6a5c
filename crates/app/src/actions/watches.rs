//! Starting, changing and checking watches.

mod inbox;

use researchx_core::Result;
use researchx_retrieve::keywords;
use researchx_store::Filed;
use researchx_workspace::cadence::Cadence;
pub use researchx_workspace::watches::{
    Checked, Delivery, FollowUp, FollowUpKind, FollowUpState, News, Review, Subject, Watch, WatchHit,
};
use researchx_workspace::watches::{check, quotes_on, start};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::inbox::deliver;
pub use self::inbox::{Inbox, ListHits, ReviewHit};
use crate::action::describe;
use crate::{Access, Action, Context, Descriptor, Effects, Policy, Route};

pub(super) fn descriptors() -> Vec<Descriptor> {
    vec![
        describe::<CreateWatch>(),
        describe::<ListWatches>(),
        describe::<UpdateWatch>(),
        describe::<CheckWatch>(),
        describe::<DeleteWatch>(),
        describe::<ListHits>(),
        describe::<ReviewHit>(),
    ]
}

/// Starts a watch. Whatever is in the library or the knowledge now, and the results of its first check, count as known.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CreateWatch {
    pub subject: Subject,
    /// The default is the topic, the entity's name or the claim's key words.
    pub query: Option<String>,
    /// The default is all five, but no `results` for an entity or claim that rests on your own documents.
    pub looks_for: Option<Vec<News>>,
    /// The default is every day at 07:00.
    pub cron: Option<String>,
    pub time_zone: Option<String>,
    /// The name of one that an administrator has set up.
    pub webhook: Option<String>,
    #[serde(default)]
    pub follow_up: FollowUpKind,
}

impl Action for CreateWatch {
    type Output = Filed<Watch>;
    const NAME: &'static str = "watches.create";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().undoable();
    const ROUTE: Route = Route::post("/watches");
    const POLICY: Policy = Policy::USUAL.leads_to_research();

    async fn run(self, context: Context<'_>) -> Result<Filed<Watch>> {
        let Self { subject, query, looks_for, cron, time_zone, webhook, follow_up } = self;
        let (workspace, user, now) = (context.workspace(), context.actor.user(), context.app.now());
        let title = subject.title(workspace).await?;
        let usual = if matches!(subject, Subject::Claim { .. }) { keywords(&title, 5) } else { title.clone() };
        let is_private = query.is_none()
            && !matches!(subject, Subject::Topic { .. })
            && quotes_on(workspace, &context.runtime.engine(), &subject, &usual)
                .await?
                .iter()
                .any(|quote| quote.is_own);
        let all = || News::ALL.iter().copied().filter(|&news| news != News::Results || !is_private).collect();
        let mut watch = Watch {
            query: query.unwrap_or(usual),
            looks_for: looks_for.unwrap_or_else(all),
            cadence: Cadence::new(cron.as_deref(), time_zone, now)?,
            subject,
            title,
            webhook,
            follow_up,
            checked_at: None,
            warnings: Vec::new(),
            error: None,
            token: context.actor.token().map(|token| token.id.clone()),
        };
        tidy(&mut watch, context)?;
        if watch.looks_for.contains(&News::Results) {
            watch.cadence.next_at = Some(now);
        }
        let watch = start(&context.runtime.services, &context.runtime.engine(), user, &watch).await?;
        context.undone_unless_changed(&DeleteWatch { watch: watch.id.clone() }, &watch)?;
        Ok(watch)
    }
}

fn tidy(watch: &mut Watch, context: Context<'_>) -> Result<()> {
    watch.tidy()?;
    watch.webhook.iter().try_for_each(|name| context.webhook(name).map(drop))
}

/// Lists the watches, oldest first.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListWatches {}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct WatchList {
    pub watches: Vec<Filed<Watch>>,
}

impl Action for ListWatches {
    type Output = WatchList;
    const NAME: &'static str = "watches.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/watches");

    async fn run(self, context: Context<'_>) -> Result<WatchList> {
        Ok(WatchList { watches: context.workspace().all().await? })
    }
}

/// Changes, pauses or resumes a watch. Any editor may pause it, and only its maker may do more.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateWatch {
    pub watch: String,
    pub query: Option<String>,
    pub looks_for: Option<Vec<News>>,
    pub cron: Option<String>,
    pub time_zone: Option<String>,
    pub is_paused: Option<bool>,
    /// Empty for none.
    pub webhook: Option<String>,
    pub follow_up: Option<FollowUpKind>,
}

impl Action for UpdateWatch {
    type Output = Filed<Watch>;
    const NAME: &'static str = "watches.update";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out().checks_revision();
    const ROUTE: Route = Route::patch("/watches/{watch}");

    async fn run(self, context: Context<'_>) -> Result<Filed<Watch>> {
        let only_pauses = self == Self { watch: self.watch.clone(), is_paused: Some(true), ..Self::default() };
        if !only_pauses {
            context.check_is_maker(&context.workspace().record::<Watch>(&self.watch).await?)?;
        }
        let change = |watch: &mut Watch| {
            watch.query = self.query.unwrap_or(watch.query.clone());
            watch.looks_for = self.looks_for.unwrap_or(watch.looks_for.clone());
            watch.webhook = self.webhook.or(watch.webhook.take());
            watch.follow_up = self.follow_up.unwrap_or(watch.follow_up);
            watch.cadence.change(self.cron.as_deref(), self.time_zone, self.is_paused, context.app.now())?;
            if only_pauses { Ok(()) } else { tidy(watch, context) }
        };
        Ok(context.editing().change(&self.watch, change).await?.0)
    }
}

/// Checks a watch now, and gives the hits that are new.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckWatch {
    pub watch: String,
}

impl Action for CheckWatch {
    type Output = Checked;
    const NAME: &'static str = "watches.check";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/watches/{watch}/check");
    const POLICY: Policy = Policy::USUAL.leads_to_research();

    async fn run(self, context: Context<'_>) -> Result<Checked> {
        let watch = context.workspace().record::<Watch>(&self.watch).await?;
        check(
            &context.runtime.services,
            context.runtime.engine(),
            &context.app.clock,
            watch.clone(),
            deliver(context, &watch),
        )
        .await
    }
}

/// Deletes a watch with its reviewed hits. Each of the others stays in the inbox until it is reviewed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DeleteWatch {
    pub watch: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DeletedWatch {
    pub deleted: String,
    /// How many of its hits stay in the inbox.
    pub kept_hits: usize,
}

impl Action for DeleteWatch {
    type Output = DeletedWatch;
    const NAME: &'static str = "watches.delete";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.checks_revision();
    const ROUTE: Route = Route::delete("/watches/{watch}");

    async fn run(self, context: Context<'_>) -> Result<DeletedWatch> {
        let kept_hits =
            context.editing().remove_leaving::<Watch, WatchHit>(&self.watch, |hit| !hit.is_reviewed).await?;
        Ok(DeletedWatch { deleted: self.watch, kept_hits })
    }
}
