//! Writes every format beside each run that was saved as JSON, to see the effect of a change without a whole build:
//! `cargo run -p researchx-export --example render -- run.json`. A file `run.s1` is the picture of source `s1`.
#![allow(clippy::print_stderr)]

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use researchx_core::{Run, Source};
use researchx_export::{Picture, Presentation, bibtex, docx, html, markdown, pdf, pptx, ris};

fn main() -> Result<(), Box<dyn Error>> {
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        let run: Run = serde_json::from_slice(&fs::read(&path)?)?;
        let picture =
            |Source { id, .. }: &Source| Some((id.clone(), Picture::sniff(fs::read(path.with_extension(id)).ok()?)?));
        let presentation =
            Presentation { pictures: run.sources.iter().filter_map(picture).collect(), ..Presentation::default() };
        let pdf = pdf(&run, &presentation)?;
        pdf.warnings.iter().for_each(|warning| eprintln!("{}: {warning}", path.display()));
        fs::write(path.with_extension("pdf"), pdf.bytes)?;
        fs::write(path.with_extension("docx"), docx(&run, &presentation)?)?;
        fs::write(path.with_extension("pptx"), pptx(&run, &presentation)?)?;
        fs::write(path.with_extension("html"), html(&run, &presentation))?;
        fs::write(path.with_extension("md"), markdown(&run))?;
        fs::write(path.with_extension("bib"), bibtex(&run))?;
        fs::write(path.with_extension("ris"), ris(&run))?;
    }
    Ok(())
}
