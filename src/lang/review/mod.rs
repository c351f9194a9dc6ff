//! What a review asks of a language: how its headers read, what breaks its callers, what it exports, and its tests.

mod breaks;
mod exports;
mod parameters;
mod signature;
mod testing;

pub use breaks::{BreakRules, Breaks, Finding, Flow, Typing};
pub use exports::{ExportRules, Listing, Openness, is_aside, is_test_path};
pub use parameters::{Arguments, Parameter, pieces};
pub use signature::{HeaderRules, Signature, Tokens};
pub use testing::{TestFile, TestPart, TestRole, TestRules};

#[derive(Clone, Copy)]
pub struct ReviewRules {
    pub headers: HeaderRules,
    pub breaks: BreakRules,
    pub exports: ExportRules,
    pub tests: TestRules,
}

impl ReviewRules {
    pub const PLAIN: Self = Self {
        headers: HeaderRules::PLAIN,
        breaks: BreakRules::PLAIN,
        exports: ExportRules::PLAIN,
        tests: TestRules::PLAIN,
    };
}
