//! Files: roots and their boundary, ignore rules, decoding, unsaved buffers, watching and git. It knows no symbols.

mod decode;
mod filter;
pub mod git;
mod root;
mod scan;
mod stamp;
mod tracker;
pub mod uri;
mod watcher;

pub use decode::{decode, read_external};
pub use filter::PathFilter;
pub use root::{Root, git_top_level, parent_folder};
pub use scan::Skip;
pub use stamp::Stamp;
pub use tracker::{Change, ChangeKind, Tracker};

/// A path below a root, with `/` and no link in it.
pub type RelativePath = std::sync::Arc<str>;

/// `PATH` without the folders that depend on the working directory, and without those that are `excluded`.
pub fn program_path(excluded: impl Fn(&std::path::Path) -> bool) -> std::ffi::OsString {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let kept =
        std::env::split_paths(&path).filter(|folder| folder.is_absolute() && !excluded(&root::real_path(folder)));
    std::env::join_paths(kept).unwrap_or_default()
}
