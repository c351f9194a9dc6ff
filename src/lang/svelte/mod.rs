//! Svelte's components.

mod template;

use super::editing::{EditRules, Pun};
use super::markup::{self, Grammars, Pieces, grammars, keep_scripts};
use super::{LanguageDef, javascript};
use crate::model::Span;
use crate::syntax::Lowerer;

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "svelte",
    grammar: Some(|_, source| GRAMMARS.choose(pieces(source))),
    edits: EditRules { pun_at, ..markup::EDITS },
    ..javascript::DEFINITION
};

static GRAMMARS: Grammars = grammars!(
    "svelte",
    |source, bytes| keep_scripts(pieces(source), bytes),
    Lowerer {
        // Reading a store gives it another name.
        body_declares: |body| body.contains('$') || (typescript::LOWERER.body_declares)(body),
        finish: |l| template::lower(l, pieces(l.source)),
        ..typescript::LOWERER
    }
);

fn pieces(source: &str) -> Pieces<'_> {
    Pieces::new(source, "{")
}

/// `{title}` and `bind:value`
fn pun_at(source: &str, word: Span) -> Option<Pun> {
    let whole = markup::lone_attribute(pieces(source), word)?;
    let span = match (&source[whole.start()..word.start()], &source[word.end()..whole.end()]) {
        ("{", "}") => whole,
        ("bind:" | "class:" | "style:" | "let:", "") => word,
        _ => return None,
    };
    Some(Pun { span, marks: ["={", "}"] })
}
