//! What breaks a user of a PHP declaration.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, pieces};
use crate::model::{Kind, words_of};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "protected", "|public"],
        modifiers: "static final abstract readonly",
        introducers: "function class interface trait enum const case",
        clauses: &["extends", "implements"],
        parameters: Some(|list, _| {
            let read = |tokens| {
                let mut one = Parameter::type_first(tokens, |word| !word.starts_with('$')).nameable();
                one.stated.retain(|word| !matches!(*word, "public" | "protected" | "private" | "readonly"));
                let is_plain =
                    !one.stated.is_empty() && !one.stated.iter().any(|word| matches!(*word, "?" | "|" | "mixed"));
                if is_plain && tokens.last().is_some_and(|last| last.eq_ignore_ascii_case("null")) {
                    one.stated.insert(0, "?");
                }
                one
            };
            pieces(list, ",").into_iter().map(read).collect()
        }),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["int float string bool", "array", "null"],
        top_types: "mixed",
        has_unions: true,
        modifiers: &[("final abstract readonly", Yes, No), ("static", Maybe, Yes)],
        extra_arguments: Maybe,
        new_variant: No,
        is_overridable: |member| {
            let is_open = member
                .declaration
                .parent()
                .is_some_and(|owner| words_of(owner.signature()).all(|word| word != "final"));
            let is_method = member.declaration.kind == Kind::Method && member.declaration.name() != "__construct";
            is_open && is_method && member.visibility > 0 && !member.has("final")
        },
        ..BreakRules::PLAIN
    },
    ..ReviewRules::PLAIN
};
