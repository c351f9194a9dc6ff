//! What an edit must keep to in Lua.

use crate::lang::editing::EditRules;

pub const RULES: EditRules = EditRules {
    keywords: "and break do else elseif end false for function goto if in local nil not or repeat return then true \
        until while",
    required_members: "
        *: __*",
    is_public: |exposure| !exposure.leads_with_any(&["local"]),
    ..EditRules::PLAIN
};
