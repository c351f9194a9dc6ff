//! Each protocol turned into calls, and the replies turned back.

mod bridge;
pub mod cli;
mod default_root;
mod lsp;
mod mcp;
