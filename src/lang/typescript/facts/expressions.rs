//! Expressions.

use tree_sitter::Node;

use super::classes::{key_span, member};
use super::modules::module_named;
use super::types::{applied, value_of};
use super::{assignments, functions};
use crate::lang::resolution::{AT, ELEMENT};
use crate::model::{Argument, BindingId, Role, ScopeKind, ShapeTraits, Space, Term, TermId, UseForm};
use crate::syntax::{Lowering, NodeExt, Surroundings};

pub fn visit(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => l.name(node, Space::VALUE),
        "this" => l.here.this,
        "super" => l.here.shape.map_or(TermId::UNKNOWN, |shape| l.term(Term::Super(shape))),
        "member_expression" => {
            let receiver = l.value(node.field("object"));
            let member = l.member(node, receiver, node.field("property"), Space::VALUE | Space::FIELD);
            if node.field("property").is_some_and(|name| l.text(name) == "prototype") {
                l.instance(receiver)
            } else {
                member
            }
        }
        "subscript_expression" => {
            let (whole, index) = (l.value(node.field("object")), node.field("index"));
            if let Some(key) = index.filter(|key| key.kind() == "string" && key.named_child_count() == 1) {
                let options = vec![
                    l.member(node, whole, key.named_child(0), Space::VALUE | Space::FIELD),
                    l.implied_member(whole, AT),
                ];
                return l.both(options);
            }
            l.value(index);
            let mut options = vec![l.implied_member(whole, AT)];
            options.splice(
                ..0,
                index.filter(|index| index.kind() == "number").map(|index| l.implied_member(whole, l.text(index))),
            );
            l.both(options)
        }
        "call_expression" | "new_expression" => call(l, node),
        "arrow_function" => functions::function(l, node),
        "function_expression" | "generator_function" => {
            functions::expression(l, node, |l| functions::plain(l, node, node.field("name")))
        }
        "assignment_expression" => assignments::visit(l, node),
        "object" => object(l, node, false),
        "array" => {
            let elements = l.values(node);
            let element = l.either(elements.clone());
            let whole = l.standard("Array", &[element]);
            l.hand_on(whole, &elements, |l, wanted, index| l.position(wanted, index));
            whole
        }
        "spread_element" => {
            let whole = l.last_value(node);
            l.implied_member(whole, ELEMENT)
        }
        "as_expression" | "satisfies_expression" | "type_assertion" => {
            let mut parts = node.parts();
            if node.kind() == "type_assertion" {
                parts.reverse();
            }
            let (value, stated) = (l.value(parts.first().copied()), parts.get(1).map(|&stated| value_of(l, stated)));
            stated.inspect(|&stated| l.expect(value, |_| stated));
            stated.filter(|_| node.kind() != "satisfies_expression").unwrap_or(value)
        }
        "instantiation_expression" => {
            let generic = l.value(node.named_child(0));
            applied(l, generic, node)
        }
        "await_expression" => match l.last_value(node) {
            promised
                if node
                    .named_child(0)
                    .and_then(|call| call.field("function"))
                    .is_some_and(|callee| callee.kind() == "import") =>
            {
                imported_by(l, promised).unwrap_or_default()
            }
            value => l.term(Term::Awaited(value)),
        },
        "binary_expression" => binary(l, node),
        "ternary_expression" => {
            l.branches(node.field("condition"), node.field("consequence"), node.field("alternative"))
        }
        "non_null_expression" => l.descend(node.named_child(0), last_operand),
        "parenthesized_expression" | "sequence_expression" | "jsx_expression" => l.last_value(node),
        "decorator" => {
            let value = l.last_value(node);
            if node.child_of_kind("call_expression").is_none() {
                l.call_with_any(value, node.end_byte())
            } else {
                value
            }
        }
        "null" | "undefined" => TermId::NOTHING,
        "string" | "template_string" => literal(l, node, "String"),
        "regex" => literal(l, node, "RegExp"),
        "number" | "true" | "false" | "unary_expression" | "update_expression" => literal(l, node, "Number"),
        "type_annotation" | "type_arguments" => value_of(l, node),
        _ => l.opaque(node),
    }
}

/// The grammar takes `a - b!.c` for `(a - b)!.c`.
fn last_operand(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    if !matches!(node.kind(), "binary_expression" | "unary_expression") {
        return l.value(node);
    }
    l.value(node.field("left"));
    l.descend(node.field("right").or(node.field("argument")), last_operand)
}

fn literal(l: &mut Lowering<'_>, node: Node<'_>, class: &'static str) -> TermId {
    l.children(node);
    l.standard(class, &[])
}

/// The module in the promise that `import()` gives.
fn imported_by(l: &Lowering<'_>, promise: TermId) -> Option<TermId> {
    let Term::Instance(applied) = l.facts[promise] else { return None };
    if let Term::Apply(_, arguments) = &l.facts[applied] { arguments.first().copied() } else { None }
}

fn binary(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    match node.field("operator").map_or("", |operator| operator.kind()) {
        operator @ ("&&" | "||" | "??") => l.logical(node, operator == "&&"),
        // The grammar takes ``tag<T>`text` `` for two comparisons.
        ">" if let Some((tag, stated)) = tag_with_type_argument(node) => {
            let tag = l.value(tag);
            if stated.kind() == "identifier" {
                l.name(stated, Space::TYPE)
            } else {
                l.value(stated)
            };
            l.value(node.field("right"));
            l.call_with_any(tag, node.end_byte())
        }
        "in" if let Some(key) =
            node.field("left").filter(|key| key.kind() == "string" && key.named_child_count() == 1) =>
        {
            let whole = l.value(node.field("right"));
            l.member(key, whole, key.named_child(0), Space::VALUE | Space::FIELD);
            l.standard("Number", &[])
        }
        "instanceof" => {
            let class = l.last_value(node);
            let shown = l.instance(class);
            node.field("left").inspect(|&subject| l.tests_type(node, subject, shown));
            l.standard("Number", &[])
        }
        operator => literal(l, node, if operator == "+" { "String" } else { "Number" }),
    }
}

