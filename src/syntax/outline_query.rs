//! Declarations from a language's `outline.scm`. docs/extending.md lists the captures.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use tree_sitter::Query;

use super::query::{Captures, for_each_match};
use super::recovery::Parsed;
use super::{Code, NodeExt};
use crate::model::{Draft, Drafts, Kind, Span, TokenKind, Traits};

pub(super) fn declarations(parsed: &Parsed, code: &Code<'_>, query: &Query) -> Drafts {
    let (mut found, mut bases) = (Vec::new(), Vec::new());
    for (_, tree) in &parsed.trees.all {
        for_each_match(query, tree.root_node(), code.text, &parsed.budget, |captures| {
            found.extend(draft(&captures, code).map(|draft| (captures.pattern, draft)));
            bases.extend(captures.span("base"));
        });
    }
    // Of the patterns that match one name, or one anonymous function's body, the first has it.
    found.sort_by_key(|(pattern, _)| *pattern);
    let (mut names, mut bodies) = (FxHashSet::default(), FxHashSet::default());
    found.retain(|(_, draft)| {
        let is_new_body = bodies.insert(draft.body);
        if draft.name.is_empty() { is_new_body } else { names.insert(draft.name_span) }
    });
    let mut declarations: Vec<Draft> = found.into_iter().map(|(_, draft)| draft).collect();
    declarations.sort_by_key(|draft| (draft.span.start(), Reverse(draft.span.end())));
    for base in bases {
        let earlier = declarations.partition_point(|draft| draft.span.start() <= base.start());
        if let Some(owner) = declarations[..earlier].iter_mut().rfind(|draft| draft.header.contains(base)) {
            owner.bases.push(base);
        }
    }
    separate_declarators(&mut declarations, code);
    let mut code_end = 0;
    declarations.retain(|draft| {
        let is_local_variable = draft.kind == Kind::Variable && draft.span.start() < code_end;
        code_end = if draft.kind.is_callable() { code_end.max(draft.span.end()) } else { code_end };
        !is_local_variable
    });
    Drafts { declarations, ..Drafts::default() }
}

fn draft(captures: &Captures<'_, '_>, code: &Code<'_>) -> Option<Draft> {
    let (kind, node) = captures.iter().find_map(|(name, node)| Some((Kind::named(name)?, node)))?;
    let span = Span::new(node.start_byte(), node.last_token_end());
    let name_parts = captures.iter().filter(|(capture, _)| *capture == "name").map(|(_, node)| node.span());
    let name_span = name_parts.reduce(Span::cover).unwrap_or(Span::at(span.start()));
    let draft = Draft::new(code.words(name_span).concat(), kind, name_span, span);
    let draft = match captures.span("header.end") {
        Some(last) => draft.with_body_from(Some(first_code_in(Span::new(last.end(), span.end()), code))),
        None => draft.with_body(captures.span("body")),
    };
    let named =
        |name: &str| Traits::from_name(&name.to_uppercase()).expect("a query sets only the traits that there are");
    Some(draft.with(captures.settings().map(named).collect(), true))
}

fn first_code_in(span: Span, code: &Code<'_>) -> usize {
    let mut at = span.start();
    loop {
        let rest = Span::new(at, span.end()).of(code.text).trim_start();
        at = span.end() - rest.len();
        match code.tokens(Span::new(at, at + rest.ceil_char_boundary(1))).first() {
            Some(comment) if comment.kind == TokenKind::Comment => at = comment.span.end().min(span.end()),
            _ => return at,
        }
    }
}

/// Where one node declares several names, each has only its name for a span, and all share the value.
fn separate_declarators(declarations: &mut [Draft], code: &Code<'_>) {
    for group in declarations.chunk_by_mut(|a, b| a.span == b.span).filter(|group| group.len() > 1) {
        group.sort_by_key(|draft| draft.name_span);
        let statement = group[0].span;
        let keywords = Span::new(statement.start(), group[0].name_span.start());
        let (shared_header, shared_value) = (code.fingerprint(keywords), code.fingerprint(statement));
        for draft in group {
            let (span, signature) = (draft.name_span, vec![keywords, draft.name_span]);
            let own = Draft { span, header: span, body: None, signature, shared_header, shared_value, ..draft.clone() };
            *draft = own.sharing(statement);
        }
    }
}
