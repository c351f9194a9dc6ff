//! What an edit must keep to in Swift.

use crate::lang::editing::{EditRules, is_marked_public};

pub const RULES: EditRules = EditRules {
    keywords: "Any Self _ as associatedtype break case catch class continue default defer deinit do else enum \
        extension fallthrough false fileprivate for func guard if import in init inout internal is let nil \
        operator private protocol public repeat rethrows return self static struct subscript super switch \
        throw throws true try typealias var where while",
    required_members: "
        *: init deinit subscript
        CustomStringConvertible: description
        Hashable: hash
        Identifiable: id
        View: body",
    keyword_escape: Some(["`", "`"]),
    unescapable: "_ Self self",
    override_marks: &["override"],
    is_public: is_marked_public,
    ..EditRules::PLAIN
};
