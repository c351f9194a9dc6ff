//! Plain data: texts, spans, keys and outlines. Nothing here does IO.

mod comments;
mod dialect;
mod draft;
mod error;
mod guard;
mod identity;
pub mod key;
mod kind;
pub mod lexer;
mod outline;
mod signature;
mod span;
mod text;

pub use comments::{doc_comment, trailing_comment};
pub use dialect::{Dialect, LineComment};
pub use draft::{Draft, Drafts};
pub use error::{Error, ErrorCode, Result};
pub use guard::guarded;
pub use identity::{base_name, fingerprint};
pub use kind::Kind;
pub use outline::{Declaration, Obstacle, Outline, Traits};
pub use signature::{one_line, one_line_with_preamble};
pub use span::Span;
pub use text::{Charset, Encoding, Form, Position, SourceSpan, Text, without_lone_returns};
