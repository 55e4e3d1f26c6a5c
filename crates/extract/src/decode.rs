//! Bytes to characters: by byte order mark, HTTP header, meta tag, then detection.
//!
//! A declaration is believed only while the bytes bear it out, because servers and templates often get it wrong.

use std::borrow::Cow;
use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use regex::{Regex, bytes};
use researchx_core::{Format, Result};

use crate::{Hints, sniff};

/// How many bytes are searched for a meta tag, or shown to the detector.
const SAMPLE_BYTES: usize = 64 << 10;

static META_CHARSET: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(r#"(?i-u)<(?:meta\s[^>]*?charset|\?xml\s[^>]*?encoding)\s*=\s*["']?\s*([\w:.-]+)"#)
        .expect("the pattern is valid")
});

/// The colour codes in text that was saved from a terminal.
static COLOUR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]").expect("the pattern is valid"));

/// The text of a file in any common encoding, with `\n` for line ends. Binary data is refused.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    sniff::check_size(bytes)?;
    decode(bytes, &Hints::default(), Format::Text)
}

pub(crate) fn decode(bytes: &[u8], hints: &Hints, format: Format) -> Result<String> {
    let text = self_evident(bytes).unwrap_or_else(|| {
        let header = hints.content_type.as_deref().and_then(header_charset);
        let meta = || (format == Format::Html).then(|| meta_charset(bytes)).flatten();
        // Latin-1 in a header is usually a server's default, about which the page knows better.
        let declared = header.filter(|&header| header != WINDOWS_1252).or_else(meta).or(header);
        by_declaration(bytes, declared)
    });
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\u{1a}']);
    if is_binary(text) {
        return Err(sniff::unsupported("binary data"));
    }
    let text = COLOUR.replace_all(text, "");
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// Enough of a reading of `head` to recognise ASCII markup in it.
pub(crate) fn glimpse(head: &[u8]) -> Cow<'_, str> {
    self_evident(head).unwrap_or_else(|| String::from_utf8_lossy(head))
}

/// The text of bytes that have a byte order mark, or the telltale zeros of UTF-16.
fn self_evident(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let utf32 = |rest: &[u8], unit: fn([u8; 4]) -> u32| {
        let units = rest.as_chunks().0.iter();
        units.map(|&bytes| char::from_u32(unit(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => return Some(utf32(rest, u32::from_le_bytes)),
        [0, 0, 0xFE, 0xFF, rest @ ..] => return Some(utf32(rest, u32::from_be_bytes)),
        [0xEF, 0xBB, 0xBF, rest @ ..] => return Some(by_declaration(rest, Some(UTF_8))),
        _ => {}
    }
    let units = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>().0;
    let zeros = |side: usize| units.iter().filter(|unit| unit[side] == 0).count();
    let encoding = match (Encoding::for_bom(bytes), zeros(0), zeros(1)) {
        (Some((encoding, _)), ..) => encoding,
        (None, first, second) if second > 1 + units.len() / 10 + first * 8 => UTF_16LE,
        (None, first, second) if first > 1 + units.len() / 10 + second * 8 => UTF_16BE,
        _ => return None,
    };
    Some(encoding.decode_with_bom_removal(bytes).0)
}

fn by_declaration<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    // Legacy text is almost never valid UTF-8 by chance, so valid UTF-8 overrules any declaration.
    if declared != Some(ISO_2022_JP) && is_mostly_utf8(bytes) {
        return String::from_utf8_lossy(bytes);
    }
    let encoding = declared.filter(|&declared| declared.output_encoding() != UTF_8);
    let sound = encoding.map(|encoding| encoding.decode_without_bom_handling(bytes).0).filter(|text| {
        text.matches(char::REPLACEMENT_CHARACTER).count() * 20 <= text.chars().filter(|c| !c.is_ascii()).count()
    });
    sound.unwrap_or_else(|| {
        let start = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
        let end = bytes.len().min(start + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[start..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Deny).decode_without_bom_handling(bytes).0
    })
}

/// Whether `bytes` are UTF-8, but for a few strays such as a character cut in two.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    if str::from_utf8(bytes).is_ok() {
        return true;
    }
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    sound > broken * 2
}

fn header_charset(header: &str) -> Option<&'static Encoding> {
    let mut parameters = header.split(';').filter_map(|parameter| parameter.split_once('='));
    let (_, label) = parameters.find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))?;
    Encoding::for_label(label.trim_matches([' ', '"', '\'']).as_bytes())
}

fn meta_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label(&META_CHARSET.captures(&bytes[..bytes.len().min(SAMPLE_BYTES)])?[1])
}

/// Random bytes are one tenth control characters; text has at most a stray few.
fn is_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let controls = sample.iter().filter(|byte| matches!(byte, 0..=6 | 0x0E..=0x1A | 0x1C..=0x1F)).count();
    controls > 2 + sample.len() / 50
}
