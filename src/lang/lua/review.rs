//! What leaves a parameter without its argument in Lua.

use crate::lang::review::Breaks::{Maybe, Yes};
use crate::lang::review::{BreakRules, HeaderRules, Parameter, ReviewRules, pieces};
use crate::model::{Takes, occurrences};
use crate::syntax::compiled;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        visibilities: &["local", ""],
        introducers: "function",
        generics: "",
        parameters: Some(|list, signature| {
            let body = signature.body().unwrap_or_default();
            // One that the body tests may be left out.
            let is_tested = |name: &str| {
                occurrences(body, name)
                    .any(|word| compiled(r"\A\s*(?:(?:or|and|then)\b|[=~]=\s*nil)").is_match(&body[word.end()..]))
            };
            let mut all: Vec<_> = pieces(list, ",").into_iter().map(Parameter::name_first).collect();
            all.iter_mut()
                .filter(|one| one.takes == Takes::One && is_tested(one.name))
                .for_each(|one| one.takes = Takes::OneOrNone);
            signature
                .receiver
                .extend(signature.text.slice(signature.declaration.name_span).contains(':').then_some("self"));
            all
        }),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules {
        extra_arguments: Maybe,
        change: |old, new| Vec::from_iter((old.receiver != new.receiver).then(|| Yes.because("its receiver changed"))),
        ..BreakRules::UNCHECKED
    },
    ..ReviewRules::PLAIN
};
