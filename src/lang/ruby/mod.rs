//! Ruby. Any file can reopen a class, and a constant is one name in the whole program, whichever file required it.

mod editing;
mod facts;
mod outline;
mod review;

use super::definition::{ChangeRules, ends_between_operands};
use super::resolution::{Extensions, ResolutionRules};
use super::{LanguageDef, MemberRules};
use crate::model::key::Descriptor;
use crate::model::{Declaration, Kind, is_word_character};
use crate::syntax::{FactFinder, Grammar, Header, Lexicon, Outliner, Parsing, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "ruby",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules {
        names_constructors_as_types: false,
        constructor_names: &["initialize"],
        inherits_constructors: true,
        has_implicit_receiver: true,
        has_mixins: true,
        ..MemberRules::PLAIN
    },
    resolution: ResolutionRules {
        namespace_of: |one| (!one.is_local()).then(|| one.owners()),
        other_spellings,
        may_rename: |_, _| false,
        adds_to_library,
        standard: Some((STANDARD, &GRAMMAR)),
        constructor: "initialize",
        constructing_words: &["new", "super"],
        is_dynamic: true,
        has_static_side: true,
        extensions: Extensions::Reopening,
        ..ResolutionRules::PLAIN
    },
    changes: ChangeRules { ends_statement: ends_between_operands, ..ChangeRules::PLAIN },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

/// The types of literals.
const STANDARD: &str = "class String; end; class Symbol; end; class Array; end; class Hash; end; class Integer; end";

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon { line_comment: "#", ..Lexicon::PLAIN },
    preamble: |_| 0,
    descriptors,
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &[
            "string",
            "heredoc_body",
            "regex",
            "subshell",
            "delimited_symbol",
            "bare_string",
            "bare_symbol",
            "character",
        ],
        holes: &["interpolation"],
        item_starts: &["class ", "module ", "def "],
        ..Parsing::new("ruby", embedded!(tree_sitter_ruby::LANGUAGE, "ruby"), &SPELLING)
    },
    outline: Outliner::Walk(outline::RULES),
    facts: FactFinder::Walk(facts::LOWERER),
};

/// As ruby-lsp names them: `self.open` and `Shop::Till`, but `open` for `def Till.open`.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let (mut own, before_name) = (header.descriptor(), header.before_name());
    let lead = match &before_name[..] {
        _ if own.name.contains(['.', ':']) => &[][..],
        ["def", lead @ ..] if lead == ["self", "."] => lead,
        ["class", lead @ ..] | lead if lead.last() == Some(&"::") => lead,
        _ => &[],
    };
    own.name.insert_str(0, &lead.concat());
    vec![own]
}

fn adds_to_library(declaration: Declaration<'_>) -> bool {
    let is_core = |owner: &str| {
        ["Object", "Kernel", "Enumerable", "Numeric", "Comparable"].contains(&owner)
            || STANDARD.contains(&format!(" {owner};"))
    };
    declaration.kind == Kind::Method && is_core(&declaration.owners())
}

/// `a.total = 1` calls `total=`, and `super` the method that it stands in.
fn other_spellings(declaration: Declaration<'_>) -> Vec<String> {
    let assigned = declaration.name().strip_suffix('=').filter(|rest| rest.ends_with(is_word_character));
    assigned.into_iter().chain((declaration.kind == Kind::Method).then_some("super")).map(str::to_owned).collect()
}
