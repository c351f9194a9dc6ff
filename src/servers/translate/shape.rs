//! One symbol's name, kind, span and body, as the tokens at its place show them.

use std::ops::Range;

use lsp_types::SymbolKind;

use super::super::replies::Symbol;
use crate::lang::{LanguageDef, ServedRules, Sketch};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, is_word_character, nesting};
use crate::syntax::{Code, TokenList};

pub fn draft(
    symbol: &Symbol,
    tokens: &TokenList<'_>,
    definition: &LanguageDef,
    is_type: &dyn Fn(&str) -> bool,
) -> Option<Draft> {
    let (rules, whole) = (&definition.served, tokens.within(symbol.span));
    let reported = reported_kind(symbol.kind, rules);
    if reported == Kind::Impl {
        return (rules.block)(&Sketch { tokens, name: whole.start..whole.start, whole }, symbol.selection);
    }
    let (owners, name) = split_name(&symbol.name, reported, rules);
    if whole.is_empty() || name == "_" {
        return None;
    }
    let (is_anonymous, wanted) =
        (name.is_empty(), Code::lexed(name, &definition.spelling).words(Span::new(0, name.len())));
    let named = if is_anonymous { whole.start..whole.start } else { find_name(symbol, name, &wanted, tokens) };
    let mut sketch = Sketch { tokens, whole: whole.start.min(named.start)..whole.end.max(named.end), name: named };
    if (rules.is_no_declaration)(&sketch, reported)
        || (is_anonymous && !reported.is_callable() && !rules.lists_anonymous_types)
    {
        return None;
    }
    let (kind, is_binding) = if is_anonymous { (reported, false) } else { (rules.kind)(&sketch, reported) };
    (rules.widen)(&mut sketch, kind);
    let name_span = if is_anonymous { Span::at(symbol.span.start()) } else { tokens.span(sketch.name.clone()) };
    let mut span = tokens.span(sketch.whole.clone());
    // The lexer can be misled by a regular expression or a nested template; the server knows where the end is.
    if span.end() > symbol.span.end()
        && name_span.end() <= symbol.span.end()
        && tokens.text(sketch.whole.end - 1) != ";"
    {
        span = Span::new(span.start(), symbol.span.end());
    }
    let body = (rules.body)(&sketch, kind, is_binding);
    let mut draft = Draft::new(name, kind, name_span, span.cover(name_span))
        .with_body(body.map(|body| tokens.span(body..sketch.whole.end)));
    if let Some(colon) = body
        .filter(|_| rules.has_initializer_lists && kind.is_callable())
        .and_then(|body| tokens.find_outermost(sketch.name.end..body, ":"))
    {
        draft.header = Span::new(span.start(), tokens.span(colon..colon + 1).start());
    }
    let last_is_type = matches!(reported, Kind::Method | Kind::Field);
    let suffix = |index: usize| {
        if (last_is_type && index + 1 == owners.len()) || is_type(owners[index]) {
            Suffix::Type
        } else {
            Suffix::Namespace
        }
    };
    draft.owners = (0..owners.len()).map(|index| Descriptor::new(owners[index], suffix(index))).collect();
    let header_end = body.unwrap_or(sketch.whole.end);
    draft.traits = (rules.traits)(&sketch, kind, header_end);
    if let Some(brackets) = rules.base_brackets.filter(|_| kind.is_type() && kind != Kind::Type) {
        draft.bases = bases(&sketch, header_end, brackets);
    }
    Some(draft.with(Traits::BINDING, is_binding))
}

/// The owners that the name spells out, and the name itself; that is empty for something anonymous.
pub fn split_name<'a>(reported: &'a str, kind: Kind, rules: &ServedRules) -> (Vec<&'a str>, &'a str) {
    let reported = reported.trim();
    // As in `(anonymous namespace)`, `<function>`, `map() callback` and `new T() {...}`.
    let is_anonymous = reported.starts_with("(anonymous")
        || reported.starts_with("(unnamed")
        || (reported.starts_with('<') && reported.ends_with('>'))
        || reported.ends_with(") callback")
        || reported.ends_with("{...}");
    if is_anonymous { (Vec::new(), "") } else { (rules.split_name)(reported, kind) }
}

