//! JUnit's tests, as Maven's `-Dtest` takes them.

use crate::lang::review::{TestFile, TestPart, TestRole, TestRules};
use crate::model::Declaration;

pub const RULES: TestRules = TestRules { runner: "junit", parts };

const TESTS: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
const HOOKS: [&str; 8] =
    ["Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "BeforeClass", "AfterClass"];

fn parts<'a>(file: &TestFile<'a>) -> Vec<TestPart> {
    let part = |method: Declaration<'a>| {
        // JUnit 3 goes by names.
        let is_in_case = method.parent()?.bases().any(|base| base.ends_with("TestCase"));
        if file.is_marked(method, &TESTS) || (is_in_case && method.name().starts_with("test")) {
            let classes: Vec<&str> = method.ancestors().map(Declaration::name).collect();
            let class = classes.into_iter().rev().collect::<Vec<_>>().join("$");
            let id = format!("{}.{class}#{}", file.outline.package, method.name());
            return Some(TestPart::of(method, TestRole::Test(id.trim_start_matches('.').to_owned())));
        }
        let is_hook = file.is_marked(method, &HOOKS) || (is_in_case && matches!(method.name(), "setUp" | "tearDown"));
        is_hook.then(|| TestPart::setup(method))
    };
    file.functions().filter_map(part).collect()
}
