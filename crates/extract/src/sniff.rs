//! What kind of source some bytes are: by the bytes first, then the HTTP header, then the name.

use std::path::Path;

use researchx_core::{Error, Format, Result};
use url::Url;

use crate::package::Package;
use crate::{Hints, MAX_BYTES, decode, mail};

/// How far into a source its signature is sought.
const HEAD_BYTES: usize = 4096;

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\x1F\x8B", "a gzip archive"),
    (b"7z\xBC\xAF", "a 7-Zip archive"),
    (b"\x89PNG", "a PNG image"),
    (b"\xFF\xD8\xFF", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"II*\0", "a TIFF image"),
    (b"MM\0*", "a TIFF image"),
    (b"\x7FELF", "a program"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"%!PS", "a PostScript file"),
    (b"\xFF\xFE\0\0", "in UTF-32"),
    (b"\0\0\xFE\xFF", "in UTF-32"),
];

/// JSON and `.env` are left out: in a folder, the first is mostly generated and the second holds secrets.
const CODE_EXTENSIONS: &str = "bash c cc cjs clj cmake cpp cs css cu cxx dart el erl ex exs f90 fs go gradle graphql \
    groovy h hh hpp hs java jl js jsx kt kts lean lisp lua m mjs ml mm nim nix php pl pm proto ps1 py pyi r rb rs sas \
    scala scm scss sh sol sql stan svelte swift tex tf toml ts tsx vue yaml yml zig zsh";

const EXTENSIONS: &[(&str, Format)] = &[
    ("html htm xhtml", Format::Html),
    ("pdf", Format::Pdf),
    ("md markdown mdown mdx", Format::Markdown),
    ("txt text rst", Format::Text),
    ("docx docm", Format::Docx),
    ("pptx pptm ppsx", Format::Pptx),
    ("odt", Format::Odt),
    ("rtf", Format::Rtf),
    ("xml nxml", Format::Jats),
    ("eml", Format::Eml),
    ("mhtml mht", Format::Mhtml),
    ("epub", Format::Epub),
    ("csv tsv", Format::Csv),
    ("xlsx xlsm", Format::Xlsx),
    ("jsonl ndjson", Format::JsonLines),
    ("ris", Format::Ris),
    ("bib bibtex", Format::Bibtex),
    (CODE_EXTENSIONS, Format::Code),
];

/// Those that a scan of a folder picks up, in lower case and without the dot.
pub fn readable_extensions() -> Vec<&'static str> {
    EXTENSIONS.iter().flat_map(|&(list, _)| list.split(' ')).collect()
}

/// Whether a scan of a folder should pick up `path`, going by its extension in any letter case.
pub fn is_readable(path: &Path) -> bool {
    // Office keeps a lock file called `~$name.docx` beside each file that is open.
    let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"~$"));
    by_extension(path).is_some() && !is_lock
}

pub(crate) fn format(bytes: &[u8], hints: &Hints) -> Result<Format> {
    check_size(bytes)?;
    if bytes.is_empty() {
        return Err(Error::invalid("the source is empty", "Check that it was saved or downloaded in full."));
    }
    if is_pdf(bytes) {
        return Ok(Format::Pdf);
    }
    if bytes.starts_with(b"PK\x03\x04") {
        return Package::open(bytes)?.format();
    }
    if bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start().starts_with(b"{\\rtf") {
        return Ok(Format::Rtf);
    }
    if bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(compound_file(bytes));
    }
    if let Some((_, kind)) = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Err(unsupported(kind));
    }
    let media_type = hints.content_type.as_deref().and_then(|header| header.split(';').next()).unwrap_or_default();
    let media_type = media_type.trim().to_ascii_lowercase();
    let named = hints.name.as_deref().and_then(by_name);
    let head = decode::glimpse(&bytes[..bytes.len().min(HEAD_BYTES)]).to_ascii_lowercase();
    let tag = first_tag(&head).unwrap_or_default();
    let is_page = matches!(tag, "html" | "head" | "body" | "title") || media_type.contains("html");
    if is_jats(&head) {
        return Ok(Format::Jats);
    }
    let is_mail = |format: &Format| matches!(format, Format::Eml | Format::Mhtml) && tag.is_empty();
    let typed = match media_type.as_str() {
        "message/rfc822" => Some(Format::Eml),
        "multipart/related" | "application/x-mimearchive" => Some(Format::Mhtml),
        _ => None,
    };
    if let Some(format) = named.filter(is_mail).or(mail::format(&head)).or(typed.filter(is_mail)) {
        return Ok(format);
    }
    // Settings and data are better read as they stand, while the words of other XML are read as a page's are.
    if named == Some(Format::Jats) && media_type.is_empty() && !is_page && !has_prose(&head) {
        return Ok(Format::Code);
    }
    let named = named.filter(|named| !matches!(named, Format::Jats | Format::Eml | Format::Mhtml));

    let claimed = named.filter(|&named| is_container(named));
    if let Some(claimed) = claimed.or(media_type.ends_with("pdf").then_some(Format::Pdf)) {
        let kind = claimed.as_str().to_uppercase();
        return Err(if is_page || !tag.is_empty() {
            Error::invalid(
                format!(
                    "the source is an HTML page, not the {kind} that it claims to be: probably a login or error page"
                ),
                format!("Download the {kind} in a browser, then give the file to ResearchX."),
            )
        } else {
            let message = format!("the source is not in {kind} format, despite its name or type");
            Error::invalid(message, "Download or export the file again.")
        });
    }
    match media_type.split_once('/').unwrap_or_default() {
        // A template or component may open with a tag, but `/index.php` on the web is a page.
        ("", "") if named == Some(Format::Code) && !is_page => Ok(Format::Code),
        _ if is_page => Ok(Format::Html),
        ("text", "markdown" | "x-markdown") => Ok(Format::Markdown),
        ("text" | "application", "csv" | "tab-separated-values") => Ok(Format::Csv),
        ("text", "plain") => Ok(named.filter(|&named| named != Format::Html).unwrap_or(Format::Text)),
        ("image" | "audio" | "video" | "font", _) => Err(unsupported(&format!("of type {media_type}"))),
        _ if tag == "svg" && named.is_none() => Err(unsupported("an SVG image")),
        _ => Ok(named.unwrap_or(if tag.is_empty() { Format::Text } else { Format::Html })),
    }
}

