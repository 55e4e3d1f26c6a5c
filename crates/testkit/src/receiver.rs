//! The far end of a webhook.

use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::routing::post;
use axum::{Json, Router};
use serde_json::Value;

use crate::Server;

#[derive(Debug)]
pub struct Receiver {
    server: Server,
    state: Arc<Mutex<(StatusCode, Vec<Value>)>>,
}

impl Receiver {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new((StatusCode::OK, Vec::new())));
        let shared = Arc::clone(&state);
        let take = move |Json(body): Json<Value>| async move {
            let (status, taken) = &mut *shared.lock().expect("the receiver");
            taken.extend(status.is_success().then_some(body));
            *status
        };
        Self { server: Server::start(Router::new().route("/hook", post(take))), state }
    }

    pub fn url(&self) -> String {
        self.server.url("/hook")
    }

    /// From now on answers with `status`.
    pub fn answer(&self, status: u16) {
        self.state.lock().expect("the receiver").0 = StatusCode::from_u16(status).expect("a valid status");
    }

    /// The bodies that it accepted, in order.
    pub fn taken(&self) -> Vec<Value> {
        self.state.lock().expect("the receiver").1.clone()
    }
}
