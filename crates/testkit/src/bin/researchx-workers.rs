//! Measures a cluster's throughput with 1, 2 and 4 workers, when waiting for a model is what takes the time.
//!
//! Its one argument is a `researchx` that was built with the `cluster` feature.

use std::error::Error;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use researchx_testkit::model::{FakeModel, Reply};
use researchx_testkit::scene::{self, QUESTION};
use researchx_testkit::services::{Postgres, Temporal};
use serde_json::Value;

const RUNS: u64 = 48;
const MODEL_WAIT: Duration = Duration::from_secs(2);
const GIVE_UP: Duration = Duration::from_secs(600);
const NAME: &str = "the benchmark of workers";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let binary = std::env::args_os().nth(1).ok_or("give the path of researchx")?;
    let started = Postgres::start(NAME).zip(Temporal::start(NAME));
    let (postgres, temporal) = started.ok_or("run scripts/install-servers first")?;
    let web = scene::web();
    let model = FakeModel::start(|call| Reply::After(MODEL_WAIT, Box::new(scene::scholar(call))));
    let mut output = io::stdout();
    writeln!(output, "| Workers | Seconds for {RUNS} runs | Runs a minute | Speed-up |\n|---|---|---|---|")?;
    let mut alone = None;
    for workers in [1, 2, 4] {
        let home = tempfile::tempdir()?;
        let settings = format!(
            "{}interval_ms = 0\n[embedded]\ndownload = false\n[memory]\nscope = 'off'\n\
             [model]\nbase_url = '{}'\nname = 'scholar'\nprobe = false\nconcurrency = 64\n\
             [database]\nurl = '{}'\n[cluster]\ntemporal = '{}'\ntask_queue = 'with-{workers}'\n",
            web.config(),
            model.base_url(),
            postgres.new_database(),
            temporal.url(),
        );
        std::fs::write(home.path().join("config.toml"), settings)?;
        let seconds = Installation { binary: binary.as_ref(), home: home.path() }.time(workers)?.as_secs_f64();
        let (rate, speed_up) = (RUNS as f64 * 60.0 / seconds, *alone.get_or_insert(seconds) / seconds);
        writeln!(output, "| {workers} | {seconds:.1} | {rate:.0} | {speed_up:.1} |")?;
    }
    Ok(())
}

struct Installation<'a> {
    binary: &'a Path,
    home: &'a Path,
}

/// Killed when it is dropped.
struct Process(Child);

impl Installation<'_> {
    /// From starting the workers until they have completed a queue that was filled beforehand.
    fn time(&self, workers: usize) -> Result<Duration> {
        let _server = self.start(&["serve", "--port", "0"])?;
        for n in 0..RUNS {
            self.json(&["ask", &format!("{QUESTION} (case {n})"), "--yes", "--detach"])?;
        }
        let start = Instant::now();
        let _workers = (0..workers).map(|_| self.start(&["worker"])).collect::<Result<Vec<_>>>()?;
        while self.json(&["runs", "stats"])?["counts"]["completed"] != RUNS {
            if start.elapsed() > GIVE_UP {
                return Err(format!("not all runs completed: {}", self.json(&["runs", "stats"])?).into());
            }
            std::thread::sleep(Duration::from_millis(250));
        }
        Ok(start.elapsed())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(self.binary);
        command.args(arguments).env_clear().env("RESEARCHX_DATABASE_PASSWORD", Postgres::PASSWORD);
        command.env("RESEARCHX_HOME", self.home).env("RESEARCHX_CACHE", self.home.join("cache"));
        // The registries' rates hold for the whole cluster, and would be the limit before the model was.
        command.env("RESEARCHX_LIVENESS__ARCHIVE", "false").env("RESEARCHX_LIVENESS__RETRACTIONS", "false");
        command
    }

    fn start(&self, arguments: &[&str]) -> Result<Process> {
        Ok(Process(self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?))
    }

    fn json(&self, arguments: &[&str]) -> Result<Value> {
        let output = self.command(arguments).arg("--json").output()?;
        let value = serde_json::from_slice(&output.stdout)?;
        if output.status.success() { Ok(value) } else { Err(format!("{arguments:?} failed: {value}").into()) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}
