//! Functions, classes and type variables.

use tree_sitter::Node;

use super::annotations::{annotation, last_name};
use super::statements::assign_name;
use crate::model::{BindingId, BindingTraits, Role, ScopeId, ScopeKind, ShapeTraits, Space, Span, Takes, Term, TermId};
use crate::syntax::{Lowering, NodeExt, Surroundings};

/// They leave what a function takes and gives as it is, or change it in a way that is known here.
const KNOWN_DECORATORS: [&str; 14] = [
    "property",
    "cached_property",
    "setter",
    "deleter",
    "classmethod",
    "staticmethod",
    "abstractmethod",
    "overload",
    "override",
    "final",
    "cache",
    "lru_cache",
    "wraps",
    "contextmanager",
];

pub fn decorated(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let mut names = Vec::new();
    for decorator in
        node.parts().into_iter().filter(|part| part.kind() == "decorator").filter_map(|one| one.named_child(0))
    {
        let value = l.value(decorator);
        if decorator.kind() != "call" {
            l.call_with_any(value, decorator.end_byte());
        }
        names.push(last_name(l, decorator.field("function").unwrap_or(decorator)));
    }
    match node.field("definition") {
        Some(definition) if definition.kind() == "function_definition" => function(l, definition, &names),
        definition => l.value(definition),
    }
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>, decorators: &[&str]) -> TermId {
    let Some(name) = node.field("name") else { return l.opaque(node) };
    let has = |decorator: &str| decorators.contains(&decorator);
    let is_method = l.facts[l.here.scope].kind == ScopeKind::Class;
    let takes_class =
        has("classmethod") || matches!(l.text(name), "__new__" | "__init_subclass__" | "__class_getitem__");
    let receiver =
        (is_method && !has("staticmethod")).then(|| if takes_class { l.type_of(l.here.this) } else { l.here.this });
    let mut result = TermId::UNKNOWN;
    let callable = with_type_parameters(l, node, |l| {
        let outer = l.here;
        l.function(node, |l, id, term| {
            l.here.subject = TermId::UNKNOWN;
            parameters(l, node, term, receiver, outer);
            let stated = node.field("return_type").map(|stated| l.at(outer, |l| annotation(l, stated)));
            result = l.result(term, stated);
            // An heir's method may return something else.
            if stated.is_none() && is_method {
                result = l.likely(result);
            }
            if has("contextmanager") {
                let entered = l.implied_calls(result, &["__iter__", "__next__"]);
                result = l.standard("ContextManager", &[entered]);
            }
            l.facts[id].result = result;
            if l.text(node).starts_with("async")
                && !node.field("return_type").is_some_and(|stated| l.text(stated).contains("Async"))
            {
                l.wrap_result("Awaitable");
            }
            node.field("body").inspect(|&body| l.children(body));
        })
    });
    let follows_overloads = || {
        let earlier = l.facts.bindings.iter().rfind(|one| one.scope == l.here.scope);
        earlier
            .is_some_and(|one| one.traits.contains(BindingTraits::SIGNATURE) && one.name.of(l.source) == l.text(name))
    };
    let value = match () {
        () if has("setter") || has("deleter") || (!has("overload") && follows_overloads()) => TermId::NOTHING,
        () if decorators.iter().any(|name| name.ends_with("property")) => result,
        () if decorators.iter().all(|name| KNOWN_DECORATORS.contains(name)) => callable,
        () => l.likely(callable),
    };
    let id = assign_name(l, name, Role::Function, value);
    l.facts[id].visible_from = node.end_byte() as u32;
    l.facts[id].traits.set(BindingTraits::STATIC, has("classmethod"));
    l.facts[id].traits.set(BindingTraits::SIGNATURE, has("overload"));
    TermId::UNKNOWN
}

pub fn lambda(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let outer = l.here;
    l.function(node, |l, _, term| {
        parameters(l, node, term, None, outer);
        l.result(term, None);
        let value = l.value(node.field("body"));
        l.returns(value);
    })
}

/// Their annotations and defaults are evaluated in the `outer` scope.
fn parameters(
    l: &mut Lowering<'_>,
    function: Node<'_>,
    term: TermId,
    mut receiver: Option<TermId>,
    outer: Surroundings,
) {
    for parameter in function.field("parameters").map(NodeExt::parts).unwrap_or_default() {
        let target =
            parameter.field("name").or(parameter.named_child(0).filter(|_| parameter.kind() == "typed_parameter"));
        let target = target.unwrap_or(parameter);
        if target.kind() == "tuple_pattern" {
            l.children(parameter);
            continue;
        }
        let Some(name) = Some(target).filter(|one| one.kind() == "identifier").or(target.child_of_kind("identifier"))
        else {
            continue;
        };
        let (stated, default) = l.at(outer, |l| {
            (
                parameter.field("type").map(|stated| annotation(l, stated)),
                parameter.field("value").map(|default| l.value(default)),
            )
        });
        let (id, stated) = match (target.kind(), receiver.take(), l.here.function) {
            ("identifier", Some(receiver), Some(function)) => {
                l.facts[function].receiver = Some(stated.unwrap_or(receiver));
                (l.bind(name.span(), Role::Parameter, receiver), stated)
            }
            ("identifier", ..) => {
                let value = l.parameter(term, stated, if default.is_some() { Takes::OneOrNone } else { Takes::One });
                (l.name_parameter(name.span(), value), stated)
            }
            (kind, ..) => {
                l.parameter(term, stated, Takes::Rest);
                let (key, each) = (l.standard("str", &[]), stated.unwrap_or_default());
                let all = if kind == "list_splat_pattern" {
                    l.standard("tuple", &[each])
                } else {
                    l.standard("dict", &[key, each])
                };
                (l.bind(name.span(), Role::Parameter, all), None)
            }
        };
        let binding = &mut l.facts[id];
        (binding.space, binding.traits, binding.stated) = (Space::all(), BindingTraits::ASSIGNED, stated);
    }
}

