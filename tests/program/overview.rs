//! A first look at a repository, and at a file.

use crate::support::*;

#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    assert_eq!(
        fields(&Project::new(fixture).start().call("get_overview", json!({}))["files"], "path usedBy"),
        expected
    );
}

#[test]
fn what_other_files_use_comes_first_and_tests_last() {
    let fixture = "//- shop/__init__.py\nfrom .zone import Zone\n//- shop/aisle.py\nimport shop\nfrom datetime import date\nclass Aisle:\n    def f(self): shop.Zone()
//- shop/date.py\ndef date(): ...\n//- shop/zone.py\nclass Zone: ...\n//- tests/helpers.py\ndef make(): ...
//- tests/test_a.py\nfrom helpers import make\nfrom shop.aisle import Aisle\n";
    let first = ["shop/zone.py 2", "shop/aisle.py 1", "shop/__init__.py 0", "shop/date.py 0"];
    check(fixture, &[&first[..], &["tests/helpers.py 1", "tests/test_a.py 0"]].concat());
}

#[test]
fn a_name_that_needs_no_import_counts_too() {
    check(
        "//- A.cs\npublic class A { Z z; }\n//- B.cs\n// A\npublic class B { Z z; }\n//- Z.cs\npublic class Z {}\n",
        &["Z.cs 2", "A.cs 0", "B.cs 0"],
    );
    check(
        "//- p/a.go\npackage p\nvar A Z\n//- p/z.go\npackage p\ntype Z int\n//- q/b.go\npackage q\nvar B Z\n",
        &["p/z.go 1", "p/a.go 0", "q/b.go 0"],
    );
}

#[test]
fn what_a_crate_offers_and_documents_comes_before_its_helpers() {
    let fixture = "//- Cargo.toml\n[package]\nname = \"shop\"\n//- src/lib.rs\n//! shop::till::open();\nmod a;\nmod util;\npub mod till;
//- src/a.rs\nuse crate::util::trace;\n//- src/till.rs\nuse crate::util::trace;\npub fn open() {}\n//- src/util.rs\npub(crate) fn trace() {}\n";
    check(fixture, &["src/till.rs 1", "src/util.rs 2", "src/a.rs 0", "src/lib.rs 0"]);
}

#[test]
fn tests_within_a_file_come_last_too() {
    let tests: String = (0..30).map(|n| format!("    #[test]\n    fn case{n}() {{}}\n")).collect();
    let project =
        Project::new(&format!("//- a.rs\nmod tests {{\n{tests}}}\npub struct A;\nimpl A {{ pub fn open() {{}} }}\n"));
    let map = project.run(&["overview", "--max-chars", "200"]).stdout;
    assert!(map.contains("pub fn open()") && map.contains("(tests) fn case0()") && !map.contains("case29"), "{map}");
    assert_eq!(project.run(&["overview", "*.zz"]).status, 1);
}

#[test]
fn a_map_keeps_to_its_budget_and_its_folder_and_counts_the_rest() {
    let aisles: String =
        (0..200).map(|n| format!("//- shop/aisle{n}.py\nfrom core.zone import Zone\nclass Aisle{n}: ...\n")).collect();
    let project = Project::new(&format!("{aisles}//- core/zone.py\nclass Zone:\n    def area(self): ...\n"));
    let (mut json, mut text) = (project.start(), project.start_with(&["--format", "text"]));
    for budget in [300, 1000, 4000] {
        for reply in [&mut json, &mut text].map(|client| client.text("get_overview", json!({"maxChars": budget}))) {
            assert!((budget * 2 / 3..=budget).contains(&reply.len()) && reply.contains("class Zone"), "{reply}");
        }
    }
    assert_has(project.run(&["overview", "--take", "2"]).stdout, "199 files not shown: 199 in shop/");
    assert_eq!(
        project.run(&["overview", "core"]).stdout,
        "core/zone.py (used by 200)\n 1 class Zone\n  2 def area(self)\n"
    );
    json.fails("get_overview", json!({"path": "nowhere"}), "file_not_found");
}

#[test]
fn an_outline_can_keep_to_a_depth_and_a_kind() {
    let project = Project::new(
        "//- a.py\nclass A:\n    class B:\n        def g(self): ...\n    def f(self): ...\ndef h(): ...\n",
    );
    let mut client = project.start();
    let mut names =
        |arguments: Value| fields(&client.call("documentSymbols", arguments)["symbols"], "displayName").join(" ");
    assert_eq!(names(json!({"path": "a.py", "depth": 1})), "A h");
    assert_eq!(names(json!({"path": "a.py", "kind": "method"})), "g f");
    assert_eq!(names(json!({"path": "a.py", "kind": "method", "depth": 2})), "f");
    assert_eq!(project.run(&["outline", "a.py", "--kind", "class", "--take", "1"]).stdout, "a.py\n1-4 class A\n");
}
