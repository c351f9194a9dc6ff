//! The uses in a template.

use crate::lang::markup::{Attribute, Piece, Pieces, Tag, alias, bind_pattern, component, expression, pass_props};
use crate::lang::{ELEMENT, typescript};
use crate::model::{ScopeId, ScopeKind, Space, Span, Term, TermId, UseForm, Word};
use crate::syntax::{Lowering, compiled};

/// A template sees the members of these options as names.
const OPTIONS: [&str; 3] = ["props", "computed", "methods"];

pub fn lower(l: &mut Lowering<'_>, pieces: Pieces<'_>) {
    let (source, whole) = (l.source, Span::new(0, l.source.len()));
    let is_option =
        |word: Word, value: TermId| OPTIONS.map(Word::of).contains(&word) && matches!(l.facts[value], Term::Object(_));
    let mut options: Vec<TermId> =
        l.facts.bindings.iter().filter(|one| is_option(one.word, one.value)).map(|one| one.value).collect();
    let props = l.facts.terms.iter().filter_map(|term| match term {
        Term::Apply(called, types) if matches!(l.facts[*called], Term::Use(id) if l.facts[id].name.of(source) == "defineProps") => types.first(),
        _ => None,
    });
    options.extend(props);
    options.into_iter().for_each(|option| l.here.scope = l.open_scope(ScopeKind::Receiver(option), whole));
    l.here.scope = l.open_scope(ScopeKind::Function, whole);
    let mut open: Vec<(&str, ScopeId)> = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Start(tag) => {
                let outer = l.here.scope;
                start(l, &tag);
                if tag.is_whole { l.here.scope = outer } else { open.push((tag.name.of(source), outer)) }
            }
            Piece::End(name) => {
                if let Some(index) = open.iter().rposition(|(own, _)| *own == name.of(source)) {
                    l.here.scope = open[index].1;
                    open.truncate(index);
                }
                tag_name(l, name);
            }
            Piece::Expression(span) if span.of(source).ends_with("}}") && span.len() >= 4 => {
                _ = expression(l, Span::new(span.start() + 2, span.end() - 2))
            }
            Piece::Expression(span) => _ = l.unparsed(span),
            Piece::Raw(tag, content) if tag.name.of(source) == "template" => _ = l.unparsed(content),
            Piece::Raw(tag, content) if tag.name.of(source) == "style" => {
                for bound in compiled(r#"v-bind\(['"]?([^'")]+)"#)
                    .captures_iter(content.of(source))
                    .filter_map(|found| found.get(1))
                {
                    expression(l, Span::new(content.start() + bound.start(), content.start() + bound.end()));
                }
            }
            Piece::Raw(..) => {}
        }
    }
    l.here.scope = ScopeId::FILE;
    l.facts.sort();
    (typescript::LOWERER.finish)(l);
}

fn capitalized(dashed: &str) -> String {
    dashed
        .split('-')
        .map(|word| word.split_at(word.ceil_char_boundary(1)))
        .map(|(first, rest)| first.to_uppercase() + rest)
        .collect()
}

/// `<menu-card>` is `MenuCard`.
fn tag_name(l: &mut Lowering<'_>, name: Span) -> Option<TermId> {
    match name.of(l.source) {
        dashed if dashed.contains('-') => {
            alias(l, name, &capitalized(dashed)).then(|| l.use_at(name, UseForm::Bare, Space::VALUE))
        }
        _ => component(l, name),
    }
}

fn start(l: &mut Lowering<'_>, tag: &Tag) {
    let source = l.source;
    let is_slot = |name: &str| name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope";
    // The other attributes see what a loop binds, and not what a slot does.
    let mut attributes: Vec<&Attribute> = tag.attributes.iter().collect();
    attributes.sort_by_key(|one| (one.name.of(source) != "v-for", is_slot(one.name.of(source))));
    tag_name(l, tag.name).inspect(|&used| pass_props(l, used, tag));
    for &Attribute { name, value } in attributes {
        let spelled = name.of(source);
        if let Some((open, close)) = spelled.find('[').zip(spelled.rfind(']')).filter(|(open, close)| open < close) {
            expression(l, Span::new(name.start() + open + 1, name.start() + close));
        }
        directive(l, name);
        match value.filter(|value| !value.of(source).trim().is_empty()) {
            Some(value) if spelled == "v-for" => repeat(l, value),
            Some(value) if is_slot(spelled) => bind_pattern(l, value, TermId::UNKNOWN),
            Some(value) if spelled.starts_with([':', '@', '.']) || spelled.starts_with("v-") || spelled == "ref" => {
                _ = expression(l, value)
            }
            // `:title` is `:title="title"`.
            None if spelled.starts_with(':') && !spelled.contains(['-', '[']) => {
                _ = expression(l, Span::new(name.start() + 1, name.end()))
            }
            _ => {}
        }
    }
}

/// `v-focus` is `vFocus`.
fn directive(l: &mut Lowering<'_>, attribute: Span) {
    let spelled = attribute.of(l.source).split([':', '.']).next().unwrap_or_default();
    let name = Span::new(attribute.start(), attribute.start() + spelled.len());
    if spelled.strip_prefix("v-").is_some_and(|own| alias(l, name, &format!("v{}", capitalized(own)))) {
        l.use_at(name, UseForm::Bare, Space::VALUE);
    }
}

fn repeat(l: &mut Lowering<'_>, value: Span) {
    let Some(keyword) = compiled(r"\s(?:in|of)\s").find(value.of(l.source)) else {
        l.unparsed(value);
        return;
    };
    let all = expression(l, Span::new(value.start() + keyword.end(), value.end()));
    let element = l.implied_member(all, ELEMENT);
    bind_pattern(l, Span::new(value.start(), value.start() + keyword.start()), element);
}
