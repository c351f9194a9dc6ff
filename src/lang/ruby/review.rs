//! What breaks a call in Ruby.

use crate::lang::review::{BreakRules, Breaks, Finding, HeaderRules, Parameter, ReviewRules, Signature, pieces};
use crate::model::Takes;
use crate::syntax::compiled;

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        introducers: "def class module",
        generics: "",
        parameters: Some(parameters),
        amend: |signature| {
            // The brackets may be left out.
            if signature.parameters.is_none() && signature.declaration.kind.is_callable() && signature.lead.is_empty() {
                let list = std::mem::take(&mut signature.tail);
                signature.parameters = Some(parameters(&list, signature));
            }
        },
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules { removal, ..BreakRules::UNCHECKED },
    ..ReviewRules::PLAIN
};

fn parameters<'a>(list: &[&'a str], signature: &mut Signature<'a>) -> Vec<Parameter<'a>> {
    let header = signature.text.slice(signature.declaration.header);
    let read = |tokens: &[&'a str]| {
        let one = Parameter::name_first(tokens);
        Some(match tokens {
            ["&", ..] => return None,
            ["*", "*", ..] => one.only_named().taking_the_rest_if(true),
            ["*" | "...", ..] => one.taking_the_rest_if(true),
            [_, ":", _, ..] => Parameter { takes: Takes::OneOrNone, ..one.only_named() },
            [name, ..] if header.contains(&format!("{name}:")) => one.only_named(),
            _ => one,
        })
    };
    pieces(list, ",").into_iter().filter_map(read).collect()
}

fn removal(own: &Signature<'_>, later: &str) -> Option<Finding> {
    let calls = compiled(r"\b(?:define_(?:singleton_)?method|def_delegators?|delegate)\b.*");
    let symbols = compiled(r":(\w+[?!=]?)");
    let mut named = calls.find_iter(later).flat_map(|call| symbols.captures_iter(call.as_str()));
    named.any(|symbol| symbol[1] == *own.declaration.name()).then(|| Breaks::Maybe.because("a call may define it now"))
}
