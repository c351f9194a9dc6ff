//! Kotlin.

mod editing;
mod facts;
mod outline;
mod repairs;
mod review;

use super::definition::{ChangeRules, ends_between_operands};
use super::resolution::ResolutionRules;
use super::{LanguageDef, MemberRules, jvm};
use crate::syntax::{
    FactFinder, Grammar, Lexicon, Outliner, Parsing, Spelling, bare_parameter, decorator_length, embedded,
    is_starred_doc,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "kotlin",
    family: jvm::FAMILY,
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules { constructor_names: &["constructor"], has_implicit_receiver: true, ..MemberRules::PLAIN },
    resolution: ResolutionRules { standard: Some((jvm::STANDARD, &GRAMMAR)), ..jvm::RULES },
    changes: ChangeRules { ends_statement: ends_between_operands, ..ChangeRules::PLAIN },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon::WITH_CHARACTERS,
    is_doc: is_starred_doc,
    preamble: |tokens| match tokens {
        // With its target, as in `@get:Rule`.
        ["@", _, ":", rest @ ..] => 2 + decorator_length(&[&["@"], rest].concat()),
        _ => decorator_length(tokens),
    },
    descriptors: |header| vec![header.overload(|overload| overload.hash(bare_parameter, None))],
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string_literal", "multiline_string_literal", "character_literal"],
        holes: &["interpolation"],
        item_starts: &["fun ", "class ", "object ", "interface ", "internal ", "private ", "data ", "inline ", "/**"],
        prepare: repairs::prepare,
        repairs: repairs::ALL,
        ..Parsing::new("kotlin", embedded!(tree_sitter_kotlin_ng::LANGUAGE, "jvm"), &SPELLING)
    },
    outline: Outliner::Walk(outline::RULES),
    facts: FactFinder::Walk(facts::LOWERER),
};
