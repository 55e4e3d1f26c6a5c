//! The events of a run or a chat as server-sent events.
//!
//! A stream only reads the stored log, a page at a time and no faster than its client does. The run knows nothing of it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures::{StreamExt, stream};
use researchx_app::{Descriptor, Via};
use researchx_core::{Error, Result, Status};
use serde_json::{Value, json};

use crate::gate::text;
use crate::reply::Failure;
use crate::server::Site;

/// Credentials and membership are checked again at least this often.
const WAIT_MS: u32 = 5_000;

/// Only a client that asks for JSON alone gets a page.
pub(crate) fn is_wanted(request: &Parts) -> bool {
    text(&request.headers, "accept")
        .is_none_or(|accept| accept.contains("text/event-stream") || !accept.contains("json"))
}

pub(crate) async fn stream(
    site: Arc<Site>,
    action: &'static Descriptor,
    request: Parts,
    mut input: Value,
) -> Result<Response, Failure> {
    if let Some(last) = text(&request.headers, "last-event-id").filter(|last| !last.is_empty()) {
        let refusal = |_| Error::invalid("Last-Event-ID is not a number", "Give the `id` of the last event received.");
        input["after"] = last.trim().parse::<u64>().map_err(refusal)?.into();
    }
    let mut reader = Reader { site: Arc::clone(&site), action, request, input, is_finished: false };
    let first = reader.page(0).await?;
    if first.is_empty() && reader.is_finished {
        // This is what tells a browser to stop reconnecting.
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let rest = stream::unfold(reader, async |mut reader| {
        if reader.is_finished {
            return None;
        }
        let events = reader.page(WAIT_MS).await.unwrap_or_else(|error| {
            reader.is_finished = true;
            vec![Event::default().event("error").data(json!({ "error": error }).to_string())]
        });
        Some((stream::iter(events), reader))
    });
    let mut closing = site.closing.subscribe();
    let opening = Event::default().retry(Duration::from_secs(1));
    let events = stream::iter([opening].into_iter().chain(first)).chain(rest.flatten());
    let events = events.take_until(async move { drop(closing.wait_for(|is_closing| *is_closing).await) });
    let heartbeat = KeepAlive::new().interval(Duration::from_secs(site.settings.heartbeat_seconds.get().into()));
    let sse = Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(heartbeat.text("heartbeat"));
    Ok(([("x-accel-buffering", "no")], sse).into_response())
}

struct Reader {
    site: Arc<Site>,
    action: &'static Descriptor,
    request: Parts,
    input: Value,
    is_finished: bool,
}

impl Reader {
    async fn page(&mut self, wait_ms: u32) -> Result<Vec<Event>> {
        let actor = self.site.actor(&self.request, Via::Http).await?;
        let mut input = self.input.clone();
        input["wait_ms"] = wait_ms.into();
        let page = self.site.app.call_json(&actor, self.action.name, input).await?.value;
        // A chat has no status, and its stream no end.
        let status: Option<Status> = page["status"].as_str().map(str::parse).transpose()?;
        self.is_finished = status.is_some_and(Status::has_ended) && page["has_more"] == false;
        let events = page["events"].as_array().into_iter().flatten().map(|event| {
            self.input["after"] = event["seq"].clone();
            let kind = event["type"].as_str().unwrap_or("message");
            Event::default().id(event["seq"].to_string()).event(kind).data(event.to_string())
        });
        Ok(events.collect())
    }
}
