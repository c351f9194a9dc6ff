//! What a declaration adds to its owner's key. It is read from the source, so every backend arrives at the same one.
//!
//! Users store keys: nothing here may change the spelling of an existing one.

use super::key::{Descriptor, Suffix};
use super::lexer::{self, closer, is_word_character, split_outside_brackets};
use super::{Dialect, Draft, Kind, Span, Traits};

pub(super) const IMPL: &str = "impl";

pub(super) fn descriptors(draft: &Draft, text: &str, dialect: Dialect) -> Vec<Descriptor> {
    let tokens = |start: usize, end: usize| lexer::code_texts(text, Span::new(start, end), dialect);
    let before_name = || tokens(draft.span.start(), draft.name_span.start());
    let after_name = || tokens(draft.name_span.end(), draft.header.end());
    if draft.kind == Kind::Impl {
        return impl_descriptors(&tokens(draft.span.start(), draft.header.end()));
    }
    let mut descriptors = draft.owners.clone();
    let mut own = Descriptor::new(&draft.name, suffix(draft));
    match dialect {
        Dialect::Go if draft.kind == Kind::Method => descriptors.extend(receiver(&before_name())),
        Dialect::TypeScript | Dialect::JavaScript if draft.traits.contains(Traits::STATIC) => {
            descriptors.push(Descriptor::new("static", Suffix::TypeParameter));
        }
        Dialect::CSharp if draft.kind.is_type() => {
            if let arity @ 1.. = arity(&after_name()) {
                own.name = format!("{}`{arity}", own.name);
            }
        }
        Dialect::CSharp if draft.kind != Kind::Module => {
            descriptors.extend(explicit_interface(&before_name()));
            if draft.name == "this[]" {
                own.suffix = Suffix::Method;
            }
        }
        _ => {}
    }
    if own.suffix == Suffix::Method && dialect.has_overloads() {
        own.disambiguator = disambiguator(&before_name(), &after_name(), dialect);
    }
    if draft.kind == Kind::Module && !text[draft.name_span.start()..].starts_with(['"', '\'']) {
        let path = draft.name.split(['.', ':']).map(str::trim).filter(|name| !name.is_empty());
        descriptors.extend(path.map(|name| Descriptor::new(name, Suffix::Namespace)));
    } else {
        descriptors.push(own);
    }
    descriptors
}

fn suffix(draft: &Draft) -> Suffix {
    match draft.kind {
        _ if draft.traits.contains(Traits::BINDING) => Suffix::Term,
        Kind::Function | Kind::Method => Suffix::Method,
        Kind::Class | Kind::Struct | Kind::Enum | Kind::Interface | Kind::Type => Suffix::Type,
        Kind::Variable | Kind::Field | Kind::Property | Kind::Variant => Suffix::Term,
        Kind::Module => Suffix::Namespace,
        Kind::Macro => Suffix::Macro,
        Kind::Impl => Suffix::Meta,
    }
}

/// Joins tokens with a space only between two words, so layout does not count.
fn join(tokens: &[&str]) -> String {
    tokens.iter().fold(String::new(), |mut joined, token| {
        if joined.ends_with(is_word_character) && token.starts_with(is_word_character) {
            joined.push(' ');
        }
        joined + token
    })
}

/// What stands between the bracket that `tokens` starts with and its closer, and what follows.
fn bracketed<'t, 'a>(tokens: &'t [&'a str], opener: &str) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let close = closer(tokens.iter().copied(), opener == "<").filter(|_| tokens.first() == Some(&opener))?;
    Some((&tokens[1..close], &tokens[close + 1..]))
}

fn arity(after_name: &[&str]) -> usize {
    bracketed(after_name, "<").map_or(0, |(parameters, _)| split_outside_brackets(parameters, ",").len())
}

/// `T` in `func (r *T[K])`.
fn receiver(before_name: &[&str]) -> Option<Descriptor> {
    let (inside, _) = bracketed(before_name.strip_prefix(&["func"])?, "(")?;
    let without_parameters = inside.split(|token| *token == "[").next()?;
    let name = without_parameters.iter().rfind(|token| token.starts_with(is_word_character))?;
    Some(Descriptor::new(*name, Suffix::Type))
}

