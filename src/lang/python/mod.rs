//! Python.

mod coding;
mod editing;
mod facts;
mod faults;
mod inert;
mod lines;
mod outline;
mod repairs;
mod resolution;
mod review;
mod served;
mod skim;
mod testing;

use super::definition::{ChangeRules, FileRules};
use super::{LanguageDef, MemberRules};
use crate::model::{Declaration, is_word_character, words_of};
use crate::syntax::{FactFinder, Grammar, Lexicon, Outliner, Parsing, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "python",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    resolution: resolution::RULES,
    files: FileRules {
        folder_stems: &["__init__"],
        source_folder: "src/",
        stated_encoding: coding::of,
        ..FileRules::PLAIN
    },
    members: MemberRules {
        constructor_names: &["__init__", "__new__"],
        inherits_constructors: true,
        has_mixins: true,
        is_structural: is_protocol,
        is_accessor: |lead| words_of(lead).any(|word| matches!(word, "property" | "cached_property" | "setter")),
        ..MemberRules::PLAIN
    },
    changes: ChangeRules {
        opens_tuple,
        is_in_shared_namespace: |_| true,
        binding_statements: Some(&[
            "if", "elif", "else", "try", "except", "finally", "for", "while", "with", "match", "case", "del", "import",
            "from",
        ]),
        ..ChangeRules::PLAIN
    },
    served: served::RULES,
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling =
    Spelling { lexicon: Lexicon { line_comment: "#", ..Lexicon::PLAIN }, has_indented_blocks: true, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "format_specifier"],
        holes: &["interpolation", "format_expression"],
        item_starts: &["def ", "async def ", "class ", "@"],
        has_margin: true,
        prepare: repairs::join_comments,
        repairs: repairs::REPAIRS,
        hollow: skim::hollow,
        ..Parsing::new("python", embedded!(tree_sitter_python::LANGUAGE), &SPELLING)
    },
    outline: Outliner::Walk(outline::RULES),
    facts: FactFinder::Walk(facts::LOWERER),
};

/// `(a,)` and `x[a,]`, but not `f(a,)` or `[a,]`.
fn opens_tuple(bracket: &str, [_, before]: [&str; 2]) -> bool {
    const KEYWORDS: [&str; 17] = [
        "return", "yield", "in", "not", "and", "or", "is", "if", "else", "for", "match", "case", "assert", "await",
        "from", "elif", "while",
    ];
    let follows_operand =
        matches!(before, ")" | "]") || (before.ends_with(is_word_character) && !KEYWORDS.contains(&before));
    bracket == if follows_operand { "[" } else { "(" }
}

fn is_protocol(class: Declaration<'_>) -> bool {
    class.bases().any(|base| base.contains("Protocol"))
}
