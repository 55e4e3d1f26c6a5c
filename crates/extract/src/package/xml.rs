//! A part as a tree of elements, known by their local names. It is shallow enough to walk by recursion.
//!
//! Entities that a document defines for itself are never expanded.

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use researchx_core::Result;

use super::{damaged, too_large};

const MAX_DEPTH: usize = 256;
const MAX_ELEMENTS: usize = 4_000_000;

#[derive(Debug)]
pub(super) struct Element<'x> {
    tag: BytesStart<'x>,
    pub(super) children: Vec<Element<'x>>,
    /// The text that lies directly in it.
    pub(super) text: String,
}

/// The root element. That of an empty text has no name and no children.
pub(super) fn parse(text: &str) -> Result<Element<'_>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut current, mut parents, mut count) = (Element::new(BytesStart::new("")), Vec::new(), 0);
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if parents.len() == MAX_DEPTH => {
                return Err(too_large(&format!("nests elements deeper than the limit of {MAX_DEPTH}")));
            }
            Event::Start(_) if count == MAX_ELEMENTS => {
                return Err(too_large(&format!("has more elements than the limit of {MAX_ELEMENTS}")));
            }
            Event::Start(tag) => {
                parents.push(std::mem::replace(&mut current, Element::new(tag)));
                count += 1;
            }
            Event::End(_) => {
                let parent = parents.pop().ok_or_else(|| damaged("an element ends that never began"))?;
                let mut child = std::mem::replace(&mut current, parent);
                child.children.shrink_to_fit();
                current.children.push(child);
            }
            Event::Text(text) => current.text.push_str(&text),
            Event::CData(text) => current.text.push_str(&text),
            Event::GeneralRef(name) => match name.resolve_char_ref() {
                Ok(Some(c)) => current.text.push(c),
                _ => current.text.push_str(resolve_xml_entity(&name).unwrap_or(" ")),
            },
            Event::Eof if parents.is_empty() => return Ok(current.children.pop().unwrap_or(current)),
            Event::Eof => return Err(damaged("its XML is truncated")),
            _ => {}
        }
    }
}

impl<'x> Element<'x> {
    fn new(tag: BytesStart<'x>) -> Self {
        Self { tag, children: Vec::new(), text: String::new() }
    }

    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub(super) fn attribute(&self, name: &str) -> Option<String> {
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let found = attributes.find(|attribute| attribute.key.local_name().into_inner() == name)?;
        Some(unescape(&found.value).ok()?.into_owned())
    }

    /// The children called `name`.
    pub(super) fn all<'e>(&'e self, name: &str) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    /// The first element along a path of names such as `pPr/numPr`.
    pub(super) fn at(&self, path: &str) -> Option<&Self> {
        path.split('/').try_fold(self, |element, name| element.all(name).next())
    }

    /// The `val` attribute of the element at `path`, which is how Word states nearly everything.
    pub(super) fn value(&self, path: &str) -> Option<String> {
        self.at(path)?.attribute("val")
    }
}
