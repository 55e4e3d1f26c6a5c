//! The text of a title, snippet or abstract that a provider sends as HTML or JATS.

use researchx_core::text::one_line;
use scraper::{Html, Node};

/// One line a paragraph, with a blank line between them.
pub(super) fn text(markup: &str) -> String {
    // Read as HTML, the content of a bare <title> would keep its tags.
    let fragment = Html::parse_fragment(&markup.replace("<title>", "<p>").replace("</title>", "</p>"));
    let mut paragraphs = vec![String::new()];
    for node in fragment.root_element().descendants() {
        let addition = match node.value() {
            Node::Text(text) => &**text,
            Node::Element(element) => match element.name().trim_start_matches("jats:") {
                "p" | "title" | "list-item" | "br" => {
                    paragraphs.push(String::new());
                    continue;
                }
                // An abstract can be evidence, and 10⁶ must not become 106.
                "sup" => "^",
                _ => continue,
            },
            _ => continue,
        };
        if let Some(paragraph) = paragraphs.last_mut() {
            paragraph.push_str(addition);
        }
    }
    let lines = paragraphs.iter().map(|paragraph| one_line(paragraph)).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paragraphs_and_exponents_survive() {
        let jats = "<jats:title>Aim</jats:title><jats:p>10<jats:sup>6</jats:sup>\n <i>E. coli</i>, p &lt; 1</jats:p>";
        assert_eq!(text(jats), "Aim\n\n10^6 E. coli, p < 1");
    }
}
