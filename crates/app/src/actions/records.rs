//! Reading the files of records and decisions that a screening, a run or a review starts from.

use std::collections::HashSet;

use researchx_core::{Error, Result};
use researchx_extract::MAX_BYTES;
use researchx_screen::{Converted, Decision, Names, Record, read_decisions};

use crate::{Context, FileRef};

impl Context<'_> {
    /// The records of `file`, each with an id that none of `earlier` has. What could not be read adds to `warnings`.
    pub(super) async fn records_in(
        self,
        file: &FileRef,
        earlier: &[Record],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Record>> {
        let (bytes, name) = (self.read(file, MAX_BYTES).await?, file.name().into_owned());
        let taken: Vec<_> = earlier.iter().map(|record| record.id.clone()).collect();
        let read = move || {
            let mut warnings = Vec::new();
            let mut records = Record::read(&bytes, &name, &mut warnings)?;
            Record::identify(&mut records, &taken.iter().map(String::as_str).collect::<HashSet<_>>());
            Ok((records, warnings))
        };
        let read = tokio::task::spawn_blocking(read).await.map_err(Error::internal)?;
        let (records, unread) = read.map_err(|error| within(file, error))?;
        warnings.extend(unread.iter().map(|warning| format!("In “{}”: {warning}", file.name())));
        Ok(records)
    }

    /// The decisions of `file` and then those of `more`, each with the place of its record. Also gives those that named
    /// their record by its place.
    pub(super) async fn decisions_on(
        self,
        records: &[Record],
        file: Option<&FileRef>,
        more: impl IntoIterator<Item = (String, bool)>,
    ) -> Result<(Vec<(usize, Decision)>, Vec<Converted>)> {
        let (mut names, mut placed) = (Names::of(records), Vec::new());
        if let Some(file) = file {
            for decision in read_decisions(&self.read(file, MAX_BYTES).await?).map_err(|error| within(file, error))? {
                placed.push((names.find(&decision).map_err(|error| within(file, error))?, decision));
            }
        }
        for (id, included) in more {
            let decision = Decision { id, title: None, included, reason: String::new(), line: 0 };
            placed.push((names.find(&decision)?, decision));
        }
        Ok((placed, names.converted))
    }
}

/// Says what each place was taken to mean, so that a file that has been sorted since does not go unnoticed.
pub(super) fn places_warning(converted: &[Converted]) -> Option<String> {
    const SHOWN: usize = 5;
    let shown: Vec<_> = converted.iter().take(SHOWN).map(|one| format!("{} is “{}”", one.place, one.title)).collect();
    let warning = format!(
        "{} named a record by its place in the file: {}. If the file has been sorted since, these are the wrong records.",
        researchx_core::text::counted(converted.len(), "decision"),
        shown.join("; ")
    );
    (!converted.is_empty()).then_some(warning)
}

pub(super) fn within(file: &FileRef, error: Error) -> Error {
    Error { message: format!("{}: {error}", file.name()), ..error }
}
