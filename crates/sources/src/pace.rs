//! Taking turns at one server: how many requests at once, how many in a span of time, and when it has asked for a rest.
//!
//! Turns are given in order of arrival. A caller that stops waiting costs the others nothing. In a cluster, a
//! turn of this process must also be one of all the processes together.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use researchx_core::{SharedLimits, Slot};
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until, timeout_at};

/// A rest up to this long is waited out. During a longer one, requests fail at once.
pub(crate) const SHORT_REST: Duration = Duration::from_secs(5);
/// No server is left alone for longer, whatever it asks.
const LONGEST_REST: Duration = Duration::from_secs(15 * 60);
/// How long requests go one at a time after a server has complained.
const CAUTION: Duration = Duration::from_secs(60);
/// How long to wait when the other processes cannot be asked.
const WHEN_CUT_OFF: Duration = Duration::from_millis(500);

static SHARED: OnceLock<Arc<dyn SharedLimits>> = OnceLock::new();

/// From now on this process keeps each service's limits together with others. Only the first call counts.
pub fn share_limits(limits: Arc<dyn SharedLimits>) {
    SHARED.get_or_init(|| limits);
}

/// At most `starts` requests begin within any span of `per`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    pub starts: usize,
    pub per: Duration,
}

/// `Why` is the reason for a rest, which is handed to those whom the rest turns away.
#[derive(Debug)]
pub(crate) struct Pacer<Why> {
    concurrency: u8,
    slots: Semaphore,
    /// Held by the one caller that is next.
    front: tokio::sync::Mutex<()>,
    state: Mutex<State<Why>>,
    /// What other processes call the same server, if its limits are for all of them together.
    shared_name: Option<String>,
}

/// It lasts until it is dropped.
#[derive(Debug)]
pub(crate) struct Turn<'a> {
    _shared: Option<Slot>,
    _own: SemaphorePermit<'a>,
}

#[derive(Debug)]
struct State<Why> {
    /// When the latest requests began, newest first.
    started: VecDeque<Instant>,
    /// How many of them the most generous rate so far looks back on.
    remembered: usize,
    rest: Option<(Instant, Why)>,
    cautious_until: Option<Instant>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NoTurn<Why> {
    /// The turn would come too late.
    Crowded,
    Resting {
        seconds_left: u64,
        why: Why,
    },
}

impl<Why: Clone> Pacer<Why> {
    pub(crate) fn new(concurrency: u8) -> Self {
        let state = Mutex::new(State { started: VecDeque::new(), remembered: 0, rest: None, cautious_until: None });
        Self { concurrency, slots: Semaphore::new(concurrency.into()), front: <_>::default(), state, shared_name: None }
    }

    pub(crate) fn known_to_others_as(self, name: String) -> Self {
        Self { shared_name: Some(name), ..self }
    }

    /// Waits up to `patience` for a turn.
    pub(crate) async fn turn(&self, rate: Rate, patience: Duration) -> Result<Turn<'_>, NoTurn<Why>> {
        let deadline = Instant::now() + patience;
        let wait = async {
            let _front = self.front.lock().await;
            let is_cautious = self.state().cautious_until.is_some_and(|until| Instant::now() < until);
            let slots = if is_cautious { self.concurrency } else { 1 };
            let permit = self.slots.acquire_many(slots.into()).await.map_err(|_| NoTurn::Crowded)?;
            loop {
                let ready = self.state().try_start(rate)?;
                match ready {
                    None => return Ok(Turn { _shared: self.shared_turn(rate, deadline).await?, _own: permit }),
                    Some(ready) if ready > deadline => return Err(NoTurn::Crowded),
                    Some(ready) => sleep_until(ready).await,
                }
            }
        };
        timeout_at(deadline, wait).await.unwrap_or(Err(NoTurn::Crowded))
    }

    async fn shared_turn(&self, rate: Rate, deadline: Instant) -> Result<Option<Slot>, NoTurn<Why>> {
        let Some((limits, name)) = SHARED.get().zip(self.shared_name.as_deref()) else { return Ok(None) };
        loop {
            let attempt = async {
                let slot = limits.slot(name, self.concurrency.into()).await?;
                limits.try_start(name, rate.starts, rate.per).await.map(|wait| (slot, wait))
            };
            let ready = match attempt.await {
                Ok((slot, None)) => return Ok(Some(slot)),
                Ok((_, Some(wait))) => Instant::now() + wait,
                Err(_) => Instant::now() + WHEN_CUT_OFF,
            };
            if ready > deadline {
                return Err(NoTurn::Crowded);
            }
            sleep_until(ready).await;
        }
    }

