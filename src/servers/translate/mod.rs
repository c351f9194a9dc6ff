//! A server's symbols to an outline.

mod shape;

use std::cmp::Reverse;

use lsp_types::SymbolKind;

use super::replies::Symbol;
use super::{Failure, FailureKind, WorkspaceSymbol};
use crate::lang::{LanguageDef, ServedRules};
use crate::model::key::{Descriptor, Suffix};
use crate::model::{
    Declaration, Draft, Drafts, Kind, Outline, Span, Text, Traits, base_name, fingerprint, guarded, words_of,
};
use crate::syntax::{Code, TokenList};

pub fn outline(symbols: &[Symbol], text: &Text, definition: &LanguageDef, server: &str) -> Result<Outline, Failure> {
    guarded(&format!("reading {server}'s symbols"), || read(symbols, text, definition, server))
        .map_err(|error| Failure::new(FailureKind::Failed, error.message))
}

fn read(symbols: &[Symbol], text: &Text, definition: &LanguageDef, server: &str) -> Outline {
    let code = Code::lexed(text.as_str(), &definition.spelling);
    let (tokens, mut drafts) = (TokenList::new(text.as_str(), code.all_tokens()), Drafts::default());
    let is_type = |name: &str| symbols.iter().any(|symbol| symbol.name == name && symbol.kind != SymbolKind::NAMESPACE);
    let mut found = Vec::new();
    for symbol in symbols {
        match symbol.kind {
            // clangd's name for a macro invocation; what that makes are its children.
            SymbolKind::NULL => drafts.invocations.push(symbol.span),
            SymbolKind::FILE | SymbolKind::PACKAGE => {}
            _ if symbol.span.is_empty() => drafts.problems.push(symbol.span),
            _ => found.extend(shape::draft(symbol, &tokens, definition, &is_type)),
        }
    }
    found.sort_by_key(|draft| (draft.span.start(), Reverse(draft.span.end()), draft.name_span));
    found.dedup_by(|next, kept| next.name_span == kept.name_span && next.name == kept.name);
    separate_declarators(&mut found, text.as_str());
    drafts.declarations = declarations_only(found, &definition.served);
    (definition.served.complete)(&tokens, text, &mut drafts);
    code.outline(drafts, text, server)
}

/// Servers give `a` and `b` in `int a, b` the same start. Each keeps its own declarator.
fn separate_declarators(drafts: &mut [Draft], source: &str) {
    let is_value = |draft: &Draft| matches!(draft.kind, Kind::Variable | Kind::Field);
    for group in drafts.chunk_by_mut(|a, b| a.span.start() == b.span.start() && is_value(a) && is_value(b)) {
        let [first, .., last] = &*group else { continue };
        let (statement, share_range) = (first.span, first.span == last.span);
        let first_name = group.iter().map(|draft| draft.name_span.start()).min().unwrap_or_default();
        let shared_header = fingerprint([Span::new(statement.start(), first_name).of(source)]);
        let shared_value = if share_range { fingerprint([statement.of(source)]) } else { 0 };
        for draft in group {
            let own_end = draft.span.start() + draft.span.of(source).trim_end_matches(';').len();
            let span = Span::new(draft.name_span.start(), if share_range { draft.name_span.end() } else { own_end });
            let body = draft
                .body
                .map(|body| Span::new(body.start(), own_end))
                .filter(|body| span.contains(*body) && body.start() > span.start());
            *draft = Draft { span, header: draft.name_span, body, shared_header, shared_value, ..draft.clone() }
                .sharing(statement);
        }
    }
    drafts.sort_by_key(|draft| (draft.span.start(), Reverse(draft.span.end())));
}

/// Drops parameters, local variables, keys of objects and the like.
fn declarations_only(drafts: Vec<Draft>, rules: &ServedRules) -> Vec<Draft> {
    let mut kept = Vec::new();
    let mut open: Vec<(Draft, bool)> = Vec::new();
    for mut draft in drafts {
        while open.pop_if(|(outer, _)| !outer.span.contains(draft.span)).is_some() {}
        let is_function_or_type = draft.kind.is_callable() || draft.kind.is_container();
        let is_declaration = match open.iter().rfind(|(_, is_kept)| *is_kept).map(|(outer, _)| outer.kind) {
            None | Some(Kind::Module) => true,
            Some(Kind::Variant) => (rules.member_kind)(draft.kind, Kind::Variant).is_some(),
            Some(owner) if owner.has_methods() => {
                let kind = (rules.member_kind)(draft.kind, owner);
                draft.kind = kind.unwrap_or(draft.kind);
                kind.is_some() && open.last().is_some_and(|(_, is_kept)| *is_kept)
            }
            Some(_) => is_function_or_type,
        };
        if is_declaration && !draft.name.is_empty() {
            let passed_over = open.iter().rev().take_while(|(outer, is_kept)| !is_kept && outer.kind == Kind::Field);
            let owners: Vec<_> = passed_over.map(|(outer, _)| Descriptor::new(&outer.name, Suffix::Term)).collect();
            draft.owners.splice(0..0, owners.into_iter().rev());
        }
        if open.len() <= crate::limits::MAX_NESTING {
            open.push((draft.clone(), is_declaration));
        }
        kept.extend(is_declaration.then_some(draft));
    }
    kept
}

