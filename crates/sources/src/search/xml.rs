//! A reply in XML as a small tree. Names lose their prefixes, and only XML's own entities are expanded.

use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const MAX_DEPTH: usize = 100;

#[derive(Debug, Default)]
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    content: Vec<Node>,
}

#[derive(Debug)]
enum Node {
    Element(Element),
    Text(String),
}

/// The root element, or why there is none.
pub(super) fn parse(bytes: &[u8]) -> Result<Element, String> {
    let text = String::from_utf8_lossy(bytes);
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let node = match reader.read_event().map_err(|error| error.to_string())? {
            Event::Start(_) if open.len() == MAX_DEPTH => return Err(format!("it nests deeper than {MAX_DEPTH}")),
            Event::Start(tag) => {
                open.push(Element::new(&tag));
                continue;
            }
            Event::End(_) => match open.pop() {
                Some(element) if !open.is_empty() => Node::Element(element),
                root => return root.ok_or_else(|| "it is not XML".to_owned()),
            },
            Event::Text(text) => Node::Text(text.xml10_content().into()),
            Event::CData(text) => Node::Text(text.xml10_content().into()),
            Event::GeneralRef(entity) => Node::Text(match entity.resolve_char_ref() {
                Ok(Some(character)) => character.into(),
                _ => resolve_predefined_entity(&entity).map_or_else(|| format!("&{};", &*entity), str::to_owned),
            }),
            Event::Eof => return Err("it is not a whole XML document".to_owned()),
            _ => continue,
        };
        if let Some(parent) = open.last_mut() {
            parent.content.push(node);
        }
    }
}

impl Element {
    fn new(tag: &BytesStart<'_>) -> Self {
        let mut attributes = tag.attributes();
        // Looking for repeated names takes time that grows with the square of their number.
        let attributes = attributes.with_checks(false).map_while(Result::ok).filter_map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).ok()?;
            Some((attribute.key.local_name().into_inner().to_owned(), value.into_owned()))
        });
        Self { name: tag.local_name().into_inner().to_owned(), attributes: attributes.collect(), content: Vec::new() }
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub(super) fn children(&self) -> impl Iterator<Item = &Self> {
        self.content.iter().filter_map(|node| if let Node::Element(element) = node { Some(element) } else { None })
    }

    /// The elements at exactly this path below it, such as `Journal/Title`.
    pub(super) fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |parents, name| {
            parents.into_iter().flat_map(Self::children).filter(|child| child.name == name).collect()
        })
    }

    pub(super) fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    /// The text of the first element at `path`, unless it is blank.
    pub(super) fn text_at(&self, path: &str) -> Option<String> {
        Some(self.first(path)?.text().trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// All the text within it. An abstract can be evidence, so an exponent is marked: 10⁶ must not become 106.
    pub(super) fn text(&self) -> String {
        let pieces = self.content.iter().enumerate().map(|(place, node)| match node {
            Node::Text(text) => text.clone(),
            Node::Element(inner) if inner.name == "sup" || self.is_exponent(place) => format!("^{}", inner.text()),
            Node::Element(inner) => inner.text(),
        });
        pieces.collect()
    }

    /// In MathML, it is the last child of a superscript.
    fn is_exponent(&self, place: usize) -> bool {
        matches!(&*self.name, "msup" | "msubsup")
            && !self.content[place + 1..].iter().any(|node| matches!(node, Node::Element(_)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn mixed_content_is_read_whole() {
        let xml = "<a><x:b k='1 &amp; 2'>10<sup>6</sup> &lt;<i>&#x3b2;</i><![CDATA[<]]>&own; \
                   <m:msup> <m:mn>2</m:mn> <m:mn>8</m:mn></m:msup></x:b><c><b/></c></a>";
        let root = parse(xml.as_bytes()).unwrap();
        let [inner] = root.all("b")[..] else { panic!("a path matches only at its own depth") };
        assert_eq!((inner.attribute("k"), &*inner.text()), (Some("1 & 2"), "10^6 <β<&own;  2 ^8"));
    }

    #[test]
    fn a_cut_or_bottomless_document_is_refused() {
        assert!(parse(b"<feed><entry></entry>").is_err());
        assert!(parse("<a>".repeat(100_000).as_bytes()).unwrap_err().contains("deeper than 100"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn escaped_text_comes_back_as_it_was(text in "([<>&'\"; #]|\\PC){0,40}") {
            let escaped = quick_xml::escape::escape(&text);
            prop_assert_eq!(parse(format!("<a>{escaped}</a>").as_bytes()).unwrap().text(), text.clone());
        }
    }
}
