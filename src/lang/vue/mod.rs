//! Vue's single-file components.

mod template;

use super::editing::{EditRules, Pun};
use super::markup::{self, Grammars, Pieces, grammars, keep_scripts};
use super::{LanguageDef, MemberRules, javascript};
use crate::model::Span;
use crate::syntax::Lowerer;

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "vue",
    grammar: Some(|_, source| GRAMMARS.choose(pieces(source))),
    // A template names the members of a component's options.
    members: MemberRules { has_implicit_receiver: true, ..javascript::DEFINITION.members },
    edits: EditRules { pun_at, ..markup::EDITS },
    ..javascript::DEFINITION
};

static GRAMMARS: Grammars = grammars!(
    "vue",
    |source, bytes| keep_scripts(pieces(source), bytes),
    Lowerer { finish: |l| template::lower(l, pieces(l.source)), ..typescript::LOWERER }
);

fn pieces(source: &str) -> Pieces<'_> {
    Pieces::new(source, "{{")
}

/// `:title`
fn pun_at(source: &str, word: Span) -> Option<Pun> {
    let is_pun =
        source[..word.start()].ends_with(':') && markup::lone_attribute(pieces(source), word)?.end() == word.end();
    is_pun.then_some(Pun { span: word, marks: ["=\"", "\""] })
}
