//! Ruby, PHP and Lua, each through its server alone.

use super::*;

/// `files` has `add` in the first, and a call of it on line 3 of the second, which also names `named`.
fn serves(language: &str, server: &str, files: &str, named: &str) {
    let paths: Vec<&str> = files.lines().filter_map(|line| line.strip_prefix("//- ")).collect();
    let project = served(files, language, server, "grammar = false");
    let client = &mut project.start_with(&["--trust", "--backend", "lsp"]);
    let uses = |client: &mut Client| {
        fields(&client.call("find_references", json!({"name": "add"}))["references"], "path line exact")
    };
    let definition = client.call("find_definition", json!({"path": paths[1], "line": 3, "name": named}));
    assert_eq!(fields(&definition["definitions"], "path exact"), [format!("{} true", paths[0])]);
    assert_eq!(uses(client), [format!("{} 3 true", paths[1])]);

    // A server that ignored a change would go on answering for the text before it.
    let before = client.outline(paths[0]);
    project.replace(paths[0], "spare", "renamed");
    assert_eq!(
        client.outline(paths[0]),
        before.iter().map(|name| name.replace("spare", "renamed")).collect::<Vec<_>>()
    );
    assert_eq!(fields(&client.call("changed_symbols", json!({}))["symbols"], "change"), ["removed", "added"]);
    assert_has(&client.sources(json!({"name": "spare", "ref": "HEAD"}))[0], "spare(");
    assert_has(&client.sources(json!({"name": "renamed"}))[0], "renamed(");
    project.replace(paths[1], "(1)", "(\n1)");
    project.commit("");
    assert_eq!(uses(client), [format!("{} 3 true", paths[1])]);
    project.replace(paths[0], "+ 1", "+ 2");
    assert_eq!(fields(&client.call("changed_symbols", json!({}))["symbols"], "change"), ["body-only"]);
}

#[test]
fn ruby_lsp() {
    let files = "//- till.rb\n# é 🦊\nclass Till\n  def add(cents)\n    cents + 1\n  end\n\n  def spare(a)\n  end\nend\n\
        //- pay.rb\nrequire_relative 'till'\ndef pay\n  Till.new.add(1)\nend\n";
    serves("ruby", "ruby-lsp", files, "Till");
}

#[test]
fn intelephense() {
    let files = "//- Till.php\n<?php\n// é 🦊\nclass Till {\n  public function add(int $cents): int { return $cents + 1; }\n  function spare($a) {}\n}\n\
        //- pay.php\n<?php\nfunction pay(Till $till) {\n  return $till->add(1);\n}\n";
    serves("php", "intelephense", files, "add");
}

#[test]
fn lua_language_server() {
    let files = "//- till.lua\nlocal M = {}\n-- é 🦊\nfunction M.add(cents)\n  return cents + 1\nend\nfunction M:spare(a) end\nreturn M\n\
        //- pay.lua\nlocal till = require('till')\nlocal function pay()\n  return till.add(1)\nend\nreturn { pay, till }\n";
    serves("lua", "lua-language-server", files, "add");
}
