//! Plain data: texts, spans, keys and outlines. Nothing here does IO.

mod draft;
mod error;
mod facts;
mod guard;
pub mod key;
mod kind;
mod outline;
mod span;
mod text;
mod token;
mod words;

pub use draft::{Draft, Drafts, Spelled};
pub use error::{Error, ErrorCode, Result};
pub use facts::{
    Binding, CallSite, Export, ExportedAs, FileFacts, Import, ImportKind, LexicalScope, Role, ScopeKind, Use,
};
pub use guard::guarded;
pub use kind::Kind;
pub use outline::{Declaration, Obstacle, Outline, Traits};
pub use span::Span;
pub use text::{Charset, Encoding, Form, Position, SourceSpan, Text, without_lone_returns};
pub use token::{Token, TokenKind, closer, fingerprint, fnv1a, nesting, split_outside_brackets, tokens_within};
pub use words::{base_name, is_word_character, occurrences, word_at, words_of};