/// `IBag<T>` in `int IBag<T>.Count`.
fn explicit_interface(before_name: &[&str]) -> Option<Descriptor> {
    let path = before_name.strip_suffix(&["."])?;
    let mut depth = 0;
    let start = (0..path.len()).rfind(|&index| {
        depth -= lexer::nesting(path[index], true);
        let continues = index > 0 && matches!(path[index - 1], "." | "::");
        depth == 0 && path[index].starts_with(is_word_character) && !continues
    })?;
    Some(Descriptor::new(join(&path[start..]), Suffix::TypeParameter))
}

/// `Bag#[Clone]impl:`. The type loses the arguments that are merely the block's own parameters.
fn impl_descriptors(header: &[&str]) -> Vec<Descriptor> {
    let mut rest = header;
    while let Some((_, after)) = rest.strip_prefix(&["#"]).and_then(|rest| bracketed(rest, "[")) {
        rest = after;
    }
    let rest = rest.iter().position(|token| *token == IMPL).map_or(rest, |at| &rest[at + 1..]);
    let (generics, rest) = bracketed(rest, "<").unwrap_or((&[], rest));
    let parameters = split_outside_brackets(generics, ",");
    let parameters: Vec<&str> =
        parameters.iter().filter_map(|one| one.iter().copied().find(|t| *t != "const")).collect();
    let rest = without_lifetimes(rest.split(|token| *token == "where").next().unwrap_or_default());
    let (implemented, mut target) = match split_outside_brackets(&rest, "for")[..] {
        [implemented, _, ..] => (Some(implemented), rest.get(implemented.len() + 1..).unwrap_or_default()),
        _ => (None, &rest[..]),
    };
    if let Some(open) = target.iter().position(|token| *token == "<")
        && let Some((arguments, [])) = bracketed(&target[open..], "<")
        && arguments.iter().all(|token| *token == "," || parameters.contains(token))
    {
        target = &target[..open];
    }
    let mut descriptors = vec![Descriptor::new(join(target), Suffix::Type)];
    descriptors.extend(implemented.map(|name| Descriptor::new(join(name), Suffix::TypeParameter)));
    descriptors.push(Descriptor::new(IMPL, Suffix::Meta));
    descriptors
}

fn without_lifetimes<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    loop {
        tokens = match tokens {
            ["'", _, ",", rest @ ..] | ["'", _, rest @ ..] => rest,
            [">", rest @ ..] if kept.last() == Some(&"<") => {
                kept.pop();
                rest
            }
            [",", ">", ..] => &tokens[1..],
            [token, rest @ ..] => {
                kept.push(*token);
                rest
            }
            [] => return kept,
        };
    }
}

/// Eight hex digits for the parameter types and qualifiers, or nothing where there are none. See docs/keys.md.
fn disambiguator(before_name: &[&str], after_name: &[&str], dialect: Dialect) -> String {
    let (generics, rest) = bracketed(after_name, "<").unwrap_or((&[], after_name));
    let (parameters, rest) = bracketed(rest, "(").or_else(|| bracketed(rest, "[")).unwrap_or_default();
    let parameters = split_outside_brackets(parameters, ",");
    let types: Vec<String> = parameters.iter().map(|tokens| join(&parameter_type(tokens, dialect))).collect();
    let mut spelled = if types == ["void"] { String::new() } else { types.join(",") };
    let qualifiers: Vec<String> = match dialect {
        Dialect::CSharp => {
            let generic = (!generics.is_empty()).then(|| format!("`{}", arity(after_name)));
            // Only a constructor has nothing but `static` before its name.
            let static_constructor = (before_name.last() == Some(&"static")).then(|| "static".to_owned());
            generic.into_iter().chain(static_constructor).collect()
        }
        Dialect::Cpp => {
            let trailing = rest.iter().take_while(|token| matches!(**token, "const" | "volatile" | "&"));
            let specialised = (!generics.is_empty()).then(|| format!("<{}>", join(generics)));
            specialised.into_iter().chain(trailing.map(|token| (*token).to_owned())).collect()
        }
        _ => Vec::new(),
    };
    for qualifier in qualifiers {
        spelled = format!("{spelled};{qualifier}");
    }
    if spelled.is_empty() { spelled } else { format!("{:08x}", fnv1a(spelled.bytes())) }
}

