//! Curated items: documents, collections and runs, each with a role and a note, in an order.

use researchx_core::{Error, Result};
use researchx_store::{Record, missing, new_id};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bounds::{at_most, line, prose};
use crate::links::{Link, Target};

pub const MOST_ITEMS: usize = 500;
pub const LONGEST_NOTE: usize = 2_000;
const USUAL_ROLE: &str = "source";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Items {
    /// An item's position is its place here, from 0.
    pub items: Vec<Item>,
}

impl Record for Items {
    const KIND: &'static str = "items";
    const NAME: &'static str = "list of items";
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    pub id: String,
    #[serde(flatten)]
    pub link: Link,
    /// Any label, such as `source`, `background` or `counterpoint`.
    pub role: String,
    pub note: String,
}

impl Item {
    pub fn of(link: Link) -> Self {
        Self { id: new_id(), link, role: USUAL_ROLE.into(), note: String::new() }
    }

    fn check_nothing_is_replaced(&self, role: Option<&str>, note: Option<&str>) -> Result<()> {
        let replaces = |old: &str, unset: &str, new: Option<&str>| old != unset && new.is_some_and(|new| new != old);
        if replaces(&self.role, USUAL_ROLE, role) || replaces(&self.note, "", note) {
            let message = format!("“{}” is an item already, with another role or note", self.link.title);
            return Err(Error::conflict(message, format!("Edit that item, whose id is {}.", self.id)));
        }
        Ok(())
    }

    fn describe(&mut self, role: Option<String>, note: Option<String>) -> Result<()> {
        self.role = line("role", role.as_ref().unwrap_or(&self.role), 40)?;
        self.note = note.unwrap_or(self.note.clone());
        prose("note", &self.note, LONGEST_NOTE)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemChange {
    pub item: String,
    pub role: Option<String>,
    pub note: Option<String>,
    pub position: Option<u32>,
}

/// A link to add, with the role, note and position that were asked for.
pub type Addition = (Link, Option<String>, Option<String>, Option<u32>);

impl Items {
    /// Adds a paragraph to the note of the item that points at `target` in this workspace, unless the note has it.
    pub fn add_to_note(&mut self, target: &Target, text: &str) -> Result<()> {
        let item = self.items.iter_mut().find(|item| item.link.home.is_none() && item.link.target == *target);
        let (Some(item), text) = (item, text.trim()) else { return Ok(()) };
        if text.is_empty() || format!("\n\n{}\n\n", item.note).contains(&format!("\n\n{text}\n\n")) {
            return Ok(());
        }
        let note = if item.note.is_empty() { text.to_owned() } else { format!("{}\n\n{text}", item.note) };
        prose("note, with what it said before,", &note, LONGEST_NOTE)?;
        item.note = note;
        Ok(())
    }

    /// Removes, adds and changes items, in that order.
    pub fn edit(&mut self, remove: &[String], added: Vec<Addition>, change: Vec<ItemChange>) -> Result<()> {
        let items = &mut self.items;
        let place_of =
            |items: &[Item], id: &str| items.iter().position(|item| item.id == id).ok_or_else(|| missing("item", id));
        for id in remove {
            items.remove(place_of(items, id)?);
        }
        let mut changes = Vec::new();
        for (link, role, note, position) in added {
            let place = items.iter().position(|item| item.link.is_same(&link)).unwrap_or_else(|| {
                items.push(Item::of(link.clone()));
                items.len() - 1
            });
            items[place].check_nothing_is_replaced(role.as_deref(), note.as_deref())?;
            items[place].link = link;
            changes.push(ItemChange { item: items[place].id.clone(), role, note, position });
        }
        for ItemChange { item, role, note, position } in changes.into_iter().chain(change) {
            let place = place_of(items, &item)?;
            let mut item = items.remove(place);
            item.describe(role, note)?;
            let position = position.map_or(place, |position| position as usize);
            if position > items.len() {
                return Err(Error::invalid(
                    format!("there is no position {position}"),
                    format!("Give 0 to {}.", items.len()),
                ));
            }
            items.insert(position, item);
        }
        at_most("items", items.len(), MOST_ITEMS)
    }
}
