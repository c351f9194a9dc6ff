//! What a file includes, which namespace a name is in, and which definition a prototype announces.

use serde_json::Value;

use super::directives::LEXICON;
use crate::lang::Defines;
use crate::lang::resolution::{Files, LibraryResults, ResolutionRules, beside};
use crate::model::{Declaration, Kind, Outline, Span, Traits, is_word_character, split_outside_brackets};
use crate::syntax::{bracketed, compiled, parameter_type};
use crate::workspace::{folders_above, joined};

pub const RULES: ResolutionRules = ResolutionRules {
    includes: Some(includes),
    namespace_of,
    may_rename: |_, _| false,
    dereference: Some("operator->"),
    library_results: LibraryResults::OwnValues,
    ..ResolutionRules::PLAIN
};

/// A build's search path is not known, so a header is the nearest that has the name, or else any that has.
fn includes(files: &dyn Files, from: &str) -> Vec<String> {
    let names_in = |text: &str| {
        let directive = compiled(r#"(?m)^[ \t]*#[ \t]*(?:include|import)\w*[ \t]*([<"][^>"\n]+)"#);
        Some(directive.captures_iter(text).map(|found| found[1].to_owned()).collect::<Value>())
    };
    let find = |written: &str| {
        let name = &written[1..];
        let above = || {
            folders_above(from)
                .flat_map(|folder| [joined(folder, name), joined(folder, &format!("include/{name}"))])
                .find(|path| files.has(path))
        };
        // `<string.h>` is not whichever file of that name the project has.
        let is_on_path =
            |path: &str| written.starts_with('"') || name.contains('/') || path.ends_with(&format!("include/{name}"));
        let anywhere = || {
            files
                .named(name.trim_start_matches(['.', '/']))
                .iter()
                .filter(|path| is_on_path(path))
                .map(|path| path.to_string())
                .collect()
        };
        beside(files, from, name).or_else(above).map_or_else(anywhere, |path| vec![path])
    };
    let names = files.manifest(from, names_in);
    names.iter().filter_map(|names| names.as_array()).flatten().filter_map(Value::as_str).flat_map(find).collect()
}

fn is_inline_namespace(declaration: Declaration<'_>) -> bool {
    declaration.kind == Kind::Module && declaration.signature().starts_with("inline")
}

fn namespace_of(declaration: Declaration<'_>) -> Option<String> {
    let is_scoped =
        |owner: Declaration<'_>| ["enum class", "enum struct"].iter().any(|lead| owner.signature().starts_with(lead));
    match declaration.kind {
        Kind::Macro => return Some(String::new()),
        Kind::Module if declaration.body.is_some() => return None,
        Kind::Method | Kind::Field => return None,
        Kind::Variant if declaration.parent().is_some_and(is_scoped) => return None,
        _ => {}
    }
    // In C, a type or a constant that is declared within a struct is not that struct's.
    let is_plain_struct = |owner: Declaration<'_>| {
        owner.kind == Kind::Struct
            && owner.ancestors().all(|outer| outer.kind != Kind::Module)
            && owner.children().all(|member| member.kind != Kind::Method)
    };
    let mut path = Vec::new();
    for owner in declaration.ancestors() {
        match owner.kind {
            Kind::Module if !is_inline_namespace(owner) => path.insert(0, owner.name().to_owned()),
            Kind::Struct | Kind::Class if !is_plain_struct(owner) => return None,
            _ => {}
        }
    }
    let names = declaration.name_path();
    let written =
        names.iter().skip(declaration.parent().map_or(0, |parent| parent.name_path().len())).rev().skip(1).rev();
    Some(path.into_iter().chain(written.cloned()).collect::<Vec<_>>().join("."))
}

pub fn defines(definition: Declaration<'_>, prototype: Declaration<'_>) -> Defines {
    let is_announced = |one: Declaration<'_>| {
        one.traits.contains(Traits::PROTOTYPE)
            || (one.kind.is_callable() && one.body.is_none() && one.outline().origin != Outline::SYNTAX)
    };
    let sort = |one: Declaration<'_>| {
        (one.kind.is_type(), one.kind.is_callable(), matches!(one.kind, Kind::Variable | Kind::Field))
    };
    if !is_announced(prototype) || is_announced(definition) || sort(definition) != sort(prototype) {
        return Defines::No;
    }
    let is_around = |outer: Declaration<'_>| {
        outer.outline().text_hash == definition.outline().text_hash && outer.name_span == definition.name_span
    };
    if prototype.kind.is_type() && prototype.body.is_some() {
        return if prototype.ancestors().any(is_around) { Defines::Yes } else { Defines::No };
    }
    // After `using namespace`, a definition need not spell all its owners.
    let (own, announced) = (definition.name_path(), prototype.name_path());
    let is_named_alike =
        own == announced || (own.len() > 1 && definition.parent().is_none() && announced.ends_with(&own));
    if !is_named_alike || !prototype.kind.is_callable() {
        return if is_named_alike { Defines::Yes } else { Defines::No };
    }
    let (own, announced) = (parameters(definition), parameters(prototype));
    // Only C leaves parameters out of a key, and it has no overloads.
    let is_c =
        |one: Declaration<'_>, parameters: &[String]| one.own_descriptors().ends_with("().") && parameters.len() > 1;
    match own == announced || is_c(definition, &own) || is_c(prototype, &announced) {
        true => Defines::Yes,
        false if own.len() == announced.len() && own.last() == announced.last() => Defines::Perhaps,
        false => Defines::No,
    }
}

/// Their types without what two spellings of one type can differ in, and then whether the function is `const`.
fn parameters(function: Declaration<'_>) -> Vec<String> {
    let signature = function.signature();
    let after_name = signature
        .find(&format!("{}(", function.name()))
        .or_else(|| signature.find(function.name()))
        .map_or(0, |at| at + function.name().len());
    let tokens = LEXICON.tokens(signature, Span::new(after_name, signature.len()));
    let words: Vec<&str> =
        tokens.iter().map(|token| token.span.of(signature)).skip_while(|word| *word != "(").collect();
    let (list, trailing) = bracketed(&words, "(").unwrap_or_default();
    let spelled = |parameter: &&[&str]| {
        let words = parameter_type(parameter);
        let is_qualifier = |index: usize| {
            words[index] == "::" || (words[index].starts_with(is_word_character) && words.get(index + 1) == Some(&"::"))
        };
        (0..words.len())
            .filter(|&index| !is_qualifier(index) && !matches!(words[index], "const" | "struct"))
            .map(|index| words[index])
            .collect::<String>()
    };
    let types =
        split_outside_brackets(list, ",").iter().map(spelled).filter(|spelled| spelled != "void").collect::<Vec<_>>();
    types.into_iter().chain([trailing.starts_with(&["const"]).to_string()]).collect()
}
