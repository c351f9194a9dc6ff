//! What is left out of a listing or an index.

/// Why a path is not indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    pub reason: String,
    pub may_hide: Hidden,
    pub is_folder: bool,
}

/// What a skipped path may hold that belongs to the workspace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hidden {
    Nothing,
    Text,
    Code,
}

impl Skip {
    pub const WORKTREE: &str = "another worktree";
}
