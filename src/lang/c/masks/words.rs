//! What the words of C and C++ are, as far as their spelling says.

/// It can stand among the words of a declaration, and is neither its type nor its name.
pub fn is_specifier(word: &str) -> bool {
    matches!(
        word,
        "static"
            | "extern"
            | "const"
            | "volatile"
            | "inline"
            | "register"
            | "typedef"
            | "restrict"
            | "virtual"
            | "explicit"
            | "friend"
            | "mutable"
            | "constexpr"
            | "consteval"
            | "constinit"
            | "thread_local"
            | "typename"
            | "_Atomic"
            | "_Noreturn"
            | "__inline"
            | "__inline__"
            | "__restrict"
            | "__restrict__"
            | "__thread"
            | "__extension__"
    )
}

pub fn is_built_in_type(word: &str) -> bool {
    matches!(word, "void" | "int" | "char" | "long" | "short" | "unsigned" | "signed" | "float" | "double" | "auto")
}

pub fn is_tag(word: &str) -> bool {
    matches!(word, "struct" | "union" | "enum" | "class")
}

pub fn is_keyword(word: &str) -> bool {
    is_specifier(word)
        || is_built_in_type(word)
        || is_tag(word)
        || matches!(
            word,
            "if" | "else"
                | "for"
                | "while"
                | "do"
                | "switch"
                | "case"
                | "default"
                | "break"
                | "continue"
                | "return"
                | "goto"
                | "sizeof"
                | "alignof"
                | "_Alignof"
                | "__alignof__"
                | "_Generic"
                | "static_assert"
                | "defined"
                | "namespace"
                | "using"
                | "template"
                | "operator"
                | "new"
                | "delete"
                | "throw"
                | "try"
                | "catch"
                | "this"
                | "public"
                | "private"
                | "protected"
                | "noexcept"
                | "override"
                | "final"
                | "decltype"
                | "requires"
                | "concept"
                | "typeid"
                | "co_await"
                | "co_return"
                | "co_yield"
                | "and"
                | "or"
                | "not"
                | "xor"
                | "true"
                | "false"
                | "nullptr"
        )
}

/// How much it looks like a macro that stands for an attribute: 0 for not at all.
pub fn macro_likeness(word: &str) -> u8 {
    let is_shouted = word.len() > 1 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    match word.strip_prefix("__") {
        // As in `__u32` and `__kernel_size_t`.
        Some(rest)
            if rest.ends_with("_t") || (rest.len() < 6 && rest.ends_with(|last: char| last.is_ascii_digit())) =>
        {
            0
        }
        Some(_) => 4,
        None if is_shouted && (word.ends_with("PACKED") || word.ends_with("ALIGNED")) => 4,
        None if is_shouted && ["API", "EXPORT", "CALL", "EXTERN", "INLINE"].iter().any(|part| word.contains(part)) => 3,
        None if is_shouted => 1 + u8::from(word.contains('_')),
        None if word.starts_with('_') && word.ends_with('_') => 3,
        None => u8::from(matches!(word, "noinline" | "notrace" | "noinstr" | "asmlinkage")),
    }
}
