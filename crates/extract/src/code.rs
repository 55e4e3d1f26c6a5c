//! Source code, kept line for line. Each top-level definition is a block.

use researchx_core::BlockKind;

use crate::flow::{Draft, Flow};

/// A definition that has grown past this many bytes also ends at a blank line inside it.
const BLOCK_BYTES: usize = 1200;

pub(crate) fn read(text: &str) -> Draft {
    let (mut flow, mut bytes, mut follows_blank) = (Flow::new(), 0, true);
    for line in text.lines().map(str::trim_end) {
        if follows_blank && !line.is_empty() && (bytes == 0 || bytes > BLOCK_BYTES || line == line.trim_start()) {
            flow.start(BlockKind::Code);
            bytes = 0;
        }
        flow.text(line);
        flow.line_break();
        (bytes, follows_blank) = (bytes + line.len(), line.is_empty());
    }
    Draft { pieces: flow.finish(), ..Draft::default() }
}