pub fn reported_kind(kind: SymbolKind, rules: &ServedRules) -> Kind {
    match kind {
        SymbolKind::MODULE | SymbolKind::NAMESPACE | SymbolKind::PACKAGE => Kind::Module,
        SymbolKind::OBJECT => rules.object_kind,
        SymbolKind::CLASS => Kind::Class,
        SymbolKind::STRUCT => Kind::Struct,
        SymbolKind::ENUM => Kind::Enum,
        SymbolKind::INTERFACE => Kind::Interface,
        SymbolKind::TYPE_PARAMETER => Kind::Type,
        SymbolKind::METHOD | SymbolKind::CONSTRUCTOR | SymbolKind::OPERATOR => Kind::Method,
        SymbolKind::FUNCTION => Kind::Function,
        SymbolKind::PROPERTY => rules.property_kind,
        SymbolKind::EVENT if rules.property_kind == Kind::Property => Kind::Property,
        SymbolKind::FIELD | SymbolKind::KEY => Kind::Field,
        SymbolKind::ENUM_MEMBER => Kind::Variant,
        _ => Kind::Variable,
    }
}

/// The selection where it spells the name; else the first place in the declaration that does, outside brackets.
fn find_name(symbol: &Symbol, name: &str, wanted: &[&str], tokens: &TokenList<'_>) -> Range<usize> {
    let whole = tokens.within(symbol.span);
    let spells = |start: usize| {
        let is_quoted = tokens
            .text(start)
            .get(1..)
            .and_then(|rest| rest.strip_prefix(name))
            .is_some_and(|rest| matches!(rest, "\"" | "'"));
        let is_plain = wanted.iter().enumerate().all(|(offset, token)| tokens.text(start + offset) == *token);
        (is_quoted || is_plain).then(|| start..start + if is_quoted { 1 } else { wanted.len() })
    };
    let selected = symbol.selection.map(|selection| tokens.within(selection)).filter(|selected| !selected.is_empty());
    let in_selection =
        selected.clone().filter(|selected| *selected != whole).and_then(|mut selected| selected.find_map(spells));
    let is_decorator = |index: usize| tokens.before(index) == "@";
    let in_header = || tokens.outermost(whole.clone()).filter(|&index| !is_decorator(index)).find_map(spells);
    // A name that a macro made is not spelled anywhere.
    in_selection.or_else(in_header).unwrap_or_else(|| {
        let start = selected.map_or(whole.start, |selected| selected.start);
        start..start + 1
    })
}

/// The types that its header names after its own name, directly inside `listed_in`.
fn bases(sketch: &Sketch<'_>, header_end: usize, listed_in: &[&str]) -> Vec<Span> {
    const NOT_TYPES: [&str; 8] =
        ["extends", "implements", "public", "private", "protected", "virtual", "final", "sealed"];
    let (tokens, mut bases, mut brackets) = (sketch.tokens, Vec::new(), Vec::new());
    for index in (sketch.name.end..header_end).take_while(|&index| !matches!(tokens.text(index), "where" | "permits")) {
        let token = tokens.text(index);
        let is_type = token.starts_with(is_word_character)
            && !NOT_TYPES.contains(&token)
            && !matches!(tokens.text(index + 1), "." | "::" | "=")
            && !matches!(tokens.before(index), "=" | "'");
        match nesting(token, true) {
            1 => brackets.push(token),
            -1 => drop(brackets.pop()),
            _ if is_type && brackets == listed_in => bases.push(tokens.span(index..index + 1)),
            _ => {}
        }
    }
    bases
}
