//! The code in markup, which is parsed piece by piece where it stands.

use tree_sitter::Node;

use super::Tag;
use crate::model::{Role, ScopeId, Space, Span, Term, TermId, UseForm, Word, is_word_character};
use crate::syntax::{Lowering, NodeExt};

/// An expression, or statements as a handler has them. Something always stands before either.
pub fn expression(l: &mut Lowering<'_>, span: Span) -> TermId {
    let code = span.of(l.source);
    let tree =
        l.parse_fragment(span.start() - 1, &format!("({code}\n)")).or_else(|| l.parse_fragment(span.start(), code));
    let Some(tree) = tree else { return l.unparsed(span) };
    let value = |statement: Node<'_>| {
        if statement.kind() == "expression_statement" { l.last_value(statement) } else { l.value(statement) }
    };
    tree.root_node().parts().into_iter().map(value).last().unwrap_or_default()
}

/// Takes it for a function's parameters, of which the first has `value`, and goes into that function's scope.
pub fn bind_pattern(l: &mut Lowering<'_>, pattern: Span, value: TermId) {
    let (code, scope) = (pattern.of(l.source), l.facts.scopes.len());
    let tree = match code.trim_start().starts_with('(') {
        true => l.parse_fragment(pattern.start(), &format!("{code}=>{{}}")),
        false => l.parse_fragment(pattern.start() - 1, &format!("({code})=>{{}}")),
    };
    let Some(statement) = tree.as_ref().and_then(|tree| tree.root_node().named_child(0)) else {
        l.unparsed(pattern);
        return;
    };
    let function = l.last_value(statement);
    l.expect(function, |l| l.implied_function(Span::at(pattern.end()), &[value], TermId::UNKNOWN));
    if scope < l.facts.scopes.len() {
        l.here.scope = scope.into();
    }
}

/// A tag's name is a use if it has a capital or a dot.
pub fn component(l: &mut Lowering<'_>, name: Span) -> Option<TermId> {
    let spelled = name.of(l.source);
    (spelled.starts_with(char::is_uppercase) || spelled.contains('.')).then(|| expression(l, name))
}

/// A start tag calls its component, and its attributes name that one's props.
pub fn pass_props(l: &mut Lowering<'_>, component: TermId, tag: &Tag) {
    l.call_with_any(component, tag.name.end());
    for attribute in &tag.attributes {
        let end = attribute.name.end() - usize::from(attribute.name.of(l.source).ends_with('}'));
        let written = &l.source[attribute.name.start()..end];
        let prop = ["v-bind:", "bind:", ":", "{", ""].into_iter().find_map(|lead| written.strip_prefix(lead));
        if let Some(prop) = prop.filter(|prop| !prop.is_empty() && prop.chars().all(is_word_character)) {
            l.use_at(Span::new(end - prop.len(), end), UseForm::Member(component), Space::VALUE | Space::FIELD);
        }
    }
}

/// Makes the word at `written` another name for what the scripts call `name`, and says whether they have that.
pub fn alias(l: &mut Lowering<'_>, written: Span, name: &str) -> bool {
    let at_top = |word: Word| l.facts.bindings.iter().position(|one| one.scope == ScopeId::FILE && one.word == word);
    let (known, original) = (at_top(Word::of(written.of(l.source))), at_top(Word::of(name)));
    if let (None, Some(original)) = (known, original) {
        let value = l.term(Term::Binding(original.into()));
        l.bind_in(ScopeId::FILE, written, Role::Import, value);
    }
    original.is_some()
}
