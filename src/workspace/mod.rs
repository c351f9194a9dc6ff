//! Files: roots and their boundary, listing, decoding, unsaved buffers, watching and git. It knows no symbols.

mod checkout;
mod decode;
mod filter;
pub mod git;
mod programs;
mod python_coding;
mod read;
mod root;
mod scan;
mod stamp;
mod tracker;
pub mod uri;
mod watcher;

pub use checkout::Checkout;
pub use decode::{decode, decode_as, guess};
pub use filter::PathFilter;
pub use programs::{is_off_limits, program_path};
pub use python_coding::charset_named;
pub use read::read_external;
pub use root::{Root, folders_above, git_top_level, is_version_control, joined, parent_folder};
pub use scan::{Hidden, Skip};
pub use stamp::Stamp;
pub use tracker::{Change, ChangeKind, Tracker};

/// A path below a root, with `/` and no link in it.
pub type RelativePath = std::sync::Arc<str>;
