//! An `impl` is keyed by its type and its trait.
use crate::model::key::{Descriptor, IMPL, Suffix};
use crate::model::{Kind, split_outside_brackets};
use crate::syntax::{Header, bracketed, join_tokens};

pub fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    if header.draft.kind == Kind::Impl { impl_descriptors(&header.whole()) } else { vec![header.descriptor()] }
}

/// `Bag#[Clone]impl:`. The type loses the arguments that are merely the block's own parameters.
fn impl_descriptors(header: &[&str]) -> Vec<Descriptor> {
    let mut rest = header;
    while let Some((_, after)) = rest.strip_prefix(&["#"]).and_then(|rest| bracketed(rest, "[")) {
        rest = after;
    }
    let rest = rest.iter().position(|token| *token == IMPL).map_or(rest, |at| &rest[at + 1..]);
    let (generics, rest) = bracketed(rest, "<").unwrap_or((&[], rest));
    let parameters = split_outside_brackets(generics, ",");
    let parameters: Vec<&str> =
        parameters.iter().filter_map(|one| one.iter().copied().find(|t| *t != "const")).collect();
    let rest = without_lifetimes(rest.split(|token| *token == "where").next().unwrap_or_default());
    let (implemented, mut target) = match split_outside_brackets(&rest, "for")[..] {
        [implemented, _, ..] => (Some(implemented), rest.get(implemented.len() + 1..).unwrap_or_default()),
        _ => (None, &rest[..]),
    };
    if let Some(open) = target.iter().position(|token| *token == "<")
        && let Some((arguments, [])) = bracketed(&target[open..], "<")
        && arguments.iter().all(|token| *token == "," || parameters.contains(token))
    {
        target = &target[..open];
    }
    let mut descriptors = vec![Descriptor::new(join_tokens(target), Suffix::Type)];
    descriptors.extend(implemented.map(|name| Descriptor::new(join_tokens(name), Suffix::TypeParameter)));
    descriptors.push(Descriptor::new(IMPL, Suffix::Meta));
    descriptors
}

fn without_lifetimes<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    loop {
        tokens = match tokens {
            ["'", _, ",", rest @ ..] | ["'", _, rest @ ..] => rest,
            [">", rest @ ..] if kept.last() == Some(&"<") => {
                kept.pop();
                rest
            }
            [",", ">", ..] => &tokens[1..],
            [token, rest @ ..] => {
                kept.push(*token);
                rest
            }
            [] => return kept,
        };
    }
}
