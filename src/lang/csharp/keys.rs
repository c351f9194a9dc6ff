//! Generic types carry their arity, explicit members their interface, and overloads their parameters' types.

use crate::model::key::{Descriptor, Suffix};
use crate::model::{is_word_character, nesting, split_outside_brackets};
use crate::syntax::{Header, Overload, join_tokens, parameter_type};

pub fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let (mut own, before_name, after_name) = (header.descriptor(), header.before_name(), header.after_name());
    let (before_name, after_name) = (with_escapes_apart(before_name), with_escapes_apart(after_name));
    let overload = Overload::read(&after_name);
    let arity =
        (!overload.generics.is_empty()).then(|| format!("`{}", split_outside_brackets(overload.generics, ",").len()));
    if header.draft.kind.is_type() {
        own.name.extend(arity);
        return vec![own];
    }
    if own.name == "this[]" {
        own.suffix = Suffix::Method;
    }
    if own.suffix == Suffix::Method {
        // Only a constructor has nothing but `static` before its name.
        let static_constructor = (before_name.last() == Some(&"static")).then(|| "static".to_owned());
        own.disambiguator = overload.hash(parameter_type, arity.into_iter().chain(static_constructor));
    }
    explicit_interface(&before_name).into_iter().chain([own]).collect()
}

/// The grammar has `@class` as one token, and a server's text as two.
fn with_escapes_apart(tokens: Vec<&str>) -> Vec<&str> {
    let halves =
        tokens.into_iter().flat_map(|token| <[&str; 2]>::from(token.split_at(usize::from(token.starts_with('@')))));
    halves.filter(|half| !half.is_empty()).collect()
}

/// `IBag<T>` in `int IBag<T>.Count`.
fn explicit_interface(before_name: &[&str]) -> Option<Descriptor> {
    let path = before_name.strip_suffix(&["."])?;
    let mut depth = 0;
    let start = (0..path.len()).rfind(|&index| {
        depth -= nesting(path[index], true);
        let continues = index > 0 && matches!(path[index - 1], "." | "::");
        depth == 0 && path[index].starts_with(is_word_character) && !continues
    })?;
    Some(Descriptor::new(join_tokens(&path[start..]), Suffix::TypeParameter))
}