/// The declaration of an outline that a server means: by the position of its name, or else by name and span.
pub fn counterpart<'a>(
    outline: &'a Outline,
    name: &str,
    span: Option<Span>,
    definition: &LanguageDef,
) -> Option<Declaration<'a>> {
    let name = shape::split_name(name, Kind::Variable, &definition.served).1;
    let has_name = |declaration: &Declaration<'_>| {
        declaration.name() == name || declaration.name().rsplit('.').next() == name.rsplit('.').next()
    };
    let Some(span) = span else { return outline.iter().find(has_name) };
    let by_span =
        || [span.start(), span.end().saturating_sub(1)].into_iter().find_map(|at| outline.around(at).find(has_name));
    outline
        .named_at(span.start())
        .filter(has_name)
        .or_else(by_span)
        .or_else(|| outline.iter().find(|declaration| span.contains(declaration.name_span) && has_name(declaration)))
}

/// The functions and types among `symbols` that `outline` lacks.
pub fn unmatched<'a>(
    symbols: &'a [Symbol],
    outline: &Outline,
    definition: &LanguageDef,
) -> impl Iterator<Item = &'a Symbol> {
    symbols.iter().filter(move |symbol| {
        let kind = shape::reported_kind(symbol.kind, &definition.served);
        let is_named = !shape::split_name(&symbol.name, kind, &definition.served).1.is_empty();
        is_named
            && (kind.is_callable() || kind.is_type())
            && counterpart(outline, &symbol.name, Some(symbol.selection.unwrap_or(symbol.span)), definition).is_none()
    })
}

/// What only the server knows, as an outline of that one declaration.
/// Its span is the macro invocation that makes it, and is empty where the source does not show one.
pub fn addition(
    symbol: &WorkspaceSymbol,
    text: &Text,
    outline: &Outline,
    definition: &LanguageDef,
    server: &str,
) -> Option<Outline> {
    let reported = symbol.location.span(text).ok()?;
    if counterpart(outline, &symbol.name, reported, definition).is_some() {
        return None;
    }
    let at = reported.unwrap_or_default();
    let invocation =
        outline.invocations.iter().copied().filter(|span| span.holds(at.start())).min_by_key(|span| span.len());
    let kind = shape::reported_kind(symbol.kind, &definition.served);
    let name = shape::split_name(&symbol.name, kind, &definition.served).1;
    let enclosing = outline.around(at.start()).next().filter(|_| reported.is_some());
    let lead = text.as_str()[text.line_start(text.line_of(at.start()))..at.start()].trim_start();
    let is_import = words_of(lead).take(3).any(|word| matches!(word, "use" | "import" | "from" | "extern"));
    let is_declaration = enclosing.is_none_or(|owner| owner.kind.is_container()) && !is_import;
    if name.is_empty()
        || !is_declaration
        || (invocation.is_none() && reported.is_some() && !kind.is_callable() && !kind.is_type())
    {
        return None;
    }
    let mut owners = enclosing.map(Declaration::path).unwrap_or_default();
    owners.pop_if(|last| last.suffix == Suffix::Meta);
    let container = symbol.container.as_deref().map(base_name);
    // gopls and others put a module's path there.
    if let Some(container) = container.filter(|name| {
        name.starts_with(char::is_uppercase) && !owners.iter().any(|owner| base_name(&owner.name) == *name)
    }) {
        owners.push(Descriptor::new(container, Suffix::Type));
    }
    let is_member = owners.iter().any(|owner| owner.suffix == Suffix::Type);
    let kind = if kind == Kind::Function && is_member { Kind::Method } else { kind };
    let draft = Draft { owners, ..Draft::new(name, kind, at, invocation.unwrap_or(Span::at(at.start()))) };
    let drafts = Drafts {
        declarations: vec![draft.with(Traits::EXPANDED, true)],
        package: outline.package.clone(),
        ..Drafts::default()
    };
    Some(Code::lexed(text.as_str(), &definition.spelling).outline(drafts, text, server))
}
