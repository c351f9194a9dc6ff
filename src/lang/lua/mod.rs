//! Lua.

mod repairs;

use super::LanguageDef;
use super::definition::FileRules;
use crate::syntax::{FactFinder, Grammar, Lexicon, Outliner, Parsing, Spelling};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "lua",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    files: FileRules { folder_stems: &["init"], ..FileRules::PLAIN },
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling { lexicon: Lexicon { line_comment: "--", ..Lexicon::PLAIN }, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        item_starts: &["function ", "local ", "M.", "return "],
        has_margin: true,
        prepare: repairs::flatten_quoted_strings,
        ..Parsing::new("lua", || tree_sitter_lua::LANGUAGE.into(), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};
