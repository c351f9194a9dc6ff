//! Go.

mod editing;
mod facts;
mod outline;
mod repairs;
mod resolution;
mod review;
mod served;

use super::definition::{ChangeRules, FileRules, ends_with_line};
use super::{KeyScope, LanguageDef, MemberRules, Subtyping};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Kind, Text, is_word_character};
use crate::syntax::{
    FactFinder, Grammar, Header, Lexicon, Outliner, Parsing, Repair, Spelling, bracketed, embedded, length_through,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "go",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    resolution: resolution::RULES,
    files: FileRules { key_scope: KeyScope::Package, folder_stems: &[], build_constraints, ..FileRules::PLAIN },
    members: MemberRules { subtyping: Subtyping::ByMethods, ..MemberRules::PLAIN },
    changes: ChangeRules {
        ends_statement: ends_with_line,
        is_in_shared_namespace: |_| true,
        shows_inferred_type: Some(|hover, _| {
            (hover.starts_with("var ") || hover.contains(':')) && !hover.contains("invalid type")
        }),
        ..ChangeRules::PLAIN
    },
    served: served::RULES,
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon {
        own_literal: |_, rest| rest.starts_with('`').then(|| length_through(rest, 1, "`")),
        ..Lexicon::WITH_CHARACTERS
    },
    descriptors,
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["interpreted_string_literal", "raw_string_literal", "rune_literal"],
        item_starts: &["func ", "type ", "var ", "const "],
        has_margin: true,
        repairs: &[Repair::rewriting(repairs::call_new_and_make_with_values)],
        tolerates: repairs::is_group_closed_on_its_last_line,
        ..Parsing::new("go", embedded!(tree_sitter_go::LANGUAGE), &SPELLING)
    },
    outline: Outliner::Walk(outline::RULES),
    facts: FactFinder::Walk(facts::LOWERER),
};

fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let owner = (header.draft.kind == Kind::Method).then(|| receiver(&header.before_name())).flatten();
    owner.into_iter().chain([header.descriptor()]).collect()
}

/// `T` in `func (r *T[K])`.
fn receiver(before_name: &[&str]) -> Option<Descriptor> {
    let (inside, _) = bracketed(before_name.strip_prefix(&["func"])?, "(")?;
    let without_parameters = inside.split(|token| *token == "[").next()?;
    let name = without_parameters.iter().rfind(|token| token.starts_with(is_word_character))?;
    Some(Descriptor::new(*name, Suffix::Type))
}

/// The ends of a file's name that keep it out of some builds.
const BUILD_SUFFIXES: [&str; 12] =
    ["test", "linux", "darwin", "windows", "freebsd", "plan9", "js", "wasm", "amd64", "arm64", "arm", "386"];

fn build_constraints<'a>(path: &'a str, text: &'a Text) -> Vec<&'a str> {
    let suffixes = path.trim_end_matches(".go").rsplit('_').take_while(|suffix| BUILD_SUFFIXES.contains(suffix));
    let opening = text.lines().take_while(|line| !line.starts_with("package "));
    suffixes.chain(opening.filter(|line| line.starts_with("//go:build"))).collect()
}
