//! The parts around a document: the fixed ones, its pictures and the addresses that it links to.

use researchx_core::Result;

use crate::typeset::Picture;
use crate::typeset::edition::Edition;
use crate::typeset::office::{Relations, packed};
use crate::typeset::theme::Colour;

#[derive(Default)]
pub(super) struct Package<'a> {
    relations: Relations,
    media: Vec<(String, &'a Picture)>,
    numbered_lists: Vec<String>,
}

impl<'a> Package<'a> {
    /// Gives the id by which the document refers to `url`.
    pub(super) fn link(&mut self, url: &str) -> String {
        self.relations.link(url)
    }

    /// Gives the id by which the document refers to `picture`.
    pub(super) fn picture(&mut self, picture: &'a Picture) -> String {
        let name = format!("media/{}.{}", self.media.len() + 1, picture.media_type().trim_start_matches("image/"));
        let id = self.relations.part("image", &name);
        self.media.push((format!("word/{name}"), picture));
        id
    }

    /// Gives the id of a new list, which counts from 1.
    pub(super) fn numbered_list(&mut self) -> usize {
        // The ids 1 and 2 are those of bullets and of checklists, in `numbering.xml`.
        let id = self.numbered_lists.len() + 3;
        let restart = r#"<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>"#;
        self.numbered_lists.push(format!(r#"<w:num w:numId="{id}"><w:abstractNumId w:val="2"/>{restart}</w:num>"#));
        id
    }

    pub(super) fn finish(mut self, edition: &Edition, body: &str) -> Result<Vec<u8>> {
        let [.., footer] =
            ["styles", "numbering", "settings", "footer"].map(|part| self.relations.part(part, &format!("{part}.xml")));
        let direction = if edition.run.document.is_right_to_left { "<w:bidi/>" } else { "" };
        let parts: [(&str, String); 7] = [
            ("[Content_Types].xml", include_str!("parts/content_types.xml").into()),
            (
                "word/document.xml",
                format!(include_str!("parts/document.xml"), body = body, footer = footer, direction = direction),
            ),
            ("word/_rels/document.xml.rels", self.relations.markup()),
            ("word/styles.xml", styles(edition)),
            ("word/numbering.xml", format!(include_str!("parts/numbering.xml"), self.numbered_lists.concat())),
            ("word/settings.xml", include_str!("parts/settings.xml").into()),
            ("word/footer.xml", format!(include_str!("parts/footer.xml"), imprint = edition.imprint())),
        ];
        packed(edition, "word/document.xml", &parts, &self.media)
    }
}

fn styles(edition: &Edition) -> String {
    // Word keeps a language for each of three groups of scripts, and chooses fonts and spelling by it.
    let is_shaped = matches!(edition.language, "bn" | "hi" | "ta" | "th");
    let language = match edition.language {
        "und" => String::new(),
        "zh" => r#"<w:lang w:eastAsia="zh-CN"/>"#.into(),
        "ja" => r#"<w:lang w:eastAsia="ja-JP"/>"#.into(),
        "ko" => r#"<w:lang w:eastAsia="ko-KR"/>"#.into(),
        code if edition.is_right_to_left || is_shaped => format!(r#"<w:lang w:bidi="{code}"/>"#),
        code => format!(r#"<w:lang w:val="{code}"/>"#),
    };
    format!(
        include_str!("parts/styles.xml"),
        language = language,
        // Spacing would part letters that are joined.
        kicker_spacing = if is_shaped || edition.run.document.is_right_to_left { 0 } else { 24 },
        heading_font = if edition.theme.is_numbered { "Cambria" } else { "Calibri" },
        accent = edition.theme.accent,
        ink = Colour::INK,
        muted = Colour::MUTED,
        rule = Colour::RULE,
        wash = Colour::WASH,
    )
}
