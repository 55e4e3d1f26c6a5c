//! Hashing passwords, making secrets, and slowing down whoever guesses.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use researchx_core::{Digest, Error, ErrorCode, Result};
use tokio::sync::Semaphore;

const LENGTHS: std::ops::RangeInclusive<usize> = 10..=256;
const WINDOW: Duration = Duration::from_secs(15 * 60);
/// Wrong passwords within the window: for one name from one address, for one name, and from one address. The first is
/// the lowest, so that a guesser elsewhere does not at once lock the real user out.
const MOST_FAILURES: [u32; 3] = [5, 25, 50];
const MOST_TRACKED: usize = 100_000;

/// Argon2id, with the library's recommended costs.
pub(crate) async fn hash(password: &str) -> Result<String> {
    if !LENGTHS.contains(&password.chars().count()) {
        let message = format!("a password has {} to {} characters", LENGTHS.start(), LENGTHS.end());
        return Err(Error::invalid(message, "A few unrelated words make a good one."));
    }
    let password = password.to_owned();
    in_turn(move || Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string()))
        .await?
        .map_err(Error::internal)
}

/// It takes as long without a hash as with one, so its time does not tell which users exist.
pub(crate) async fn matches(password: &str, hash: Option<String>) -> Result<bool> {
    let password = password.to_owned();
    in_turn(move || match hash.as_deref().and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        None => Argon2::default().hash_password(password.as_bytes()).is_ok_and(|_| false),
    })
    .await
}

/// Each hash takes 19 MiB, so few are made at once.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    static TURNS: Semaphore = Semaphore::const_new(2);
    let _turn = TURNS.acquire().await.map_err(Error::internal)?;
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)
}

/// 256 random bits, and the hash by which they are stored.
pub(crate) fn new_secret() -> Result<(String, Digest)> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(Error::internal)?;
    let secret = format!("rx_{}", BASE64_URL_SAFE_NO_PAD.encode(bytes));
    let hash = Digest::of(&secret);
    Ok((secret, hash))
}

type Guesser = (Option<Digest>, Option<IpAddr>);

#[derive(Debug, Default)]
pub(crate) struct Throttle(Mutex<HashMap<Guesser, (Instant, u32)>>);

impl Throttle {
    /// Counts an attempt as a failure until it is forgiven, so that many at once are counted too.
    pub(crate) fn attempt(&self, name: &str, address: Option<IpAddr>, now: Instant) -> Result<()> {
        let mut failures = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_recent = |since: &Instant| now.duration_since(*since) < WINDOW;
        if failures.len() >= MOST_TRACKED {
            failures.retain(|_, (since, _)| is_recent(since));
        }
        let guessers = guessers(name, address);
        for (guesser, most) in guessers.iter().zip(MOST_FAILURES) {
            if let Some((since, _)) = failures.get(guesser).filter(|(since, count)| *count >= most && is_recent(since))
            {
                let minutes = (WINDOW - now.duration_since(*since)).as_secs().div_ceil(60);
                let message = format!("the limit of {most} wrong passwords in 15 minutes was reached");
                let or_reset = if guesser.0.is_some() { ", or ask an administrator for a new password" } else { "" };
                let hint = format!("Try again in {minutes} minutes{or_reset}.");
                return Err(Error::new(ErrorCode::RateLimited, message, hint));
            }
        }
        for guesser in guessers {
            let (since, count) = failures.entry(guesser).or_insert((now, 0));
            (*since, *count) = if is_recent(since) && *count > 0 { (*since, *count + 1) } else { (now, 1) };
        }
        Ok(())
    }

    pub(crate) fn forgive(&self, name: &str, address: Option<IpAddr>) {
        let mut failures = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let [both, others @ ..] = guessers(name, address);
        failures.remove(&both);
        for guesser in others {
            failures.entry(guesser).and_modify(|(_, count)| *count = count.saturating_sub(1));
        }
    }
}

fn guessers(name: &str, address: Option<IpAddr>) -> [Guesser; 3] {
    let (name, address) = (Some(Digest::of(name)), Some(address.unwrap_or([0, 0, 0, 0].into())));
    [(name.clone(), address), (name, None), (None, address)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guessing_is_stopped_for_a_while_and_only_where_it_comes_from() {
        let (throttle, now) = (Throttle::default(), Instant::now());
        let [here, there] = [1, 2].map(|last| Some(IpAddr::from([192, 0, 2, last])));
        assert_eq!((0..9).filter(|_| throttle.attempt("ada", here, now).is_ok()).count(), 5);
        assert!(throttle.attempt("ada", there, now).is_ok() && throttle.attempt("ada", here, now + WINDOW).is_ok());
    }

    #[test]
    fn guessing_is_stopped_for_one_name_from_anywhere_and_for_any_name_from_one_address() {
        for (most, names, addresses) in [(25, 1, u8::MAX), (50, u8::MAX, 1)] {
            let (throttle, now) = (Throttle::default(), Instant::now());
            let guess =
                |n: u8| throttle.attempt(&format!("u{}", n % names), Some([192, 0, 2, n % addresses].into()), now);
            assert!((0..most).all(|n| guess(n).is_ok()));
            assert!(guess(most).unwrap_err().message.contains(&format!("limit of {most} wrong passwords")));
        }
    }

    #[test]
    fn logging_in_often_is_no_guessing() {
        let throttle = Throttle::default();
        for _ in 0..100 {
            assert!(throttle.attempt("ada", None, Instant::now()).is_ok());
            throttle.forgive("ada", None);
        }
    }
}
