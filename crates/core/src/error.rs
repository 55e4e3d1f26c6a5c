//! The one error shape: a code for programs, a message that says what failed, and a hint that says what to do.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::named_enum;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    pub code: ErrorCode,
    /// What failed, on which value and why.
    pub message: String,
    /// The remedy, as a sentence.
    pub hint: String,
    #[serde(skip)]
    pub cause: Cause,
}

type AnyError = dyn std::error::Error + Send + Sync;

/// The library's or the system's own error behind an [`Error`]. It is for the log, and is never stored or sent.
/// One that may repeat a key, such as the reply of a bucket or the input of an action, is not kept.
#[derive(Debug, Clone, Default)]
pub struct Cause(Option<Arc<AnyError>>);

/// An error is the same once it has been stored and has lost its cause.
impl PartialEq for Cause {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Cause {}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.0.as_deref()?)
    }
}

named_enum! {
    pub enum ErrorCode {
        FeatureDisabled = "FEATURE_DISABLED",
        MissingCredentials = "MISSING_CREDENTIALS",
        ProviderUnavailable = "PROVIDER_UNAVAILABLE",
        RateLimited = "RATE_LIMITED",
        ProviderTimeout = "PROVIDER_TIMEOUT",
        RunCancelled = "RUN_CANCELLED",
        RetryExhausted = "RETRY_EXHAUSTED",
        InvalidTransition = "INVALID_TRANSITION",
        Conflict = "CONFLICT",
        NonRetryableProviderError = "NON_RETRYABLE_PROVIDER_ERROR",
        InvalidInput = "INVALID_INPUT",
        LimitExceeded = "LIMIT_EXCEEDED",
        DiskFull = "DISK_FULL",
        NotFound = "NOT_FOUND",
        Unauthorized = "UNAUTHORIZED",
        Forbidden = "FORBIDDEN",
        Internal = "INTERNAL_ERROR",
    }
}

impl ErrorCode {
    /// Whether the same request may well succeed later, with nothing changed.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::ProviderUnavailable | Self::RateLimited | Self::ProviderTimeout)
    }
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), cause: Cause::default() }
    }

    pub fn caused_by(self, cause: impl Into<Box<AnyError>>) -> Self {
        Self { cause: Cause(Some(cause.into().into())), ..self }
    }

    /// What each of its causes says, the nearest first.
    pub fn causes(&self) -> Vec<String> {
        let nearest = std::error::Error::source(self);
        std::iter::successors(nearest, |cause| (*cause).source()).map(ToString::to_string).collect()
    }

    pub fn invalid(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message, hint)
    }

    /// A refusal whose `message` must name the limit.
    pub fn limit(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::LimitExceeded, message, hint)
    }

    pub fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message, hint)
    }

    pub fn conflict(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorCode::Conflict, message, hint)
    }

    /// A fault of ResearchX itself, which the user cannot mend.
    pub fn internal(cause: impl Into<Box<AnyError>>) -> Self {
        let cause = cause.into();
        Self::new(ErrorCode::Internal, cause.to_string(), "This is a fault in ResearchX. Please report it.")
            .caused_by(cause)
    }

    /// A failure to `act` ("read", "write") on a local path.
    pub fn io(act: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::{NotFound, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let (code, hint) = match cause.kind() {
            NotFound => (ErrorCode::NotFound, "Check the spelling of the path."),
            PermissionDenied | ReadOnlyFilesystem => (ErrorCode::Forbidden, "Check the permissions of the path."),
            StorageFull | QuotaExceeded => (ErrorCode::DiskFull, "Free some disk space, then try again."),
            _ => (ErrorCode::InvalidInput, "Check that the path is what you meant, and that its disk is sound."),
        };
        let error = Self::new(code, format!("cannot {act} {}: {cause}", path.display()), hint);
        error.caused_by(cause.raw_os_error().map_or_else(|| cause.kind().into(), std::io::Error::from_raw_os_error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn causes_are_kept_in_a_chain_and_never_stored() {
        let error =
            Error::invalid("no report", "Try again.").caused_by(Error::invalid("no page", "").caused_by("timed out"));
        assert_eq!(error.causes(), ["no page", "timed out"]);
        assert!(!serde_json::to_string(&error).unwrap().contains("timed out"));
    }
}
