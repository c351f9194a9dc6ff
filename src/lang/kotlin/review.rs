//! What breaks a user of a Kotlin declaration.

use crate::lang::jvm;
use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, Finding, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::Kind;
use crate::syntax::length_past_brackets;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "internal", "protected", "|public"],
        modifiers: "open final abstract sealed override suspend inline tailrec operator infix data const lateinit var val \
            actual expect external",
        introducers: "fun class interface object enum typealias companion",
        clauses: &["where"],
        has_primary_constructors: true,
        parameters: Some(|list, _| pieces(list, ",").into_iter().map(parameter).collect()),
        amend: |signature| {
            if inherits_defaults(signature) {
                signature.allow_for_inherited_defaults();
            }
        },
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
        change,
        ..BreakRules::PLAIN
    },
    tests: jvm::testing::RULES,
    ..ReviewRules::PLAIN
};

fn parameter<'a>(mut tokens: &[&'a str]) -> Parameter<'a> {
    // As in `@get:JvmName("a")`.
    while let ["@", _, rest @ ..] = tokens {
        tokens = if let [":", _, rest @ ..] = rest { rest } else { rest };
        tokens = &tokens[if tokens.first() == Some(&"(") { length_past_brackets(tokens, 0) } else { 0 }..];
    }
    Parameter::name_first(tokens).nameable().taking_the_rest_if(tokens.contains(&"vararg"))
}

fn inherits_defaults(signature: &Signature<'_>) -> bool {
    signature.has("override") || signature.has("actual")
}

fn change<'a>(old: &mut Signature<'a>, new: &mut Signature<'a>) -> Vec<Finding> {
    let Some((was, is)) = old.parameters.as_ref().zip(new.parameters.as_ref()) else { return Vec::new() };
    let has_default = |one: &Parameter<'_>| !one.default.is_empty();
    let may_require_more =
        is.len() > was.len() || was.iter().zip(is).any(|(was, is)| has_default(was) && !has_default(is));
    let loses_lambda = is.len() > was.len() && was.last().is_some_and(|last| last.stated.contains(&"->"));
    let findings = [
        loses_lambda.then(|| Yes.because("a trailing lambda now goes to another parameter")),
        (inherits_defaults(new) && may_require_more).then(|| Maybe.because("its defaults are declared elsewhere")),
    ];
    findings.into_iter().flatten().collect()
}
