//! Vue's single-file components.

mod template;

use super::markup::{self, Grammars, Pieces, grammars, keep_scripts};
use super::{LanguageDef, MemberRules, javascript};
use crate::syntax::Lowerer;

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "vue",
    grammar: Some(|_, source| GRAMMARS.choose(pieces(source))),
    // A template names the members of a component's options.
    members: MemberRules { has_implicit_receiver: true, ..javascript::DEFINITION.members },
    edits: markup::EDITS,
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
