//! Long lists, a page at a time. Each is in order of age, newest first, so new items never shift a later page.

use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Where a page ends. Give a list's `next` as `cursor` to get the page after it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Cursor {
    /// Microseconds since 1970.
    pub at: i64,
    pub id: String,
}

impl Cursor {
    pub fn new(at: Timestamp, id: &str) -> Self {
        Self { at: at.as_microsecond(), id: id.into() }
    }
}

impl From<Cursor> for String {
    fn from(Cursor { at, id }: Cursor) -> Self {
        format!("{at}.{id}")
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.split_once('.').and_then(|(at, id)| Some(Self { at: at.parse().ok()?, id: id.into() }));
        parts.ok_or_else(|| Error::invalid("that is not a cursor", "Give the `next` of the page before."))
    }
}

impl TryFrom<String> for Cursor {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// The page that is wanted.
#[derive(Debug, Clone)]
pub struct Paging {
    pub limit: usize,
    pub before: Cursor,
}

impl Paging {
    pub const USUAL: u32 = 100;
    pub const MOST: u32 = 1_000;

    pub fn new(limit: Option<u32>, cursor: Option<Cursor>) -> Result<Self> {
        let limit = limit.unwrap_or(Self::USUAL);
        if !(1..=Self::MOST).contains(&limit) {
            let message = format!("a page of {limit} was asked for, and the limits are 1 and {}", Self::MOST);
            return Err(Error::limit(message, "Ask for fewer, and follow `next`."));
        }
        Ok(Self { limit: limit as usize, before: cursor.unwrap_or(Cursor { at: i64::MAX, id: String::new() }) })
    }

    /// How many rows to read: one more than the page holds, to learn whether another page follows.
    pub fn rows(&self) -> i64 {
        self.limit as i64 + 1
    }

    /// The page among `items`, and where the next one starts.
    pub fn cut<T>(&self, mut items: Vec<T>, cursor: impl Fn(&T) -> Cursor) -> (Vec<T>, Option<Cursor>) {
        let has_more = items.len() > self.limit;
        items.truncate(self.limit);
        let next = items.last().filter(|_| has_more).map(cursor);
        (items, next)
    }
}
