//! What watches have found, for a person to review and for a webhook.

use researchx_core::{AttachedQuote, Cursor, Error, Paging, Priority, Result};
use researchx_integrations::Webhook;
use researchx_store::Filed;
use researchx_workspace::watches::{Delivery, FollowUp, FollowUpKind, FollowUpState, News, Review, Watch, WatchHit};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::actions::CreateRun;
use crate::actions::tasks::CreateTask;
use crate::{Access, Action, Context, Effects, Route};

/// Lists the hits of the workspace's watches that await review, newest first.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListHits {
    /// Lists those that have been reviewed instead.
    #[serde(default)]
    pub reviewed: bool,
    #[schemars(range(min = 1, max = Paging::MOST))]
    pub limit: Option<u32>,
    pub cursor: Option<Cursor>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Inbox {
    pub hits: Vec<Filed<WatchHit>>,
    pub next: Option<Cursor>,
}

impl Action for ListHits {
    type Output = Inbox;
    const NAME: &'static str = "inbox.list";
    const ACCESS: Access = Access::VIEWER;
    const EFFECTS: Effects = Effects::NONE;
    const ROUTE: Route = Route::get("/inbox");

    async fn run(self, context: Context<'_>) -> Result<Inbox> {
        let page = Paging::new(self.limit, self.cursor)?;
        let (mut hits, mut from) = (Vec::new(), Some(page.before.clone()));
        while hits.len() <= page.limit && from.is_some() {
            let (more, next) = context.workspace().records::<WatchHit>(&Paging::new(Some(Paging::MOST), from)?).await?;
            hits.extend(more.into_iter().filter(|hit| hit.is_reviewed == self.reviewed));
            from = next;
        }
        let (hits, next) = page.cut(hits, |hit| Cursor::new(hit.created_at, &hit.id));
        Ok(Inbox { hits, next })
    }
}

/// Reviews a hit. Research that is approved still stops at its plan. A hit whose watch was deleted goes once it is
/// reviewed.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewHit {
    pub hit: String,
    pub decision: Review,
}

impl Action for ReviewHit {
    type Output = Filed<WatchHit>;
    const NAME: &'static str = "inbox.review";
    const ACCESS: Access = Access::EDITOR;
    const EFFECTS: Effects = Effects::WRITES.reaches_out();
    const ROUTE: Route = Route::post("/inbox/{hit}/review");

    async fn run(self, context: Context<'_>) -> Result<Filed<WatchHit>> {
        let workspace = context.workspace();
        let decide = |hit: &mut WatchHit| hit.review(self.decision);
        // Of two who approve at once, only one gets past this.
        let (hit, ()) = workspace.change(&self.hit, decide).await?;
        let Some(follow_up) = hit.follow_up.clone().filter(|_| self.decision == Review::Approve) else {
            return drop_if_orphaned(context, hit).await;
        };
        let made = carry_out(context, &hit, follow_up).await;
        let conclude = |hit: &mut WatchHit| {
            hit.is_reviewed = made.is_ok();
            for follow_up in hit.follow_up.iter_mut() {
                follow_up.made = made.clone().ok();
                follow_up.state = if made.is_ok() { FollowUpState::Approved } else { FollowUpState::AwaitingApproval };
            }
            Ok(())
        };
        let (hit, ()) = workspace.change(&self.hit, conclude).await?;
        made?;
        drop_if_orphaned(context, hit).await
    }
}

/// A hit outlives its watch only to be reviewed. Nothing else could ever delete it.
async fn drop_if_orphaned(context: Context<'_>, hit: Filed<WatchHit>) -> Result<Filed<WatchHit>> {
    if hit.is_reviewed && hit.parent.is_none() {
        context.workspace().remove::<WatchHit>(&hit.id).await?;
    }
    Ok(hit)
}

async fn carry_out(context: Context<'_>, hit: &WatchHit, FollowUp { kind, text, .. }: FollowUp) -> Result<String> {
    if kind == FollowUpKind::Research {
        let dials = [("oversight".into(), "plan".into())].into_iter().collect();
        return Ok(context.call(CreateRun { question: text, dials, ..CreateRun::default() }).await?.id.to_string());
    }
    let quoted = [("Before", &hit.before), ("Now", &hit.after)].map(|(when, quotes)| {
        let line = |quote: &AttachedQuote| {
            format!("\n{when}: “{}”", researchx_core::text::shortened(&quote.citation.quote, 1_000))
        };
        quotes.iter().take(5).map(line).collect::<String>()
    });
    let known: Vec<_> = hit.known.iter().map(|it| researchx_core::text::shortened(&it.text, 200)).collect();
    let description = format!("{}\n{}{}\n{}", hit.summary, hit.url, known.join("\n"), quoted.concat());
    let priority = if hit.news == News::Retractions { Priority::High } else { Priority::Medium };
    Ok(context.call(CreateTask { title: Some(text), description, priority, evidence: None }).await?.id)
}

/// Posts the watch's pending hits, and says why if one did not arrive. Each is marked before it is sent, and goes back to
/// pending only if the receiver has surely not taken it.
pub(super) async fn deliver(context: Context<'_>, watch: &Filed<Watch>) -> Result<Option<String>> {
    let (Some(name), workspace) = (&watch.webhook, context.workspace()) else { return Ok(None) };
    let warning = |error: Error| Ok(Some(format!("Not every hit reached `{name}`: {error}. {}", error.hint)));
    let ready = async {
        let webhook = context.webhook(name)?;
        Ok((webhook, context.key_named(webhook.api_key_env.as_deref()).await?))
    };
    let (webhook, key) = match ready.await {
        Ok(ready) => ready,
        Err(error) => return warning(error),
    };
    let mut hits = workspace.children::<WatchHit>(&watch.id, 0).await?;
    hits.retain(|hit| hit.delivery == Some(Delivery::Pending));
    for hit in hits {
        let mark = |delivery| workspace.change(&hit.id, move |hit: &mut WatchHit| Ok(hit.delivery.replace(delivery)));
        mark(Delivery::Unconfirmed).await?;
        // The receiver is outside, so it is told a document's name and not where it is on this machine.
        let body = json!({ "workspace": workspace.id(), "hit": hit });
        let body = researchx_export::hidden_in(&body).unwrap_or(body);
        match webhook.post(&hit.id, &body, key.as_ref()).await {
            Ok(()) => drop(mark(Delivery::Sent).await?),
            Err(error) => {
                if error.code.is_transient() {
                    mark(Delivery::Pending).await?;
                }
                return warning(error);
            }
        }
    }
    Ok(None)
}

impl<'a> Context<'a> {
    pub(super) fn webhook(self, name: &str) -> Result<&'a Webhook> {
        let hint = "An administrator adds one with `researchx config set webhooks.NAME.url URL`.";
        self.runtime.settings.webhooks.get(name).ok_or_else(|| Error::not_found("there is no such webhook", hint))
    }
}
