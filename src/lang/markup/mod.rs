//! What Vue and Svelte share: files of markup that hold scripts.

mod expressions;
mod pieces;

use super::EditRules;
use crate::model::{Drafts, Kind, Span, Traits, fingerprint};
use crate::syntax::{Grammar, compiled, fill};

pub use expressions::{alias, bind_pattern, component, expression, pass_props};
pub use pieces::{Attribute, Piece, Pieces, Tag, past_braces};

/// The grammars for scripts in JavaScript, TypeScript and TSX.
pub struct Grammars(pub [Grammar; 3]);

impl Grammars {
    pub fn choose(&'static self, pieces: Pieces<'_>) -> &'static Grammar {
        let source = pieces.source;
        let rank = |(tag, _): (Tag, Span)| match tag.value_of("lang", source) {
            Some("ts" | "typescript") => 1,
            Some("tsx") => 2,
            _ => 0,
        };
        &self.0[scripts(pieces).map(rank).max().unwrap_or_default()]
    }
}

/// A language's [`Grammars`], from how its files are read and lowered.
macro_rules! grammars {
    ($name:literal, $prepare:expr, $lowerer:expr) => {{
        use $crate::lang::{javascript, markup::Grammars, typescript};
        use $crate::syntax::{FactFinder, Grammar, Outliner, Parsing, Rules};
        const fn within(name: &'static str, script: Grammar) -> Grammar {
            Grammar {
                parsing: Parsing { name, prepare: $prepare, ..script.parsing },
                facts: FactFinder::Walk($lowerer),
                outline: Outliner::Walk(Rules {
                    complete: $crate::lang::markup::mark_interface,
                    ..typescript::OUTLINE
                }),
            }
        }
        Grammars([
            within(concat!($name, " javascript"), javascript::GRAMMAR),
            within(concat!($name, " typescript"), typescript::GRAMMAR),
            within(concat!($name, " tsx"), typescript::TSX),
        ])
    }};
}
pub(super) use grammars;

fn scripts(pieces: Pieces<'_>) -> impl Iterator<Item = (Tag, Span)> {
    let source = pieces.source;
    let is_code =
        move |tag: &Tag| tag.value_of("type", source).is_none_or(|own| own.ends_with("script") || own == "module");
    pieces.filter_map(move |piece| match piece {
        Piece::Raw(tag, content) if tag.name.of(source) == "script" && is_code(&tag) => Some((tag, content)),
        _ => None,
    })
}

/// The compiler reads a component's props and events from these values, so they are no mere bodies.
pub fn mark_interface(source: &str, drafts: &mut Drafts) {
    let declares =
        compiled(r"\bdefine(?:Props|Emits|Model|Slots|Expose)\b|\$props\(|\b(?:props|emits)\s*:|\Aexport let\b");
    for draft in drafts.declarations.iter_mut().filter(|draft| draft.kind == Kind::Variable) {
        let statement = draft.statement.unwrap_or(draft.span).of(source);
        if declares.is_match(statement) {
            draft.traits |= Traits::EXPANDED;
            draft.shared_value ^= if draft.statement.is_some() { fingerprint(statement.split_whitespace()) } else { 0 };
        }
    }
}

/// The attribute with no value that `word` stands in.
pub fn lone_attribute(pieces: Pieces<'_>, word: Span) -> Option<Span> {
    let tags = pieces.filter_map(|piece| if let Piece::Start(tag) = piece { Some(tag) } else { None });
    let around = tags.take_while(|tag| tag.name.start() < word.start()).last()?;
    around.attributes.iter().find(|one| one.value.is_none() && one.name.contains(word)).map(|one| one.name)
}

pub const EDITS: EditRules = EditRules {
    code_opener: "<script",
    code_end: |source| source.rfind("</script"),
    ..super::javascript::DEFINITION.edits
};

/// The parser is shown the scripts where they stand, and white space around them.
pub fn keep_scripts(pieces: Pieces<'_>, bytes: &mut [u8]) {
    (super::typescript::GRAMMAR.parsing.prepare)(pieces.source, bytes);
    let mut start = 0;
    for (_, script) in scripts(pieces) {
        fill(bytes, Span::new(start, script.start()), b' ');
        // Two scripts may stand on one line.
        bytes[script.start() - 1] = b'\n';
        start = script.end();
    }
    fill(bytes, Span::new(start, bytes.len()), b' ');
}
