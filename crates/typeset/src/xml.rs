//! The one way in which text enters HTML and DOCX.

use crate::script::printable;

/// `raw` as character data, or as the value of an attribute in double quotes.
pub(crate) fn escaped(raw: &str) -> String {
    printable(raw).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
