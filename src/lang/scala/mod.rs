//! Scala 2 and 3.

mod editing;
mod review;

use super::resolution::{ResolutionRules, is_followed_by_as};
use super::{LanguageDef, MemberRules};
use crate::model::key::{Descriptor, IMPL, Suffix};
use crate::model::{Declaration, Kind, fnv1a, split_outside_brackets, words_of};
use crate::syntax::{
    FactFinder, Grammar, Header, Lexicon, Outliner, Parsing, Spelling, bracketed, embedded, is_starred_doc, join_tokens,
};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "scala",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules {
        has_implicit_receiver: true,
        has_mixins: true,
        // A method is called with no brackets too.
        is_accessor: |_| true,
        ..MemberRules::PLAIN
    },
    resolution: ResolutionRules {
        namespace_of,
        adds_to_library,
        call_member: Some("apply"),
        may_rename: |_, after| is_followed_by_as(after) || after.trim_start().starts_with("=>"),
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling =
    Spelling { lexicon: Lexicon::WITH_CHARACTERS, is_doc: is_starred_doc, descriptors, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "interpolated_string", "character_literal"],
        holes: &["interpolation"],
        ..Parsing::new("scala", embedded!(tree_sitter_scala::LANGUAGE, "scala"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// A package object, or a package with a body.
fn is_package(one: Declaration<'_>) -> bool {
    one.kind == Kind::Module && one.signature().starts_with("package ")
}

fn namespace_of(one: Declaration<'_>) -> Option<String> {
    let is_member = !one.is_local() && one.kind != Kind::Impl && !is_package(one) && one.ancestors().all(is_package);
    is_member.then(|| format!("{}.{}", one.outline().package, one.owners()).trim_matches('.').to_owned())
}

/// What a value of any type may have as a member, and what may be all that there is of a package.
fn adds_to_library(one: Declaration<'_>) -> bool {
    one.parent().is_some_and(|owner| {
        let mut before_parameters = words_of(owner.signature().split('(').next().unwrap_or_default());
        owner.kind == Kind::Impl
            || is_package(owner)
            || owner.name().ends_with("Ops")
            || owner.bases().any(|base| base == "AnyVal")
            || (owner.kind == Kind::Class && before_parameters.any(|word| word == "implicit"))
    })
}

fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let (mut own, after_name) = (header.descriptor(), header.after_name());
    if header.draft.kind == Kind::Impl {
        let extended = Descriptor::new(parameter_types(&after_name), Suffix::TypeParameter);
        return vec![extended, Descriptor::new(IMPL, Suffix::Meta)];
    }
    if own.name == "given" {
        let end = after_name.iter().rposition(|token| !matches!(*token, "=" | ":" | "with")).map_or(0, |last| last + 1);
        own.name = format!("given {}", join_tokens(&after_name[..end]));
    } else if own.suffix == Suffix::Method {
        let types = parameter_types(&after_name);
        if !types.is_empty() {
            own.disambiguator = format!("{:08x}", fnv1a(types.bytes()));
        }
    }
    vec![own]
}

/// With `,` between parameters, and `;` between their lists.
fn parameter_types(mut tokens: &[&str]) -> String {
    let type_of = |parameter: &[&str]| {
        let start = parameter.iter().position(|token| *token == ":").map_or(0, |colon| colon + 1);
        join_tokens(parameter[start..].split(|token| *token == "=").next().unwrap_or_default())
    };
    let mut lists = Vec::new();
    while let Some((inside, rest)) = bracketed(tokens, "(").or_else(|| bracketed(tokens, "[")) {
        if tokens[0] == "(" {
            let types: Vec<String> = split_outside_brackets(inside, ",").iter().map(|one| type_of(one)).collect();
            lists.push(types.join(","));
        }
        tokens = rest;
    }
    lists.join(";")
}
