//! What an edit must keep to in Dart.

use crate::lang::editing::{EditRules, NameReach};

pub const RULES: EditRules = EditRules {
    keywords: "assert break case catch class const continue default do else enum extends false final finally for if \
        in is new null rethrow return super switch this throw true try var void while with",
    required_members: "
        *: toString hashCode noSuchMethod call
        .: main",
    name_marks: ["$", "", ""],
    reach_of: |name, _| if name.starts_with('_') { NameReach::File } else { NameReach::Anywhere },
    override_marks: &["override"],
    is_public: |exposure| !exposure.declaration.name().starts_with('_'),
    ..EditRules::PLAIN
};
