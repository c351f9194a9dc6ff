//! The tests that reach a change.

use crate::review::{changed, reviewed};
use crate::support::*;

#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    assert_eq!(fields(&reviewed(fixture)["tests"], "id via"), expected, "{fixture}");
}

#[test]
fn pytest_and_unittest() {
    let fixture = "//- lib.py\ndef fee(): return «1¦2»\n//- tests/conftest.py\nimport pytest, lib\n@pytest.fixture\ndef paid(): return lib.fee()
//- tests/test_a.py
import pytest, unittest
from lib import fee
def test_direct(): fee()
def test_with_fixture(paid): ...
@pytest.mark.usefixtures('paid')
def test_marked(): ...
def test_other(): ...
class Case(unittest.TestCase):
    def setUp(self): fee()
    def test_after_setup(self): ...
//- src/tests.py
from lib import fee
def test_is_no_test(): fee()
";
    let expected = [
        r#"tests/test_a.py::test_direct ["fee"]"#,
        r#"tests/test_a.py::test_with_fixture ["paid","fee"]"#,
        r#"tests/test_a.py::test_marked ["paid","fee"]"#,
        r#"tests/test_a.py::Case::test_after_setup ["Case.setUp","fee"]"#,
    ];
    check(fixture, &expected);
}

#[test]
fn a_fixture_or_a_hook_that_no_test_names_itself() {
    let ids = |fixture: &str| fields(&reviewed(fixture)["tests"], "id").join(" ");
    let python = |options: &str, tests: &str| {
        ids(&format!(
            "//- lib.py\ndef fee(): return «1¦2»\n//- a/conftest.py\nimport lib\n@pytest.fixture({options})\ndef paid(): lib.fee()
//- a/b/test_a.py\n{tests}\n//- c/test_c.py\ndef test_elsewhere(): ...\n"
        ))
    };
    assert_eq!(python("autouse=True", "def test_it(): ..."), "a/b/test_a.py::test_it");
    assert_eq!(
        python("", "pytestmark = pytest.mark.usefixtures('paid')\ndef test_it(): ..."),
        "a/b/test_a.py::test_it"
    );
    let class = "@pytest.mark.usefixtures('paid')\nclass TestA:\n    def test_it(self): ...\ndef test_other(): ...";
    assert_eq!(python("", class), "a/b/test_a.py::TestA::test_it");
    let go = "//- a.go\npackage a\nfunc fee() int { return «1¦2» }\n//- main_test.go\npackage a\nfunc TestMain(m *testing.M) { fee() }
//- a_test.go\npackage a\nfunc TestA() {}\n//- b/b_test.go\npackage b\nfunc TestB() {}\n";
    assert_eq!(ids(go), "TestA");
    let java = "//- A.java\nclass A { static int fee() { return «1¦2»; } }\nclass ATest {\n  static int[] fees() { return new int[] {A.fee()}; }
  @ParameterizedTest @MethodSource(\"fees\") void each(int one) {}\n  @Test void other() {}\n}\n";
    assert_eq!(ids(java), "ATest#each");
}

#[test]
fn a_class_is_run_if_its_bases_lead_to_a_test_case() {
    let fixture = "//- lib.py\ndef fee(): return «1¦2»\n//- base.py\nimport unittest\nclass Base(unittest.TestCase): ...\nclass PlainTest: ...
//- test_a.py\nfrom lib import fee\nfrom base import *\nclass Billing(Base):\n    def test_it(self): fee()
class Shared(PlainTest):\n    def test_it(self): fee()\n";
    check(fixture, &[r#"test_a.py::Billing::test_it ["fee"]"#]);
}

#[test]
fn a_changed_test_of_one_line_is_listed() {
    let fixture = "//- a.test.js\ntest('a', () => { expect(«1¦2»); });\ndescribe('b', () => {\n  it('c', () => {});\n«¦  it('d', () => {});\n»});\n";
    check(fixture, &["a []", "b d []"]);
}

#[test]
fn a_nameless_export_is_reached_by_its_importers_names() {
    let fixture = "//- fee.js\nexport default function () { return «1¦2»; }\n//- fee.test.js\nimport own from './fee';\nit('a', () => own());\n";
    check(fixture, &[r#"a ["default"]"#]);
}

#[test]
fn through_dispatch_decorators_properties_constructors_and_operators() {
    let reached = |library: &str, body: &str| {
        let reply = reviewed(&format!(
            "//- lib.py\n{library}\n//- test_a.py\nfrom lib import *\ndef test_it(): {body}\ndef test_other(): ...\n"
        ));
        assert_eq!(fields(&reply["tests"], "id"), ["test_a.py::test_it"], "{library}");
        reply["tests"][0]["via"].to_string()
    };
    let heirs = "class A:\n    def f(self): ...\nclass B(A):\n    def f(self): return «1¦2»\ndef run(a: A): a.f()";
    assert_eq!(reached(heirs, "run(x)"), r#"["run","B.f"]"#);
    let decorated = "def logged(f):\n    def inner(): return «1¦2»\n    return inner\n@logged\ndef sell(): ...";
    assert_eq!(reached(decorated, "sell()"), r#"["sell","logged"]"#);
    assert_eq!(reached("class A:\n    @property\n    def p(self): return «1¦2»", "A().p"), r#"["A.p"]"#);
    assert_eq!(
        reached("class A:\n    def __init__(self): self.a = «1¦2»\nclass B(A): ...", "B()"),
        r#"["A.__init__"]"#
    );
    assert_eq!(reached("class A:\n    def __add__(self, b): return «1¦2»", "A() + 1"), r#"["A","A.__add__"]"#);
    assert_eq!(reached("X = 1\n«def gone(): ...¦»", "gone()"), r#"["gone"]"#);
}

#[test]
fn jest_and_vitest() {
    let fixture = "//- fee.ts\nexport function fee(): number { return «1¦2»; }\n//- fee.test.ts
import { fee } from './fee';
describe('fees (net)', () => {
  it('adds', () => { fee(); });
  it('does not', () => {});
  describe('later', () => {
    beforeEach(() => { fee(); });
    test.each([1])('takes %i', () => {});
  });
});
";
    check(fixture, &[r#"fees \(net\) adds ["fee"]"#, r#"fees \(net\) later takes .* ["fee"]"#]);
}

#[test]
fn go_cargo_junit_and_xunit() {
    let go = "//- a.go\npackage a\nfunc fee() int { return «1¦2» }\n//- a_test.go\npackage a\nfunc TestFee(t *testing.T) { t.Run(\"\", func() { fee() }) }\nfunc TestOther() {}\n";
    check(go, &[r#"TestFee ["fee"]"#]);
    let rust = "//- Cargo.toml\n[package]\nname = \"shop\"\n//- src/lib.rs\npub mod fees;\n//- src/fees.rs\npub fn fee() -> u8 { «1¦2» }
#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn near() { assert_eq!(fee(), 1); }\n    #[test]\n    fn other() {}\n}
//- tests/it.rs\n#[tokio::test]\nasync fn far() { shop::fees::fee(); }\n";
    check(rust, &[r#"fees::tests::near ["fee"]"#, r#"far ["fee"]"#]);
    let java = "//- p/A.java\npackage p;\nclass A { int fee() { return «1¦2»; } }\n//- p/ATest.java\npackage p;\nclass ATest {\n  @Test void adds() { new A().fee(); }\n}\n";
    check(java, &[r#"p.ATest#adds ["A.fee"]"#]);
    let csharp = "//- A.cs\nnamespace P;\nclass A { public int Fee() => «1¦2»; }\n//- ATests.cs\nnamespace P;\npublic class ATests {\n  [Fact] public void Adds() => new A().Fee();\n}\n";
    check(csharp, &[r#"P.ATests.Adds ["P.A.Fee"]"#]);
}

#[test]
fn an_inherited_test_goes_by_the_class_that_runs_it() {
    let python = "//- lib.py\ndef fee(): return «1¦2»\n//- tests/base.py\nfrom lib import fee\nclass Mixin:\n    def test_it(self): fee()
class Base(TestCase):\n    def setUp(self): fee()\n//- tests/test_a.py\nfrom base import Base, Mixin\nclass Real(Mixin, TestCase): ...
class Prepared(BaseCase, Base):\n    def test_own(self): ...\n";
    check(
        python,
        &[r#"tests/test_a.py::Real::test_it ["fee"]"#, r#"tests/test_a.py::Prepared::test_own ["Base.setUp","fee"]"#],
    );
    let java = "//- A.java\nclass A { static int fee() { return «1¦2»; } }\nabstract class Base { @Test void it() { A.fee(); } }
class RealTest extends Base {}\nclass FieldTest {\n  int paid = A.fee();\n  @Test void own() {}\n}\n";
    check(java, &[r#"RealTest#it ["A.fee"]"#, r#"FieldTest#own ["FieldTest.paid","A.fee"]"#]);
    let csharp = "//- A.cs\nnamespace P;\nclass A { public static int Fee() => «1¦2»; }\nabstract class Base { [Fact] public void It() => A.Fee(); }
class Outer { class Real : Base {} }\n";
    check(csharp, &[r#"P.Outer+Real.It ["P.A.Fee"]"#]);
}

#[test]
fn a_helper_in_a_group_leads_only_to_the_tests_that_call_it() {
    let fixture = "//- fee.js\nexport function fee() { return «1¦2»; }\n//- fee.test.js\nimport { fee } from './fee';
describe('all', () => {\n  const helper = () => fee();\n  it('no', () => {});\n  it('yes', () => { helper(); });\n});\n";
    check(fixture, &[r#"all yes ["helper","fee"]"#]);
}

#[test]
fn a_direct_and_certain_way_comes_first_but_after_a_changed_test() {
    let fixture = "//- lib.py\nclass A:\n    def run(self): return «1¦2»\nclass B:\n    def run(self): ...\ndef one(): two()\ndef two(): A().run()
//- test_a.py\nfrom lib import *\ndef test_far(): one()\ndef test_guess(x): x.run()\ndef test_sure(): A().run()\ndef test_b(): B().run()\ndef test_edited(): «1¦2»\n";
    let ids = fields(&reviewed(fixture)["tests"], "id").join(" ").replace("test_a.py::test_", "");
    assert_eq!(ids, "edited sure guess far");
}

#[test]
fn the_command_prints_only_ids() {
    let project = changed(
        "//- lib.py\ndef fee(): return «1¦2»\n//- test_a.py\nfrom lib import fee\ndef test_a(): fee()\ndef test_b(): fee()
//- a.go\npackage a\nfunc F() int { return «1¦2» }\n//- a_test.go\npackage a\nfunc TestF() { F() }\n",
    );
    let run = |more: &[&str]| project.run(&[&["changed"], more].concat());
    assert_eq!(run(&["--tests=pytest"]).stdout, "test_a.py::test_a\ntest_a.py::test_b\n");
    assert_eq!(run(&["--tests=pytest", "--skip", "1", "--take", "1"]).stdout, "test_a.py::test_b\n");
    assert_has(run(&["--tests"]).stderr, "go and pytest");
    let none = run(&["--tests=cargo"]);
    assert_eq!((none.status, &*none.stdout), (0, ""));
    assert_has(none.stderr, "No test was found");
}

#[test]
fn a_language_whose_tests_are_not_known_is_a_gap() {
    let reply = reviewed("//- a.rb\ndef f\n  «1¦2»\nend\n");
    assert_eq!((&reply["testsTotal"], &reply["completeness"]["complete"]), (&json!(0), &json!(false)));
    assert_has(&reply["completeness"]["notes"], "Tests are not known in ruby");
}
