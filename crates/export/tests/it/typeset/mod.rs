//! Every format, read back by a parser that did not write it.

mod completeness;
mod docx;
mod html;
mod languages;
mod pdf;
mod pptx;
mod sample;
mod styles;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Markup of every language in use here, and the characters that break their parsers.
fn hostile_text() -> impl Strategy<Value = String> {
    let markup = r#"<script>|</title>|</style>|<img src=x>|" onfocus="|<!--|\]\]>|&amp;|&#0;|</w:t>|\{body\}|\) Tj"#;
    let characters = r"[ -/:-@\[-`{-~]|[\x00-\x1f\x7f\x85\u{2028}\u{202e}\u{2066}\u{feff}\u{ffff}]|[aZ1éßİ\u{301}ن中]";
    proptest::string::string_regex(&format!("({markup}|{characters}){{0,24}}")).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(7), cases, failure_persistence: None, ..ProptestConfig::default() }
}

/// The characters of `text` that leave ink, for comparing texts whose spaces and lines differ.
fn ink(text: &str) -> String {
    let is_hidden = |c: char| "\u{200e}\u{202a}\u{202b}\u{202c}\u{202e}\u{2066}\u{feff}\u{ffff}".contains(c);
    text.chars().filter(|&c| !c.is_whitespace() && !c.is_control() && !is_hidden(c)).collect()
}
