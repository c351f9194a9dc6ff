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
            if compiled(r"autouse\s*=\s*True").is_match(lead) {
                let shared = || TestPart::of(function, TestRole::SharedSetup { is_deep: true });
                return Some(if is_shared { shared() } else { TestPart::setup(function) });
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
    let mut parts: Vec<TestPart> = file.functions().filter_map(part).collect();
    for marks in file.outline.iter().filter(|one| one.name() == "pytestmark") {
        let marked = parts.iter_mut().filter(|part| marks.parent().is_none_or(|class| class.span.contains(part.span)));
        marked.for_each(|part| part.requests.push(marks.span));
    }
    parts
}

fn is_collected_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.starts_with("test") || name.ends_with("_test.py") || name.ends_with("_tests.py")
}

fn id_in(file: &TestFile<'_>, class: Declaration<'_>, test: &str) -> Option<String> {
    let is_run = is_collected_file(file.path)
        && std::iter::once(class).chain(class.ancestors()).all(|one| is_collected(file, one));
    is_run.then(|| format!("{}::{}::{test}", file.path, class.name_path().join("::")))
}

/// A library's base that is spelled as a test is taken to lead to `TestCase`.
fn is_collected(file: &TestFile<'_>, class: Declaration<'_>) -> bool {
    let is_case = |base: &str| (base.contains("Test") || base.contains("Case")) && !base.ends_with("Mixin");
    let is_plainly_one = class.name().starts_with("Test") || class.bases().any(|base| base.ends_with("TestCase"));
    class.kind == Kind::Class && (is_plainly_one || (file.foreign_bases)(class).iter().any(|base| is_case(base)))
}
