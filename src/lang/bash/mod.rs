//! Bash, and the scripts of the shells that it can read.

mod editing;
mod review;

use super::LanguageDef;
use super::resolution::{Files, Located, ResolutionRules, beside, nearest_named};
use crate::syntax::{FactFinder, Grammar, Lexicon, Mask, Outliner, Parsing, Repair, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "bash",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,

    resolution: ResolutionRules { locate, may_rename: |_, _| false, is_dynamic: true, ..ResolutionRules::PLAIN },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling =
    Spelling { lexicon: Lexicon { line_comment: "#", ..Lexicon::PLAIN }, preamble: |_| 0, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "raw_string", "ansi_c_string", "heredoc_body"],
        holes: &["simple_expansion", "expansion", "command_substitution", "arithmetic_expansion"],
        prepare: |source, bytes| QUOTED_HANDLER.apply(source, bytes),
        repairs: &[Repair::masking(IN_EXPANSIONS)],
        ..Parsing::new("bash", embedded!(tree_sitter_bash::LANGUAGE, "bash"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// Only between double quotes is the name in `trap 'cleanup' EXIT` a node.
const QUOTED_HANDLER: Mask = Mask { pattern: r"\btrap +(')[\w:-]+(')", filler: b'"' };

/// The grammar rejects `${a:$start}` and `${a:+;}`.
const IN_EXPANSIONS: &[Mask] = &[Mask::blank(r"\$\{\w+(?:\[[@*]\])?:(\$)\w"), Mask::as_name(r"\$\{\w+:?[-+=](;)")];

/// A script is sourced by a path that starts with a variable or a command, so only its end says which it is.
fn locate(files: &dyn Files, from: &str, path: &str) -> Located {
    let is_plain = |step: &&str| !step.contains(['$', '}', ')', '`', '"', '~']) && !matches!(*step, "." | ".." | "");
    let mut steps: Vec<&str> = path.rsplit('/').take_while(is_plain).collect();
    steps.reverse();
    beside(files, from, path)
        .or_else(|| nearest_named(files, from, &steps.join("/")))
        .map_or(Located::Unknown, Located::File)
}
