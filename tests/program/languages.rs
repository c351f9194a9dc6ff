//! What holds across the embedded languages, beside what their own cases draw.

use crate::support::*;

fn references(client: &mut Client, arguments: Value) -> Vec<String> {
    fields(&client.call("find_references", arguments)["references"], "path line basis")
}

#[test]
fn a_file_in_no_known_language_is_among_the_mentions() {
    let project = Project::new("//- Till.java\nclass Till { void ring() {} }\n//- build.groovy\nnew Till().ring()\n");
    let reply = project.start().call("find_references", json!({"name": "ring"}));
    assert_eq!(
        (list(&reply["references"]).len(), fields(&reply["mentions"]["places"], "path line")),
        (0, vec!["build.groovy 1".to_owned()])
    );
}

#[test]
fn a_name_can_have_its_package_or_its_namespace_before_it() {
    let project = Project::new(
        "//- a/Till.kt\npackage shop.front\nclass Till\n//- b/Till.php\n<?php namespace Shop\\Back; class Till {}\n\
         //- till.rb\nclass Shop::Till\n  def self.open; end\nend\n",
    );
    let client = &mut project.start();
    for (name, source) in [
        ("shop.front.Till", "class Till"),
        ("Shop\\Back\\Till", "class Till {}"),
        ("Shop::Till.open", "def self.open; end"),
    ] {
        assert_eq!(client.sources(json!({"name": name})), [source]);
    }
}

#[test]
fn a_prototype_and_its_definition_have_the_same_uses() {
    let project = Project::new(
        "//- net.h\nint dial(int port);\n//- net.c\n#include \"net.h\"\nint dial(int port) { return port; }\n\
         //- app.c\n#include \"net.h\"\nint go(void) { return dial(80); }\n//- own.c\nstatic int dial(void);\nint a(void) { return dial(); }\n",
    );
    let client = &mut project.start();
    for path in ["net.h", "net.c"] {
        assert_eq!(references(client, json!({"name": "dial", "filePath": path})), ["app.c 2 resolved"]);
    }
}

#[test]
fn a_name_in_a_branch_that_is_not_parsed_is_still_a_use() {
    let project = Project::new(
        "//- a.c\nint ring(void) { return 0; }\nint f(int a) {\n#if A\n  if (a) {\n#else\n  if (ring()) {\n#endif\n  }\n}\n",
    );
    assert_eq!(references(&mut project.start(), json!({"name": "ring"})), ["a.c 6 name"]);
}

#[test]
fn a_template_in_another_language_is_searched_by_name() {
    let project = Project::new(
        "//- a.ts\nexport function brew() {}\n//- A.vue\n<template lang=\"pug\">\nb(@click=\"brew()\")\n</template>\n",
    );
    assert_eq!(references(&mut project.start(), json!({"name": "brew"})), ["A.vue 2 name"]);
}

#[test]
fn each_case_has_the_same_keys_however_it_is_saved() {
    let languages = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lang");
    let paths = ignore::Walk::new(languages).map(|entry| entry.unwrap().into_path());
    let cases: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "outline")).collect();
    assert!(cases.len() >= 21, "the cases were not found");
    let project = Project::new("");
    let client = &mut project.start();
    for case in cases {
        let (name, drawing) = (case.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&case).unwrap());
        let lines: Vec<&str> = drawing
            .lines()
            .filter_map(|line| line.strip_prefix('|'))
            .map(|line| line.get(1..).unwrap_or_default())
            .collect();
        let mut keys = |text: String| {
            project.write(name, text);
            fields(&client.pages("documentSymbols", "symbols", json!({"path": name})).into(), "symbol symbolKind")
        };
        assert_eq!(keys(format!("\u{feff}{}", lines.join("\r\n"))), keys(lines.join("\n") + "\n"), "{name}");
    }
}

#[test]
fn the_uses_of_an_operator_are_said_to_be_unknown() {
    let project =
        Project::new("//- a.kt\nclass Till { operator fun plus(other: Till) = this }\nval both = Till() + Till()\n");
    let reply = project.start().call("find_references", json!({"name": "plus"}));
    assert_eq!(reply["coverage"]["complete"], false);
    assert_has(&reply["coverage"]["notes"], "without spelling it");
}

#[test]
fn the_key_that_clangd_gave_a_struct_in_a_typedef_still_reads_it() {
    let project = Project::new("//- a.h\ntypedef struct line line_t;\n");
    let sources = project.start().sources(json!({"symbolKey": "sb . toy . `a.h`/line_t#line#"}));
    assert_eq!(sources, ["typedef struct line line_t;"]);
}

#[test]
fn an_index_of_a_nested_container_takes_off_one_level() {
    let project = Project::new(
        "//- a.cpp\nstruct Coin { int weigh(); };\nint f(std::vector<std::vector<Coin>> rows) { return rows[0][1].weigh(); }\n",
    );
    assert_eq!(references(&mut project.start(), json!({"name": "weigh"})), ["a.cpp 2 resolved"]);
}

#[test]
fn a_call_that_fits_no_function_in_scope_may_mean_one_of_another_namespace() {
    let project = Project::new(
        "//- a.cpp\nnamespace a::b { int add(int, int); }\nnamespace a {\nusing namespace b;\nint add(int n) { return add(n, 1); }\n}\n",
    );
    assert_eq!(references(&mut project.start(), json!({"name": "a::b::add"})), ["a.cpp 4 name"]);
}
