//! The limits on what people and models type, with refusals that name them.

use researchx_core::text::one_line;
use researchx_core::{Error, Result};

pub(crate) const LONGEST_TITLE: usize = 300;

/// `text` on one line. It may not be blank.
pub(crate) fn line(what: &str, text: &str, most_chars: usize) -> Result<String> {
    let text = one_line(text);
    if text.is_empty() {
        return Err(Error::invalid(format!("the {what} is empty"), "Give it some words."));
    }
    prose(what, &text, most_chars).map(|()| text)
}

pub(crate) fn prose(what: &str, text: &str, most_chars: usize) -> Result<()> {
    if text.chars().count() > most_chars {
        return Err(Error::limit(format!("the {what} is over the limit of {most_chars} characters"), "Shorten it."));
    }
    Ok(())
}

pub(crate) fn at_most(what: &str, count: usize, most: usize) -> Result<()> {
    if count > most {
        return Err(Error::limit(format!("that is over the limit of {most} {what}"), "Use fewer."));
    }
    Ok(())
}

/// Puts `new`, if there is one, in `field`, and leaves the old value in its place. An edit so becomes its own inverse.
pub(crate) fn exchange<T>(new: &mut Option<T>, field: &mut T) {
    new.iter_mut().for_each(|new| std::mem::swap(new, field));
}
