//! What an edit must keep to in Scala.

use crate::lang::editing::EditRules;

pub const RULES: EditRules = EditRules {
    keywords: "_ abstract case catch class def do else enum export extends false final finally for given if implicit \
        import lazy match new null object override package private protected return sealed super then this \
        throw trait true try type val var while with yield",
    required_members: "
        *: main apply unapply toString equals hashCode",
    keyword_escape: Some(["`", "`"]),
    override_marks: &["override"],
    ..EditRules::PLAIN
};
