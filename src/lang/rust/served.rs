use crate::lang::served::{ServedRules, Sketch, value_traits};
use crate::model::{Draft, Kind, Span, Traits};
use crate::syntax::Code;

pub const RULES: ServedRules = ServedRules {
    split_name: |reported, _| (Vec::new(), reported),
    object_kind: Kind::Impl,
    block,
    // Such as `extern "C"`.
    is_no_declaration: |sketch, reported| reported == Kind::Module && sketch.before_name() != "mod",
    kind: |sketch, reported| match sketch.before_name() {
        "!" => (Kind::Macro, false),
        "fn" => (Kind::Function, false),
        "union" => (Kind::Struct, false),
        _ => (reported, false),
    },
    traits,
    ..ServedRules::BRACED
};

fn block(Sketch { tokens, whole, .. }: &Sketch<'_>, selection: Option<Span>) -> Option<Draft> {
    let keyword = tokens.find_outermost(whole.clone(), "impl")?;
    let start = keyword - usize::from(tokens.before(keyword) == "unsafe");
    let body = tokens.find_outermost(keyword..whole.end, "{")?;
    let end = tokens.find_outermost(keyword..body, "where").unwrap_or(body);
    let name = Code::lexed(tokens.source, &super::SPELLING).one_line(tokens.span(start..end));
    let name_span = selection.unwrap_or(tokens.span(keyword..keyword + 1));
    let draft = Draft::new(name, Kind::Impl, name_span, tokens.span(whole.clone()));
    Some(draft.with_body(Some(tokens.span(body..whole.end))))
}

fn traits(sketch: &Sketch<'_>, kind: Kind, body: usize) -> Traits {
    let mut traits = value_traits(kind);
    if kind.is_callable() {
        let is_opaque = sketch.tokens.find_outermost(sketch.name.end..body, "impl").is_some();
        traits.set(Traits::LEAKS_AUTO_TRAITS, sketch.leads_with("async") || is_opaque);
        traits.set(Traits::CONST_EVALUATED, sketch.leads_with("const"));
    }
    traits
}
