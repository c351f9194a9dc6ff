//! The ids that `changed --tests` prints, each in the runner that it is for.

use super::*;
use crate::review::changed;

/// Only the tests that the ids choose pass, and they say `ran`.
#[track_caller]
fn check(fixture: &str, runner: &str) {
    let project = changed(fixture);
    project.write("../config/go/telemetry/mode", "off");
    let mut shell = project.command("sh");
    shell.env("TOOLS", installed("")).env("CI", "1").env("NO_COLOR", "1").env("GOCACHE", project.outside("go-cache"));
    shell.args(["-c", &format!("'{}' changed --tests | {runner}", env!("CARGO_BIN_EXE_symbroker"))]);
    let Output { status, stdout, stderr } = finish(shell, "");
    let said = stdout + &stderr;
    assert_eq!((status, said.matches("it-ran").count()), (0, 2), "{said}");
}

#[test]
fn pytest() {
    let fixture = "//- lib.py\ndef fee(): return «1¦2»\n//- test_a.py\nimport unittest, lib
def test_a(): print('it-' + 'ran', lib.fee())\ndef test_other(): assert False
class Case(unittest.TestCase):\n    def test_b(self): print('it-' + 'ran', lib.fee())\n";
    check(fixture, "xargs $TOOLS/python/bin/pytest -s");
}

#[test]
fn go_test() {
    let fixture = "//- a.go\npackage a\nfunc fee() int { return «1¦2» }\n//- a_test.go\npackage a\nimport \"testing\"
func TestA(t *testing.T) { t.Log(\"it-ran\", fee()) }\nfunc TestB(t *testing.T) { t.Log(\"it-ran\", fee()) }
func TestAOther(t *testing.T) { t.Fail() }\n";
    check(&format!("{GO_MODULE}{fixture}"), "paste -sd'|' | xargs -I{} go test -v -run '^({})$' ./...");
}

#[test]
fn cargo_test() {
    let fixture = "//- src/lib.rs\npub mod fees;\n//- src/fees.rs\npub fn fee() -> u8 { «1¦2» }\n#[cfg(test)]\nmod tests {
    #[test]\n    fn near() { let fee = super::fee(); println!(\"it-ran {fee}\"); }\n    #[test]\n    fn near_other() { panic!() }\n}
//- tests/it.rs\n#[test]\nfn far() { println!(\"it-ran {}\", toy::fees::fee()); }\n";
    check(&format!("{CARGO}{fixture}"), "xargs cargo test --offline --target-dir target -- --nocapture --exact");
}

#[test]
fn jest_and_vitest() {
    let fixture =
        "//- package.json\n{}\n//- fee.js\nfunction fee() { return «1¦2»; }\nmodule.exports = { fee };\n//- fee.test.js
const { fee } = require('./fee');
describe('fees (net)', () => {
  it(\"isn't $0\", () => { process.stdout.write('it-ran' + fee()); });
  it.each([1])('takes %i', () => { process.stdout.write('it-ran' + fee()); });
  it('fails', () => { throw 1; });
});
";
    for runner in ["jest --cacheDirectory ../jest", "vitest run --globals"] {
        check(
            fixture,
            &format!("paste -sd'|' | xargs -d'\\n' -I{{}} $TOOLS/runners/node_modules/.bin/{runner} -t '^({{}})$'"),
        );
    }
}

#[test]
fn junit() {
    let fixture = "//- src/main/java/shop/Fees.java\npackage shop;\nclass Fees { static int fee() { return «1¦2»; } }
//- src/test/java/shop/FeesTest.java\npackage shop;\nimport org.junit.jupiter.api.*;
abstract class Base { @Test void inherited() { System.out.println(\"it-ran\" + Fees.fee()); } }
class FeesTest extends Base {
    @Test void other() { throw new Error(); }
    @Nested class Inner { @Test void nested() { System.out.println(\"it-ran\" + Fees.fee()); } }
}
";
    let jars = "junit-jupiter-api junit-jupiter-engine junit-platform-console junit-platform-launcher junit-platform-engine \
        junit-platform-commons junit-platform-reporting opentest4j apiguardian-api picocli";
    let path: String = jars.split(' ').map(|jar| format!("/usr/share/java/{jar}.jar:")).collect();
    let launcher = format!("java -cp {path}../classes org.junit.platform.console.ConsoleLauncher");
    check(
        fixture,
        &format!(
            "{{ javac -cp {path} -d ../classes src/*/java/shop/*.java && sed 's/^/--select-method=/' | xargs {launcher}; }}"
        ),
    );
}
