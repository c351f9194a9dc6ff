use crate::lang::served::{ServedRules, Sketch};
use crate::model::{Kind, Traits};

pub const RULES: ServedRules = ServedRules {
    split_name: |reported, _| (Vec::new(), reported),
    is_no_declaration: |sketch, reported| {
        matches!(reported, Kind::Variable | Kind::Field) && sketch.before_name() == "."
    },
    kind,
    body,
    base_brackets: Some(&["("]),
    traits: |sketch, kind, body| {
        let yields = kind.is_callable() && sketch.tokens.has(body..sketch.whole.end, "yield");
        if yields { Traits::GENERATOR } else { Traits::empty() }
    },
    member_kind: |kind, owner| {
        (ServedRules::BRACED.member_kind)(if kind == Kind::Variable { Kind::Field } else { kind }, owner)
    },
    ..ServedRules::BRACED
};

fn kind(sketch: &Sketch<'_>, reported: Kind) -> (Kind, bool) {
    match (sketch.before_name(), reported) {
        ("def", _) => (Kind::Function, false),
        ("type", _) if matches!(sketch.after_name(), "=" | "[") => (Kind::Type, false),
        (_, Kind::Variable | Kind::Field) if sketch.value_start() == "lambda" => (Kind::Function, true),
        _ => (reported, false),
    }
}

fn body(sketch: &Sketch<'_>, kind: Kind, is_binding: bool) -> Option<usize> {
    if !kind.is_callable() && kind != Kind::Class {
        return sketch.body_in_braces(kind);
    }
    let start = if is_binding { sketch.value()? } else { sketch.name.end };
    let colon = sketch.tokens.find_outermost(start..sketch.whole.end, ":")?;
    Some(colon + 1).filter(|body| *body < sketch.whole.end)
}
