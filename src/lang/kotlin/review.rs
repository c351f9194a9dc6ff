//! What breaks a user of a Kotlin declaration.

use crate::lang::jvm;
use crate::lang::review::Breaks::{No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, pieces};
use crate::model::Kind;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "internal", "protected", "|public"],
        modifiers: "open final abstract sealed override suspend inline tailrec operator infix data const lateinit var val \
            actual expect external",
        introducers: "fun class interface object enum typealias companion",
        clauses: &["where"],
        has_primary_constructors: true,
        parameters: Some(|list, _| {
            let read = |tokens| Parameter::name_first(tokens).nameable().taking_the_rest_if(tokens.contains(&"vararg"));
            pieces(list, ",").into_iter().map(read).collect()
        }),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["Byte Short Int Long", "Float", "Double", "Boolean", "Char", "String"],
        no_results: "Unit",
        has_unions: true,
        modifiers: &[
            ("inline tailrec lateinit val actual", No, No),
            ("open operator infix data const var", No, Yes),
            ("suspend abstract sealed", Yes, No),
        ],
        annotations: &[("Suppress Test", No, No)],
        new_variant: Yes,
        is_overridable: |member| {
            let is_in_interface = member.declaration.parent().is_some_and(|owner| owner.kind == Kind::Interface);
            is_in_interface || ["open", "abstract", "override"].iter().any(|word| member.has(word))
        },
        is_required: |member, owner| {
            let is_bodiless = member.declaration.body.is_none() && !member.declaration.kind.is_type();
            member.has("abstract") || (owner.declaration.kind == Kind::Interface && is_bodiless)
        },
        change: |old, new| {
            let ends_with_lambda =
                |all: &Vec<Parameter<'_>>| all.last().is_some_and(|last| last.stated.contains(&"->"));
            let sides = old.parameters.as_ref().zip(new.parameters.as_ref());
            let is_lost = sides.is_some_and(|(was, is)| ends_with_lambda(was) && is.len() > was.len());
            Vec::from_iter(is_lost.then(|| Yes.because("a trailing lambda now goes to another parameter")))
        },
        ..BreakRules::PLAIN
    },
    tests: jvm::testing::RULES,
    ..ReviewRules::PLAIN
};
