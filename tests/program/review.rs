//! What a review says beyond each entry's class. In a fixture, `«a¦b»` is `a` before the change and `b` after it.

use crate::support::*;

/// A file whose text is `-` is not there.
pub fn changed(fixture: &str) -> Project {
    let [before, after] = [0, 1].map(|side| one_side(fixture, side));
    let present =
        |side: &str| side.split("//- ").filter(|file| !file.ends_with("\n-\n")).collect::<Vec<_>>().join("//- ");
    let project = Project::new(&present(&before));
    for path in after.split("//- ").filter_map(|file| file.strip_suffix("\n-\n")) {
        std::fs::remove_file(project.root.join(path)).unwrap();
    }
    project.write_all(&present(&after));
    project
}

pub fn reviewed(fixture: &str) -> Value {
    changed(fixture).start().call("changed_symbols", json!({"includeCallers": true, "includeTests": true}))
}

/// `path:line` of each line that ends with this mark in a comment, after the change.
pub fn marked(fixture: &str, mark: &str) -> Vec<String> {
    let after = one_side(fixture, 1);
    let in_file = |file: &str| -> Vec<String> {
        let (path, text) = file.split_once('\n').unwrap();
        (1..).zip(text.lines()).filter(|(_, line)| line.ends_with(mark)).map(|(at, _)| format!("{path} {at}")).collect()
    };
    let mut all: Vec<String> = after.split("//- ").skip(1).flat_map(in_file).collect();
    all.sort();
    all
}

#[track_caller]
fn check(fixture: &str, names: &str, expected: &[&str]) {
    assert_eq!(fields(&reviewed(fixture)["symbols"], names), expected, "{fixture}");
}

#[track_caller]
fn check_exports(fixture: &str, expected: &[&str]) {
    assert_eq!(fields(&reviewed(fixture)["exports"], "change name path"), expected, "{fixture}");
}

const CRATE: &str = "//- Cargo.toml\n[package]\nname = \"shop\"\n";

#[test]
fn in_a_crate_only_what_the_root_leads_to_is_public() {
    let fixture = "//- src/lib.rs
mod inner;
pub mod open;
pub use inner::Till;
//- src/inner.rs
pub struct Till;
pub struct Drawer;
impl Till { pub fn open(«¦a: u8») {} pub(crate) fn shut(«¦a: u8») {} }
impl Drawer { pub fn pull(«¦a: u8») {} }
pub fn helper(«¦a: u8») {}
#[macro_export]
macro_rules! ring { («¦a») => {} }
//- src/open.rs
pub fn sell(«¦a: u8») {}
mod hidden { pub fn count(«¦a: u8») {} pub fn shown(«¦a: u8») {} }
pub use hidden::shown;
impl crate::Till { pub fn void(«¦a: u8») {} }
//- tests/it.rs
pub fn fixture(«¦a: u8») {}
";
    let public = ["open true", "shut false", "pull false", "helper false", "ring true", "sell true", "count false"];
    check(
        &(CRATE.to_owned() + fixture),
        "name public",
        &[&public[..], &["shown true", "void true", "fixture false"]].concat(),
    );
}

#[test]
fn a_package_s_manifest_says_what_is_public() {
    let files =
        "//- src/index.ts\nexport * from './a';\n//- src/a.ts\nexport function a(«¦x: 1») {}\nfunction own(«¦x: 1») {}
//- src/b.ts\nexport function b(«¦x: 1») {}\n";
    check(files, "name public", &["a true", "own false", "b true"]);
    let manifest = "//- package.json\n{\"name\": \"shop\", \"exports\": {\".\": \"./src/index.ts\"}}\n";
    check(&(manifest.to_owned() + files), "name public", &["a true", "own false", "b false"]);
}

#[test]
fn each_language_has_its_own_ways_to_hide() {
    let python =
        "//- shop/__init__.py\nfrom ._core import sell\n//- shop/_core.py\ndef sell(«¦a»): ...\ndef count(«¦a»): ...
//- shop/api.py\n__all__ = ['buy']\ndef buy(«¦a»): ...\ndef unlisted(«¦a»): ...\n";
    check(python, "name public", &["sell true", "count false", "buy true", "unlisted false"]);
    let go = "//- a/a.go\npackage a\ntype T struct{}\ntype t struct{}\nfunc (T) Open(«¦a int») {}\nfunc (t) Shut(«¦a int») {}
//- internal/b/b.go\npackage b\nfunc B(«¦a int») {}\n";
    check(go, "name public", &["Open true", "Shut false", "B false"]);
    let java = "//- A.java\npublic class A {\n  protected void a(«¦int x») {}\n  void b(«¦int x») {}\n}\nclass B {\n  public void c(«¦int x») {}\n}\n";
    check(java, "name public", &["a true", "b false", "c false"]);
}

