//! The parts around the slides: their master, layouts and theme, and the lists that tie them together.

use researchx_core::Result;

use super::blocks::PROSE_SIZE;
use super::layout::{BODY, COVER_TITLE, Frame, SUBTITLE, Slide, TITLE};
use super::notes;
use super::writer::{COVER_TITLE_SIZE, TITLE_SIZE, Writer, hundredths};
use crate::typeset::edition::Edition;
use crate::typeset::office::{Relations, packed};
use crate::typeset::theme::Colour;

const MAIN: &str = "ppt/presentation.xml";
/// They set nothing, but PowerPoint may take a deck without them for damaged.
const SETTINGS: [(&str, &str); 3] = [
    ("presProps", include_str!("parts/properties.xml")),
    ("viewProps", include_str!("parts/view.xml")),
    ("tableStyles", include_str!("parts/table_styles.xml")),
];
/// The numbers of the layouts, in the order in which `master.xml` lists them.
const COVER: usize = 1;
const WITH_TEXT: usize = 2;
const TITLE_ONLY: usize = 3;
/// The format keeps the ids below this for itself.
const FIRST_SLIDE_ID: usize = 256;

pub(super) fn finish(edition: &Edition, slides: &[Slide]) -> Result<Vec<u8>> {
    let (mut package, mut listed) = (Package::default(), String::new());
    package.masters(edition);
    let mut relations = Relations::default();
    let master = relations.part("slideMaster", &path("slideMaster", 1));
    let notes_master = relations.part("notesMaster", &path("notesMaster", 1));
    relations.part("theme", &path("theme", 1));
    for (kind, xml) in SETTINGS {
        relations.part(kind, &format!("{kind}.xml"));
        package.parts.push((format!("ppt/{kind}.xml"), xml.into()));
    }
    for (place, slide) in slides.iter().enumerate() {
        package.slide(edition, slide, place + 1);
        let id = relations.part("slide", &path("slide", place + 1));
        listed += &format!(r#"<p:sldId id="{}" r:id="{id}"/>"#, FIRST_SLIDE_ID + place);
    }
    let main =
        format!(include_str!("parts/presentation.xml"), master = master, notes_master = notes_master, slides = listed);
    let mut parts: Vec<(String, String)> = vec![
        ("[Content_Types].xml".into(), format!(include_str!("parts/content_types.xml"), package.types)),
        (MAIN.into(), main),
        ("ppt/_rels/presentation.xml.rels".into(), relations.markup()),
    ];
    parts.extend(package.parts);
    packed(edition, MAIN, &parts, &[])
}

/// The parts of which there may be several. A *kind*, such as `slideLayout`, names their type, folder and relations.
#[derive(Default)]
struct Package {
    parts: Vec<(String, String)>,
    /// Their entries in the list of content types.
    types: String,
}

impl Package {
    fn masters(&mut self, edition: &Edition) {
        let theme = format!(
            include_str!("parts/theme.xml"),
            heading_font = if edition.theme.is_numbered { "Cambria" } else { "Calibri" },
            accent = edition.theme.accent,
            ink = Colour::INK,
            muted = Colour::MUTED,
            wash = Colour::WASH,
        );
        // PowerPoint wants a theme of its own for each master.
        self.add("theme", 1, theme.clone(), &[]);
        self.add("theme", 2, theme, &[]);
        self.add("notesMaster", 1, include_str!("parts/notes_master.xml").into(), &[("theme", 2)]);
        let master = format!(
            include_str!("parts/master.xml"),
            title = TITLE.markup(),
            body = BODY.markup(),
            title_size = hundredths(TITLE_SIZE),
            body_size = hundredths(PROSE_SIZE),
        );
        let related = [("slideLayout", COVER), ("slideLayout", WITH_TEXT), ("slideLayout", TITLE_ONLY), ("theme", 1)];
        self.add("slideMaster", 1, master, &related);

        let cover = format!(
            include_str!("parts/cover.xml"),
            title = COVER_TITLE.markup(),
            subtitle = SUBTITLE.markup(),
            title_size = hundredths(COVER_TITLE_SIZE),
        );
        let layout = |kind: &str, name: &str, body: &str| {
            format!(include_str!("parts/layout.xml"), kind = kind, name = name, body = body)
        };
        let with_text = layout("obj", "Title and Content", include_str!("parts/layout_body.xml"));
        for (number, xml) in
            [(COVER, cover), (WITH_TEXT, with_text), (TITLE_ONLY, layout("titleOnly", "Title Only", ""))]
        {
            self.add("slideLayout", number, xml, &[("slideMaster", 1)]);
        }
    }

    fn slide(&mut self, edition: &Edition, slide: &Slide, number: usize) {
        let layout = match slide.parts.iter().any(|part| part.frame == Frame::Text) {
            _ if slide.is_cover => COVER,
            true => WITH_TEXT,
            false => TITLE_ONLY,
        };
        let mut related = vec![("slideLayout", layout)];
        let notes = notes::of(edition, slide);
        if !notes.is_empty() {
            let mut writer = Writer::new(edition);
            let xml = writer.notes(&notes);
            self.add_linking("notesSlide", number, xml, &[("notesMaster", 1), ("slide", number)], writer.relations);
            related.push(("notesSlide", number));
        }
        let mut writer = Writer::new(edition);
        let xml = writer.slide(slide, number);
        self.add_linking("slide", number, xml, &related, writer.relations);
    }

    /// `related` has the kind and number of each part that it refers to.
    fn add(&mut self, kind: &str, number: usize, xml: String, related: &[(&str, usize)]) {
        self.add_linking(kind, number, xml, related, Relations::default());
    }

    fn add_linking(&mut self, kind: &str, number: usize, xml: String, related: &[(&str, usize)], mut links: Relations) {
        let (name, family) =
            (format!("ppt/{}", path(kind, number)), if kind == "theme" { "" } else { "presentationml." });
        self.types += &format!(
            r#"<Override PartName="/{name}" ContentType="application/vnd.openxmlformats-officedocument.{family}{kind}+xml"/>"#
        );
        self.parts.push((name, xml));
        for &(kind, number) in related {
            links.part(kind, &format!("../{}", path(kind, number)));
        }
        if !related.is_empty() {
            self.parts.push((format!("ppt/{kind}s/_rels/{kind}{number}.xml.rels"), links.markup()));
        }
    }
}

/// From the folder `ppt`.
fn path(kind: &str, number: usize) -> String {
    let plural = if kind == "theme" { "" } else { "s" };
    format!("{kind}{plural}/{kind}{number}.xml")
}
