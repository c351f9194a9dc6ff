//! What breaks a user of a Dart declaration, and what a package exports.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::{Kind, Takes};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        modifiers: "static final const late abstract sealed base external factory var get set",
        introducers: "class enum mixin typedef extension",
        clauses: &["extends", "with", "implements", "on"],
        parameters: Some(parameters),
        amend: |signature| {
            // What follows the parameters starts the body.
            if signature.declaration.kind.is_callable() {
                signature.tail.clear();
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["int double num", "bool", "String"],
        top_types: "dynamic",
        has_unions: true,
        modifiers: &[
            ("late external var", No, No),
            ("final abstract sealed base", Yes, No),
            ("const", No, Yes),
            ("static get set", Yes, Yes),
        ],
        annotations: &[("override deprecated Deprecated immutable pragma protected", No, No)],
        new_variant: Yes,
        is_overridable: |member| {
            let is_constructor = member
                .declaration
                .parent()
                .is_some_and(|owner| member.declaration.signature().contains(owner.name()) && member.lead.len() != 1);
            member.declaration.kind == Kind::Method && !member.has("static") && !is_constructor
        },
        is_required: |member, owner| {
            let own = member.declaration;
            own.kind == Kind::Method
                && own.body.is_none()
                && !member.has("external")
                && !own.name().starts_with(owner.declaration.name())
                && !member.lead.contains(&".")
        },
        addition: |member, owner| {
            let is_open = owner.declaration.kind == Kind::Class
                && !["final", "base", "sealed"].iter().any(|word| owner.has(word));
            let is_inherited = !member.has("static")
                && !member.declaration.name().starts_with('_')
                && member.declaration.body.is_some();
            (is_open && is_inherited).then(|| Maybe.because("a class that implements its owner must have it"))
        },
        ..BreakRules::PLAIN
    },
    ..ReviewRules::PLAIN
};

fn parameters<'a>(list: &[&'a str], _: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let plain = |tokens: &[&'a str]| {
        let mut one = Parameter::type_first(tokens, |_| false);
        one.stated.retain(|word| !matches!(*word, "required" | "final"));
        one
    };
    let optional = |tokens: &[&'a str]| {
        let takes = if tokens.contains(&"required") { Takes::One } else { Takes::OneOrNone };
        Parameter { takes, ..plain(tokens) }
    };
    let read = |tokens: &[&'a str]| match tokens {
        ["[", inside @ .., "]"] => pieces(inside, ",").into_iter().map(optional).collect(),
        ["{", inside @ .., "}"] => pieces(inside, ",").into_iter().map(|one| optional(one).only_named()).collect(),
        _ => vec![plain(tokens)],
    };
    pieces(list, ",").into_iter().flat_map(read).collect()
}