/// A parameter without its attributes, name and default.
fn parameter_type<'a>(mut tokens: &[&'a str], dialect: Dialect) -> Vec<&'a str> {
    loop {
        tokens = match tokens {
            ["[", ..] => bracketed(tokens, "[").map_or(&[][..], |(_, rest)| rest),
            ["@", _, rest @ ..] if dialect == Dialect::Java => bracketed(rest, "(").map_or(rest, |(_, rest)| rest),
            ["final", rest @ ..] if dialect == Dialect::Java => rest,
            _ => break,
        };
    }
    let mut tokens = split_outside_brackets(tokens, "=").first().map_or(Vec::new(), |tokens| tokens.to_vec());
    if let Some(name) = parameter_name(&tokens).filter(|_| !matches!(dialect, Dialect::Other { .. })) {
        tokens.remove(name);
        tokens.retain(|token| *token != "@");
    }
    tokens
}

fn parameter_name(tokens: &[&str]) -> Option<usize> {
    const QUALIFIERS: [&str; 7] = ["const", "volatile", "struct", "class", "enum", "union", "typename"];
    const BUILT_IN: [&str; 8] = ["int", "char", "short", "long", "float", "double", "signed", "unsigned"];
    let is_word = |token: &str| token.starts_with(is_word_character) && !QUALIFIERS.contains(&token);
    if let [_, .., "@", _] = tokens {
        return Some(tokens.len() - 1);
    }
    if let Some(open) = tokens.windows(4).position(|w| matches!(w, ["(", "*" | "&", _, ")"])) {
        return Some(open + 2);
    }
    let mut end = tokens.len();
    while end > 0 && tokens[end - 1] == "]" {
        end = tokens[..end].iter().rposition(|token| *token == "[")?;
    }
    let (name, rest) = tokens[..end].split_last()?;
    let has_type = rest.iter().any(|token| is_word(token)) && rest.last() != Some(&"::");
    (has_type && is_word(name) && !BUILT_IN.contains(name)).then_some(end - 1)
}

fn fnv1a(bytes: impl Iterator<Item = u8>) -> u32 {
    bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// A hash of some source that its layout does not change.
pub fn fingerprint<'a>(pieces: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = pieces.into_iter().flat_map(|piece| piece.bytes().chain([0]));
    fnv1a(bytes.filter(|byte| !byte.is_ascii_whitespace()))
}

/// The name that people call a type by: `Vec` for `&mut std::vec::Vec<u8>`.
pub fn base_name(spelled: &str) -> &str {
    lexer::words(spelled.split(['<', '(']).next().unwrap_or(spelled)).last().unwrap_or(spelled)
}

#[cfg(test)]
mod tests {
    use super::super::key::spell;
    use super::*;

    fn tokens(text: &str, dialect: Dialect) -> Vec<&str> {
        lexer::code_texts(text, Span::new(0, text.len()), dialect)
    }

    #[test]
    fn impls_that_callers_tell_apart_differ() {
        for (header, expected) in [
            ("impl<'a, T: Ord, const N: usize> Bag<'a, T, N> where T: X", "Bag#impl:"),
            ("#[cfg(x)] unsafe impl<T> From<u8> for Bag<T>", "Bag#[`From<u8>`]impl:"),
            ("impl Bag<u8>", "`Bag<u8>`#impl:"),
            ("impl<'a> io::Read for &'a mut File", "`&mut File`#[`io::Read`]impl:"),
            ("impl<F: Fn() -> u8> Run for Task<F>", "Task#[Run]impl:"),
        ] {
            assert_eq!(spell(&impl_descriptors(&tokens(header, Dialect::Rust))), expected);
        }
    }

    #[test]
    fn a_parameter_keeps_only_its_type() {
        for (dialect, parameter, expected) in [
            (Dialect::Cpp, "const char *code = \"x\"", "const char*"),
            (Dialect::Cpp, "unsigned long", "unsigned long"),
            (Dialect::Cpp, "const std::string", "const std::string"),
            (Dialect::Cpp, "const Till", "const Till"),
            (Dialect::Cpp, "int cells[3]", "int[3]"),
            (Dialect::Cpp, "void (*done)(int)", "void(*)(int)"),
            (Dialect::Java, "@Named(\"a\") final List<String>... rest", "List<String>..."),
            (Dialect::CSharp, "[In] ref Dictionary<int, string> @class = null", "ref Dictionary<int,string>"),
        ] {
            assert_eq!(join(&parameter_type(&tokens(parameter, dialect), dialect)), expected);
        }
    }
}
