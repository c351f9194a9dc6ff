//! The tools that write. Each says what to plan; the rest they have in common.

pub mod delete_member;
pub mod insert_member;
mod outcome;
pub mod rename_symbol;
pub mod replace_member;
mod target;

pub use outcome::Outcome;
pub use target::Target;
