//! Imports, functions, types, constants and variables.

use tree_sitter::Node;

use super::statements::values_for;
use super::types::{define, value_of};
use crate::model::{BindingId, Role, ScopeId, ScopeKind, ShapeTraits, Span, Takes, Term, TermId};
use crate::syntax::{Lowering, NodeExt};

pub fn import(l: &mut Lowering<'_>, spec: Node<'_>) {
    let Some(content) = spec.field("path").and_then(|path| path.named_child(0)) else { return };
    let path = l.text(content);
    let package = l.term(Term::Module(path.into()));
    match spec.field("name") {
        Some(dot) if dot.kind() == "dot" => _ = l.import_all(ScopeId::FILE, package),
        Some(name) => _ = l.bind(name.span(), Role::Import, package),
        None => {
            let name = package_name(path);
            let start = content.start_byte() + path.rfind(name).unwrap_or_default();
            l.bind(Span::new(start, start + name.len()), Role::Import, package);
        }
    }
}

/// By convention: `yaml` for `host/go-yaml.v3` and for `host/yaml/v3`.
fn package_name(path: &str) -> &str {
    let is_version =
        |step: &str| step.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok_and(|number| number > 1));
    let last = path.rsplit('/').find(|step| !is_version(step)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

pub fn function(l: &mut Lowering<'_>, node: Node<'_>) {
    let value = literal(l, node);
    node.field("name").inspect(|name| _ = l.bind(name.span(), Role::Function, value));
}

pub fn literal(l: &mut Lowering<'_>, node: Node<'_>) -> TermId {
    l.function(node, |l, id, term| {
        l.facts[id].type_parameters = type_parameters(l, node);
        signature(l, node, term);
        node.field("body").inspect(|&body| l.children(body));
    })
}

/// Each method is a block that adds one member to its receiver's type.
pub fn method(l: &mut Lowering<'_>, node: Node<'_>) {
    let Some(receiver) = node.field("receiver").and_then(|list| list.parts().pop()) else { return l.children(node) };
    l.in_scope(ScopeKind::Block, node.span(), |l| {
        let stated = receiver.field("type");
        let target =
            stated.map(|stated| stated.named_child(0).filter(|_| stated.kind() == "pointer_type").unwrap_or(stated));
        for parameter in
            target.and_then(|target| target.field("type_arguments")).map(NodeExt::parts).unwrap_or_default()
        {
            l.bind_type_parameter(parameter.span());
        }
        let (this, block) = (value_of(l, stated), l.shape(node.span(), ScopeKind::Class, ShapeTraits::empty()));
        (l.facts[block].extends, l.facts[block].header) = (Some(this), receiver.span());
        let value = l.function(node, |l, id, term| {
            l.facts[id].receiver = Some(this);
            receiver.field("name").inspect(|name| _ = l.bind(name.span(), Role::Parameter, this));
            signature(l, node, term);
            node.field("body").inspect(|&body| l.children(body));
        });
        node.field("name").inspect(|name| _ = l.bind_in(l.facts[block].members, name.span(), Role::Function, value));
    });
}

pub fn signature(l: &mut Lowering<'_>, node: Node<'_>, term: TermId) {
    // In `(token []string, next token)`, the last word is still the type.
    let start = node.field("body").map_or(node.end_byte(), |body| body.start_byte()) as u32;
    l.binding_each(|l| parameters_and_results(l, node, term), |binding| binding.visible_from = start);
}

fn parameters_and_results(l: &mut Lowering<'_>, node: Node<'_>, term: TermId) {
    for parameter in node.field("parameters").map(NodeExt::parts).unwrap_or_default() {
        let (stated, names) = (value_of(l, parameter.field("type")), parameter.fields("name"));
        let is_variadic = parameter.kind() == "variadic_parameter_declaration";
        let value = if is_variadic { l.standard("slice", &[stated]) } else { stated };
        for index in 0..names.len().max(1) {
            l.parameter(term, Some(stated), if is_variadic { Takes::Rest } else { Takes::One });
            names.get(index).inspect(|name| _ = l.name_parameter(name.span(), value));
        }
    }
    let mut results = Vec::new();
    for result in node
        .field("result")
        .map_or_else(Vec::new, |one| if one.kind() == "parameter_list" { one.parts() } else { vec![one] })
    {
        let is_declared = result.kind() == "parameter_declaration";
        let stated = value_of(l, if is_declared { result.field("type") } else { Some(result) });
        let names = if is_declared { result.fields("name") } else { Vec::new() };
        results.extend(std::iter::repeat_n(stated, names.len().max(1)));
        names.into_iter().for_each(|name| _ = l.bind(name.span(), Role::Variable, stated));
    }
    let result = if let [only] = results[..] { only } else { l.tuple(results) };
    l.result(term, Some(result));
}

fn type_parameters(l: &mut Lowering<'_>, node: Node<'_>) -> Vec<BindingId> {
    let mut all = Vec::new();
    for declaration in node.field("type_parameters").map(NodeExt::parts).unwrap_or_default() {
        let bound = value_of(l, declaration.field("type"));
        for name in declaration.fields("name") {
            let id = l.bind_type_parameter(name.span());
            l.facts[id].stated = Some(bound);
            all.push(id);
        }
    }
    all
}

pub fn named_type(l: &mut Lowering<'_>, spec: Node<'_>) {
    let (scope, name) = (l.here.scope, spec.field("name"));
    l.in_scope(ScopeKind::Block, spec.span(), |l| {
        let parameters = type_parameters(l, spec);
        if spec.kind() == "type_alias" {
            let aliased = value_of(l, spec.field("type"));
            l.alias(scope, name, parameters, aliased);
            return;
        }
        let shape = l.shape(spec.span(), ScopeKind::Class, ShapeTraits::empty());
        l.name_shape(scope, name, shape);
        l.facts[shape].header = spec.field("type").map(NodeExt::span).unwrap_or_default();
        spec.field("type").inspect(|&underlying| define(l, shape, underlying));
    });
}

/// One with no value repeats the one before it.
pub fn constants(l: &mut Lowering<'_>, declaration: Node<'_>) {
    declaration.parts().into_iter().fold(None, |earlier, spec| variables(l, spec, earlier));
}

/// Returns the last one's value.
pub fn variables(l: &mut Lowering<'_>, spec: Node<'_>, repeated: Option<TermId>) -> Option<TermId> {
    let (names, values) = (spec.fields("name"), spec.field("value"));
    let stated = spec.field("type").map(|stated| value_of(l, stated)).or(repeated.filter(|_| values.is_none()));
    let (values, mut last) = (values_for(l, values, names.len()), None);
    for (name, value) in names.into_iter().zip(values) {
        last = Some(stated.unwrap_or(value));
        let id = l.bind(name.span(), Role::Variable, stated.unwrap_or(value));
        l.facts[id].visible_from = if l.here.scope == ScopeId::FILE { 0 } else { spec.end_byte() as u32 };
    }
    last
}
