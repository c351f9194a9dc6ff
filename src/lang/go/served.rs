use crate::lang::served::{ServedRules, Sketch};
use crate::model::Kind;

pub const RULES: ServedRules = ServedRules {
    // The receiver is read from the source, as it is for the grammar.
    split_name: |reported, _| (Vec::new(), reported.rsplit('.').next().unwrap_or(reported)),
    kind,
    widen: |sketch, _| {
        sketch.whole.start -= usize::from(matches!(sketch.tokens.before(sketch.whole.start), "type" | "var" | "const"))
    },
    body,
    base_brackets: None,
    complete: |tokens, _, drafts| drafts.package.extend((tokens.text(0) == "package").then(|| tokens.text(1))),
    ..ServedRules::BRACED
};

fn kind(sketch: &Sketch<'_>, reported: Kind) -> (Kind, bool) {
    match (sketch.before_name(), reported) {
        (")", _) => (Kind::Method, false),
        (_, Kind::Class) => (Kind::Type, false),
        ("type", _) if !reported.is_type() => (Kind::Type, false),
        ("var", Kind::Function) => (Kind::Function, true),
        (_, Kind::Variable | Kind::Field) if sketch.value_start() == "func" => (Kind::Function, true),
        _ => (reported, false),
    }
}

fn body(sketch: &Sketch<'_>, kind: Kind, _: bool) -> Option<usize> {
    let is_result = |open: usize| kind.is_callable() && matches!(sketch.tokens.before(open), "interface" | "struct");
    sketch.body_in_braces(kind).filter(|&open| !is_result(open))
}
