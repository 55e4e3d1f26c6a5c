//! Embeddings from an OpenAI-compatible server.
//!
//! Servers refuse a text that is too long in many ways, so a refusal is not read but tested: if a short probe passes,
//! the input was at fault, and is split until it fits.

use std::num::{NonZeroU8, NonZeroU16};
use std::time::Duration;

use reqwest::{Client, StatusCode, Url};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Error, ErrorCode, Result};
use researchx_http::{builder_for, explained, read_body, retry_after};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::OnceCell;

const PROBE: &str = "A short sentence, to learn which model answers.";
/// A refused text of no more bytes than this is not too long, and is left out of its vector.
const SHORTEST_PIECE: usize = 64;
const ATTEMPTS: u32 = 4;
const LONGEST_WAIT: Duration = Duration::from_secs(20);
const MOST_REPLY_BYTES: u64 = 64 << 20;
const MOST_DIMENSIONS: usize = 8_192;
const HINT: &str = "Check that the server in `[library.embedder]` is running and offers that embedding model.";

#[derive(Debug)]
pub struct EmbeddingClient {
    url: Url,
    model: String,
    settings: EmbedderSettings,
    key: Option<SecretString>,
    client: OnceCell<Client>,
}

/// The `[library.embedder]` table of `config.toml`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EmbedderSettings {
    /// When false, search is by keywords alone.
    pub enabled: bool,
    /// An OpenAI-compatible endpoint, to use in place of the embedded model.
    pub base_url: Option<String>,
    /// The endpoint's name for its model.
    pub name: Option<String>,
    /// How many texts go in one request.
    pub batch_size: NonZeroU8,
    pub api_key_env: String,
    /// For one request.
    pub timeout_seconds: NonZeroU16,
}

impl Default for EmbedderSettings {
    fn default() -> Self {
        Self {
            enabled: true,
            base_url: None,
            name: None,
            batch_size: const { NonZeroU8::new(8).expect("eight is not zero") },
            api_key_env: "RESEARCHX_EMBEDDER_API_KEY".into(),
            timeout_seconds: const { NonZeroU16::new(60).expect("sixty is not zero") },
        }
    }
}

enum Fault {
    /// The input may be to blame.
    Refused(Error),
    Failed(Error),
}

impl From<Fault> for Error {
    fn from((Fault::Refused(error) | Fault::Failed(error)): Fault) -> Self {
        error
    }
}

#[derive(Deserialize)]
struct Reply {
    data: Vec<Datum>,
}

#[derive(Deserialize)]
struct Datum {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl EmbeddingClient {
    /// Checks the address, without any I/O.
    pub fn new(base_url: &str, model: &str, settings: EmbedderSettings, key: Option<SecretString>) -> Result<Self> {
        let is_plain = |url: &Url| matches!(url.scheme(), "http" | "https") && !url.authority().contains('@');
        // The address is not quoted, since what is wrong with it may be a password.
        let mut url = Url::parse(base_url.trim()).ok().filter(is_plain).ok_or_else(|| {
            Error::invalid(
                "`library.embedder.base_url` is not an http or https URL without a user name",
                "Give an address such as http://localhost:11434/v1, and any key in the variable that `api_key_env` names.",
            )
        })?;
        url.set_path(&format!("{}/embeddings", url.path().trim_end_matches('/').trim_end_matches("/embeddings")));
        Ok(Self { url, model: model.into(), settings, key, client: OnceCell::new() })
    }

    /// The vector of a fixed text. It tells the model apart from others, and gives the length of its vectors.
    pub async fn probe(&self) -> Result<Vec<f32>> {
        Ok(self.request(&[PROBE.into()], None).await?.concat())
    }

    /// A vector of `dimensions` for each text, in order, however long the text is.
    pub async fn embed(&self, texts: &[String], dimensions: usize) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::new();
        for batch in texts.chunks(self.settings.batch_size.get().into()) {
            match self.request(batch, Some(dimensions)).await {
                Ok(made) => vectors.extend(made),
                Err(Fault::Failed(error)) => return Err(error),
                Err(Fault::Refused(refusal)) => {
                    self.request(&[PROBE.into()], Some(dimensions)).await?;
                    let before = vectors.len();
                    for text in batch {
                        vectors.push(self.in_pieces(text, dimensions).await?);
                    }
                    if vectors[before..].iter().flatten().all(|&value| value == 0.0) && batch.len() > 1 {
                        return Err(refusal);
                    }
                }
            }
        }
        Ok(vectors)
    }

