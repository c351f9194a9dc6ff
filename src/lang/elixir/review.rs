//! What breaks a call in Elixir.

use crate::lang::review::Breaks::Maybe;
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, pieces};
use crate::model::Takes;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["defp|defmacrop", "|def|defmacro"],
        generics: "",
        parameters: Some(|list, signature| {
            let mut read = |tokens: &[_]| {
                let pattern = pieces(tokens, "\\").first().copied().unwrap_or_default();
                // Anything but a variable takes only some values.
                signature.receiver.extend(pattern.iter().filter(|_| pattern.len() > 1));
                let takes = if pattern.len() < tokens.len() { Takes::OneOrNone } else { Takes::One };
                Parameter::positional("", &[], takes)
            };
            pieces(list, ",").into_iter().map(&mut read).collect()
        }),
        amend: |signature| {
            if signature.declaration.kind.is_callable() {
                signature.parameters.get_or_insert_default();
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        change: |old, new| {
            let is_same = (&old.receiver, &old.tail) == (&new.receiver, &new.tail);
            Vec::from_iter((!is_same).then(|| Maybe.because("its patterns or its guard changed")))
        },
        addition: |member, _| {
            member
                .text
                .slice(member.declaration.span)
                .starts_with("@callback")
                .then(|| Maybe.because("the behaviour's modules must define it"))
        },
        ..BreakRules::UNCHECKED
    },
    ..ReviewRules::PLAIN
};
