//! How each kind of edit is classified. In a case, `«a|b»` is `a` before and `b` after.

use crate::support::*;

fn check(path: &str, cases: &[(&str, &[&str])]) {
    let project = Project::new("");
    let client = &mut project.start();
    let mut wrong = Vec::new();
    for (case, expected) in cases {
        let side = |index: usize| -> String {
            let pieces = case.split(['«', '»']).enumerate();
            pieces
                .map(|(at, piece)| if at % 2 == 0 { piece } else { piece.splitn(2, '|').nth(index).unwrap() })
                .chain(["\n"])
                .collect()
        };
        project.write(path, side(1));
        let found = client.changes(json!({"hunks": [{"beforePath": path, "afterPath": path}], "beforeFiles": [{"path": path, "content": side(0)}]}));
        wrong.extend((found != *expected).then(|| format!("{case}\n  is {found:?}\n  not {expected:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn typescript() {
    check(
        "a.ts",
        &[
            ("class A {\n  f(): number {\n    return «1|2»;\n  }\n}", &["f body-only"]),
            (
                "class A {\n  f(«|a: 1»): void {}\n  «g|h»(): void {}\n}",
                &["f signature-changed", "g removed", "h added"],
            ),
            ("«|export »function f(): void {}", &["f signature-changed"]),
            ("function f() { return «1|'a'»; }", &["f unknown inferred-type"]),
            ("function f() { log(«1|2»); }", &["f body-only"]),
            ("function f() { log(1);«| return 1;» }", &["f unknown inferred-type"]),
            ("const a = «1|2»;\nconst b: number = «1|2»;", &["a unknown inferred-type", "b body-only"]),
            ("class A { constructor(«|private »a: number) {} }", &["constructor signature-changed"]),
            ("class A { «|static »f(): void {} }", &["f signature-changed"]),
            ("enum E { A = «1|2» }", &["A unknown value-affects-types"]),
            ("enum E { «A, B|B, A» }", &["E unknown members-reordered"]),
            ("class A {}\nexport «|type »{ A };", &["A signature-changed shared-header"]),
            ("export /* «a|b» */ const a: number = 1;", &["a body-only true"]),
            ("const f = () => { if (a) { throw 1; } else { «throw 2|g()»; } };", &["f unknown inferred-type"]),
            ("const s: string | number = «1|'a'»;", &["s unknown value-affects-types"]),
            ("const f = () => { «throw(new E())|g()»; };", &["f unknown inferred-type"]),
            ("const f = () => { «for ( ; ; )|if (a)» g(); };", &["f unknown inferred-type"]),
            ("«export\n|»function f(): void {}", &["f signature-changed"]),
            ("function f(): string { return '\0' + «a|b»; }", &["f body-only"]),
            ("function f(): string { return `${a«| »}` + sql<«A|A »>`b`; }", &["f body-only true"]),
            ("function f(): void { g({ h: () => «1|2» }); }", &["f body-only"]),
            ("function f(): void {\n  g({ h: (): void => {\n    «a|b»();\n  } });\n}", &["h body-only"]),
            ("type T = «1|2»;", &["T signature-changed"]),
            ("interface I {\n  (a: «1|2»): void\n}", &["I signature-changed"]),
            ("function f(): void {}\nexport { «f|» };", &["f signature-changed shared-header"]),
            (
                "function f(a: 1): void;\n«|function f(a: 2): void;\n»function f(a: any): void {}",
                &["f signature-changed part-added"],
            ),
            ("/** «Old|New». */\nfunction f(a: 1«|,»): void {}", &["f body-only true"]),
            ("function f(): void {\n  return«| \n» g();\n}", &["f body-only"]),
            ("it('a', () => {\n  expect(«1|2»);\n});", &["null body-only"]),
            (
                "function f(): void { let a = «1|»; }\nfunction g(): void { «1|2»; }",
                &["f unknown syntax-error", "g body-only"],
            ),
            ("«function a(): void {}\nfunction b(): void {}|function b(): void {}\n\nfunction a(): void {}»", &[]),
        ],
    );
}

#[test]
fn python() {
    check(
        "a.py",
        &[
            ("@retry(«2|3»)\ndef f(): pass", &["f signature-changed"]),
            ("def f(): return f'{a:«| »9}'", &["f body-only"]),
            ("def f(a=«1|2»): pass", &["f signature-changed"]),
            ("def f():\n    «return|yield» 1", &["f unknown generator"]),
            ("def f():\n    if a:\n        b()\n    «|    »c()", &["f body-only"]),
            ("def f(«a, b|\n    a,\n    b,\n»):\n    pass«|  # why»", &["f body-only true"]),
            ("def f():\n    return (1«|,»)", &["f body-only"]),
            (
                "class A«|(B)»:\n    x: «int|str» = 1\n    y = «1|2»",
                &["A signature-changed", "x signature-changed", "y body-only"],
            ),
            ("class A:\n    «a: int\n    b: int|b: int\n    a: int»", &["A unknown members-reordered"]),
            ("class A:\n    def f(self): ...\n«|    f.alters_data = True»", &["A body-only"]),
            ("class A:\n    if «NEW|OLD»:\n        def f(self): ...", &["A unknown container-code"]),
            ("if WIN:\n    SEP = «1|2»\nelse:\n    SEP = «2|1»", &["SEP body-only", "SEP body-only"]),
            ("if CHECKING:\n    import a\n«|    »Alias = int", &["Alias unknown condition-changed"]),
            ("def f():\n    assert (a«|,»)", &["f body-only"]),
            ("def f():\n    return 1\n    # «a|b»\ndef g(): pass", &[]),
            ("«def|class» Reader«(a)|»: ...", &["Reader signature-changed"]),
            ("«|class A:\n    def f(self):\n        def local(): ...»", &["A added", "f added"]),
            ("«|import os\n»@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...", &[]),
        ],
    );
}

#[test]
fn rust() {
    check(
        "a.rs",
        &[
            ("fn f() -> bool { a &«| »& b }", &["f body-only"]),
            ("«|pub »fn f() {}", &["f signature-changed"]),
            ("#[derive(«Clone|Debug»)]\nstruct S;", &["S signature-changed"]),
            ("const N: usize = «1|2»;", &["N unknown value-affects-types"]),
            ("enum E { A = «1|2», B«|(u8)» }", &["A unknown value-affects-types", "B signature-changed"]),
            (
                "async fn f() { «a|b»(); }\nfn g() -> impl Sized { «1|2» }",
                &["f body-only auto-traits", "g body-only auto-traits"],
            ),
            ("const fn f() -> u8 { «1|2» }", &["f body-only const-eval"]),
            ("macro_rules! m { () => { «1|2» }; }", &["m unknown macro-body"]),
            (
                "fn f() -> (Result<A, B>«,|») {}\nfn g<'a>() -> &'a (u8«,|») {}",
                &["f signature-changed", "g signature-changed"],
            ),
            ("fn f(a: Map<A, B>«|,») { g(a < b, (1, 2«|,»)); }", &["f body-only true"]),
            ("fn f<const N: u8>() { «|const { assert!(N > 5) }» }", &["f body-only const-eval"]),
            (
                "cfg_if! { if #[cfg(unix)] {\n type H = «u8|u64»;\n} else {\n type H = «u64|u8»;\n} }",
                &["H signature-changed", "H signature-changed"],
            ),
            ("cfg_rt! {\n    fn f() {}\n«}\n    fn g() {}|    fn g() {}\n}»", &["g unknown condition-changed"]),
            ("trait T { fn f(&self)«;| {}» }", &["f unknown no-body-boundary"]),
            ("impl<T«|: Ord»> B<T> { fn f() {} }", &["impl<T: Ord> B<T> signature-changed"]),
            ("#[cfg(unix)]\nfn s() { «1|2»; }\n#[cfg(windows)]\nfn s() {}", &["s body-only"]),
            ("impl S {\n«    fn f() {}|    variant! { stable: { fn f() {} } }»\n}", &["impl S unknown macro-body"]),
        ],
    );
}

#[test]
fn go() {
    check(
        "a.go",
        &[
            ("package a\nconst (\n\tA = iota\n«|\tNew\n»\tB\n)", &["New added", "B unknown value-affects-types"]),
            (
                "package a\ntype S struct {\n\tA, B «int|string»\n}",
                &["A signature-changed shared-header", "B signature-changed shared-header"],
            ),
            ("package a\nvar A = «1|\"a\"»\nvar B int = «1|2»", &["A unknown inferred-type", "B body-only"]),
            ("package a\nfunc (s «|*»S) F() {}", &["F signature-changed"]),
            ("package a\ntype I interface {\n\t«io.Reader|io.Writer»\n}", &["I signature-changed"]),
        ],
    );
}

#[test]
fn csharp_and_javascript() {
    check(
        "a.cs",
        &[
            ("class A { void F(int a) {} «void F(bool b) {}|» }", &["F removed"]),
            ("class A { void F(«int|long» a) {} void F(bool b) {} }", &["F signature-changed"]),
            ("class A { void F(int[«,|»] a) {} }", &["F signature-changed"]),
            ("class A { int[,«,|»] F() {} }", &["F signature-changed"]),
            ("class A { int P { get; «|private »set; } }", &["P signature-changed"]),
            ("class A { int F() «=> 1;|{ return 1; }» }", &["F body-only"]),
            ("class A { const int N = «1|2»; }", &["N unknown value-affects-types"]),
            ("interface I { int X «=> 1;|{ get; }» }", &["X signature-changed"]),
            (
                "class A {\n#if X\n  void F() {}\n«#endif\n  void G() {}|  void G() {}\n#endif»\n}",
                &["G unknown condition-changed"],
            ),
            ("record R(int A«|, int B»);", &["R signature-changed"]),
        ],
    );
    check(
        "a.js",
        &[
            ("function f() { return «1|'a'»; }", &["f body-only"]),
            (
                "function f() {}\nfunction g() {}\nmodule.exports = { f«, g|» };",
                &["g signature-changed shared-header", "exports body-only"],
            ),
            ("«|async »function f() {}", &["f signature-changed"]),
        ],
    );
}

#[test]
fn lua() {
    check(
        "a.lua",
        &[
            ("function M.add(a) return «1|2» end", &["M.add body-only"]),
            ("function M.add(a) «|log(a) »end", &["M.add body-only"]),
            ("local function add(a«|, ...») end", &["add signature-changed"]),
            ("«|local »function add(a) end", &["add signature-changed"]),
            ("function M«.|:»add(a) end", &["M.add removed", "M:add added"]),
            ("function f() return [[a« |  »b]] end", &["f body-only"]),
            ("function f() --[[ «a|b» ]] return 1 end", &["f body-only true"]),
            ("T = { run = function(«|a») end }", &["run signature-changed"]),
            ("local LIMIT = «1|2»", &["LIMIT body-only"]),
            ("local f, n = function(«|a») end, 1", &["f unknown no-body-boundary", "n body-only shared-value"]),
            ("s = 'a\\\r\nb'\r\nfunction f(«|a») end", &["f signature-changed"]),
        ],
    );
}

#[test]
fn java() {
    check(
        "A.java",
        &[
            ("class A {\n  int f() { return «1|2»; }\n}", &["f body-only"]),
            ("class A {\n  void f(«int|long» a) «|throws E »{}\n}", &["f signature-changed"]),
            (
                "class A {\n  static final int B = «1|2»;\n  int c = «1|2»;\n}",
                &["B unknown value-affects-types", "c body-only"],
            ),
            ("record A(«int|long» b) {}", &["A signature-changed", "b signature-changed"]),
            ("@interface A {\n  int b()« default 1|»;\n}", &["b signature-changed"]),
        ],
    );
}

#[test]
fn kotlin() {
    check(
        "a.kt",
        &[
            ("fun f(): Int = «1|2»\nfun g() = «1|2.0»", &["f body-only", "g unknown inferred-type"]),
            ("inline fun f(g: () -> Unit) { «g()|h(g)» }", &["f unknown inferred-type"]),
            (
                "fun f(a: Any?) { contract { «returns()|returns(true)» implies (a != null) } }",
                &["f unknown inferred-type"],
            ),
            (
                "val a = «1|2»\nconst val B: Int = «1|2»\nval c: Int = «1|2»",
                &["a unknown inferred-type", "B unknown value-affects-types", "c body-only"],
            ),
            ("class A {\n  var b: Int = 0\n    «|private »set\n}", &["b signature-changed"]),
            ("class A(val b: Int«|, val c: Int»)", &["A signature-changed", "c added"]),
            ("@A(«1|2»)\nfun f() {}", &["f signature-changed"]),
        ],
    );
}

#[test]
fn c_and_cpp() {
    check(
        "a.c",
        &[
            ("«|API »int f(void) { return 1; }", &["f signature-changed"]),
            ("#define A «1|2»\nint f(void) { return «1|2»; }", &["A unknown macro-body", "f body-only"]),
            ("#if A\nint f(int a) {\n#else\nint f(«int|long» a) {\n#endif\n  return a;\n}", &["f signature-changed"]),
            ("enum { A = «1|2» };", &["A unknown value-affects-types"]),
            ("struct a {\n  «int b;\n  int c;|int c;\n  int b;»\n};", &["a unknown members-reordered"]),
            ("struct a {\n  int b : «1|2»;\n};", &["b signature-changed"]),
            ("static inline int f(void) { return «1|2»; }", &["f unknown inferred-type"]),
        ],
    );
    check(
        "a.cpp",
        &[
            (
                "auto f() { return «1|1.5»; }\nauto g() -> int { return «1|2»; }",
                &["f unknown inferred-type", "g body-only"],
            ),
            ("constexpr int f() { return «1|2»; }", &["f unknown inferred-type"]),
            ("template <class T> struct A {\n  int f(T t) { return t.«a|b»; }\n};", &["f unknown inferred-type"]),
            ("int f(auto t) { return t.«a|b»; }", &["f unknown inferred-type"]),
            ("constexpr int a = «1|2»;", &["a unknown value-affects-types"]),
            ("struct A {\n  A() : b(«1|2») {}\n};", &["A body-only"]),
            (
                "struct A {\n«public|private»:\n  void f();\n};",
                &["A unknown container-code", "f signature-changed shared-header"],
            ),
        ],
    );
}

#[test]
fn ruby_and_php() {
    check(
        "a.rb",
        &[
            ("def f(a)\n  «a|a + 1»\nend", &["f body-only"]),
            ("def f(a«|, b = 1») = a", &["f signature-changed"]),
            (
                "class A\n  def f; end\n«|  private :f\n»end",
                &["A unknown container-code", "f signature-changed shared-header"],
            ),
            ("class A\n  attr_«accessor|reader» :b\nend", &["b signature-changed"]),
        ],
    );
    check(
        "a.php",
        &[
            ("<?php function f() { «return|yield» 1; }", &["f unknown generator"]),
            (
                "<?php class A {\n  function __construct(«|private »int $b) {}\n}",
                &["__construct signature-changed", "$b added"],
            ),
            (
                "<?php namespace A« {|;»\nfunction f() { return «1|2»; }\n«}|»",
                &["A unknown container-code", "f body-only"],
            ),
        ],
    );
}

#[test]
fn a_component_s_props_are_no_mere_value() {
    check(
        "A.vue",
        &[(
            "<script setup lang='ts'>const props = defineProps<{ a: «1|2» }>()</script>",
            &["props unknown macro-body"],
        )],
    );
    check("A.svelte", &[("<script>let { a« = 1|» } = $props();</script>", &["a unknown macro-body"])]);
}

#[test]
fn a_declaration_that_changes_its_package_or_its_linkage_is_listed() {
    check("A.java", &[("package «a|b»;\nclass A {}", &["A signature-changed shared-header"])]);
    check("a.cpp", &[("«|namespace {»\nint f() { return 1; }\n«|}»", &["f signature-changed shared-header"])]);
}

#[test]
fn what_a_body_leaks_in_the_languages_that_queries_read() {
    check(
        "a.scala",
        &[(
            "def f = «1|2»\ndef g: Int = «1|2»\ninline def h: Int = «1|2»",
            &["f unknown inferred-type", "g body-only", "h unknown macro-body"],
        )],
    );
    check("a.swift", &[("let a = «1|2»\nfunc f() -> Int { «1|2» }", &["a unknown inferred-type", "f body-only"])]);
    check(
        "a.dart",
        &[(
            "final a = «1|2»;\nconst int b = «1|2»;\nint f() => «1|2»;",
            &["a unknown inferred-type", "b unknown value-affects-types", "f body-only"],
        )],
    );
    check(
        "a.zig",
        &[(
            "fn f() !u8 { return «1|error.A»; }\nfn g() u8 { return «1|2»; }",
            &["f unknown inferred-type", "g body-only const-eval"],
        )],
    );
    check(
        "a.ex",
        &[(
            "defmodule A do\n  defmacro f(a), do: «1|2»\n  def g, do: «1|2»\nend",
            &["f unknown macro-body", "g body-only"],
        )],
    );
    check("a.sh", &[("f() { echo «1|2»; }", &["f body-only"])]);
}
