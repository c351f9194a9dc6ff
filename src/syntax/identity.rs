//! What a declaration adds to its owner's key. It is read from the source, so every backend arrives at the same one.
//!
//! Users store keys: nothing here, and no language's use of it, may change the spelling of an existing one.

use crate::model::key::{Descriptor, Suffix};
use crate::model::{Draft, Kind, Span, Traits, closer, fnv1a, is_word_character, split_outside_brackets};

/// A declaration, and the tokens that tell it from its namesakes.
pub struct Header<'a> {
    pub draft: &'a Draft,
    pub(super) tokens: &'a dyn Fn(Span) -> Vec<&'a str>,
}

impl<'a> Header<'a> {
    pub fn whole(&self) -> Vec<&'a str> {
        (self.tokens)(Span::new(self.draft.span.start(), self.draft.header.end()))
    }

    pub fn before_name(&self) -> Vec<&'a str> {
        (self.tokens)(Span::new(self.draft.span.start(), self.draft.name_span.start()))
    }

    pub fn after_name(&self) -> Vec<&'a str> {
        (self.tokens)(Span::new(self.draft.name_span.end(), self.draft.header.end()))
    }

    /// By its name and its kind alone.
    pub fn descriptor(&self) -> Descriptor {
        Descriptor::new(&self.draft.name, suffix(self.draft))
    }

    /// The same, and for a function the hash that `disambiguator` makes of what follows its name.
    pub fn overload(&self, disambiguator: fn(Overload<'_, '_>) -> String) -> Descriptor {
        let mut own = self.descriptor();
        if own.suffix == Suffix::Method {
            own.disambiguator = disambiguator(Overload::read(&self.after_name()));
        }
        own
    }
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

/// What follows a function's name.
pub struct Overload<'t, 'a> {
    pub generics: &'t [&'a str],
    parameters: &'t [&'a str],
    pub trailing: &'t [&'a str],
}

impl<'t, 'a> Overload<'t, 'a> {
    pub fn read(after_name: &'t [&'a str]) -> Self {
        let (generics, rest) = bracketed(after_name, "<").unwrap_or((&[], after_name));
        let (parameters, trailing) = bracketed(rest, "(").or_else(|| bracketed(rest, "[")).unwrap_or_default();
        Self { generics, parameters, trailing }
    }

    /// Eight hex digits for what is `kept` of each parameter and for the qualifiers, or nothing where there are none.
    /// See docs/keys.md.
    pub fn hash(&self, kept: fn(&[&'a str]) -> Vec<&'a str>, qualifiers: impl IntoIterator<Item = String>) -> String {
        let types: Vec<String> =
            split_outside_brackets(self.parameters, ",").iter().map(|one| join_tokens(&kept(one))).collect();
        let mut spelled = if types == ["void"] { String::new() } else { types.join(",") };
        for qualifier in qualifiers {
            spelled = format!("{spelled};{qualifier}");
        }
        if spelled.is_empty() { spelled } else { format!("{:08x}", fnv1a(spelled.bytes())) }
    }
}

/// Joins tokens with a space only between two words, so layout does not count.
pub fn join_tokens(tokens: &[&str]) -> String {
    tokens.iter().fold(String::new(), |mut joined, token| {
        if joined.ends_with(is_word_character) && token.starts_with(is_word_character) {
            joined.push(' ');
        }
        joined + token
    })
}

/// What stands between the bracket that `tokens` starts with and its closer, and what follows.
pub fn bracketed<'t, 'a>(tokens: &'t [&'a str], opener: &str) -> Option<(&'t [&'a str], &'t [&'a str])> {
    let close = closer(tokens.iter().copied(), opener == "<").filter(|_| tokens.first() == Some(&opener))?;
    Some((&tokens[1..close], &tokens[close + 1..]))
}

/// A parameter without its attributes and its default.
pub fn bare_parameter<'a>(mut tokens: &[&'a str]) -> Vec<&'a str> {
    while tokens.first() == Some(&"[") {
        tokens = bracketed(tokens, "[").map_or(&[][..], |(_, rest)| rest);
    }
    split_outside_brackets(tokens, "=").first().map_or(Vec::new(), |tokens| tokens.to_vec())
}

/// The same without its name too, where the type comes first.
pub fn parameter_type<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut tokens = bare_parameter(tokens);
    if let Some(name) = parameter_name(&tokens) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_keeps_only_its_type() {
        for (parameter, expected) in [
            ("const char * code = 1", "const char*"),
            ("unsigned long", "unsigned long"),
            ("const std :: string", "const std::string"),
            ("const Till", "const Till"),
            ("int cells [ 3 ]", "int[3]"),
            ("void ( * done ) ( int )", "void(*)(int)"),
            ("[ In ] ref Dictionary < int , string > @ class = null", "ref Dictionary<int,string>"),
        ] {
            assert_eq!(join_tokens(&parameter_type(&parameter.split(' ').collect::<Vec<_>>())), expected);
        }
    }
}
