//! What breaks a user of a Scala declaration.

use crate::lang::review::Breaks::{No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, pieces};
use crate::model::words_of;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["private", "protected", ""],
        modifiers: "final sealed abstract override implicit lazy case var val inline",
        introducers: "def class trait object enum type",
        generics: "[",
        clauses: &["extends", "with"],
        has_primary_constructors: true,
        parameters: Some(|list, _| {
            let read =
                |tokens| Parameter::name_first(tokens).nameable().taking_the_rest_if(tokens.last() == Some(&"*"));
            pieces(list, ",").into_iter().map(read).collect()
        }),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        primitives: &["Byte Short Char Int Long Float Double", "Boolean", "String"],
        top_types: "Any",
        no_results: "Unit",
        modifiers: &[("override val", No, No), ("final sealed abstract", Yes, No), ("case implicit var", No, Yes)],
        is_overridable: |member| {
            let is_closed = |owner: crate::model::Declaration<'_>| {
                words_of(owner.signature()).any(|word| matches!(word, "final" | "object"))
            };
            member.declaration.kind.is_callable()
                && !member.has("final")
                && !member.declaration.parent().is_none_or(is_closed)
        },
        is_required: |member, owner| {
            let is_in_body = owner.declaration.body.is_some()
                && member.declaration.parent().is_some_and(|own| !own.header.contains(member.declaration.span));
            let is_value = member.declaration.kind.is_callable() || member.has("val") || member.has("var");
            is_in_body && is_value && member.declaration.body.is_none()
        },
        change: |old, new| {
            let count = |side: &crate::lang::review::Signature<'_>| side.parameters.as_ref().map(Vec::len);
            Vec::from_iter(
                (old.has("case") && count(old) != count(new)).then(|| Yes.because("a pattern must have every field")),
            )
        },
        ..BreakRules::PLAIN
    },
    ..ReviewRules::PLAIN
};
