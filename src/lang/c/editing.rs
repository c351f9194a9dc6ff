//! What an edit must keep to in C.

use crate::lang::editing::EditRules;
use crate::model::Traits;
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "auto break case char const continue default do double else enum extern float for goto if inline int \
        long register return short signed sizeof static struct switch typedef union unsigned void volatile \
        while restrict",
    required_members: "
        .: main",
    has_macros: true,
    code_end: end_of_guarded,
    is_public: |exposure| exposure.is_in_header || !exposure.declaration.traits.contains(Traits::PRIVATE),
    ..EditRules::PLAIN
};

/// Where a header's include guard closes, or the `extern "C"` inside that.
fn end_of_guarded(source: &str) -> Option<usize> {
    let guard = compiled(r"(?m)^#\s*(?:if\w*\s+(\w+)\s+#\s*define\s+(\w+))?").captures(source)?;
    let closing = compiled(r"(?m)^(?:#\s*ifdef __cplusplus\s*\}.*\s*#\s*endif.*\s*)?#\s*endif.*\s*\z").find(source)?;
    (guard.get(1)?.as_str() == &guard[2]).then_some(closing.start())
}
