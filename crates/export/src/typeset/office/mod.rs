//! What DOCX and PPTX share: the ZIP file around their parts, the relations among those, and DrawingML's shapes.

use std::io::{Cursor, Write};

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use researchx_core::{Error, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::typeset::Picture;
use crate::typeset::edition::Edition;
use crate::typeset::theme::Colour;
use crate::typeset::xml::escaped;

pub(super) const EMU_PER_POINT: f32 = 12_700.0;
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/// Office takes a file for damaged if one of its addresses is not a URI, or is longer than this.
const LONGEST_ADDRESS: usize = 2_000;
const NOT_IN_A_URI: &AsciiSet = &CONTROLS.add(b'{').add(b'}').add(b'^');

/// What one part refers to.
#[derive(Default)]
pub(super) struct Relations(Vec<String>);

impl Relations {
    /// Gives the id by which the part refers to the part at `path`.
    pub(super) fn part(&mut self, kind: &str, path: &str) -> String {
        self.relate(kind, &format!(r#"Target="{path}""#))
    }

    /// Gives the id by which the part refers to `url`.
    pub(super) fn link(&mut self, url: &str) -> String {
        let mut url = utf8_percent_encode(url, NOT_IN_A_URI).to_string();
        if url.len() > LONGEST_ADDRESS {
            url.truncate(url.find('#').unwrap_or(LONGEST_ADDRESS).min(LONGEST_ADDRESS));
        }
        self.relate("hyperlink", &format!(r#"Target="{}" TargetMode="External""#, escaped(&url)))
    }

    fn relate(&mut self, kind: &str, target: &str) -> String {
        let id = format!("rId{}", self.0.len() + 1);
        self.0.push(format!(r#"<Relationship Id="{id}" Type="{RELATIONS}/{kind}" {target}/>"#));
        id
    }

    pub(super) fn markup(&self) -> String {
        format!(include_str!("parts/relations.xml"), self.0.concat())
    }
}

/// The file. `parts` are names with their XML, and `main` is the name of the one that a reader starts from.
pub(super) fn packed(
    edition: &Edition,
    main: &str,
    parts: &[(impl AsRef<str>, String)],
    media: &[(String, &Picture)],
) -> Result<Vec<u8>> {
    let (title, created) = (escaped(&edition.report.title), edition.run.created_at.strftime("%Y-%m-%dT%H:%M:%SZ"));
    let usual = [
        ("_rels/.rels", format!(include_str!("parts/package_relations.xml"), main = main)),
        ("docProps/core.xml", format!(include_str!("parts/core.xml"), title = title, created = created)),
    ];
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default()).map_err(Error::internal)?;
        zip.write_all(bytes).map_err(Error::internal)
    };
    for (name, xml) in parts {
        add(name.as_ref(), format!("{DECLARATION}{xml}").as_bytes())?;
    }
    for (name, xml) in usual {
        add(name, format!("{DECLARATION}{xml}").as_bytes())?;
    }
    for (name, picture) in media {
        add(name, picture.bytes())?;
    }
    Ok(zip.finish().map_err(Error::internal)?.into_inner())
}

pub(super) fn emu(points: f32) -> i64 {
    (points * EMU_PER_POINT).round() as i64
}

/// Where a shape is and how large, in points.
pub(super) fn placed([x, y]: [f32; 2], [width, height]: [f32; 2]) -> String {
    format!(
        r#"<a:xfrm><a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/></a:xfrm>"#,
        emu(x),
        emu(y),
        emu(width),
        emu(height)
    )
}

pub(super) fn filled(colour: Colour) -> String {
    format!(r#"<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>"#)
}

/// The outline and fill of a polygon whose corners lie within `size`.
pub(super) fn polygon(corners: &[[f32; 2]], size: [f32; 2], colour: Colour) -> String {
    let step = |(place, [x, y]): (usize, &[f32; 2])| {
        let verb = if place == 0 { "moveTo" } else { "lnTo" };
        format!(r#"<a:{verb}><a:pt x="{}" y="{}"/></a:{verb}>"#, emu(*x), emu(*y))
    };
    let steps: String = corners.iter().enumerate().map(step).collect();
    let outline = format!(
        r#"<a:custGeom><a:pathLst><a:path w="{}" h="{}">{steps}<a:close/></a:path></a:pathLst></a:custGeom>"#,
        emu(size[0]),
        emu(size[1])
    );
    format!("{outline}{}<a:ln><a:noFill/></a:ln>", filled(colour))
}
