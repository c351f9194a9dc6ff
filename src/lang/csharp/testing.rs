//! The tests of xUnit, NUnit and MSTest, as `dotnet test --filter` takes them.

use crate::lang::review::{TestFile, TestPart, TestRules};
use crate::model::Declaration;

pub const RULES: TestRules = TestRules { runner: "dotnet", parts, id_in };

const TESTS: [&str; 5] = ["Fact", "Theory", "Test", "TestCase", "TestMethod"];

fn parts<'a>(file: &TestFile<'a>) -> Vec<TestPart> {
    let part = |method: Declaration<'a>| {
        let class = method.parent()?;
        if file.is_marked(method, &TESTS) {
            return Some(TestPart::test(method, id_in(file, class, method.name())));
        }
        // xUnit makes the class anew for each test.
        let is_implied = (class.name() == method.name() || matches!(method.name(), "Dispose" | "InitializeAsync"))
            && class.children().any(|other| file.is_marked(other, &TESTS));
        (is_implied || file.is_marked(method, &["SetUp", "TearDown", "TestInitialize"]))
            .then(|| TestPart::setup(method))
    };
    file.functions().filter_map(part).collect()
}

fn id_in<'a>(file: &TestFile<'a>, class: Declaration<'a>, test: &str) -> Option<String> {
    let (mut path, nesting) = (class.name_path(), class.ancestors().filter(|outer| outer.kind.is_type()).count());
    let nested = path.split_off(path.len().saturating_sub(nesting));
    let class_name = [vec![path.join(".")], nested].concat().join("+");
    (!file.signature(class).has("abstract")).then(|| format!("{class_name}.{test}"))
}
