//! The report as one HTML file that has no script and asks for nothing. Its policy forbids both, besides.

mod blocks;
mod inline;
mod plots;

use crate::model::{Label, Role, Section};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use researchx_core::Run;
use sha2::{Digest, Sha256};

use crate::typeset::Presentation;
use crate::typeset::edition::Edition;
use crate::typeset::script::is_right_to_left;
use crate::typeset::span::Place;
use crate::typeset::theme::{self, Badge, Share};
use crate::typeset::xml::escaped;

const STYLE: &str = include_str!("report.css");

pub fn html(run: &Run, presentation: &Presentation) -> String {
    HtmlPage(Edition::of(run, presentation)).document()
}

/// Its methods each give one part of the page, as markup.
struct HtmlPage<'a>(Edition<'a>);

impl HtmlPage<'_> {
    fn document(&self) -> String {
        let Edition { run, report, theme, language, .. } = &self.0;
        let style = self.style();
        let hash = BASE64_STANDARD.encode(Sha256::digest(&style));
        let sections = self.0.headed_sections();
        let body: String =
            sections.iter().enumerate().map(|(index, (heading, one))| self.section(index, heading, one)).collect();
        format!(
            r#"<!DOCTYPE html>
<html lang="{language}" dir="{direction}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'sha256-{hash}'; img-src data:; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
</head>
<body class="{format} {manner}">
<header>
<p class="kicker">{kicker}</p>
<h1{title_direction}>{title}</h1>
{lead}{tally}</header>
{contents}<main>
{body}</main>
<footer>{imprint}</footer>
</body>
</html>
"#,
            direction = if self.0.is_right_to_left { "rtl" } else { "ltr" },
            title = escaped(&report.title),
            title_direction = self.direction(is_right_to_left(&report.title)),
            format = run.dials.format,
            manner = if theme.is_numbered { "paper" } else { "briefing" },
            kicker = escaped(&self.0.kicker()),
            lead = self.blocks(&report.lead),
            tally = self.tally(),
            contents = self.contents(&sections),
            imprint = self.0.imprint(),
        )
    }

    /// The colours come from the theme, which PDF and DOCX share.
    fn style(&self) -> String {
        let tone = |label: Label| format!(".{} {{ --hue: #{}; }}\n", label.name(), Badge::of(label).colour);
        let tones: String = Label::all().map(tone).collect();
        // A browser hashes the text after it has normalised line ends, which a checkout may have changed.
        format!("\n:root {{ --theme: #{}; }}\n{tones}{}", self.0.theme.accent, STYLE.replace('\r', ""))
    }

    fn tally(&self) -> String {
        let (mut bar, mut legend, mut total) = (String::new(), String::new(), 0);
        for Share { label, count, words } in theme::tally(self.0.run) {
            bar += &format!(r#"<rect class="{}" x="{total}" width="{count}" height="1"/>"#, label.name());
            legend += &format!("<li>{}</li>", inline::badge(label, &words));
            total += count;
        }
        if total == 0 {
            return String::new();
        }
        let bar = format!(r#"<svg viewBox="0 0 {total} 1" preserveAspectRatio="none" aria-hidden="true">{bar}</svg>"#);
        format!("<div class=\"tally\">{bar}<ul>{legend}</ul></div>\n")
    }

    fn contents(&self, sections: &[(String, &Section)]) -> String {
        if sections.is_empty() {
            return String::new();
        }
        let entry = |(index, (heading, section)): (usize, &(String, &Section))| {
            let class = if section.level > 1 { r#" class="minor""# } else { "" };
            let (place, direction) = (Place::Section(index).name(), self.direction(is_right_to_left(heading)));
            format!("<li{class}><a href=\"#{place}\"{direction}>{}</a></li>\n", escaped(heading))
        };
        let (name, entries) =
            (self.0.messages.text("page.contents"), sections.iter().enumerate().map(entry).collect::<String>());
        let class = if self.0.has_contents() { "" } else { r#" class="short""# };
        format!(
            "<nav aria-label=\"{name}\"{class}><div>\n<p class=\"kicker\">{name}</p>\n<ol>\n{entries}</ol>\n</div></nav>\n"
        )
    }

    fn section(&self, index: usize, heading: &str, section: &Section) -> String {
        let (class, text) = match section.role {
            Role::Summary => ("summary", escaped(heading)),
            Role::Finding => ("finding", escaped(heading)),
            Role::Judged(verdict) => ("judged", inline::badge(verdict.into(), heading)),
            Role::Apparatus => ("apparatus", escaped(heading)),
        };
        let (tag, minor) = match section.level {
            1 => ("h2", ""),
            2 => ("h3", " minor"),
            _ => ("h4", " minor"),
        };
        let (id, direction) = (Place::Section(index).name(), self.direction(is_right_to_left(heading)));
        let blocks = self.blocks(&section.blocks);
        format!(
            "<section id=\"{id}\" class=\"{class}{minor}\">\n<{tag}{direction}>{text}</{tag}>\n{blocks}</section>\n"
        )
    }

    /// The attribute for an element whose text runs against the page.
    fn direction(&self, is_right_to_left: bool) -> &'static str {
        match (self.0.is_right_to_left, is_right_to_left) {
            (false, true) => r#" dir="rtl""#,
            (true, false) => r#" dir="ltr""#,
            _ => "",
        }
    }
}
