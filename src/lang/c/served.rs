use crate::lang::served::{ServedRules, Sketch};
use crate::model::{Kind, is_word_character};

pub const RULES: ServedRules = ServedRules {
    split_name: |reported, _| split_scopes(reported),
    kind,
    widen,
    member_kind: |kind, owner| (owner != Kind::Variant).then_some(kind),
    ..ServedRules::TYPES_FIRST
};

pub fn split_scopes(name: &str) -> (Vec<&str>, &str) {
    let (mut owners, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in name.char_indices() {
        if is_operator(&name[start..]) {
            break;
        }
        depth += i32::from(character == '<') - i32::from(character == '>');
        if depth == 0 && at >= start && name[at..].starts_with("::") {
            owners.extend(name[start..at].split('<').next().filter(|owner| !owner.is_empty()));
            start = at + "::".len();
        }
    }
    (owners, &name[start..])
}

pub fn is_operator(name: &str) -> bool {
    name.strip_prefix("operator").is_some_and(|rest| !rest.is_empty() && !rest.starts_with(is_word_character))
}

fn kind(sketch: &Sketch<'_>, reported: Kind) -> (Kind, bool) {
    let kind = match sketch.before_name() {
        "struct" | "union" if reported.is_type() => Kind::Struct,
        _ if reported.is_type() && matches!(sketch.tokens.text(sketch.whole.start), "typedef" | "using") => Kind::Type,
        "{" | "," if reported == Kind::Enum => Kind::Variant,
        _ => reported,
    };
    (kind, false)
}

/// Takes in `[[attributes]]`, `template <…>` and the semicolon.
fn widen(sketch: &mut Sketch<'_>, kind: Kind) {
    let tokens = sketch.tokens;
    let earlier_start = |start: usize| match tokens.before(start) {
        "]" if tokens.before(start - 1) == "]" => Some(tokens.partner(start - 1).min(start - 1)),
        ">" => {
            let statement = (0..start).rev().take_while(|&index| !matches!(tokens.text(index), ";" | "}" | "{" | "#"));
            statement.filter(|&index| tokens.text(index) == "template").last()
        }
        _ => None,
    };
    while let Some(start) = earlier_start(sketch.whole.start) {
        sketch.whole.start = start;
    }
    if !(sketch.ends_with_block() && (kind.is_callable() || kind == Kind::Module)) {
        sketch.take_in_semicolon();
    }
}