/// Whether a format has a structure of its own around its text, and so cannot be read as lines.
pub(crate) fn is_container(format: Format) -> bool {
    use Format::{Docx, Eml, Epub, Jats, Mhtml, Odt, Pdf, Pptx, Rtf, Xlsx};
    matches!(format, Pdf | Docx | Pptx | Xlsx | Odt | Rtf | Epub | Jats | Eml | Mhtml)
}

/// Whether `head`, in lower case, opens an article in JATS, or a reply of PubMed Central that should hold one.
fn is_jats(head: &str) -> bool {
    let has = |tag: &str| head.contains(&format!("<{tag}>")) || head.contains(&format!("<{tag} "));
    let has_front = head.contains("<article") && has("front");
    head.trim_start().starts_with('<') && !has("html") && (has_front || has("pmc-articleset"))
}

/// Whether some text between the tags of `markup` is as long as a sentence.
fn has_prose(markup: &str) -> bool {
    markup.split('<').filter_map(|tag| tag.split_once('>')).any(|(_, text)| text.split_whitespace().nth(5).is_some())
}

pub(crate) fn check_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() as u64 <= MAX_BYTES {
        return Ok(());
    }
    let message = format!("the source has {} bytes, over the limit of {} MiB", bytes.len(), MAX_BYTES >> 20);
    Err(Error::limit(message, "Split it into smaller files."))
}

pub(crate) fn unsupported(kind: &str) -> Error {
    save_as(kind, "PDF, DOCX, HTML, Markdown, CSV or text")
}

pub(crate) fn save_as(kind: &str, formats: &str) -> Error {
    Error::invalid(format!("the source is {kind}, which cannot be read"), format!("Save it as {formats}."))
}

pub(crate) fn encrypted(kind: &str) -> Error {
    Error::invalid(
        format!("the {kind} is encrypted, and cannot be opened without its password"),
        "Open it with the password, and save a copy that has none.",
    )
}

/// Why a file in the container of Office 97 is refused. Today's Office uses it too, for files with a password.
fn compound_file(bytes: &[u8]) -> Error {
    // Each stream has a directory entry of 128 bytes, which opens with its name in UTF-16.
    let has = |stream: &str| {
        let name: Vec<_> = stream.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
        bytes.chunks(128).any(|entry| entry.starts_with(&name))
    };
    match () {
        () if has("EncryptedPackage") => encrypted("Office file"),
        () if has("PowerPoint Document") => save_as("an old binary PowerPoint file (.ppt)", "PPTX or PDF"),
        () if has("WordDocument") => save_as("an old binary Word file (.doc)", "DOCX or PDF"),
        () if has("Workbook") || has("Book") => save_as("an old binary Excel file (.xls)", "XLSX or CSV"),
        () => save_as("an old binary Microsoft Office file", "DOCX, XLSX or PDF"),
    }
}

/// The position of the last `needle` in `bytes`.
pub(crate) fn rfind(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    bytes.windows(needle.len()).rposition(|window| window == needle)
}

/// A PDF may have junk before its signature, but a text that merely mentions the signature is no PDF.
pub(crate) fn is_pdf(bytes: &[u8]) -> bool {
    let (head, tail) = (&bytes[..bytes.len().min(1024)], &bytes[bytes.len().saturating_sub(64)..]);
    head.trim_ascii_start().starts_with(b"%PDF-")
        || (rfind(head, b"%PDF-").is_some() && rfind(tail, b"startxref").is_some())
}

/// The name of the tag or document type with which `head` opens, after any comments and XML declaration.
fn first_tag(head: &str) -> Option<&str> {
    let mut rest = head.trim_start();
    while let Some((_, end)) = [("<!--", "-->"), ("<?", ">")].into_iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end)?.1.trim_start();
    }
    let rest = rest.strip_prefix("<!doctype").map(str::trim_start).or_else(|| rest.strip_prefix('<'))?;
    let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric())?);
    after.starts_with([' ', '\t', '\r', '\n', '>', '/']).then_some(name)
}

fn by_name(name: &str) -> Option<Format> {
    match Url::parse(name) {
        Ok(url) if matches!(url.scheme(), "http" | "https" | "file") => by_extension(Path::new(url.path())),
        _ => by_extension(Path::new(name)),
    }
}

fn by_extension(path: &Path) -> Option<Format> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let found = EXTENSIONS.iter().find(|(list, _)| list.split(' ').any(|known| known == extension));
    found.map(|&(_, format)| format)
}
