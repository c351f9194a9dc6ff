//! Plain data: texts, spans, keys, outlines and facts. Nothing here does IO.

mod draft;
mod error;
mod excerpt;
mod facts;
mod guard;
mod ids;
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
pub use excerpt::{Excerpt, line_around, shortened};
pub use facts::{
    Binding, BindingTraits, CONSTRUCTOR, DEFAULT_EXPORT, FileFacts, Glob, LexicalScope, Role, ScopeKind, Space, Use,
    UseForm, WHOLE_EXPORT,
};
pub use guard::{guarded, with_stack};
pub use ids::{BindingId, FunctionId, ScopeId, ShapeId, TermId, UseId, Word};
pub use kind::Kind;
pub use outline::{Declaration, Obstacle, Outline, Traits};
pub use span::Span;
pub use terms::{Argument, Call, Function, Narrowing, Parameter, Shape, ShapeTraits, Takes, Term};
pub use text::{Charset, Encoding, Form, LineEnds, Position, SourceSpan, Text, without_lone_returns};
pub use token::{
    Token, TokenKind, closer, fingerprint, fnv1a, nesting, outermost, split_outside_brackets, tokens_within,
};
pub use words::{base_name, is_among, is_word_character, occurrences, without_backticks, word_at, words_of};
