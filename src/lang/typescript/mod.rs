//! TypeScript, with and without JSX.

mod editing;
mod exports;
mod facts;
mod outline;
pub mod repairs;
mod resolution;
mod review;
mod served;
mod testing;

use super::definition::{ChangeRules, FileRules, ends_with_line};
use super::{LanguageDef, MemberRules};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Kind, Traits, is_word_character, occurrences};
use crate::syntax::{
    FactFinder, Grammar, Header, Lexicon, Outliner, Parsing, Spelling, decorator_length, embedded, escaped_length,
    is_starred_doc,
};
pub use facts::LOWERER;
pub use outline::RULES as OUTLINE;
use repairs::{AMPERSANDS, KEYWORDS_AS_NAMES, MODULES, TYPES};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "typescript",
    family: Some("ecmascript"),
    // `<T>x` is a cast in one and an element in the other.
    grammar: Some(|path, _| if path.to_ascii_lowercase().ends_with(".tsx") { &TSX } else { &GRAMMAR }),
    spelling: SPELLING,
    resolution: resolution::RULES,
    // MPEG transport streams have these too.
    files: FileRules { folder_stems: &["index"], binary_extensions: &[".ts", ".mts"], ..FileRules::PLAIN },
    members: MemberRules {
        constructor_names: &["constructor"],
        inherits_constructors: true,
        has_type_literals: true,
        is_structural: |owner| owner.kind == Kind::Interface,
        ..MemberRules::PLAIN
    },
    changes: ChangeRules {
        ends_statement: ends_with_line,
        is_in_shared_namespace: |kind| matches!(kind, Kind::Function | Kind::Class | Kind::Variable),
        shows_inferred_type: Some(shows_inferred_type),
        ..ChangeRules::PLAIN
    },
    served: served::RULES,
    edits: editing::RULES,
    review: review::RULES,
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon {
        own_literal: |_, rest| rest.starts_with('`').then(|| escaped_length(rest, true)),
        ..Lexicon::PLAIN
    },
    is_doc: is_starred_doc,
    preamble,
    descriptors,
    ..Spelling::PLAIN
};

pub const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "template_string", "template_literal_type", "regex", "jsx_text"],
        holes: &["template_substitution", "template_type"],
        item_starts: &["export ", "function ", "async ", "class ", "interface ", "type ", "const ", "enum ", "/**"],
        prepare: repairs::join_modifiers,
        repairs: &[MODULES, TYPES, KEYWORDS_AS_NAMES],
        ..Parsing::new("typescript", embedded!(tree_sitter_typescript::LANGUAGE_TYPESCRIPT), &SPELLING)
    },
    outline: Outliner::Walk(OUTLINE),
    facts: FactFinder::Walk(LOWERER),
};

pub const TSX: Grammar = Grammar {
    parsing: Parsing {
        name: "tsx",
        language: embedded!(tree_sitter_typescript::LANGUAGE_TSX),
        repairs: &[AMPERSANDS, MODULES, TYPES, KEYWORDS_AS_NAMES],
        ..GRAMMAR.parsing
    },

    ..GRAMMAR
};

fn preamble(tokens: &[&str]) -> usize {
    match tokens {
        ["export", "default", _, ..] => 2,
        ["export", next, ..] if next.starts_with(is_word_character) => 1,
        _ => decorator_length(tokens),
    }
}

fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let side = header.draft.traits.contains(Traits::STATIC).then(|| Descriptor::new("static", Suffix::TypeParameter));
    side.into_iter().chain([header.descriptor()]).collect()
}

fn shows_inferred_type(hover: &str, header: &str) -> bool {
    let is_cut =
        hover.split("...").skip(1).any(|rest| !rest.starts_with(|next| is_word_character(next) || next == '['));
    let is_vague = occurrences(hover, "any").count() > occurrences(header, "any").count()
        || ["(Anonymous", "typeof "].iter().any(|word| hover.contains(word));
    hover.contains(':') && !is_cut && !is_vague
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hover_that_is_cut_or_vague_shows_no_type() {
        let shows =
            |result: &str| super::shows_inferred_type(&format!("function f(a: any): {result}"), "function f(a: any)");
        assert_eq!(
            ["(...args: []) => Box", "any[]", "{ a: 1; ... 9 more ...; z: 1 }"].map(shows),
            [true, false, false]
        );
    }
}
