//! Lua.

mod editing;
mod repairs;
mod review;

use super::LanguageDef;
use super::definition::FileRules;
use super::resolution::{Files, Located, ResolutionRules, nearest_named};
use crate::syntax::{FactFinder, Grammar, Lexicon, Outliner, Parsing, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "lua",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    files: FileRules { folder_stems: &["init"], ..FileRules::PLAIN },
    resolution: ResolutionRules { locate, is_dynamic: true, ..ResolutionRules::PLAIN },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling { lexicon: Lexicon { line_comment: "--", ..Lexicon::PLAIN }, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        item_starts: &["function ", "local ", "M.", "return "],
        has_margin: true,
        prepare: repairs::flatten_quoted_strings,
        ..Parsing::new("lua", embedded!(tree_sitter_lua::LANGUAGE), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// The search path is set when the program runs, so a module is any file whose path ends like its name.
fn locate(files: &dyn Files, from: &str, module: &str) -> Located {
    let path = module.replace('.', "/");
    let named = |ending: &str| nearest_named(files, from, &format!("{path}{ending}"));
    named(".lua").or_else(|| named("/init.lua")).map_or(Located::Unknown, Located::File)
}