#[test]
fn another_file_can_make_a_hidden_declaration_public() {
    let python = "//- p/__init__.py\n//- p/_core.py\ndef sell(«¦a»): ...\ndef count(«¦a»): ...
class Base:\n    def open(self«¦, a»): ...\nclass Own:\n    def shut(self«¦, a»): ...
//- p/api.py\nfrom ._core import Base, Own, count, sell\n__all__ = ['sell', 'Till']\nclass Till(Base): ...\nclass Drawer(Own): ...\n";
    check(python, "name public", &["sell true", "count false", "open true", "shut false"]);
    let csharp =
        "//- A.cs\npartial class A { public void F(«¦int a») {} }\npartial class B { public void G(«¦int a») {} }
//- B.cs\npublic partial class A {}\npartial class B {}\n";
    check(csharp, "name public", &["F true", "G false"]);
    let script = "//- package.json\n{\"main\": \"index.js\"}\n//- index.js\nexports.B = require('./b');\n//- b.js\nclass B { m(«¦a») {} }\nmodule.exports = B;\n";
    check(script, "name public", &["m true"]);
}

#[test]
fn a_java_module_says_what_is_public() {
    let class = |package: &str| {
        format!(
            "//- src/{package}/A.java\npackage {package};\npublic class A {{ public void {package}(«¦int x») {{}} }}\n"
        )
    };
    let module = "//- src/module-info.java\nmodule m {\n  exports a;\n  // exports b;\n  exports c to friend;\n}\n";
    check(
        &(module.to_owned() + &["a", "b", "c"].map(class).concat()),
        "name public",
        &["a true", "b false", "c false"],
    );
}

#[test]
fn docs_and_examples_are_not_public() {
    let fixture = "//- docs/conf.py\ndef a(«¦x»): ...\n//- examples/b.ts\nexport function b(«¦x: 1») {}\n//- shop/docs/c.py\ndef c(«¦x»): ...\n";
    check(fixture, "name public", &["a false", "b false", "c true"]);
    check("//- src/jvmTest/a.kt\nfun a(«¦x: Int») {}\n", "name public", &["a false"]);
}

#[test]
fn what_was_public_on_either_side_is() {
    check("//- a.ts\n«export ¦»function f() {}\n", "name public breaks", &["f true yes"]);
    check("//- a.ts\nfunction f() {}\n«export { f };¦»\n", "name public breaks", &["f true yes"]);
    check("//- a.rs\n«¦pub »fn f() {}\n", "name public breaks", &["f true no"]);
    check("//- a.rs\npub struct A {\n    pub a: u8,\n«¦    b: u8,\n»}\n", "name public breaks", &["b true yes"]);
}

#[test]
fn a_name_that_still_leads_somewhere_breaks_nobody() {
    let body = "def fee(net, rate):\n    return round(net * (1 + rate), 2)\n";
    let moved = |after: &str| format!("//- a.py\n«{body}¦from b import fee\n»X = 1\n//- b.py\nY = 2\n«¦{after}»");
    check(&moved(body), "change breaks", &["removed no", "added no"]);
    check(&moved(&body.replace("rate):", "rate, tax):")), "change breaks", &["removed yes", "added no"]);
    let base = "//- a.py\nclass A:\n    def f(self, a): ...\nclass B(A):\n    X = 1\n";
    check(&format!("{base}«    def f(self, a): ...\n    def g(self): ...\n¦»"), "name breaks", &["f no", "g yes"]);
    let library = "//- A.java\npublic class A {\n«  @Override public String toString() { return \"\"; }\n¦»}\n";
    check(library, "name breaks", &["toString maybe"]);
    check("//- a.kt\nclass A {\n  «¦actual »fun f(): Int { return 1 }\n}\n", "name breaks", &["f no"]);
    let private_import =
        "//- a.rs\n«pub fn f() {}¦use crate::b::f;»\n//- b.rs\npub fn f() {}\n//- lib.rs\npub mod a;\npub mod b;\n";
    check(private_import, "name breaks", &["f yes"]);
}

