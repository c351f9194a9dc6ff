//! Symbol keys: SCIP symbols of the form `sb . <slug> . <descriptors>`.

use std::fmt::{self, Display, Write};

use super::{Error, ErrorCode, Result};

/// Ends the key of a block of members that is written apart from their type.
pub const IMPL: &str = "impl";
const SCHEME: &str = "sb";
/// SCIP's spelling of an empty field.
const EMPTY: &str = ".";
const EXTERNAL_MANAGER: &str = "external";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    Namespace,
    Type,
    Term,
    Method,
    Macro,
    Meta,
    TypeParameter,
    Parameter,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub name: String,
    pub suffix: Suffix,
    /// Tells overloaded methods apart; otherwise empty.
    pub disambiguator: String,
}

impl Descriptor {
    pub fn new(name: impl Into<String>, suffix: Suffix) -> Self {
        Self { name: name.into(), suffix, disambiguator: String::new() }
    }

    /// The name as a person would write it: without the arity that a generic type may carry.
    pub fn plain_name(&self) -> &str {
        match self.name.rsplit_once('`') {
            Some((name, arity)) if self.suffix == Suffix::Type && arity.parse::<u8>().is_ok() => name,
            _ => &self.name,
        }
    }
}

fn is_simple(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '+' | '-' | '$')
}

impl Display for Descriptor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = match self.suffix {
            Suffix::Namespace => ("", "/"),
            Suffix::Type => ("", "#"),
            Suffix::Term => ("", "."),
            Suffix::Method => ("", ")."),
            Suffix::Macro => ("", "!"),
            Suffix::Meta => ("", ":"),
            Suffix::TypeParameter => ("[", "]"),
            Suffix::Parameter => ("(", ")"),
        };
        out.write_str(open)?;
        if !self.name.is_empty() && self.name.chars().all(is_simple) {
            out.write_str(&self.name)?;
        } else {
            write!(out, "`{}`", self.name.replace('`', "``"))?;
        }
        if self.suffix == Suffix::Method {
            write!(out, "({}", self.disambiguator)?;
        }
        out.write_str(close)
    }
}

pub fn spell<'a>(descriptors: impl IntoIterator<Item = &'a Descriptor>) -> String {
    descriptors.into_iter().fold(String::new(), |mut spelled, descriptor| {
        write!(spelled, "{descriptor}").expect("a String accepts every write");
        spelled
    })
}

/// One namespace descriptor for each component of a path with `/`.
pub fn path_scope(path: &str) -> String {
    let components = path.split('/').filter(|component| !component.is_empty());
    spell(&components.map(|component| Descriptor::new(component, Suffix::Namespace)).collect::<Vec<_>>())
}

/// The key of a symbol in a root.
pub fn in_root(slug: &str, scope: &str, descriptors: &str) -> String {
    [SCHEME, " . ", slug, " . ", scope, descriptors].concat()
}

/// The key of a symbol that a server found outside the workspace.
pub fn external(absolute_path: &str, descriptors: &str) -> String {
    format!("{SCHEME} {EXTERNAL_MANAGER} {EMPTY} {EMPTY} {}{descriptors}", path_scope(absolute_path))
}

/// A parsed key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    InRoot {
        slug: String,
        descriptors: Vec<Descriptor>,
    },
    /// One of ours from outside the roots, or another indexer's.
    External,
    /// SCIP's `local N`.
    Local,
}

impl Key {
    pub fn parse(key: &str) -> Result<Self> {
        let invalid = |why: &str| Error::new(ErrorCode::InvalidSymbolKey, format!("not a symbol key: {why}"));
        if key.strip_prefix("local ").is_some_and(|id| !id.is_empty() && id.chars().all(is_simple)) {
            return Ok(Self::Local);
        }
        let fields: Vec<&str> = key.splitn(5, ' ').collect();
        let [scheme, manager, slug, _version, descriptors] = fields[..] else {
            return Err(invalid("a key has the form `sb . <repo> . <descriptors>`"));
        };
        let descriptors = parse_descriptors(descriptors)
            .filter(|descriptors| !descriptors.is_empty())
            .ok_or_else(|| invalid("its descriptors are malformed or cut short"))?;
        Ok(match (scheme, manager) {
            (SCHEME, EMPTY) => Self::InRoot { slug: slug.to_owned(), descriptors },
            _ => Self::External,
        })
    }
}

pub fn parse_descriptors(mut rest: &str) -> Option<Vec<Descriptor>> {
    let mut descriptors = Vec::new();
    while !rest.is_empty() {
        let bracket = match rest.as_bytes()[0] {
            b'[' => Some((']', Suffix::TypeParameter)),
            b'(' => Some((')', Suffix::Parameter)),
            _ => None,
        };
        let (name, after) = parse_name(&rest[usize::from(bracket.is_some())..])?;
        let mut characters = after.chars();
        let suffix = match (characters.next()?, bracket) {
            (found, Some((close, suffix))) if found == close => suffix,
            ('/', None) => Suffix::Namespace,
            ('#', None) => Suffix::Type,
            ('.', None) => Suffix::Term,
            ('(', None) => Suffix::Method,
            ('!', None) => Suffix::Macro,
            (':', None) => Suffix::Meta,
            _ => return None,
        };
        rest = characters.as_str();
        let mut descriptor = Descriptor::new(name, suffix);
        if suffix == Suffix::Method {
            let after = rest.trim_start_matches(is_simple);
            descriptor.disambiguator = rest[..rest.len() - after.len()].to_owned();
            rest = after.strip_prefix(").")?;
        }
        descriptors.push(descriptor);
    }
    Some(descriptors)
}

fn parse_name(text: &str) -> Option<(String, &str)> {
    let Some(mut rest) = text.strip_prefix('`') else {
        let rest = text.trim_start_matches(is_simple);
        return (rest.len() < text.len()).then(|| (text[..text.len() - rest.len()].to_owned(), rest));
    };
    let mut name = String::new();
    loop {
        let (piece, after) = rest.split_once('`')?;
        name.push_str(piece);
        let Some(after_escape) = after.strip_prefix('`') else { return Some((name, after)) };
        name.push('`');
        rest = after_escape;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn what_is_not_a_key_is_refused() {
        for key in ["", "Greeter", "sb . a . ", "sb . a . x", "sb . a . `x/", "sb . a . f(.", "sb . a . [x)", "local "]
        {
            assert_eq!(Key::parse(key).unwrap_err().code, ErrorCode::InvalidSymbolKey, "{key}");
        }
    }

    fn descriptor() -> impl Strategy<Value = Descriptor> {
        use Suffix::*;
        let suffix = prop::sample::select(vec![Namespace, Type, Term, Method, Macro, Meta, TypeParameter, Parameter]);
        ("[a-z$+`/#.:!()\\[\\] é🦊-]{1,8}", suffix, "([0-9a-f]{8})?").prop_map(|(name, suffix, hash)| Descriptor {
            name,
            suffix,
            disambiguator: if suffix == Method { hash } else { String::new() },
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn keys_round_trip_and_are_scip(descriptors in prop::collection::vec(descriptor(), 1..6)) {
            let key = in_root("my-repo", "", &spell(&descriptors));
            let judged = scip::symbol::parse_symbol(&key).unwrap();
            prop_assert!(judged.descriptors.iter().map(|d| &d.name).eq(descriptors.iter().map(|d| &d.name)));
            prop_assert_eq!(Key::parse(&key).unwrap(), Key::InRoot { slug: "my-repo".into(), descriptors });
        }
    }
}
