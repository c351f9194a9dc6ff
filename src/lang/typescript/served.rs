use crate::lang::served::{ServedRules, Sketch, value_traits};
use crate::model::{Kind, Traits, is_word_character};

pub const RULES: ServedRules =
    ServedRules { split_name, is_no_declaration, kind, widen, body, traits, member_kind, ..ServedRules::BRACED };

fn split_name(reported: &str, _: Kind) -> (Vec<&str>, &str) {
    let unquoted = ['"', '\''].into_iter().find_map(|quote| reported.strip_prefix(quote)?.strip_suffix(quote));
    (Vec::new(), if matches!(reported, "()" | "[]" | "new()") { "" } else { unquoted.unwrap_or(reported) })
}

/// A name in the list of an `import` or an `export`.
fn is_no_declaration(sketch: &Sketch<'_>, reported: Kind) -> bool {
    let tokens = sketch.tokens;
    if !matches!(reported, Kind::Variable | Kind::Field) || tokens.find_outermost(sketch.rest(), "=").is_some() {
        return false;
    }
    let is_listed = |token: &&str| token.starts_with(is_word_character) || matches!(*token, "," | "{" | "*");
    let earlier = (0..sketch.name.start).rev().take(2000).map(|index| tokens.text(index));
    let keyword = earlier
        .take_while(is_listed)
        .find(|token| matches!(*token, "import" | "export" | "const" | "let" | "var" | "class" | "interface" | "enum"));
    matches!(keyword, Some("import" | "export")) && tokens.text(sketch.name.start) != "default"
}

fn kind(sketch: &Sketch<'_>, reported: Kind) -> (Kind, bool) {
    let (tokens, previous, next) = (sketch.tokens, sketch.before_name(), sketch.after_name());
    let is_call_like =
        matches!(next, "(" | "<") || (next == "?" && matches!(tokens.text(sketch.name.end + 1), "(" | "<"));
    let is_assigned = tokens.find_outermost(sketch.rest(), "=").is_some();
    match reported {
        _ if previous == "type" && matches!(next, "=" | "<") => (Kind::Type, false),
        Kind::Variable | Kind::Field if is_call_like => (Kind::Method, false),
        Kind::Variant | Kind::Module | Kind::Interface | Kind::Enum => (reported, false),
        Kind::Class => (reported, next == "="),
        _ if is_call_like || matches!(previous, "function" | "*") || tokens.text(sketch.name.start) == "default" => {
            (reported, false)
        }
        _ if holds_function(sketch) => (Kind::Function, true),
        Kind::Variable | Kind::Field => (reported, false),
        _ => (Kind::Function, is_assigned),
    }
}

fn holds_function(sketch: &Sketch<'_>) -> bool {
    let (tokens, Some(value)) = (sketch.tokens, sketch.value()) else { return false };
    match tokens.text(value) {
        "function" => true,
        "(" | "<" | "async" => {
            tokens.find_outermost(value..sketch.whole.end, "=>").is_some() || tokens.text(value + 1) == "function"
        }
        _ => tokens.text(value + 1) == "=>",
    }
}

fn widen(sketch: &mut Sketch<'_>, _: Kind) {
    let tokens = sketch.tokens;
    while matches!(tokens.before(sketch.whole.start), "const" | "let" | "var" | "declare" | "export")
        && tokens.text(sketch.whole.end) != ","
        && tokens.before(sketch.whole.start - 1) != "as"
    {
        sketch.whole.start -= 1;
    }
    if !sketch.ends_with_block() {
        sketch.take_in_semicolon();
    }
}

fn body(sketch: &Sketch<'_>, kind: Kind, is_binding: bool) -> Option<usize> {
    let start = sketch.value().filter(|_| is_binding).or(sketch.name.is_empty().then_some(sketch.name.end));
    if kind.is_callable() { sketch.body_after_arrow(start) } else { sketch.body_in_braces(kind) }
}

fn traits(sketch: &Sketch<'_>, kind: Kind, body: usize) -> Traits {
    let (tokens, mut traits) = (sketch.tokens, value_traits(kind));
    let in_body = |word: &str| tokens.has(body..sketch.whole.end, word);
    let returns = kind.is_callable() && (in_body("return") || in_body("yield") || tokens.text(body) != "{");
    traits.set(Traits::INFERRED, returns && tokens.find_outermost(sketch.name.end..body, ":").is_none());
    traits.set(Traits::STATIC, sketch.leads_with("static"));
    traits
}

fn member_kind(kind: Kind, owner: Kind) -> Option<Kind> {
    let kind = if (kind, owner) == (Kind::Variable, Kind::Enum) { Kind::Variant } else { kind };
    (ServedRules::BRACED.member_kind)(kind, owner)
}
