//! Blobs in a bucket of Amazon S3, or of anything that speaks its protocol.

use std::time::Duration;

use async_trait::async_trait;
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path;
use object_store::{ClientOptions, ObjectMeta, ObjectStore, ObjectStoreExt, RetryConfig};
use researchx_core::text::{one_line, shortened};
use researchx_core::{Digest, Error, ErrorCode, Result};
use secrecy::ExposeSecret;
use serde::{Deserialize, Serialize};
use tokio::sync::OnceCell;
use url::Url;

use super::{Blob, Storage, unset};
use crate::Layered;

const REQUESTS_AT_ONCE: usize = 16;
/// For one request, with the largest blob.
const DEADLINE: Duration = Duration::from_secs(120);
const KEYS: &str = "Check the secrets AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and what they may do in the bucket.";

/// The `[storage.s3]` table of `config.toml`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct S3Settings {
    /// Without one, the service is Amazon's.
    pub endpoint: Option<Url>,
    pub bucket: Option<String>,
    pub region: String,
    /// The folder in the bucket.
    pub prefix: String,
}

impl Default for S3Settings {
    fn default() -> Self {
        Self { endpoint: None, bucket: None, region: "us-east-1".into(), prefix: "researchx".into() }
    }
}

impl S3Settings {
    /// The service's address, without any credentials.
    pub fn url(&self) -> String {
        match &self.endpoint {
            Some(url) => format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')),
            None => format!("https://s3.{}.amazonaws.com", self.region),
        }
    }
}

#[derive(Debug)]
pub(super) struct S3Storage {
    settings: S3Settings,
    bucket: String,
    secrets: Layered,
    client: OnceCell<AmazonS3>,
}

impl S3Storage {
    pub(super) fn new(settings: &S3Settings, secrets: Layered) -> Result<Self> {
        let bucket = settings.bucket.clone().ok_or_else(|| unset("s3", "bucket"))?;
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        if !is_name(&bucket) || !is_name(&settings.region) {
            let message = "`storage.s3.bucket` and `storage.s3.region` take only letters, digits, dots and dashes";
            return Err(Error::invalid(message, "Give the bucket's bare name. A folder in it is `storage.s3.prefix`."));
        }
        if settings.endpoint.as_ref().is_some_and(|url| !matches!(url.scheme(), "http" | "https")) {
            return Err(Error::invalid(
                "`storage.s3.endpoint` is no web address",
                "Start it with https:// or http://.",
            ));
        }
        Ok(Self { settings: settings.clone(), bucket, secrets, client: OnceCell::new() })
    }

    /// Keys come only from the stores of secrets, so a machine's metadata service is never asked.
    async fn client(&self) -> Result<&AmazonS3> {
        let key = async |name: &str| {
            let key = self.secrets.get(name).await?.ok_or_else(|| {
                let hint = format!("Store it with `researchx secrets set {name}`.");
                Error::new(ErrorCode::MissingCredentials, format!("S3 storage needs {name}, which is not set"), hint)
            });
            key.map(|key| key.expose_secret().to_owned())
        };
        let connect = async || {
            researchx_http::prepare_tls();
            let url = self.settings.url();
            let is_plain = url.starts_with("http:");
            let options = ClientOptions::new().with_allow_http(is_plain).with_no_system_certificates(is_plain);
            let mut builder = AmazonS3Builder::new()
                .with_client_options(options.with_timeout(DEADLINE))
                .with_retry(RetryConfig { max_retries: 4, retry_timeout: DEADLINE, ..RetryConfig::default() })
                .with_endpoint(url)
                .with_region(&self.settings.region)
                .with_bucket_name(&self.bucket)
                .with_access_key_id(key("AWS_ACCESS_KEY_ID").await?)
                .with_secret_access_key(key("AWS_SECRET_ACCESS_KEY").await?);
            if let Some(token) = self.secrets.get("AWS_SESSION_TOKEN").await? {
                builder = builder.with_token(token.expose_secret());
            }
            builder.build().map_err(|cause| self.failure(&cause))
        };
        self.client.get_or_try_init(connect).await
    }

