//! The uses in a component's markup, and those of its stores.

use crate::lang::markup::{
    Attribute, Piece, Pieces, Tag, alias, bind_pattern, component, expression, pass_props, past_braces,
};
use crate::lang::{ELEMENT, typescript};
use crate::model::{Role, ScopeId, ScopeKind, Span, Term, TermId, UseForm};
use crate::syntax::{Lowering, compiled};

const RUNES: [&str; 7] = ["$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"];

pub fn lower(l: &mut Lowering<'_>, pieces: Pieces<'_>) {
    let source = l.source;
    l.here.scope = l.open_scope(ScopeKind::Function, Span::new(0, source.len()));
    // Each element and block that is open, with the scope around it.
    let mut open: Vec<(&str, ScopeId)> = Vec::new();
    for piece in pieces {
        let outer = l.here.scope;
        let closed = match piece {
            Piece::Start(tag) => {
                start(l, &tag);
                open.push((tag.name.of(source), outer));
                tag.is_whole.then(|| tag.name.of(source))
            }
            Piece::End(name) => {
                component(l, name);
                Some(name.of(source))
            }
            Piece::Expression(span) => {
                let code = span.of(source)[1..].trim_start();
                if code.starts_with(':') {
                    l.here.scope = open.iter().rfind(|(name, _)| *name == "#").map_or(outer, |(_, around)| *around);
                }
                open.extend(code.starts_with('#').then_some(("#", outer)));
                let ends_block = compiled(r"\A/[a-z]+\s*\}").is_match(code);
                if !ends_block {
                    braces(l, span);
                }
                ends_block.then_some("#")
            }
            Piece::Raw(..) => None,
        };
        if let Some(index) = open.iter().rposition(|(name, _)| Some(*name) == closed) {
            l.here.scope = open[index].1;
            open.truncate(index);
        }
    }
    l.here.scope = ScopeId::FILE;
    stores(l);
    l.facts.sort();
    (typescript::LOWERER.finish)(l);
}

/// `$total` uses the store `total`, and has what that holds for its value.
fn stores(l: &mut Lowering<'_>) {
    for term in (0..l.facts.terms.len()).map(TermId::from) {
        let Term::Use(id) = l.facts[term] else { continue };
        let name = l.facts[id].name;
        let store = name
            .of(l.source)
            .strip_prefix('$')
            .filter(|_| l.facts[id].form == UseForm::Bare && !RUNES.contains(&name.of(l.source)));
        if store.is_some_and(|store| alias(l, name, store)) {
            l.facts[term] = Term::Unknown;
        }
    }
}

fn start(l: &mut Lowering<'_>, tag: &Tag) {
    component(l, tag.name).inspect(|&used| pass_props(l, used, tag));
    let source = l.source;
    for &Attribute { name, value } in &tag.attributes {
        let (directive, subject) =
            name.of(source).split_once(':').filter(|_| !name.of(source).starts_with('{')).unwrap_or_default();
        let start = name.start() + directive.len() + 1;
        let subject = Span::new(start, start + subject.split('|').next().unwrap_or_default().len());
        match (directive, value) {
            ("let", Some(value))
                if value.len() > 2 && value.of(source).starts_with('{') && value.of(source).ends_with('}') =>
            {
                bind_pattern(l, Span::new(value.start() + 1, value.end() - 1), TermId::UNKNOWN);
                continue;
            }
            ("let", _) => bind_pattern(l, subject, TermId::UNKNOWN),
            ("use" | "transition" | "in" | "out" | "animate", _) => {
                let function = expression(l, subject);
                l.call_with_any(function, subject.end());
            }
            ("bind" | "class" | "style", None) if !subject.of(source).contains('-') => _ = expression(l, subject),
            _ => {}
        }
        let (mut at, end) = (value.unwrap_or(name).start(), value.unwrap_or(name).end());
        while let Some(next) = source[at..end].find('{') {
            let length = past_braces(&source[at + next..end]);
            braces(l, Span::new(at + next, at + next + length));
            at += next + length;
        }
    }
}

/// Takes an expression or a block's tag, with its braces.
fn braces(l: &mut Lowering<'_>, whole: Span) {
    if whole.len() < 2 || !whole.of(l.source).ends_with('}') {
        l.unparsed(whole);
        return;
    }
    let lead = compiled(r"\A\{\s*(:else if|[#:@]\w+|\.\.\.)?").captures(whole.of(l.source));
    let (keyword, length) = lead.map_or(("", 1), |lead| (lead.get(1).map_or("", |own| own.as_str()), lead[0].len()));
    let code = Span::new(whole.start() + length, whole.end() - 1);
    // What stands before the first match of a pattern, and what after it.
    let split = |pattern: &'static str| match compiled(pattern).find(code.of(l.source)) {
        Some(found) => (
            Span::new(code.start(), code.start() + found.start()),
            Some(Span::new(code.start() + found.end(), code.end())),
        ),
        None => (code, None),
    };
    match keyword {
        _ if code.of(l.source).trim().is_empty() => {}
        "#each" => {
            let (all, names) = split(r"(?:\sas const)?\sas\s");
            let all = expression(l, all);
            let element = l.implied_member(all, ELEMENT);
            names.inspect(|&names| each(l, names, element));
        }
        "#await" | "@const" => {
            let (first, second) = split(if keyword == "#await" { r"\s(?:then|catch)\b" } else { r"\s=\s|=" });
            let (value, names) = if keyword == "#await" { (Some(first), second) } else { (second, Some(first)) };
            let value = value.map(|value| expression(l, value)).filter(|_| keyword == "@const");
            names.inspect(|&names| bind_pattern(l, names, value.unwrap_or_default()));
        }
        ":then" | ":catch" => bind_pattern(l, code, TermId::UNKNOWN),
        "#snippet" => {
            let (name, parameters) = split(r"[(<]");
            let name = Span::new(name.end() - name.of(l.source).trim_start().len(), name.end());
            l.bind(name, Role::Function, TermId::UNKNOWN);
            parameters.inspect(|rest| bind_pattern(l, Span::new(rest.start() - 1, rest.end()), TermId::UNKNOWN));
        }
        _ => _ = expression(l, code),
    }
}

/// `item, index (key)`.
fn each(l: &mut Lowering<'_>, names: Span, element: TermId) {
    let key = compiled(r"[\w$}\]]\s*(\((?s:.)*\))\s*\z").captures(names.of(l.source)).and_then(|found| found.get(1));
    let end = key.map_or(names.end(), |key| names.start() + key.start());
    bind_pattern(l, Span::new(names.start(), end), element);
    key.inspect(|_| _ = expression(l, Span::new(end, names.end())));
}
