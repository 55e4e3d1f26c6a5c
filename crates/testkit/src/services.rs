//! Real servers on loopback: PostgreSQL, SeaweedFS for S3, and Temporal.
//!
//! Each ends, and takes its files with it, when it is dropped or the process that started it dies. Where its program
//! is missing, `start` skips the test by name and gives none, except in CI.

mod postgres;
mod s3;
mod temporal;

use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

pub use self::postgres::Postgres;
pub use self::s3::S3;
pub use self::temporal::Temporal;

/// Where `scripts/install-servers` puts programs.
const INSTALLED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/servers/bin");

/// Looks for `program` in `first`, and then where programs are installed.
pub fn find(program: &str, first: Vec<PathBuf>, test: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = first.into_iter().chain(std::env::split_paths(&path)).chain([INSTALLED.into()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    if found.is_none() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{test} needs {program}");
        // Written past the test harness, which hides the output of a test that passes.
        let _ = std::io::stderr().write_all(format!("skipped {test}: {program} is not installed\n").as_bytes());
    }
    found
}

/// Waits for something that another process will bring about. The limit only keeps a failure from hanging.
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

/// Below the range from which the system hands out ports, so that nobody is given one before its server listens.
fn free_port() -> u16 {
    let mut ports = std::iter::repeat_with(|| fastrand::u16(10_000..32_000));
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).expect("a free port")
}

fn new_folder() -> PathBuf {
    tempfile::tempdir().expect("a temporary folder").keep()
}

/// A shell that waits for its standard input to close.
#[derive(Debug)]
struct Guard(Child);

impl Guard {
    /// The shell runs `script` in `folder` with `arguments`. That must `read` a line between starting and stopping.
    fn start(mut shell: Command, folder: &Path, script: &str, arguments: &[String]) -> Self {
        let script = format!("trap '' INT; exec >log 2>&1; {script}; rm -rf \"$PWD\"");
        shell.args(["-c", &script, "guard"]).args(arguments).current_dir(folder).stdin(Stdio::piped());
        Self(shell.spawn().expect("a shell"))
    }

    /// Runs a server whose data need not outlive it.
    fn serve(folder: &Path, program: &Path, arguments: &str) -> Self {
        let words = [program.display().to_string()].into_iter().chain(arguments.split_whitespace().map(String::from));
        let script = "\"$@\" & read -r _; kill -9 $!; wait";
        Self::start(Command::new("sh"), folder, script, &words.collect::<Vec<_>>())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the standard input first.
        let _ = self.0.wait();
    }
}