    pub(crate) async fn tell_others_to_rest(&self, time: Duration) {
        if let Some((limits, name)) = SHARED.get().zip(self.shared_name.as_deref()) {
            // If this fails, the server tells each of them itself.
            let _ = limits.rest(name, time.min(LONGEST_REST)).await;
        }
    }

    /// Gives no turn for `time`, and then only one at a time for a while.
    pub(crate) fn rest(&self, time: Duration, why: Why) {
        let until = Instant::now() + time.min(LONGEST_REST);
        let mut state = self.state();
        if state.rest.as_ref().is_none_or(|(earlier, _)| *earlier < until) {
            state.rest = Some((until, why));
            state.cautious_until = Some(until + CAUTION);
        }
    }

    fn state(&self) -> MutexGuard<'_, State<Why>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Why: Clone> State<Why> {
    /// Counts a request as begun now, or says when to ask again.
    fn try_start(&mut self, rate: Rate) -> Result<Option<Instant>, NoTurn<Why>> {
        let now = Instant::now();
        match &self.rest {
            Some((until, why)) if *until > now + SHORT_REST => {
                return Err(NoTurn::Resting { seconds_left: (*until - now).as_secs() + 1, why: why.clone() });
            }
            Some((until, _)) if *until > now => return Ok(Some(*until)),
            _ => {}
        }
        let oldest = self.started.get(rate.starts.saturating_sub(1));
        let ready = oldest.map(|&oldest| oldest + rate.per).filter(|&ready| ready > now);
        if ready.is_none() {
            self.started.push_front(now);
            self.remembered = self.remembered.max(rate.starts);
            self.started.truncate(self.remembered);
        }
        Ok(ready)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FREE: Rate = Rate { starts: 1, per: Duration::ZERO };
    const BRIEF: Duration = Duration::from_millis(20);
    const LONG: Duration = Duration::from_secs(600);

    #[tokio::test]
    async fn a_slot_is_free_again_once_its_turn_ends() {
        let pacer = Pacer::<()>::new(2);
        let (first, _second) = (pacer.turn(FREE, LONG).await.unwrap(), pacer.turn(FREE, LONG).await.unwrap());
        assert_eq!(pacer.turn(FREE, BRIEF).await.unwrap_err(), NoTurn::Crowded);
        drop(first);
        assert!(pacer.turn(FREE, LONG).await.is_ok());
    }

    #[tokio::test]
    async fn a_turn_that_the_rate_puts_out_of_reach_is_refused() {
        let (pacer, rate) = (Pacer::<()>::new(8), Rate { starts: 3, per: LONG * 2 });
        for _ in 0..3 {
            drop(pacer.turn(rate, LONG).await.unwrap());
        }
        assert_eq!(pacer.turn(rate, LONG).await.unwrap_err(), NoTurn::Crowded);
        assert!(pacer.turn(Rate { per: BRIEF, ..rate }, LONG).await.is_ok());
    }

    #[tokio::test]
    async fn after_a_short_rest_turns_come_one_at_a_time() {
        let pacer = Pacer::new(4);
        pacer.rest(BRIEF, "busy");
        let _only = pacer.turn(FREE, LONG).await.unwrap();
        assert_eq!(pacer.turn(FREE, BRIEF).await.unwrap_err(), NoTurn::Crowded);
    }

    #[tokio::test]
    async fn a_rest_of_up_to_five_seconds_only_delays_a_turn() {
        let refusal = async |seconds| {
            let pacer = Pacer::new(1);
            pacer.rest(Duration::from_secs(seconds), "busy");
            pacer.turn(FREE, BRIEF).await.map(drop).unwrap_err()
        };
        assert_eq!(refusal(5).await, NoTurn::Crowded);
        assert!(matches!(refusal(6).await, NoTurn::Resting { .. }));
    }

    #[tokio::test]
    async fn a_long_rest_refuses_with_its_reason_and_is_capped() {
        let pacer = Pacer::new(1);
        pacer.rest(Duration::MAX, "blocked");
        pacer.rest(BRIEF, "busy");
        let refusal = pacer.turn(FREE, LONG).await.unwrap_err();
        assert!(matches!(refusal, NoTurn::Resting { seconds_left: ..=901, why } if why == "blocked"));
    }
}
