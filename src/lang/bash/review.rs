//! In Bash a header has nothing but a name.

use crate::lang::review::{BreakRules, HeaderRules, ReviewRules};

pub const RULES: ReviewRules = ReviewRules {
    headers: HeaderRules {
        modifiers: "readonly",
        introducers: "function",
        amend: |signature| signature.tail.clear(),
        ..HeaderRules::PLAIN
    },
    breaks: BreakRules::UNCHECKED,
    ..ReviewRules::PLAIN
};
