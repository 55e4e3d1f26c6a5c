//! An OpenAI-compatible embedding endpoint, to which texts are alike when they share words.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::Server;

const DIMENSIONS: usize = 256;

#[derive(Debug)]
pub struct FakeEmbedder {
    server: Server,
    state: Arc<Mutex<Behaviour>>,
}

/// How the endpoint behaves, and what it has seen.
#[derive(Debug, Default)]
pub struct Behaviour {
    /// Each value is another model: its vectors have the same length, and nothing else in common.
    pub weights: u64,
    /// A request with a text of more characters than this is refused with 400.
    pub longest: Option<usize>,
    /// Once `batches` is this long, every request gets this status, with its own credentials in the body.
    pub fails_after: Option<(usize, u16)>,
    /// Each second word gets the vector of the first.
    pub synonyms: Vec<(&'static str, &'static str)>,
    /// The texts of each request that was answered with vectors.
    pub batches: Vec<Vec<String>>,
}

#[derive(Deserialize)]
struct Request {
    input: Vec<String>,
}

impl FakeEmbedder {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(Behaviour::default()));
        let shared = Arc::clone(&state);
        let embed = move |headers: HeaderMap, Json(request): Json<Request>| async move {
            let (status, body) = shared.lock().unwrap_or_else(PoisonError::into_inner).answer(&headers, request.input);
            (StatusCode::from_u16(status).expect("a valid status"), Json(body))
        };
        Self { server: Server::start(Router::new().route("/v1/embeddings", post(embed))), state }
    }

    pub fn base_url(&self) -> String {
        self.server.url("/v1")
    }

    pub fn behaviour(&self) -> MutexGuard<'_, Behaviour> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Behaviour {
    fn answer(&mut self, headers: &HeaderMap, texts: Vec<String>) -> (u16, Value) {
        if let Some((_, status)) = self.fails_after.filter(|&(after, _)| self.batches.len() >= after) {
            let credentials = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
            return (status, json!({ "error": { "message": format!("refused {}", credentials.unwrap_or("you")) } }));
        }
        if self.longest.is_some_and(|longest| texts.iter().any(|text| text.chars().count() > longest)) {
            return (400, json!({ "error": { "message": "input is too large to process" } }));
        }
        // Servers need not answer in order.
        let data = texts.iter().enumerate().rev();
        let data: Vec<_> =
            data.map(|(index, text)| json!({ "index": index, "embedding": self.vector(text) })).collect();
        self.batches.push(texts);
        (200, json!({ "data": data }))
    }

    fn vector(&self, text: &str) -> Vec<i32> {
        let mut vector = vec![0; DIMENSIONS];
        for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let word = self.synonyms.iter().find(|(_, other)| *other == word).map_or(word, |(first, _)| first);
            for (part, values) in vector.chunks_mut(64).enumerate() {
                let mut hasher = DefaultHasher::new();
                (self.weights, part, word).hash(&mut hasher);
                let bits = hasher.finish();
                values.iter_mut().enumerate().for_each(|(bit, value)| *value += (bits >> bit & 1) as i32 * 2 - 1);
            }
        }
        vector
    }
}
