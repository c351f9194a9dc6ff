//! The name in what a server calls a symbol.

use crate::model::Dialect;
use crate::model::lexer::is_word_character;

/// The owners that the name spells out, and the name itself; that is empty for something anonymous.
pub fn split(reported: &str, dialect: Dialect) -> (Vec<&str>, &str) {
    let reported = reported.trim();
    // `(anonymous namespace)` from clangd; `<function>`, `map() callback` and `()` from TypeScript; `new T() {...}` from jdtls.
    let is_anonymous = reported.starts_with("(anonymous")
        || reported.starts_with("(unnamed")
        || (reported.starts_with('<') && reported.ends_with('>'))
        || reported.ends_with(") callback")
        || reported.ends_with("{...}")
        || (dialect.is_ecmascript() && matches!(reported, "()" | "[]" | "new()"));
    if is_anonymous {
        return (Vec::new(), "");
    }
    match dialect {
        // The receiver is read from the source, as it is for the grammar.
        Dialect::Go => (Vec::new(), reported.rsplit('.').next().unwrap_or(reported)),
        Dialect::TypeScript | Dialect::JavaScript => {
            let unquoted = ['"', '\''].into_iter().find_map(|quote| reported.strip_prefix(quote)?.strip_suffix(quote));
            (Vec::new(), unquoted.unwrap_or(reported))
        }
        Dialect::C | Dialect::Cpp => split_scopes(reported),
        Dialect::Rust | Dialect::Python => (Vec::new(), reported),
        Dialect::CSharp | Dialect::Java | Dialect::Other { .. } => {
            let bare = reported.split(['(', '<']).next().filter(|bare| !bare.is_empty()).unwrap_or(reported);
            (Vec::new(), bare.split_whitespace().last().unwrap_or(bare))
        }
    }
}

fn split_scopes(name: &str) -> (Vec<&str>, &str) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_server_s_spelling() {
        assert_eq!(split("(*List[T]).Push", Dialect::Go).1, "Push");
        assert_eq!(split("over(List<String>, U...) <U>", Dialect::Java).1, "over");
        assert_eq!(split("deco(\"a test\") callback", Dialect::TypeScript).1, "");
        assert_eq!(
            split("ns::Box<a::B>::operator std::string", Dialect::Cpp),
            (vec!["ns", "Box"], "operator std::string")
        );
    }
}
