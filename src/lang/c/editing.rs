//! What an edit must keep to in C.

use crate::lang::editing::EditRules;
use crate::model::Traits;

pub const RULES: EditRules = EditRules {
    keywords: "auto break case char const continue default do double else enum extern float for goto if inline int \
        long register return short signed sizeof static struct switch typedef union unsigned void volatile \
        while restrict",
    required_members: "
        .: main",
    is_public: |exposure| exposure.is_in_header || !exposure.declaration.traits.contains(Traits::PRIVATE),
    ..EditRules::PLAIN
};
