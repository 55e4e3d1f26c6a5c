//! Standard output carries data, and standard error carries everything else.

use std::io::{ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use console::style;
use researchx_core::text::one_line;
use researchx_core::{Error, Result};
use serde::Serialize;
use serde_json::json;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    Success = 0,
    Failure = 1,
    Misuse = 2,
    /// The command worked, and what it checked did not pass.
    Rejected = 3,
    /// `--max-wait` was over before the run was.
    Unfinished = 4,
    Paused = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Output {
    pub(crate) json: bool,
}

impl Output {
    /// Prints `value` as one line of JSON, or else as `text`.
    pub(crate) fn show(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<Exit> {
        let text = if self.json { serde_json::to_string(value).map_err(Error::internal)? + "\n" } else { text() };
        print(text.as_bytes())
    }

    /// Like [`show`](Self::show) for a result that comes with an error, which joins it in JSON.
    pub(crate) fn show_with(self, value: &impl Serialize, text: impl FnOnce() -> String, error: &Error) -> Result<()> {
        let mut value = serde_json::to_value(value).map_err(Error::internal)?;
        value["error"] = json!(error);
        self.show(&value, text)?;
        if !self.json {
            self.failure(error);
        }
        Ok(())
    }

    pub(crate) fn failure(self, error: &Error) -> Exit {
        if self.json {
            let _ = self.show(&json!({ "error": error }), String::new);
        } else {
            note(format!("{} {}", style("error:").for_stderr().red().bold(), one_line(&error.message)));
            note(format!("{} {}", style("hint:").for_stderr().cyan().bold(), one_line(&error.hint)));
        }
        Exit::Failure
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn print(bytes: &[u8]) -> Result<Exit> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io("write to", "standard output".as_ref(), &cause))
        }
        _ => Ok(Exit::Success),
    }
}

pub(crate) fn note(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Laid out for a terminal, or left as it is for a file or a pipe.
pub(crate) fn markdown(text: &str) -> String {
    if std::io::stdout().is_terminal() {
        crate::terminal::render(text, crate::terminal::width())
    } else {
        text.to_owned()
    }
}

/// Rows as aligned columns. The first row is the header.
pub(crate) fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| console::measure_text_width(&row[column])).max().unwrap_or_default();
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |(place, row): (usize, &[String; N])| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| console::pad_str(cell, width, console::Alignment::Left, None));
        let line = cells.collect::<Vec<_>>().join("  ").trim_end().to_owned();
        if place == 0 { format!("{}\n", style(line).bold()) } else { line + "\n" }
    };
    rows.iter().enumerate().map(line).collect()
}

pub(crate) fn headed<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    table(&std::iter::once(header.map(String::from)).chain(rows).collect::<Vec<_>>())
}