    /// The vectors of the largest pieces of `text` that the server takes, summed in proportion to their lengths.
    async fn in_pieces(&self, text: &str, dimensions: usize) -> Result<Vec<f32>> {
        let (mut sum, mut pieces) = (vec![0.0; dimensions], vec![text]);
        while let Some(piece) = pieces.pop() {
            match self.request(&[piece.into()], Some(dimensions)).await {
                Ok(made) => {
                    sum.iter_mut().zip(made.concat()).for_each(|(sum, value)| *sum += value * piece.len() as f32);
                }
                Err(Fault::Failed(error)) => return Err(error),
                Err(Fault::Refused(_)) if piece.len() <= SHORTEST_PIECE => {}
                Err(Fault::Refused(_)) => {
                    pieces.extend(<[&str; 2]>::from(piece.split_at(piece.floor_char_boundary(piece.len() / 2))));
                }
            }
        }
        // A server that broke down meanwhile has refused pieces that it would have taken.
        if sum.iter().all(|&value| value == 0.0) {
            self.request(&[PROBE.into()], Some(dimensions)).await?;
        }
        Ok(sum)
    }

    async fn request(&self, texts: &[String], dimensions: Option<usize>) -> Result<Vec<Vec<f32>>, Fault> {
        let (status, body) = self.exchange(texts).await.map_err(Fault::Failed)?;
        if !status.is_success() {
            let problem = format!("answered {status}: {}", String::from_utf8_lossy(&body));
            let key_hint = format!("Put a valid key in the environment variable {}.", self.settings.api_key_env);
            return Err(match status.as_u16() {
                401 | 403 => Fault::Failed(self.error(ErrorCode::MissingCredentials, &problem, &key_hint)),
                429 => Fault::Failed(self.error(ErrorCode::RateLimited, &problem, "Wait a while, then try again.")),
                400 | 413 | 422 | 500 => {
                    Fault::Refused(self.error(ErrorCode::NonRetryableProviderError, &problem, HINT))
                }
                _ => Fault::Failed(self.error(ErrorCode::ProviderUnavailable, &problem, HINT)),
            });
        }
        let unusable = |why: &str| Fault::Failed(self.error(ErrorCode::NonRetryableProviderError, why, HINT));
        let Reply { mut data } =
            serde_json::from_slice(&body).map_err(|cause| unusable(&format!("gave no embeddings: {cause}")))?;
        if data.len() != texts.len() {
            return Err(unusable(&format!("gave {} vectors for {} texts", data.len(), texts.len())));
        }
        data.sort_by_key(|datum| datum.index);
        let length = dimensions.or(data.first().map(|datum| datum.embedding.len())).unwrap_or_default();
        let is_sound = |datum: &Datum| datum.embedding.len() == length && datum.embedding.iter().all(|x| x.is_finite());
        if !(1..=MOST_DIMENSIONS).contains(&length) || !data.iter().all(is_sound) {
            return Err(unusable(&format!("gave vectors that are not all of one length from 1 to {MOST_DIMENSIONS}")));
        }
        Ok(data.into_iter().map(|datum| datum.embedding).collect())
    }

    /// Posts `texts`, again while the server says that it is busy.
    async fn exchange(&self, texts: &[String]) -> Result<(StatusCode, Vec<u8>)> {
        let client = self.client.get_or_try_init(|| async { self.connect() }).await;
        let (client, mut attempt) = (client.map_err(|cause| self.unreachable(cause))?, 0);
        let mut response = loop {
            attempt += 1;
            let mut request = client.post(self.url.clone()).json(&json!({ "model": self.model, "input": texts }));
            if let Some(key) = &self.key {
                request = request.bearer_auth(key.expose_secret());
            }
            let response = request.send().await.map_err(|cause| self.unreachable(cause))?;
            if attempt == ATTEMPTS || !matches!(response.status().as_u16(), 429 | 502..=504) {
                break response;
            }
            let wait = retry_after(response.headers()).unwrap_or(Duration::from_millis(250 << attempt));
            tokio::time::sleep(wait.min(LONGEST_WAIT)).await;
        };
        let body = read_body(&mut response, MOST_REPLY_BYTES).await.map_err(|cause| self.unreachable(cause))?;
        if body.is_cut {
            let problem = format!("sent more than the limit of {} MiB", MOST_REPLY_BYTES >> 20);
            return Err(self.error(ErrorCode::LimitExceeded, &problem, "Lower `library.embedder.batch_size`."));
        }
        Ok((response.status(), body.bytes))
    }

    fn connect(&self) -> reqwest::Result<Client> {
        builder_for(&self.url).timeout(Duration::from_secs(self.settings.timeout_seconds.get().into())).build()
    }

    fn unreachable(&self, cause: reqwest::Error) -> Error {
        if cause.is_timeout() {
            let problem = format!("took longer than the limit of {} s", self.settings.timeout_seconds);
            return self.error(ErrorCode::ProviderTimeout, &problem, "Raise `library.embedder.timeout_seconds`.");
        }
        let (why, cause) = explained(cause);
        self.error(ErrorCode::ProviderUnavailable, &format!("cannot be reached: {why}"), HINT).caused_by(cause)
    }

    fn error(&self, code: ErrorCode, problem: &str, hint: &str) -> Error {
        let problem = self.key.as_ref().map_or(problem.into(), |key| problem.replace(key.expose_secret(), "[key]"));
        let (model, origin) = (&self.model, self.url.origin().ascii_serialization());
        Error::new(code, format!("the embedder `{model}` at {origin} {}", shortened(&one_line(&problem), 240)), hint)
    }
}
