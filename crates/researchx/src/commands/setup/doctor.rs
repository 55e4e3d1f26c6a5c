//! `researchx doctor`.

use console::style;
use researchx_app::actions::setup::{Check, Diagnose, Health};
use researchx_core::text::{counted, one_line};
use researchx_core::{Error, ErrorCode, Result};

use crate::output::{Exit, note};
use crate::session::Session;

pub(super) async fn run(session: &Session, diagnose: Diagnose) -> Result<Exit> {
    if crate::approval::is_possible() {
        note("Checking. A model that has to be loaded first may take a minute.");
    }
    let diagnosis = session.call(diagnose).await?;
    let text = || diagnosis.checks.iter().map(lines).collect();
    let failed = diagnosis.checks.iter().filter(|check| check.health == Health::Failed);
    let failed: Vec<_> = failed.map(|check| format!("{} ({})", check.slot, check.name)).collect();
    if failed.is_empty() {
        return session.output.show(&diagnosis, text);
    }
    let message = format!("{} failed: {}", counted(failed.len(), "check"), failed.join(", "));
    let error =
        Error::new(ErrorCode::ProviderUnavailable, message, "Follow the hint of each, then run `researchx doctor`.");
    session.output.show_with(&diagnosis, text, &error)?;
    Ok(Exit::Rejected)
}

fn lines(Check { slot, name, health, detail, hint }: &Check) -> String {
    let mark = style(format!("{health:<6}"));
    let mark = match health {
        Health::Ok => mark.green(),
        Health::Off => mark.dim(),
        Health::Note => mark.yellow(),
        Health::Failed => mark.red().bold(),
    };
    let hint = hint.as_ref().map(|hint| format!("{:18}{}\n", "", style(one_line(hint)).cyan()));
    format!("{mark}  {slot:<8}  {name}: {}\n{}", one_line(detail), hint.unwrap_or_default())
}
