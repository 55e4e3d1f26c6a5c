//! The one way in which text enters HTML, DOCX and PPTX.

use crate::typeset::script::printable;

/// `raw` as character data, or as the value of an attribute in double quotes.
pub(crate) fn escaped(raw: &str) -> String {
    escaped_exactly(&printable(raw))
}

/// As [`escaped`], for text that is printable already and whose spaces must all stay.
pub(crate) fn escaped_exactly(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
