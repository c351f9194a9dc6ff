//! Elixir.

mod editing;
mod review;

use super::LanguageDef;
use super::resolution::{Located, ResolutionRules, line_before};
use crate::model::key::{Descriptor, IMPL, Suffix};
use crate::model::{Declaration, Kind, is_word_character, nesting};
use crate::syntax::{FactFinder, Grammar, Header, Lexicon, Outliner, Parsing, Spelling, embedded};

pub const DEFINITION: LanguageDef = LanguageDef {
    name: "elixir",
    grammar: Some(|_, _| &GRAMMAR),
    spelling: SPELLING,
    resolution: ResolutionRules {
        // Only Erlang's modules are named by a path.
        locate: |_, _, _| Located::Library,
        namespace_of,
        // What a macro or a `defimpl` defines turns up in a module of another name.
        adds_to_library: |one| one.ancestors().any(|owner| owner.kind != Kind::Module),
        may_rename: |before, _| line_before(before).contains("alias "),
        ..ResolutionRules::PLAIN
    },
    edits: editing::RULES,
    review: review::RULES,
    ..LanguageDef::PLAIN
};

const SPELLING: Spelling = Spelling {
    lexicon: Lexicon { line_comment: "#", ..Lexicon::PLAIN },
    is_doc: |_| false,
    preamble: |_| 0,
    descriptors,
    ..Spelling::PLAIN
};

const GRAMMAR: Grammar = Grammar {
    parsing: Parsing {
        literals: &["string", "charlist", "sigil", "quoted_atom", "atom", "char"],
        holes: &["interpolation"],
        ..Parsing::new("elixir", embedded!(tree_sitter_elixir::LANGUAGE, "elixir"), &SPELLING)
    },
    outline: Outliner::Query(include_str!("outline.scm")),
    facts: FactFinder::Query(include_str!("facts.scm")),
};

fn namespace_of(one: Declaration<'_>) -> Option<String> {
    let is_in_module = one.parent().is_some_and(|owner| owner.kind == Kind::Module);
    (is_in_module && !matches!(one.kind, Kind::Module | Kind::Impl)).then(|| one.owners())
}

/// A function or a macro is known by its arity, and its clauses are its parts.
fn descriptors(header: &Header<'_>) -> Vec<Descriptor> {
    let (mut own, after_name) = (header.descriptor(), header.after_name());
    match header.draft.kind {
        Kind::Impl => {
            let rest = after_name.iter().skip_while(|token| **token != "for:").skip(1);
            let target: String = rest.take_while(|token| **token != "do:").copied().collect();
            let target = target.trim_end_matches([',', ')']);
            let target = (!target.is_empty()).then(|| Descriptor::new(target, Suffix::Namespace));
            own.suffix = Suffix::TypeParameter;
            return target.into_iter().chain([own, Descriptor::new(IMPL, Suffix::Meta)]).collect();
        }
        Kind::Function | Kind::Method | Kind::Macro => {
            let count = if own.name.starts_with(is_word_character) { arity(&after_name) } else { 2 };
            (own.suffix, own.disambiguator) = (Suffix::Method, count.to_string());
        }
        _ => {}
    }
    vec![own]
}

fn arity(after_name: &[&str]) -> usize {
    let parameters = after_name.strip_prefix(&["("]).unwrap_or(after_name);
    let (mut depth, mut count, mut starts_one) = (0, 0, true);
    for &token in parameters {
        let is_outermost = depth == 0;
        depth += match token {
            "<<" | "fn" | "#{" => 1,
            ">>" | "end" => -1,
            _ => nesting(token, false),
        };
        let ends_bare_head = parameters.len() == after_name.len() && matches!(token, "when" | "::");
        if depth < 0 || (is_outermost && (ends_bare_head || (token == "," && count == 0))) {
            break;
        }
        count += usize::from(starts_one);
        starts_one = is_outermost && token == ",";
        // Keywords at the end are one list.
        if is_outermost && token != "::" && token.ends_with(':') {
            break;
        }
    }
    count
}