pub fn class(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    let (Some(name), header) = (node.field("name"), node.field("superclasses")) else { return l.opaque(node) };
    let shape = with_type_parameters(l, node, |l| {
        let shape = l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty());
        l.facts[shape].header = header.map(NodeExt::span).unwrap_or_default();
        l.facts[shape].traits.set(ShapeTraits::EMPTY, name.span().of(l.source) == "object");
        let mut is_enumeration = false;
        for base in header.map(NodeExt::parts).unwrap_or_default() {
            if base.kind() == "keyword_argument" {
                l.value(base.field("value"));
                l.facts[shape].traits.set(ShapeTraits::REWRITES_FIELDS, !base.span().of(l.source).ends_with("ABCMeta"));
                base.field("name").inspect(|&keyword| _ = l.ignore(keyword));
                continue;
            }
            let (head, first) = (last_name(l, base.field("value").unwrap_or(base)), l.facts.terms.len());
            let value = annotation(l, base);
            let applied = l.facts.terms[first..]
                .iter()
                .filter_map(|term| if let Term::Apply(_, arguments) = term { Some(arguments) } else { None });
            let arguments: Vec<TermId> = applied.flatten().copied().collect();
            let shape = &mut l.facts[shape];
            if matches!(head, "Generic" | "Protocol") {
                shape.type_parameters.splice(..0, arguments);
                shape.traits.set(ShapeTraits::STRUCTURAL | ShapeTraits::INTERFACE, head == "Protocol");
            } else if !matches!(head, "object" | "ABC") {
                shape.type_parameters.extend(arguments);
                shape.bases.push(value);
            }
            is_enumeration |= ["Enum", "Flag", "Choices"].iter().any(|kind| head.ends_with(kind));
        }
        let (this, scope) = (l.term(Term::This(shape)), l.facts[shape].members);
        let subject = if is_enumeration { l.term(Term::Object(shape)) } else { TermId::UNKNOWN };
        let here =
            Surroundings { scope, block: node.span(), shape: Some(shape), this, subject, function: None, ..l.here };
        let first = l.facts.bindings.len();
        l.at(here, |l| node.field("body").inspect(|&body| l.children(body)));
        if header.is_some_and(|bases| l.text(bases).contains("NamedTuple")) {
            number_fields(l, scope, first);
        }
        shape
    });
    let value = l.term(Term::Shape(shape));
    let id = assign_name(l, name, Role::Type, value);
    (l.facts[id].visible_from, l.facts[shape].name) = (node.end_byte() as u32, Some(id));
    TermId::UNKNOWN
}

/// Gives the fields that were bound from `first` on their positions as further names.
fn number_fields(l: &mut Lowering<'_>, members: ScopeId, first: usize) {
    let own = l.facts.bindings[first..].iter().filter(|one| one.scope == members);
    let fields: Vec<_> = own.filter_map(|one| Some((one.name.start(), one.stated?))).collect();
    for (index, (start, stated)) in fields.into_iter().enumerate() {
        l.bind_as(members, &index.to_string(), Span::at(start), Role::Field, stated);
    }
}

pub fn type_alias(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    // The grammar takes `type(a).b = c` for one too.
    let is_named = |left: &Node<'_>| matches!(left.kind(), "identifier" | "generic_type");
    let Some(left) = node.field("left").and_then(|left| left.named_child(0)).filter(is_named) else {
        return l.opaque(node);
    };
    let aliased = with_type_parameters(l, left, |l| annotation(l, node.field("right")));
    let value = l.type_of(aliased);
    assign_name(l, left.named_child(0).unwrap_or(left), Role::Type, value);
    TermId::UNKNOWN
}

fn with_type_parameters<T>(l: &mut Lowering<'_>, node: Node<'_>, work: impl FnOnce(&mut Lowering<'_>) -> T) -> T {
    let Some(list) = node.child_of_kind("type_parameter") else { return work(l) };
    l.in_scope(ScopeKind::Block, Span::new(list.start_byte(), node.end_byte()), |l| {
        for parameter in list.parts().into_iter().filter_map(|parameter| parameter.named_child(0)) {
            let mut first = std::iter::successors(Some(parameter), |outer| outer.named_child(0));
            let Some(name) = first.find(|one| one.kind() == "identifier") else { continue };
            let id = l.bind_type_parameter(name.span());
            l.facts[id].stated = parameter.named_child(1).map(|bound| annotation(l, bound));
        }
        work(l)
    })
}

/// `T = TypeVar("T", bound=Base)`.
pub fn type_variable(l: &mut Lowering<'_>, name: Node<'_>, call: Node<'_>) -> Option<BindingId> {
    let function = call.field("function").filter(|&function| last_name(l, function) == "TypeVar")?;
    let (callee, mut bounds) = (l.value(function), Vec::new());
    l.call_with_any(callee, call.end_byte());
    let mut arguments = call.field("arguments")?.parts().into_iter();
    l.value(arguments.next());
    for argument in arguments {
        match argument.field("name").inspect(|&keyword| _ = l.ignore(keyword)).map(|keyword| l.text(keyword)) {
            None | Some("bound") => bounds.push(annotation(
                l,
                argument.field("value").filter(|_| argument.kind() == "keyword_argument").unwrap_or(argument),
            )),
            Some(_) => _ = annotation(l, argument.field("value")),
        }
    }
    let id = assign_name(l, name, Role::TypeParameter, TermId::UNKNOWN);
    l.facts[id].stated = (!bounds.is_empty()).then(|| l.either(bounds));
    Some(id)
}
