//! PHP. A class is found by its namespace, whichever file an autoloader would read for it.

mod editing;
mod facts;
mod review;

use super::resolution::ResolutionRules;
use super::{LanguageDef, MemberRules};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Declaration, Kind};
use crate::syntax::{FactFinder, Grammar, Header, Outliner, Parsing, Spelling, embedded, is_starred_doc};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "php",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules {
        name_escape: Some("$"),
        names_constructors_as_types: false,
        constructor_names: &["__construct"],
        inherits_constructors: true,
        has_mixins: true,
        ..MemberRules::PLAIN
    },
    resolution: ResolutionRules {
        namespace_of,
        standard: Some((STANDARD, &GRAMMAR)),
        call_member: Some("__invoke"),
        constructor: "__construct",
        constructing_words: &["self", "static"],
        is_dynamic: true,
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

/// The type of what is no object.
const STANDARD: &str = "<?php class Scalar {}";

const SPELLING: Spelling = Spelling { is_doc: is_starred_doc, descriptors, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "encapsed_string", "heredoc_body", "nowdoc_body", "shell_command_expression", "text"],
        holes: &["variable_name", "member_access_expression", "member_call_expression", "subscript_expression"],
        ..Parsing::new("php", embedded!(tree_sitter_php::LANGUAGE_PHP, "php"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Walk(facts::LOWERER),
};

/// A trait is spelled as intelephense has it.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let is_trait = header.draft.kind == Kind::Interface && header.before_name().last() == Some(&"trait");
    vec![if is_trait { Descriptor::new(&header.draft.name, Suffix::Namespace) } else { header.descriptor() }]
}

/// `namespace A;` holds what follows it. A class or a function belongs to it even when a function declares it.
fn namespace_of(declaration: Declaration<'_>) -> Option<String> {
    let is_member =
        declaration.parent().is_some_and(|owner| owner.kind.is_type()) || declaration.name().starts_with('$');
    if is_member || declaration.kind == Kind::Module {
        return None;
    }
    let outline = declaration.outline();
    let latest = (0..declaration.index).rev().map(|index| outline.get(index)).find(|one| one.kind == Kind::Module);
    // `define` ignores namespaces.
    let holds_it = |namespace: &Declaration<'_>| {
        (namespace.body.is_none() || namespace.span.contains(declaration.span))
            && !declaration.signature().starts_with("define")
    };
    Some(latest.filter(holds_it).map(Declaration::qualified_name).unwrap_or_default())
}
