//! What a member of a workspace may do.

use crate::named_enum;

named_enum! {
    /// From least to most: each role may do all that those before it may.
    pub enum Role {
        Viewer = "viewer",
        Editor = "editor",
        Owner = "owner",
    }
}
