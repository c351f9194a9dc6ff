//! `#define`s, which neither the grammar is shown nor clangd lists.

use super::directives::Directive;
use crate::model::{Draft, Drafts, Kind, Span, Token, TokenKind, Traits};

pub struct Define<'a> {
    pub name: Span,
    pub parameters: &'a [Token],
    pub body: &'a [Token],
}

impl<'a> Define<'a> {
    pub fn read(directive: &'a Directive, source: &str) -> Option<Self> {
        let [_, _, name, rest @ ..] = &directive.tokens[..] else { return None };
        let close = || rest.iter().position(|token| token.span.of(source) == ")").map_or(rest.len(), |close| close + 1);
        let (parameters, body) = rest.split_at(if source[name.span.end()..].starts_with('(') { close() } else { 0 });
        (directive.word(1, source) == "define" && name.kind == TokenKind::Word).then_some(Self {
            name: name.span,
            parameters,
            body,
        })
    }
}

pub fn add(directives: &[Directive], source: &str, drafts: &mut Drafts) {
    let draft = |directive: &Directive| {
        let Define { name, body, .. } = Define::read(directive, source)?;
        let span = directive.tokens[0].span.cover(directive.tokens.last()?.span);
        let draft = Draft::new(name.of(source), Kind::Macro, name, span).with(Traits::EXPANDED | Traits::PRIVATE, true);
        Some(draft.with_body_from(body.first().map(|first| first.span.start())))
    };
    let defines: Vec<Draft> = directives.iter().filter_map(draft).collect();
    drafts
        .declarations
        .retain(|draft| defines.binary_search_by_key(&draft.name_span, |define| define.name_span).is_err());
    drafts.declarations.extend(defines);
}
