//! What leaves a parameter without its argument in JavaScript.

use crate::lang::review::Breaks::{Maybe, No, Yes};
use crate::lang::review::{BreakRules, HeaderRules, ReviewRules, Signature};
use crate::lang::typescript;
use crate::model::{Takes, occurrences};
use crate::syntax::compiled;

const TYPED: ReviewRules = typescript::DEFINITION.review;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules { amend: find_tested_parameters, ..TYPED.headers },
    breaks: BreakRules {
        modifiers: &[("export const let var", No, No), ("static get set", Yes, Yes), ("default", Maybe, Yes)],
        extra_arguments: Maybe,
        removal: |own, later| {
            let is_whole = own.declaration.name() == "exports" && own.declaration.parent().is_none();
            (is_whole && own.body()?.starts_with('{')).then(|| match compiled(r"module\.exports\s*=").is_match(later) {
                true => Maybe.because("what stands in its place may lack its members"),
                false => No.because("only its members can be named"),
            })
        },
        ..BreakRules::UNCHECKED
    },
    ..TYPED
};

/// A parameter that the body tests is one that callers may leave out.
fn find_tested_parameters(signature: &mut Signature<'_>) {
    let body = signature.body().unwrap_or_default();
    let is_tested = |name: &str| {
        occurrences(body, name).any(|word| {
            let (before, after) = (body[..word.start()].trim_end(), &body[word.end()..]);
            ["!", "typeof", "if (", "if("].iter().any(|test| before.ends_with(test))
                || compiled(r"\A\s*(?:\|\||&&|\?|[!=]==?\s*(?:undefined|null|void))").is_match(after)
        })
    };
    for parameter in signature.parameters.iter_mut().flatten().filter(|one| one.takes == Takes::One) {
        if !parameter.name.is_empty() && is_tested(parameter.name) {
            parameter.takes = Takes::OneOrNone;
        }
    }
}
