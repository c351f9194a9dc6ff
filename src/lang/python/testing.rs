//! Tests as pytest collects them, which takes in unittest's.

use crate::lang::review::{TestFile, TestPart, TestRole, TestRules, is_test_path};
use crate::model::{Declaration, Kind, Span};
use crate::syntax::compiled;
use crate::workspace::folder_of;

pub const RULES: TestRules = TestRules { runner: "pytest", parts, id_in };

fn parts(file: &TestFile<'_>) -> Vec<TestPart> {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    let is_shared = name == "conftest.py";
    if !(is_collected_file(file.path) || is_test_path(file.path) || is_shared) {
        return Vec::new();
    }
    let hooks =
        compiled(r"\A(?:(?:async)?(?:[sS]etUp|[tT]earDown)(?:Class|Module|TestData)?|(?:setup|teardown)(?:_\w+)?)\z");
    let part = |function: Declaration<'_>| {
        let lead = file.text.slice(Span::new(function.span.start(), function.name_span.start()));
        if compiled(r"@[\w.]*\bfixture\b").is_match(lead) {
            if compiled(r"autouse\s*=\s*True").is_match(lead) && !is_shared {
                return Some(TestPart::setup(function));
            }
            let given = compiled(r#"\bname\s*=\s*["'](\w+)"#).captures(lead).map(|found| found[1].to_owned());
            let (name, below) = (given.unwrap_or(function.name().to_owned()), folder_of(file.path).to_owned());
            return Some(TestPart::of(function, TestRole::Fixture { name, below: is_shared.then_some(below) }));
        }
        if hooks.is_match(function.name()) {
            return Some(TestPart::setup(function));
        }
        match function.parent() {
            _ if !function.name().starts_with("test") || is_shared => None,
            Some(class) => Some(TestPart::test(function, id_in(file, class, function.name()))),
            // A library's own `tests.py` or `testing.py` may have functions that are named so.
            None => (is_test_path(file.path) && is_collected_file(file.path))
                .then(|| TestPart::test(function, Some(format!("{}::{}", file.path, function.name())))),
        }
    };
    file.functions().filter_map(part).collect()
}

fn is_collected_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py")
}

fn id_in(file: &TestFile<'_>, class: Declaration<'_>, test: &str) -> Option<String> {
    let is_run = is_collected_file(file.path) && is_collected(class) && class.ancestors().all(is_collected);
    is_run.then(|| format!("{}::{}::{test}", file.path, class.name_path().join("::")))
}

/// A base that is spelled as a test is taken to lead to `TestCase`.
fn is_collected(class: Declaration<'_>) -> bool {
    let is_case = |base: &str| (base.contains("Test") || base.contains("Case")) && !base.ends_with("Mixin");
    class.kind == Kind::Class && (class.name().starts_with("Test") || class.bases().any(is_case))
}
