//! Plain data: texts, spans, keys, outlines and facts. Nothing here does IO.

mod draft;
mod error;
mod facts;
mod guard;
pub mod key;
mod kind;
mod outline;
mod span;
mod terms;
mod text;
mod token;
mod words;

pub use draft::{Draft, Drafts, Spelled};
pub use error::{Error, ErrorCode, Result};
pub use facts::{
    Binding, BindingId, BindingTraits, DEFAULT_EXPORT, FileFacts, FunctionId, Glob, LexicalScope, Role, ScopeId,
    ScopeKind, ShapeId, Space, TermId, Use, UseForm, UseId, WHOLE_EXPORT, Word,
};
pub use guard::{guarded, with_stack};
pub use kind::Kind;
pub use outline::{Declaration, Obstacle, Outline, Traits};
pub use span::Span;
pub use terms::{Argument, Call, Function, Narrowing, Parameter, Shape, ShapeTraits, Takes, Term};
pub use text::{Charset, Encoding, Form, Position, SourceSpan, Text, without_lone_returns};
pub use token::{Token, TokenKind, closer, fingerprint, fnv1a, nesting, split_outside_brackets, tokens_within};
pub use words::{base_name, is_word_character, occurrences, word_at, words_of};
