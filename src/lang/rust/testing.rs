//! Tests as `cargo test` names them.

use super::resolution::{module_chain, module_name};
use crate::lang::review::{TestFile, TestPart, TestRole, TestRules};
use crate::model::Declaration;

pub const RULES: TestRules = TestRules { runner: "cargo", parts, ..TestRules::PLAIN };

fn parts(file: &TestFile<'_>) -> Vec<TestPart> {
    let is_test = |function: &Declaration<'_>| {
        let lead =
            &file.text.slice(function.header)[..function.name_span.start().saturating_sub(function.header.start())];
        crate::syntax::compiled(r"#\[\s*(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b").is_match(lead)
    };
    let tests: Vec<Declaration<'_>> = file.functions().filter(is_test).collect();
    let chain = if tests.is_empty() { Vec::new() } else { module_chain(file.files, file.path) };
    let modules: String = chain.iter().rev().skip(1).map(|file| format!("{}::", module_name(file))).collect();
    tests
        .into_iter()
        .map(|test| TestPart::of(test, TestRole::Test(modules.clone() + &test.name_path().join("::"))))
        .collect()
}
