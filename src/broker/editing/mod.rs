//! Takes an edit from a request to the disk: plans it under the lock, has it written, and says what it changed.

mod guards;
mod members;
mod plan;
mod renaming;
mod writing;

pub use guards::Guards;
pub use members::{append, delete, insert, replace};
pub use plan::{EditedFile, Plan};
pub use renaming::{Subject, Unsettled, rename};
pub use writing::{Edited, carry_out};