    fn folder(&self, workspace: &str) -> Path {
        Path::from(format!("{}/{workspace}", self.settings.prefix))
    }

    fn path(&self, workspace: &str, digest: &Digest) -> Path {
        Path::from(format!("{}/{workspace}/{digest}", self.settings.prefix))
    }

    /// None for a blob that is not there. A missing bucket has the same status, but is a failure.
    fn found<T>(&self, answer: object_store::Result<T>) -> Result<Option<T>> {
        match answer {
            Err(cause @ object_store::Error::NotFound { .. }) if !cause.to_string().contains("NoSuchBucket") => {
                Ok(None)
            }
            answer => answer.map(Some).map_err(|cause| self.failure(&cause)),
        }
    }

    fn failure(&self, cause: &object_store::Error) -> Error {
        let words = cause.to_string();
        // The rest of a reply can repeat the request's credentials.
        let reason = words.split_once("<Code>").and_then(|(_, rest)| rest.split('<').next());
        let (code, hint) = match cause {
            object_store::Error::PermissionDenied { .. } | object_store::Error::Unauthenticated { .. } => {
                (ErrorCode::MissingCredentials, KEYS)
            }
            _ if words.contains("403 Forbidden") => (ErrorCode::MissingCredentials, KEYS),
            _ if reason == Some("NoSuchBucket") => {
                (ErrorCode::InvalidInput, "Create it, or correct `storage.s3.bucket`.")
            }
            _ => (
                ErrorCode::ProviderUnavailable,
                "Check `storage.s3` and that the service can be reached, then try again.",
            ),
        };
        let reason = shortened(&one_line(reason.unwrap_or(&words)), 400);
        Error::new(code, format!("the storage at {} failed: {reason}", self.place()), hint)
    }
}

#[async_trait]
impl Storage for S3Storage {
    fn place(&self) -> String {
        format!("{}/{}/{}", self.settings.url(), self.bucket, self.settings.prefix)
    }

    async fn put_all(&self, workspace: &str, blobs: Vec<(Digest, Vec<u8>)>) -> Result<()> {
        let client = self.client().await?;
        let puts = stream::iter(blobs).map(Ok).try_for_each_concurrent(REQUESTS_AT_ONCE, |(digest, bytes)| {
            let path = self.path(workspace, &digest);
            async move { client.put(&path, bytes.into()).await.map(drop) }
        });
        puts.await.map_err(|cause| self.failure(&cause))
    }

    async fn get(&self, workspace: &str, digest: &Digest) -> Result<Option<Vec<u8>>> {
        let (client, path) = (self.client().await?, self.path(workspace, digest));
        self.found(async { client.get(&path).await?.bytes().await.map(Vec::from) }.await)
    }

    async fn list(&self, workspace: &str) -> Result<Vec<Blob>> {
        let objects = self.client().await?.list(Some(&self.folder(workspace)));
        let blobs = objects.try_filter_map(|object| std::future::ready(Ok(blob(&object))));
        blobs.try_collect().await.map_err(|cause| self.failure(&cause))
    }

    async fn remove(&self, workspace: &str, digest: &Digest, put_by: Timestamp) -> Result<bool> {
        let (client, path) = (self.client().await?, self.path(workspace, digest));
        let object = self.found(client.head(&path).await)?;
        if object.as_ref().and_then(blob).is_none_or(|blob| blob.put_at > put_by) {
            return Ok(false);
        }
        Ok(self.found(client.delete(&path).await)?.is_some())
    }

    async fn clear(&self, workspace: &str) -> Result<()> {
        let paths: Vec<_> =
            self.list(workspace).await?.iter().map(|blob| Ok(self.path(workspace, &blob.digest))).collect();
        let deletions = self.client().await?.delete_stream(stream::iter(paths).boxed());
        deletions.try_collect::<Vec<_>>().await.map(drop).map_err(|cause| self.failure(&cause))
    }
}

/// None for an object that someone else put there.
fn blob(object: &ObjectMeta) -> Option<Blob> {
    let put_at = Timestamp::from_microsecond(object.last_modified.timestamp_micros()).ok()?;
    Some(Blob { digest: object.location.filename()?.parse().ok()?, bytes: object.size, put_at })
}