/// Each fixture for which the gate does not end with `status`.
#[track_caller]
fn check_gate(fixtures: &[&str], status: i32) {
    let outcomes =
        fixtures.iter().map(|fixture| (fixture, changed(fixture).run(&["changed", "--fail-on", "breaking"])));
    let wrong: Vec<_> = outcomes
        .filter(|(_, run)| run.status != status)
        .map(|(fixture, run)| format!("{fixture}{}", run.stdout))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const MOVED_IN_A_CRATE: &str =
    "//- Cargo.toml\n[package]\nname = \"shop\"\n//- src/lib.rs\nmod a;\nmod b;\npub use «a¦b»::T;
//- src/a.rs\nconst A: u8 = 1;\n«pub trait T { fn open(&self, lid: Lid) -> Pot; fn shut(&self, pot: Pot); }¦»
//- src/b.rs\nconst B: u8 = 1;\n«¦pub trait T { fn open(&self, lid: Lid) -> Pot; fn shut(&self, pot: Pot); }»\n";

#[test]
fn the_gate_lets_a_harmless_clean_up_through() {
    let fixtures = [
        MOVED_IN_A_CRATE,
        "//- p/__init__.py\nfrom .«_a¦_b» import f\n//- p/_a.py\nA = 1\n«def f(): ...¦»\n//- p/_b.py\nB = 1\n«¦def f(): ...»\n",
        "//- A.cs\nnamespace N;\npublic class A {}\n//- B.cs\n«namespace N;\ninternal class B {}¦-»\n",
        "//- a.rs\npub struct P<'a>(&'a u8);\nimpl«<'a> P<'a>¦ P<'_>» { pub fn f(&self) {} }\n",
        "//- a.rs\n«#[derive(Default)]¦»\npub struct A;\n«¦impl Default for A { fn default() -> A { A } }»\n",
        "//- a.rs\npub struct A;\nimpl «¦std::»fmt::Debug for A { fn fmt(&self) {} }\n",
        "//- a.rs\npub struct A;\n«#[cfg(test)]\npub fn f() {}¦»\n",
        "//- a.rs\npub struct A«(u8);¦ { x: u8 }»\n",
        "//- a.rs\npub struct «A¦B»;\n«¦pub use B as A;»\nimpl «A¦B» { pub fn f(&self) {} }\n",
        "//- a.ts\nexport default function «f¦g»() {}\n",
        "//- a.py\nclass _B:\n«    def f(self): ...\n¦»    X = 1\nclass A(_B):\n    def f(self, a): ...\n",
        "//- a.js\nfunction f() {}\n«module.exports = { f }¦exports.f = f»;\n",
        "//- a.js\nconst { f } = require('./b');\nmodule.exports = «{ f }¦wrap({ f })»;\n//- b.js\nexports.f = 1;\n",
        "//- a.js\nconst { f } = require('./b');\nconst _all = { f };\nmodule.exports = «_all¦{ f }»;\nexports.all = _all;\n//- b.js\nexports.f = 1;\n",
        "//- _b.py\nclass Old:\n«    def f(self): ...\n¦»    X = 1\nclass New:\n«¦    def f(self): ...\n»    X = 1\n//- a.py\nfrom _b import *\nclass A(Old, New): ...\n",
        "//- a.ts\n«export function f¦function g»() {}\n«¦export { g as f };»\n",
        "//- a.js\n«export class A { f(a) {} }¦-»\n//- a.ts\n«-¦export class A {\n  f(a: number): void {}\n}»\n",
        "//- a.ts\nexport interface A { f«(a: number):¦: (a: number) =>» void }\n",
        "//- a.go\npackage a\nfunc F(a func(«x¦y» int)) {}\n",
        "//- a.go\npackage a\ntype «A¦B» struct{ X int }\n«¦type A = B»\n",
        "//- a.go\npackage a\nimport \"io\"\ntype A interface {\n  «Close() error¦io.Closer»\n}\n",
        "//- a.py\nclass A:\n    X = 1\n«    def __repr__(self): ...\n¦»",
        "//- a.py\nclass A:\n«    x = 1\n¦»    def __init__(self): «pass¦self.x = 1»\n",
        "//- a.py\nif __name__ == '__main__':\n    «options = 1¦pass»\n",
        "//- p/a.py\n«def f(): ...¦-»\n//- src/p/a.py\n«-¦def f(): ...»\n",
        "//- A.java\npublic interface A {\n  «¦public abstract »void f();\n«¦  boolean equals(Object o);\n»}\n",
        "//- A.java\npublic «¦final »class A { private A() {} }\n",
        "//- A.cs\npublic class A { public void F(«¦params »int[] a) {} }\n",
        "//- A.cs\npublic class A«¦(int x)» { «public A(int x) {}¦» }\n",
    ];
    check_gate(&fixtures, 0);
}

#[test]
fn the_gate_stops_a_break_that_is_easy_to_miss() {
    let fixtures = [
        &MOVED_IN_A_CRATE.replace("}»\n", "fn more(&self); }»\n"),
        "//- A.java\npublic class A { «¦public A() throws Exception {}» }\n",
        "//- A.java\npackage «p¦q»;\npublic class A {}\n",
        "//- A.cs\npublic delegate void D(int a«¦, int b = 1»);\n",
        "//- a.py\nclass A:\n    def f(self): ...\nclass B(A):\n    X = 1\n«¦    def f(self, x): ...\n»",
        "//- a.py\nclass _B:\n    def f(self«¦, a»): ...\nclass A(_B): ...\n",
        "//- _b.py\nclass B:\n«    def f(self): ...\n¦»    X = 1\n//- a.py\nfrom _b import B\nclass A(B): ...\n",
        "//- a.js\nmodule.exports = function (a«¦, b») { return a + b; };\n",
        "//- a.js\nmodule.exports = { «f(a) {}, ¦»g() {} };\n",
        "//- a.js\nfunction A() {}\n«A.prototype.f = function () {};¦»\nmodule.exports = A;\n",
        "//- a.ts\ninterface O { a: 1«¦; b: 2» }\nexport function f(o: O) {}\n",
        "//- a.ts\nexport const a = 1;\n«export * from 'zod';¦»\n",
        "//- a.go\npackage a\ntype t struct{}\nfunc New() *t { return nil }\n«func (t) F() {}¦»\n",
    ];
    check_gate(&fixtures, 1);
}

#[test]
fn what_a_syntax_error_may_hide_is_not_known_to_be_gone() {
    let class = |rest: &str| {
        format!(
            "//- A.java\npublic class A {{\n«  public int fee;\n¦»  void f() {{ {rest} }}\n  void g() {{ «¦1 + ;» }}\n}}\n"
        )
    };
    check(&class("fee = 1;"), "name breaks", &["fee maybe", "g maybe"]);
    check(&class(""), "name breaks", &["fee yes", "g maybe"]);
}

#[test]
fn a_block_may_move_or_give_way_to_a_derive() {
    let block = "impl<T> crate::A<T> { pub fn f(&self) {} }";
    let moved =
        format!("//- lib.rs\nmod b;\npub struct A<T>(T);\n«{block}¦»\n//- b.rs\nconst B: u8 = 1;\n«¦{block}»\n");
    check(&moved, "change breaks", &["added no", "added no", "removed no", "removed no"]);
    let respelled =
        "//- a.rs\n«use std::error::Error as StdError;¦»\npub struct A;\nimpl «StdError¦std::error::Error» for A {}\n";
    check(respelled, "change breaks", &["removed maybe", "added no"]);
    let derived = "//- a.rs\n«¦#[derive(Clone)]»\npub struct A;\n«impl Clone for A { fn clone(&self) -> A { A } }¦»\n";
    check(derived, "change breaks", &["signature-changed no", "removed maybe", "removed maybe"]);
    check("//- a.rs\nstruct A<T>(T);\n«impl<T> Eq for A<T> {}¦»\n", "breaks public", &["yes false"]);
}

#[test]
fn a_re_export_that_comes_or_goes_is_listed() {
    let rust = "//- src/lib.rs\nmod a;\n«pub use a::{A, B};¦pub use a::{A, C};»\n«use a::D;¦»\n//- src/a.rs\npub struct A;\npub struct B;\npub struct C;\npub struct D;\n";
    check_exports(&(CRATE.to_owned() + rust), &["removed B src/lib.rs", "added C src/lib.rs"]);
    check_exports(
        "//- p/__init__.py\nfrom .a import a«, b¦»\n«import os¦»\n//- p/a.py\na = b = 1\n",
        &["removed b p/__init__.py"],
    );
    let computed =
        "//- p/b.py\n__all__ = ['b']\nb = 1\n//- p/__init__.py\nfrom . import b as _b\nfrom .b import *\na = c = 1\n";
    check_exports(
        &format!("{computed}__all__ = _b.__all__ + []  # first\n__all__.extend(['a'«, 'c'¦»])\n"),
        &["removed c p/__init__.py"],
    );
    check_exports("//- a.py\n__all__ = ['a'«, 'b'¦»]\ndef a(): ...\ndef b(): ...\n", &["removed b a.py"]);
    check_exports("//- a.js\nimport b from 'b';\n«import c from 'c';¦»\nb();\n", &[]);
    check_exports(
        "//- a.ts\nimport { b } from './b';\n«export { c } from './b';¦»\n//- b.ts\nexport const b = 1, c = 2;\n",
        &["removed c a.ts"],
    );
    check_exports("//- a.js\nfunction a() {}\n«module.exports = a;¦»\n", &["removed module.exports a.js"]);
    let passed_on = "//- b.js\nexports.f = exports.g = 1;\n//- a.js\nconst { f, g } = require('./b');\n";
    check_exports(&format!("{passed_on}module.exports = {{ f«, g¦» }};\n"), &["removed g a.js"]);
    check_exports(&format!("{passed_on}«module.exports = {{ f }}¦exports.f = f»;\n"), &[]);
    check_exports(
        &format!("{passed_on}module.exports = «f¦{{ f }}»;\n"),
        &["removed module.exports a.js", "added f a.js"],
    );
    check_exports("//- a/a.go\npackage «a¦b»\nfunc F() {}\n", &["removed F a/a.go", "added F a/a.go"]);
    check_exports("//- a.py\n«from b import c¦»\nX = 1\n//- b.py\nc = 1\n", &[]);
    check_exports(
        "//- index.ts\n«export * from './a';¦export { a } from './a';»\n//- a.ts\nexport const a = 1, b = 2;\n",
        &["removed b index.ts"],
    );
}

#[test]
fn a_re_export_counts_where_the_public_takes_it_from() {
    let rust = "//- src/lib.rs\nmod a;\nmod b;\nmod c;\npub use a::*;\n//- src/a.rs\n«pub use crate::b::B;¦»\n//- src/b.rs\npub struct B;\n//- src/c.rs\n«pub use crate::b::B;¦»\n";
    check_exports(&(CRATE.to_owned() + rust), &["removed B src/lib.rs"]);
}

#[test]
fn a_moved_file_takes_its_names_along_unless_imports_cannot_tell() {
    let moved = |to: &str| format!("//- a.py\n«def fee(net): ...¦-»\n//- {to}\n«-¦def fee(net): ...»\n");
    check_exports(&moved("b.py"), &["removed fee a.py", "added fee b.py"]);
    check_exports(&moved("a/__init__.py"), &[]);
    check_exports("//- p/a.go\n«package p\nfunc F() {}¦-»\n//- p/b.go\n«-¦package p\nfunc F() {}»\n", &[]);
}

const TOTAL: &str =
    "def total(items, rate):\n    net = sum(item.price for item in items)\n    return round(net * (1 + rate), 2)\n";

#[test]
fn a_declaration_is_followed_through_a_rename_a_move_and_an_edit() {
    let names = "name counterpart/relation? counterpart/path? counterpart/same?";
    let (renamed, rest) = (TOTAL.replace("total", "gross"), "A = 1\nB = 2\nC = 3\nD = 4\nE = 5\n");
    let across = |after: &str| format!("//- a.py\n{rest}«{TOTAL}¦»//- b.py\nZ = 1\n«¦{after}»");
    check(&across(TOTAL), names, &["total moved b.py true", "total moved a.py true"]);
    check(&across(&renamed.replace("2)", "3)")), names, &["total renamed b.py false", "gross renamed a.py false"]);
    check(
        &across("def gross(path):\n    with open(path) as file:\n        return json.load(file)\n"),
        names,
        &["total", "gross"],
    );
    // Either could be it.
    check(&across(&(renamed.clone() + &TOTAL.replace("total", "due"))), names, &["total", "gross", "due"]);
}

#[test]
fn the_members_of_a_renamed_type_go_with_it() {
    let fixture = "//- a.ts\nexport class «Cart¦Basket» {\n  size() { return 1; }\n  total(rate: number) { return this.net * rate + this.fee; }\n}\n";
    let expected = ["Cart renamed", "Basket renamed", "size moved", "size moved", "total moved", "total moved"];
    check(fixture, "name counterpart/relation", &expected);
}

#[test]
fn an_entry_s_diff_has_its_own_lines_with_their_numbers() {
    let project = changed("//- a.py\nclass A«¦(B)»:\n    def f(self):\n        return «1¦2»\n«¦def g(): ...\n»");
    let reply = project.start().call("changed_symbols", json!({"includeDiff": true}));
    let expected = [
        "--- a/a.py\n+++ b/a.py\n@@ -1,1 +1,1 @@\n-class A:\n+class A(B):\n",
        "--- a/a.py\n+++ b/a.py\n@@ -2,2 +2,2 @@\n     def f(self):\n-        return 1\n+        return 2\n",
        "--- /dev/null\n+++ b/a.py\n@@ -0,0 +4,1 @@\n+def g(): ...\n",
    ];
    assert_eq!(fields(&reply["symbols"], "diff"), expected);
    assert!(project.start().call("changed_symbols", json!({}))["symbols"][0].get("diff").is_none());
}

#[test]
fn each_gate_shuts_on_its_own_cause() {
    let status = |fixture: &str| {
        let project = changed(fixture);
        ["breaking", "broken-callers", "incomplete"].map(|gate| project.run(&["changed", "--fail-on", gate]).status)
    };
    assert_eq!(status("//- a.py\ndef f(a«¦, b=1»): ...\nf(1)\n"), [0, 0, 0]);
    assert_eq!(status("//- a.py\ndef f(a«¦, b»): ...\n"), [1, 0, 0]);
    assert_eq!(status("//- a.py\ndef _f(a«¦, b»): ...\n_f(1)\n"), [0, 1, 0]);
    assert_eq!(status("//- a.py\nimport «os¦sys»\n"), [0, 0, 1]);
    assert_eq!(status("//- _a.py\n«X = 1¦-»\n//- _b.py\n«-¦X = 1»\n//- c.py\nimport _a\n"), [0, 1, 0]);
}

const EVERYTHING: &str = "//- shop/__init__.py
from .cart import «Cart, fee¦Cart»
//- shop/cart.py
class Cart:
    def add(self, item«¦, count»): ...
    def clear(self«¦, keep=False»): ...
    def size(self): return «1¦2»
def fee(): ...
def «_total¦_gross»(items, rate):
    return round(sum(item.price for item in items) * (1 + rate), 2)
«¦def tax(): ...\n»//- shop/gift.py
from shop import fee
from shop.cart import Cart
class Gift(Cart):
    def add(self, item): ...
def fill(cart: Cart, other):
    cart.add(1)
    cart.add(2«¦, 1»)
    other.add(3)
//- tests/test_cart.py
from shop.cart import Cart
def test_size(): Cart().size()
«¦def test_one(): ...\ndef test_two(): ...\n»";

#[test]
fn a_review_reads_from_the_top() {
    let project = changed(EVERYTHING);
    insta::assert_snapshot!("review_text", project.run(&["changed", "--callers"]).stdout);
    insta::assert_snapshot!("review_markdown", project.run(&["changed", "--callers", "--tests", "--markdown"]).stdout);
    let arguments = json!({"includeCallers": true, "includeTests": true, "includeDiff": true});
    insta::assert_snapshot!(
        "review_for_a_model",
        project.start_with(&["--format", "text"]).text("changed_symbols", arguments)
    );
}

#[test]
fn a_page_of_text_starts_with_what_is_most_urgent() {
    let project = changed("//- a.py\ndef a(): «1¦2»\n//- z.py\ndef z(«¦x»): ...\n");
    assert_has(project.run(&["changed", "--take", "1"]).stdout, "function z");
    assert_has(project.run(&["changed", "--take", "1", "--skip", "1"]).stdout, "function a");
    assert_eq!(project.start().changes(json!({})), ["a body-only", "z signature-changed"]);
    assert_eq!(project.start().changes(json!({"order": "urgency"})), ["z signature-changed", "a body-only"]);
}

#[test]
fn overloads_share_one_list_of_callers_and_a_block_is_labelled_once() {
    let fixture = "//- a.ts\nexport function f(a: «1¦2»): void;\nexport function f(a: «3¦4»): void;\nexport function f(a: any) {}\nf(1);
//- b.rs\npub struct B;\n«¦impl Clone for B { fn clone(&self) -> B { B } }\n»";
    let text = changed(fixture).run(&["changed", "--callers"]).stdout;
    assert_eq!((text.matches("a.ts:4").count(), text.matches("impl impl").count()), (1, 0), "{text}");
    assert_has(text, "added impl Clone for B");
}

#[test]
fn a_comment_says_when_it_is_one_page_of_several() {
    let project = changed("//- a.py\nA = «1¦2»\nB = «1¦2»\nC = «1¦2»\n");
    for skip in ["1", "2"] {
        assert_has(
            project.run(&["changed", "--markdown", "--skip", skip, "--take", "1"]).stdout,
            "has 1 of the 3 entries",
        );
    }
}
