//! Formats that are ZIP archives of XML: DOCX, PPTX, XLSX, ODT and EPUB.
//!
//! Nothing is inflated past one allowance for the file.

pub(crate) mod docx;
pub(crate) mod epub;
pub(crate) mod odt;
pub(crate) mod pptx;
mod word_styles;
pub(crate) mod xlsx;

use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use researchx_core::{Error, Format, Metadata, Result};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::xml::{self, Element, Walk};
use crate::{Hints, decode, metadata, sniff};

/// Of the parts that are read. Pictures and fonts are never inflated.
const MAX_INFLATED_BYTES: u64 = 256 << 20;
const MAX_PARTS: usize = 20_000;

pub(crate) struct Package<'b> {
    archive: ZipArchive<Cursor<&'b [u8]>>,
    /// By name in lower case, since writers disagree with themselves about case and slashes.
    parts: HashMap<String, usize>,
    allowance: u64,
    /// About the parts that did not decode.
    warnings: Vec<String>,
}

/// A pointer from one part of an Office file to another, or to the web.
struct Relationship {
    id: String,
    /// The last segment of its type, such as `footnotes`.
    kind: String,
    target: String,
}

impl<'b> Package<'b> {
    pub(crate) fn open(bytes: &'b [u8]) -> Result<Self> {
        // The directory of an archive is at its end, before a comment of at most 64 KiB.
        if sniff::rfind(&bytes[bytes.len().saturating_sub(66_000)..], b"PK\x05\x06").is_none() {
            let message = "the file is truncated: the end of its ZIP archive is missing";
            return Err(Error::invalid(message, "Download or copy the file again."));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if archive.len() > MAX_PARTS {
            return Err(too_large(&format!("has more parts than the limit of {MAX_PARTS}")));
        }
        let name = |index| Some((archive.name_for_index(index)?.ok()?.replace('\\', "/").to_lowercase(), index));
        let parts = (0..archive.len()).filter_map(name).collect();
        Ok(Self { archive, parts, allowance: MAX_INFLATED_BYTES, warnings: Vec::new() })
    }

    pub(crate) fn format(&mut self) -> Result<Format> {
        let media_type = self.bytes("mimetype")?.unwrap_or_default();
        let open_document = media_type.trim_ascii().strip_prefix(b"application/vnd.oasis.opendocument.");
        let has = |start: &str| self.parts.keys().any(|name| name.starts_with(start));
        match () {
            () if has("word/document") => Ok(Format::Docx),
            () if has("xl/workbook.xml") => Ok(Format::Xlsx),
            () if has("meta-inf/container.xml") => Ok(Format::Epub),
            () if has("xl/workbook.bin") => Err(sniff::save_as("a binary Excel workbook (.xlsb)", "XLSX or CSV")),
            () if has("ppt/") => Ok(Format::Pptx),
            () if open_document.is_some_and(|kind| kind.starts_with(b"text")) => Ok(Format::Odt),
            () if has("meta-inf/manifest.xml") => {
                Err(sniff::save_as("an OpenDocument file other than a text", "XLSX, PPTX or PDF"))
            }
            () => Err(Error::invalid(
                "the source is a ZIP archive, which cannot be read",
                "Unpack it, then give the files or their folder.",
            )),
        }
    }

    /// Refuses, before anything is inflated, parts that admit to being too large together.
    fn check_sizes(&mut self, names: &[String]) -> Result<()> {
        let mut total = 0_u64;
        for &index in names.iter().filter_map(|name| self.parts.get(&name.to_lowercase())) {
            total = total.saturating_add(self.archive.by_index_raw(index).map_err(damaged)?.size());
        }
        if total > self.allowance { Err(inflates()) } else { Ok(()) }
    }

    fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.parts.get(&name.to_lowercase()) else { return Ok(None) };
        let part = self.archive.by_index(index).map_err(|cause| match cause {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => sniff::encrypted("file"),
            cause => damaged(&cause).caused_by(cause),
        })?;
        let (size, mut bytes) = (part.size(), Vec::new());
        self.allowance = self.allowance.checked_sub(size).ok_or_else(inflates)?;
        part.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|cause| damaged(format!("{name}: {cause}")).caused_by(cause))?;
        if bytes.len() as u64 > size {
            return Err(damaged(format!("{name} inflates past the size that it states")));
        }
        Ok(Some(bytes))
    }

    fn text(&mut self, name: &str) -> Result<Option<String>> {
        let (Some(bytes), mut warnings) = (self.bytes(name)?, Vec::new()) else { return Ok(None) };
        // As HTML, because that heeds the encoding in an XML declaration.
        let text = decode::decode(&bytes, &Hints::default(), Format::Html, &mut warnings)?;
        let part = metadata::field(name).unwrap_or_default();
        // One damaged part is reason enough to get the file again, and a book may have thousands.
        if self.warnings.is_empty() {
            self.warnings.extend(warnings.iter().map(|warning| format!("in its part {part}, {warning}")));
        }
        Ok(Some(text))
    }

    fn required(&mut self, name: &str) -> Result<String> {
        self.text(name)?.ok_or_else(|| damaged(format!("{name} is missing")))
    }

    /// The relationships of the part called `name`, or of the whole file if that is empty.
    fn relationships(&mut self, name: &str) -> Result<Vec<Relationship>> {
        let file = name.rsplit('/').next().unwrap_or_default();
        let text = self.text(&resolve(name, &format!("_rels/{file}.rels")))?.unwrap_or_default();
        let relationship = |element: Element<'_>| {
            Some(Relationship {
                id: element.attribute("Id")?.to_owned(),
                kind: element.attribute("Type")?.rsplit('/').next()?.to_owned(),
                target: element.attribute("Target")?.to_owned(),
            })
        };
        Ok(xml::parse(&text)?.root_element().elements().filter_map(relationship).collect())
    }

    /// The name of the part in which an Office file starts.
    fn main_part(&mut self, usual: &str) -> Result<String> {
        let main = self.relationships("")?.into_iter().find(|link| link.kind == "officeDocument");
        Ok(main.map_or_else(|| usual.to_owned(), |link| resolve("", &link.target)))
    }

    /// The title and metadata of an Office file.
    fn properties(&mut self) -> Result<(String, Metadata)> {
        let text = self.text("docProps/core.xml")?.unwrap_or_default();
        Ok(dublin_core(xml::parse(&text)?.root_element()))
    }
}

/// The title and metadata that the children of `list` state.
fn dublin_core(list: Element<'_>) -> (String, Metadata) {
    let values = |key: &str| -> Vec<&str> {
        let name = if key == "date" { "created" } else { key.strip_prefix("dc.").unwrap_or_default() };
        list.all(name).filter_map(|element| element.text()).collect()
    };
    (values("dc.title").first().copied().unwrap_or_default().to_owned(), metadata::from_keys(values))
}

/// The name of the part that `reference` points to from the part called `base`.
fn resolve(base: &str, reference: &str) -> String {
    let reference = percent_decode_str(reference.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut path: Vec<_> = if reference.starts_with('/') { Vec::new() } else { base.split('/').collect() };
    path.pop();
    for segment in reference.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = metadata::field(&cause.to_string()).unwrap_or_default();
    Error::invalid(format!("the file is damaged ({cause})"), "Download or export the file again.")
}

fn inflates() -> Error {
    too_large(&format!("inflates past the limit of {} MiB", MAX_INFLATED_BYTES >> 20))
}

pub(crate) fn too_large(excess: &str) -> Error {
    Error::limit(format!("the file {excess}"), "Split it into smaller files, or save it as PDF, CSV or text.")
}
