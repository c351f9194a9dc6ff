//! What an edit must keep to in Kotlin.

use crate::lang::editing::EditRules;

pub const RULES: EditRules = EditRules {
    keywords: "as break class continue do else false for fun if in interface is null object package return super this \
        throw true try typealias typeof val var when while",
    required_members: "
        .: main",
    keyword_escape: Some(["`", "`"]),
    override_marks: &["override", "operator"],
    must_mark_overrides: true,
    is_public: |exposure| !exposure.leads_with_any(&["private", "internal"]),
    ..EditRules::PLAIN
};