fn tag_with_type_argument(comparison: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    comparison.field("right").filter(|text| text.kind() == "template_string")?;
    let opening = comparison
        .field("left")
        .filter(|left| left.field("operator").is_some_and(|operator| operator.kind() == "<"))?;
    opening.field("left").zip(opening.field("right"))
}

fn call(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (function, list) = (node.field("function").or(node.field("constructor")), node.field("arguments"));
    let parts = list.map_or_else(Vec::new, |list| if list.kind() == "arguments" { list.parts() } else { vec![list] });
    let name = function.map_or("", |function| l.text(function));
    let named = match function.zip(l.here.shape.and_then(|shape| l.facts[shape].bases.first().copied())) {
        Some((keyword, base)) if name == "super" => {
            let base = l.type_of(base);
            l.use_at(keyword.span(), UseForm::Means(base), Space::VALUE)
        }
        _ => l.value(function),
    };
    let callee = applied(l, named, node);
    let argument = |&part: &Node<'_>| Argument {
        is_spread: matches!(part.kind(), "spread_element") || Some(part) == list,
        ..l.value(part).into()
    };
    let arguments: Vec<Argument> = parts.iter().map(argument).collect();
    let first = arguments.first().map(|argument| argument.value);
    let result = l.call(callee, arguments, node.end_byte());
    if let Some(&subject) = parts.first().filter(|first| matches!(first.kind(), "identifier" | "member_expression")) {
        let shown = l.term(Term::Guarded(result));
        l.tests_type(node, subject, shown);
    }
    match name {
        _ if node.kind() == "new_expression" => {
            let made = l.instance(callee);
            l.both(vec![result, made])
        }
        "require" => module_named(l, parts.first().copied()).unwrap_or_default(),
        "import" => {
            let module = module_named(l, parts.first().copied()).unwrap_or_default();
            l.standard("Promise", &[module])
        }
        "Object.assign" if parts.len() > 2 => l.likely(result),
        "Object.freeze" | "Object.create" => first.unwrap_or_default(),
        // `f.call(…)` and `f.apply(…)` call `f`.
        _ => match function
            .and_then(|function| function.field("property"))
            .map(|name| l.text(name))
            .zip(receiver_of(l, named))
        {
            Some(("call" | "apply", function)) => {
                let indirect = l.call_with_any(function, node.end_byte());
                l.both(vec![result, indirect])
            }
            Some(("bind", function)) => l.both(vec![result, function]),
            _ => result,
        },
    }
}

fn receiver_of(l: &Lowering<'_>, member: TermId) -> Option<TermId> {
    let Term::Use(id) = l.facts[member] else { return None };
    if let UseForm::Member(receiver) = l.facts[id].form { Some(receiver) } else { None }
}

/// Each key declares a member, and names one of the type that is wanted there. In what `is_exported`, a key whose
/// value is a name stands for that.
pub fn object(l: &mut Lowering<'_>, node: Node<'_>, is_exported: bool) -> TermId {
    let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::STRUCTURAL);
    let (whole, scope) = (l.term(Term::Object(shape)), l.facts[shape].members);
    let (wanted, mut overridable) = (l.term(Term::Expected(whole)), Vec::<BindingId>::new());
    for part in node.parts() {
        let key = part
            .field("key")
            .or(part.field("name"))
            .or(Some(part).filter(|part| part.kind() == "shorthand_property_identifier"));
        let is_plain = |key: &Node<'_>| key.kind().ends_with("property_identifier") || key.kind() == "string_fragment";
        let unquoted = key.map(|key| key.named_child(0).filter(|_| key.kind() == "string").unwrap_or(key));
        let label = unquoted.filter(|key| is_plain(key) && !is_exported).map(|key| l.label(key, wanted));
        let with_this = Surroundings { this: l.both(vec![wanted, whole]), shape: None, ..l.here };
        let value = match (part.kind(), part.field("value")) {
            ("spread_element", _) => {
                let spread = l.last_value(part);
                l.expect(spread, |_| wanted);
                l.facts[shape].bases.insert(0, spread);
                // It may have any of the keys before it.
                for id in std::mem::take(&mut overridable) {
                    let options = [l.facts[id].value, l.implied_member(spread, l.facts[id].name.of(l.source))];
                    l.facts[id].value = l.term(Term::Either(options.into()));
                }
                continue;
            }
            ("method_definition", _) => {
                l.at(with_this, |l| member(l, part, shape)).map_or(TermId::UNKNOWN, |id| l.facts[id].value)
            }
            (_, Some(value)) if value.kind() == "function_expression" => {
                l.at(with_this, |l| functions::expression(l, value, |l| functions::function(l, value)))
            }
            ("shorthand_property_identifier", _) => l.name(part, Space::VALUE),
            (_, value) => l.value(value),
        };
        label.inspect(|&label| l.expect(value, |_| label));
        match key.filter(|_| part.kind() != "method_definition") {
            Some(key) if key.kind() == "computed_property_name" => l.children(key),
            Some(key) => {
                let is_alias = is_exported && matches!(l.facts[value], Term::Use(_) | Term::Module(_));
                let id = l.bind_in(scope, key_span(key), if is_alias { Role::Import } else { Role::Field }, value);
                overridable.extend((!is_alias).then_some(id));
            }
            None => {}
        }
    }
    whole
}
