//! The types that JSDoc states. What is more than a name, a union or a container is left unknown.

use tree_sitter::Node;

use super::is_untyped;
use crate::model::{Space, Span, Term, TermId, UseForm, is_word_character};
use crate::syntax::{Lowering, compiled};

/// Of the words between a comment and what it is about, such as `export const name =`.
const LONGEST_LEAD: usize = 120;
const LONGEST_TYPE: usize = 200;

pub fn parameter_type(l: &mut Lowering<'_>, function: Node<'_>, name: &str) -> Option<TermId> {
    stated(l, function, |tag, subject| tag == "param" && subject == name)
}

pub fn result_type(l: &mut Lowering<'_>, function: Node<'_>) -> Option<TermId> {
    stated(l, function, |tag, _| tag.starts_with("return"))
}

pub fn variable_type(l: &mut Lowering<'_>, declaration: Node<'_>) -> Option<TermId> {
    stated(l, declaration, |tag, _| tag == "type")
}

fn stated(l: &mut Lowering<'_>, node: Node<'_>, is_wanted: impl Fn(&str, &str) -> bool) -> Option<TermId> {
    let comment = is_untyped(l).then(|| comment_before(l.source.get(..node.start_byte())?))??;
    let tags = compiled(r"@(\w+)[ \t]*\{([^{}\n]+)\}[ \t]*\[?([\w$.]*)");
    let spelled = tags.captures_iter(comment.of(l.source)).find(|tag| is_wanted(&tag[1], &tag[3]))?.get(2)?;
    let spelled = Span::new(comment.start() + spelled.start(), comment.start() + spelled.end());
    (spelled.len() <= LONGEST_TYPE).then(|| union(l, spelled)).filter(|&value| value != TermId::UNKNOWN)
}

fn comment_before(before: &str) -> Option<Span> {
    let is_lead = |one: char| is_word_character(one) || one.is_whitespace() || matches!(one, '.' | '=' | ':');
    let lead: usize = before.chars().rev().take(LONGEST_LEAD).take_while(|&one| is_lead(one)).map(char::len_utf8).sum();
    let (comment, lead) = before.split_at(before.len() - lead);
    let start = comment.strip_suffix("*/").filter(|_| !lead.trim().contains('\n'))?.rfind("/*")?;
    comment[start..].starts_with("/**").then(|| Span::new(start, comment.len()))
}

/// At each `separator` that no angle brackets enclose.
fn split(source: &str, whole: Span, separator: char) -> Vec<Span> {
    let (mut parts, mut start, mut depth) = (Vec::new(), whole.start(), 0);
    for (index, one) in whole.of(source).char_indices() {
        depth += i32::from(one == '<') - i32::from(one == '>');
        if one == separator && depth == 0 {
            parts.push(Span::new(start, whole.start() + index));
            start = whole.start() + index + 1;
        }
    }
    parts.push(Span::new(start, whole.end()));
    parts
}

fn union(l: &mut Lowering<'_>, whole: Span) -> TermId {
    let options = split(l.source, whole, '|').into_iter().map(|option| single(l, option)).collect();
    l.either(options)
}

fn single(l: &mut Lowering<'_>, whole: Span) -> TermId {
    let form = compiled(r"^[\s?!]*([\w$]+(?:\.[\w$]+)*)(?:\.?<(.*)>)?(\[\])?[\s=]*$");
    let Some(parts) = form.captures(whole.of(l.source)) else { return TermId::UNKNOWN };
    let part = |index| parts.get(index).map(|one| Span::new(whole.start() + one.start(), whole.start() + one.end()));
    let value = match &parts[1] {
        "null" | "undefined" | "void" => TermId::NOTHING,
        "string" => l.standard("String", &[]),
        "number" | "boolean" => l.standard("Number", &[]),
        "Object" | "object" | "Function" | "function" | "any" | "unknown" | "this" => TermId::UNKNOWN,
        _ => {
            let steps = part(1).map_or_else(Vec::new, |path| split(l.source, path, '.'));
            let step = |outer: Option<TermId>, name: Span| {
                Some(l.use_at(name, outer.map_or(UseForm::Bare, UseForm::Member), Space::TYPE | Space::VALUE))
            };
            let generic = steps.into_iter().fold(None, step).unwrap_or_default();
            let arguments = part(2).map_or_else(Vec::new, |list| split(l.source, list, ','));
            let arguments = arguments.into_iter().map(|argument| union(l, argument)).collect();
            let named = l.apply(generic, arguments);
            l.term(Term::Instance(named))
        }
    };
    if part(3).is_some() { l.standard("Array", &[value]) } else { value }
}
