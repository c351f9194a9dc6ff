//! What an edit must keep to in Bash.

use crate::lang::editing::EditRules;

pub const RULES: EditRules = EditRules {
    keywords: "case coproc do done elif else esac fi for function if in select then time until while",
    name_marks: ["-:.", "", ""],
    ..EditRules::PLAIN
};
