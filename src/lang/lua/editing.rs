//! What an edit must keep to in Lua.

use crate::lang::editing::EditRules;
use crate::syntax::compiled;

pub const RULES: EditRules = EditRules {
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat return then true \
        until while",
    required_members: "
        *: __*",
    // Nothing may follow what a module returns.
    code_end: |source| compiled(r"(?m)^return\b").find_iter(source).last().map(|last| last.start()),
    is_public: |exposure| !exposure.leads_with_any(&["local"]),
    ..EditRules::PLAIN
};
