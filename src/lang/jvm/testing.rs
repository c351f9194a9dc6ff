//! JUnit's tests, as Maven's `-Dtest` takes them.

use crate::lang::review::{TestFile, TestPart, TestRole, TestRules};
use crate::model::{Declaration, Kind, words_of};

pub const RULES: TestRules = TestRules { runner: "junit", parts, id_in };

const TESTS: [&str; 5] = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
const HOOKS: [&str; 8] =
    ["Before", "After", "BeforeEach", "AfterEach", "BeforeAll", "AfterAll", "BeforeClass", "AfterClass"];

fn parts<'a>(file: &TestFile<'a>) -> Vec<TestPart> {
    let lists = file.text.as_str().split("@MethodSource(").skip(1).filter_map(|rest| rest.split(')').next());
    let sources: Vec<&str> = lists.flat_map(words_of).collect();
    let part = |method: Declaration<'a>| {
        // JUnit 3 goes by names.
        let is_in_case = method.parent()?.bases().any(|base| base.ends_with("TestCase"));
        if file.is_marked(method, &TESTS) || (is_in_case && method.name().starts_with("test")) {
            return Some(TestPart::test(method, id_in(file, method.parent()?, method.name())));
        }
        let is_hook = file.is_marked(method, &HOOKS) || (is_in_case && matches!(method.name(), "setUp" | "tearDown"));
        let is_source = sources.contains(&method.name());
        let source = || TestPart::of(method, TestRole::Fixture { name: method.name().to_owned(), below: None });
        is_hook.then(|| TestPart::setup(method)).or(is_source.then(source))
    };
    file.functions().filter_map(part).collect()
}

fn id_in<'a>(file: &TestFile<'a>, class: Declaration<'a>, test: &str) -> Option<String> {
    let mut classes: Vec<&str> = std::iter::once(class).chain(class.ancestors()).map(Declaration::name).collect();
    classes.reverse();
    let id = format!("{}.{}#{test}", file.outline.package, classes.join("$"));
    (class.kind != Kind::Interface && !file.signature(class).has("abstract"))
        .then(|| id.trim_start_matches('.').to_owned())
}
