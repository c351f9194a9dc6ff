//! C#.

mod directives;
mod editing;
mod facts;
mod keys;
mod outline;
mod resolution;
mod review;
mod testing;

use super::definition::FileRules;
use super::served::ServedRules;
use super::{KeyScope, LanguageDef, MemberRules};
use crate::model::Kind;
use crate::syntax::{
    FactFinder, Grammar, Lexicon, Mask, Outliner, Parsing, Repair, Spelling, embedded, is_starred_or_slashed_doc,
    length_past_brackets, length_through,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "csharp",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    resolution: resolution::RULES,
    files: FileRules { key_scope: KeyScope::Project { is_manifest }, ..FileRules::PLAIN },
    members: MemberRules { name_escape: Some("@"), has_implicit_receiver: true, ..MemberRules::PLAIN },
    served: ServedRules {
        property_kind: Kind::Property,
        body: |sketch, kind, _| {
            if kind.is_callable() {
                sketch.body_after_arrow(Some(sketch.name.end))
            } else {
                sketch.body_in_braces(kind)
            }
        },
        ..ServedRules::TYPES_FIRST
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon {
        own_literal: |before, rest| {
            (before.ends_with('@') && rest.starts_with('"')).then(|| length_through(rest, 1, "\""))
        },
        ..Lexicon::WITH_CHARACTERS
    },
    is_doc: is_starred_or_slashed_doc,
    preamble: |tokens| if tokens.first() == Some(&"[") { length_past_brackets(tokens, 0) } else { 0 },
    descriptors: keys::descriptors,
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &[
            "string_literal",
            "raw_string_literal",
            "verbatim_string_literal",
            "character_literal",
            "interpolated_string_expression",
            "interpolation_format_clause",
        ],
        holes: &["interpolation"],
        unread: &["preproc_else"],
        item_starts: &["public ", "internal ", "class ", "struct ", "record ", "interface ", "enum ", "namespace "],
        // Contextual keywords, where what follows shows them to be names.
        repairs: &[Repair::masking(&[Mask::as_name(
            r"(?x) \b(async|await|partial|record|file|scoped|required|extension|union|from|select|where|group|into|join|let|on|by
            |equals|orderby|when|with|and|or|not|yield|global) \s* (?:[,;)\]}=.?]|&&|\|\||!=|:[^:])",
        )])],
        reveal: Some(directives::open_later_branches),
        ..Parsing::new("csharp", embedded!(tree_sitter_c_sharp::LANGUAGE), &SPELLING)
    },
    outline: Outliner::Walk(outline::RULES),
    facts: FactFinder::Walk(facts::LOWERER),
};

fn is_manifest(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("csproj"))
}
