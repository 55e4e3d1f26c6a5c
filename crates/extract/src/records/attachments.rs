//! The files that reference managers attach to an entry, in the spellings of Zotero, JabRef and Mendeley.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::latex;
use crate::is_readable;

/// The path that a link names, unless it is on the web or of a format that cannot be read.
pub(super) fn path(link: &str) -> Option<String> {
    let path = match link.trim().split_once("://") {
        Some(("file", rest)) => {
            let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
            path.strip_prefix('/').filter(|path| has_drive(path)).unwrap_or(&path).to_owned()
        }
        Some(_) => return None,
        None => link.trim().to_owned(),
    };
    is_readable(Path::new(&path)).then_some(path)
}

/// The paths in BibTeX's `file` field: `description:path:type` or a bare path, with `;` between files.
pub(super) fn of_file_field(field: &str) -> Vec<String> {
    let field = field.replace("$\\backslash$", "\\");
    let file = |file: &str| {
        let parts = split_unescaped(file, ':');
        let is_bare = is_readable(Path::new(file.trim())) || parts.len() < 3;
        path(&unescaped(&if is_bare { file.to_owned() } else { parts[1..parts.len() - 1].join(":") }))
    };
    split_unescaped(&field, ';').into_iter().filter_map(file).collect()
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

fn split_unescaped(text: &str, separator: char) -> Vec<&str> {
    let mut is_escaped = false;
    let is_separator = |c| {
        let splits = c == separator && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        splits
    };
    text.split(is_separator).collect()
}

/// A backslash before anything but punctuation is that of a Windows path.
fn unescaped(mut rest: &str) -> String {
    let mut path = String::new();
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' if rest.starts_with([':', ';', '\\', '{', '}', '$', '&', '%', '#']) => {
                path.push_str(&rest[..1]);
                rest = &rest[1..];
            }
            // Mendeley writes `{\_}` and `{\"{u}}`.
            '{' if rest.starts_with('\\') => {
                let end = latex::group_end(rest).unwrap_or(rest.len());
                path.push_str(&latex::plain(&rest[..end]));
                rest = rest.get(end + 1..).unwrap_or_default();
            }
            _ => path.push(c),
        }
    }
    path
}
