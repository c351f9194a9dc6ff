//! What an edit must keep to in Rust.

use crate::lang::editing::{EditRules, Exposure};
use crate::model::{Kind, outermost};

pub const RULES: EditRules = EditRules {
    keywords: "Self _ abstract as async await become box break const continue crate do dyn else enum extern false \
        final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
        struct super trait true try type typeof unsafe unsized use virtual where while yield",
    required_members: "
        .: main",
    keyword_escape: Some(["r#", ""]),
    unescapable: "Self _ crate self super",
    has_macros: true,
    patterns_match_constants: true,
    shorthand: Some(&["ref", "mut"]),
    // The grammar takes statements outside functions.
    faults: |source, tokens| {
        outermost(source, tokens).iter().map(|token| token.span).filter(|word| word.of(source) == "let").collect()
    },
    is_public,
    ..EditRules::PLAIN
};

/// The members of a trait, of its implementations and of an enum are as public as those are.
fn is_public(Exposure { declaration, lead, .. }: &Exposure<'_>) -> bool {
    let says_pub = lead.iter().position(|word| *word == "pub").is_some_and(|at| lead.get(at + 1) != Some(&"("));
    let is_for_tests = lead.windows(4).any(|tokens| tokens == ["cfg", "(", "test", ")"]);
    (says_pub && !is_for_tests)
        || lead.contains(&"macro_export")
        || declaration.kind == Kind::Impl
        || declaration.implemented().is_some()
        || declaration.parent().is_some_and(|owner| matches!(owner.kind, Kind::Interface | Kind::Enum | Kind::Variant))
}
