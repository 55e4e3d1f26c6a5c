//! What this process has done, in the text format of Prometheus.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use researchx_core::{ErrorCode, Status};

#[derive(Debug, Default)]
pub(crate) struct Metrics {
    calls: Mutex<Calls>,
}

/// The number of calls and their total time, by action and outcome.
type Calls = BTreeMap<(&'static str, &'static str), (u64, Duration)>;

impl Metrics {
    pub(crate) fn count(&self, action: &'static str, error: Option<ErrorCode>, took: Duration) {
        let mut calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        let (count, time) = calls.entry((action, error.map_or("ok", ErrorCode::as_str))).or_default();
        (*count, *time) = (*count + 1, *time + took);
    }

    pub(crate) fn render(&self, runs: &[(String, i64)], slots: usize) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: Vec<String>| {
            let _ = writeln!(text, "# HELP researchx_{name} {help}\n# TYPE researchx_{name} {kind}");
            text.extend(samples.iter().map(|sample| format!("researchx_{name}{sample}\n")));
        };
        let by_status = Status::ALL.iter().map(|status| {
            let count = runs.iter().find(|(stored, _)| stored == status.as_str()).map_or(0, |(_, count)| *count);
            format!("{{status=\"{status}\"}} {count}")
        });
        family("runs", "gauge", "Runs in all workspaces.", by_status.collect());
        family("queue_slots", "gauge", "Runs that may be executed at once.", vec![format!(" {slots}")]);
        let calls = self.calls.lock().unwrap_or_else(PoisonError::into_inner);
        let samples = calls.iter().flat_map(|((action, outcome), (count, time))| {
            let labels = format!("{{action=\"{action}\",outcome=\"{outcome}\"}}");
            [format!("_count{labels} {count}"), format!("_sum{labels} {}", time.as_secs_f64())]
        });
        family("action_seconds", "summary", "Calls of actions since the process started.", samples.collect());
        let version = format!("{{version=\"{}\"}} 1", env!("CARGO_PKG_VERSION"));
        family("build_info", "gauge", "The version of ResearchX.", vec![version]);
        text
    }
}
