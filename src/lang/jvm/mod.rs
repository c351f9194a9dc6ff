//! What Java and Kotlin share, since either can use what the other declares.

pub mod packages;
pub mod testing;

use super::resolution::{Extensions, LibraryResults, ResolutionRules, package_of};
use crate::model::{Declaration, Kind, TermId};
use crate::syntax::Lowering;

pub const FAMILY: Option<&str> = Some("jvm");
/// In Kotlin, which can say all that either needs.
pub const STANDARD: &str = include_str!("standard.txt");

pub const RULES: ResolutionRules = ResolutionRules {
    namespace_of: package_of,
    other_spellings,
    universal_type: Some("Any"),
    constructing_words: &["this", "super"],
    library_results: LibraryResults::OwnValues,
    has_transparent_generics: false,
    prefers_specific_parameters: true,
    extensions: Extensions::InScope,
    ..ResolutionRules::PLAIN
};

/// Kotlin reads Java's accessors as a property, and Java calls those of Kotlin's properties.
fn other_spellings(declaration: Declaration<'_>) -> Vec<String> {
    let mut names = match declaration.kind {
        Kind::Method => property_names(declaration.name()),
        Kind::Property | Kind::Variable => accessor_names(declaration.name()).into(),
        _ => Vec::new(),
    };
    names.retain(|name| name != declaration.name());
    names
}

/// `url` for `getURL`, and `isOpen` for `isOpen` and `setOpen`.
pub fn property_names(accessor: &str) -> Vec<String> {
    let after = |prefix: &str| accessor.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_uppercase));
    let plain = after("get").or_else(|| after("set")).map(|rest| {
        let capitals = rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let (first, others) =
            rest.split_at(if capitals > 1 && capitals < rest.len() { capitals - 1 } else { capitals });
        first.to_lowercase() + others
    });
    plain.into_iter().chain(after("is").or_else(|| after("set")).map(|rest| format!("is{rest}"))).collect()
}

/// A property's getter and setter.
pub fn accessor_names(property: &str) -> [String; 2] {
    if let Some(rest) = property.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)) {
        return [property.to_owned(), format!("set{rest}")];
    }
    let (first, others) = property.split_at(property.ceil_char_boundary(1));
    ["get", "set"].map(|prefix| format!("{prefix}{}{others}", first.to_ascii_uppercase()))
}

/// A value of a numeric literal's type.
pub fn number(l: &mut Lowering<'_>, literal: &str, has_fraction: bool) -> TermId {
    let name = match has_fraction {
        true if literal.ends_with(['f', 'F']) => "Float",
        true => "Double",
        false if literal.ends_with(['l', 'L']) => "Long",
        false => "Int",
    };
    l.standard(name, &[])
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_accessor_names_its_property() {
        let names =
            ["getURL", "getURLPath", "setOpen", "isOpen", "settle"].map(|name| super::property_names(name).join(" "));
        assert_eq!(names, ["url", "urlPath", "open isOpen", "isOpen", ""]);
    }
}
