//! The canvas on which people and agents arrange the graph, and what they write on it.

use std::collections::BTreeMap;

use researchx_core::Result;
use researchx_store::Record;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bounds::{line, prose};

const LONGEST_NOTE: usize = 2_000;
const LONGEST_LABEL: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Canvas {
    /// By node. One that has no place is laid out by whoever draws it.
    pub places: BTreeMap<String, Place>,
    pub groups: Vec<Group>,
    /// The nodes to which everyone's attention is drawn.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub focus: Vec<String>,
}

impl Record for Canvas {
    const KIND: &'static str = "canvas";
}

impl Canvas {
    /// Gives the group of that name the nodes of `group`, and leaves in `group` those that it had.
    pub fn exchange_group(&mut self, group: &mut Group) {
        let place = self.groups.iter().position(|known| known.name == group.name).unwrap_or_else(|| {
            self.groups.push(Group { name: group.name.clone(), nodes: Vec::new() });
            self.groups.len() - 1
        });
        std::mem::swap(&mut self.groups[place], group);
        if self.groups[place].nodes.is_empty() {
            self.groups.remove(place);
        }
    }
}

/// In pixels, from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    pub nodes: Vec<String>,
}

/// Anyone's own words, which nothing checks.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CanvasNote {
    pub text: String,
    /// A label is a heading of one line.
    pub is_label: bool,
    /// The node that it is tied to.
    pub about: Option<String>,
    /// The last model that wrote any of it.
    pub model: Option<String>,
}

impl Record for CanvasNote {
    const KIND: &'static str = "canvas note";
    const MOST: u32 = 500;
}

impl CanvasNote {
    pub fn tidy(&mut self) -> Result<()> {
        if self.is_label {
            self.text = line("label", &self.text, LONGEST_LABEL)?;
            return Ok(());
        }
        // A note keeps its line breaks, but may no more be blank than a line may.
        line("note", &self.text, LONGEST_NOTE)?;
        self.text = self.text.trim().into();
        prose("note", &self.text, LONGEST_NOTE)
    }
}
