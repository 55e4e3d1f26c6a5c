//! Downloads one file over a connection that may break, into a partial file that outlives any failure.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

use reqwest::header::{ACCEPT_ENCODING, RANGE};
use reqwest::{Client, StatusCode};
use researchx_core::{Error, ErrorCode, Result};
use tokio::io::AsyncWriteExt;

use super::{has_hash, unavailable};
use crate::manifest::{Pinned, Role};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const STALL_TIMEOUT: Duration = Duration::from_secs(30);

/// Before each further attempt. They start over whenever an attempt gets further than any before it.
const PAUSES: [Duration; 5] = [
    Duration::from_millis(250),
    Duration::from_secs(1),
    Duration::from_secs(4),
    Duration::from_secs(10),
    Duration::from_secs(20),
];
/// A run may be waiting, so a hub that has sent nothing yet gets only this many of the pauses.
const PAUSES_AT_FIRST: usize = 2;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub(super) struct Transfer<'a> {
    pub(super) role: Role,
    pub(super) file: &'static Pinned,
    pub(super) url: String,
    pub(super) part: &'a Path,
    /// Is told how many bytes of the file are there.
    pub(super) on_progress: &'a (dyn Fn(u64) + Sync),
}

/// Why an attempt ended before the file did.
enum Setback {
    /// There is no connection, or nothing comes over it. Unless some bytes came before, the machine is likely offline.
    Silence(Error),
    /// It may pass, perhaps after a wait that the hub names.
    Passing(Error, Option<Duration>),
    Lasting(Error),
}

impl Transfer<'_> {
    /// Ends well only if the partial file is now whole and has its pinned hash.
    pub(super) async fn complete(&self) -> Result<()> {
        let client = researchx_http::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(STALL_TIMEOUT).build();
        let client = client.map_err(|cause| self.network_failure(cause))?;
        loop {
            let is_resumed = self.bytes_held() > 0;
            self.fetch_the_rest(&client).await?;
            let (part, file) = (self.part.to_owned(), self.file);
            if tokio::task::spawn_blocking(move || has_hash(&part, file)).await.map_err(Error::internal)? {
                (self.on_progress)(file.bytes);
                return Ok(());
            }
            self.discard()?;
            // What an earlier process left may have been the damaged part, so the hub gets one clean start.
            if !is_resumed {
                return Err(self.wrong("does not have the pinned SHA-256"));
            }
        }
    }

    async fn fetch_the_rest(&self, client: &Client) -> Result<()> {
        let at_first = self.bytes_held();
        let (mut furthest, mut failures) = (at_first, 0);
        while self.bytes_held() < self.file.bytes {
            let Err(setback) = self.attempt(client).await else { break };
            if self.bytes_held() > furthest {
                (furthest, failures) = (self.bytes_held(), 0);
            }
            let has_begun = furthest > at_first;
            let (error, asked) = match setback {
                Setback::Silence(error) if has_begun => (error, None),
                Setback::Passing(error, asked) => (error, asked),
                Setback::Silence(error) | Setback::Lasting(error) => return Err(error),
            };
            let pauses = if has_begun { &PAUSES[..] } else { &PAUSES[..PAUSES_AT_FIRST] };
            let pause = pauses.get(failures).map(|usual| asked.unwrap_or(*usual));
            tokio::time::sleep(pause.filter(|pause| *pause <= LONGEST_PAUSE).ok_or(error)?).await;
            failures += 1;
        }
        Ok(())
    }

    async fn attempt(&self, client: &Client) -> Result<(), Setback> {
        let disk = |cause: std::io::Error| Setback::Lasting(Error::io("write", self.part, &cause));
        let (mut response, mut done) = self.ask(client).await?;
        // Opened at once and not in the background, where it could outlive a cancelled call and its lock.
        let out = if done == 0 { File::create(self.part) } else { File::options().append(true).open(self.part) };
        let mut out = tokio::fs::File::from_std(out.map_err(disk)?);
        while let Some(chunk) = response.chunk().await.map_err(|cause| self.setback(cause))? {
            done += chunk.len() as u64;
            if done > self.file.bytes {
                drop(out);
                self.discard().map_err(Setback::Lasting)?;
                return Err(Setback::Lasting(
                    self.wrong(&format!("is longer than the pinned {} bytes", self.file.bytes)),
                ));
            }
            out.write_all(&chunk).await.map_err(disk)?;
            // The file's length is where the next attempt starts, so no write may be under way when this one ends.
            out.flush().await.map_err(disk)?;
            (self.on_progress)(done);
        }
        if done < self.file.bytes {
            let error = unavailable(self.role, ErrorCode::ProviderUnavailable, "the hub's reply was cut short");
            return Err(Setback::Passing(error, None));
        }
        out.sync_all().await.map_err(disk)
    }

    /// A response with the rest of the file, and the offset of its first byte. A mirror may ignore the range.
    async fn ask(&self, client: &Client) -> Result<(reqwest::Response, u64), Setback> {
        let held = self.bytes_held();
        // A range counts the bytes as they are sent, so they must not be compressed.
        let request = client.get(&self.url).header(ACCEPT_ENCODING, "identity");
        let request = if held > 0 { request.header(RANGE, format!("bytes={held}-")) } else { request };
        let response = request.send().await.map_err(|cause| self.setback(cause))?;
        let status = response.status();
        if let Err(cause) = response.error_for_status_ref() {
            let error = self.network_failure(cause);
            let may_pass = status.is_server_error() || matches!(status.as_u16(), 408 | 429);
            let wait = researchx_http::retry_after(response.headers());
            return Err(if may_pass { Setback::Passing(error, wait) } else { Setback::Lasting(error) });
        }
        let start = if status == StatusCode::PARTIAL_CONTENT { held } else { 0 };
        // Seen before anything is written, so that a network's login page does not replace what has arrived.
        if response.content_length().is_some_and(|length| length != self.file.bytes - start) {
            return Err(Setback::Lasting(self.wrong(&format!("does not have the pinned {} bytes", self.file.bytes))));
        }
        Ok((response, start))
    }

    fn bytes_held(&self) -> u64 {
        fs::metadata(self.part).map_or(0, |found| found.len())
    }

    fn discard(&self) -> Result<()> {
        fs::remove_file(self.part).map_err(|cause| Error::io("remove", self.part, &cause))
    }

    fn wrong(&self, how: &str) -> Error {
        unavailable(
            self.role,
            ErrorCode::NonRetryableProviderError,
            &format!("the hub's copy of {} {how}", self.file.path),
        )
    }

    fn setback(&self, cause: reqwest::Error) -> Setback {
        let is_silent = cause.is_connect() || cause.is_timeout();
        let error = self.network_failure(cause);
        if is_silent { Setback::Silence(error) } else { Setback::Passing(error, None) }
    }

    fn network_failure(&self, cause: reqwest::Error) -> Error {
        // A mirror's URL may hold credentials, so only its host is shown.
        let host = cause.url().and_then(|url| url.host_str()).unwrap_or("the hub").to_owned();
        if cause.is_timeout() {
            let limit = if cause.is_connect() { CONNECT_TIMEOUT } else { STALL_TIMEOUT }.as_secs();
            return unavailable(
                self.role,
                ErrorCode::ProviderTimeout,
                &format!("{host} was silent for {limit} seconds"),
            );
        }
        let (root, cause) = researchx_http::explained(cause);
        let why = match cause.status() {
            Some(status) => format!("{host} answered {status}"),
            None => format!("the request to {host} failed ({root})"),
        };
        unavailable(self.role, ErrorCode::ProviderUnavailable, &why).caused_by(cause)
    }
}
