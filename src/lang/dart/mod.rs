//! Dart.

mod editing;
mod review;

use super::resolution::{Extensions, Files, Located, ResolutionRules, beside};
use super::{LanguageDef, MemberRules};
use crate::model::Kind;
use crate::model::key::{Descriptor, Suffix};
use crate::syntax::{
    FactFinder, Grammar, Header, Outliner, Parsing, Spelling, compiled, embedded, is_starred_or_slashed_doc,
};
use crate::workspace::{folder_of, joined};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "dart",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    members: MemberRules { has_implicit_receiver: true, has_mixins: true, ..MemberRules::PLAIN },
    resolution: ResolutionRules {
        locate,
        extensions: Extensions::Blocks,
        adds_to_library: |one| one.parent().is_some_and(|owner| owner.kind == Kind::Impl),
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling { is_doc: is_starred_or_slashed_doc, descriptors, ..Spelling::PLAIN };

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &[
            "string_literal_single_quotes",
            "string_literal_single_quotes_multiple",
            "string_literal_double_quotes",
            "string_literal_double_quotes_multiple",
            "raw_string_literal_single_quotes",
            "raw_string_literal_single_quotes_multiple",
            "raw_string_literal_double_quotes",
            "raw_string_literal_double_quotes_multiple",
        ],
        holes: &["template_substitution"],
        ..Parsing::new("dart", embedded!(tree_sitter_dart::LANGUAGE, "dart"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

/// A named constructor, a setter and unary minus can each have a namesake in their class.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let name = header.draft.name.as_str();
    if header.draft.kind == Kind::Impl {
        return vec![Descriptor::new(name, Suffix::Namespace)];
    }
    let is_like_a_type = name.trim_start_matches(['_', '$']).starts_with(char::is_uppercase);
    let disambiguator = match header.before_name().last().copied() {
        _ if !header.draft.kind.is_callable() => "",
        Some("." | "new") => "new",
        Some("factory") if !is_like_a_type => "new",
        Some("set") => "set",
        _ if name == "operator-" && header.after_name().starts_with(&["(", ")"]) => "unary",
        _ => "",
    };
    vec![Descriptor { disambiguator: disambiguator.to_owned(), ..header.descriptor() }]
}

fn locate(files: &dyn Files, from: &str, uri: &str) -> Located {
    let Some((package, path)) = uri.strip_prefix("package:").and_then(|rest| rest.split_once('/')) else {
        return if uri.starts_with("dart:") {
            Located::Library
        } else {
            beside(files, from, uri).map_or(Located::Unknown, Located::File)
        };
    };
    let name_in = |text: &str| {
        Some(compiled(r#"(?m)^name:\s*["']?(\w+)"#).captures(text).map(|found| found[1].to_owned()).into())
    };
    let manifests = files.named("pubspec.yaml");
    let Some(manifest) = manifests.iter().find(|one| files.manifest(one, name_in).is_some_and(|name| *name == package))
    else {
        return Located::Library;
    };
    Some(joined(folder_of(manifest), &format!("lib/{path}")))
        .filter(|file| files.has(file))
        .map_or(Located::Unknown, Located::File)
}
