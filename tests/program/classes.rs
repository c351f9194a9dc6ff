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
