//! A note names its true cause, once, and only where it bears on the answer.

use crate::support::*;

/// No server is installed, but for one of Rust's that needs trust.
fn without_servers(fixture: &str) -> Project {
    let project = Project::new(fixture);
    let absent =
        ["clangd", "ruby-lsp", "ty", "pyright"].map(|name| format!("[servers.{name}]\ncommand = ['no-such-{name}']\n"));
    let served = "[languages]\nc.grammar = false\nruby.grammar = false\n";
    project.configure(&format!("{served}[servers.rust-analyzer]\ncommand = ['git']\n{}", absent.concat()));
    project
}

fn notes(client: &mut Client, tool: &str, arguments: Value) -> Vec<String> {
    serde_json::from_value(client.call(tool, arguments)["coverage"]["notes"].take()).unwrap()
}

#[test]
fn each_language_s_files_are_counted_under_their_own_cause() {
    let project = without_servers("//- z.rb\ndef tally; end\n//- y.rb\n//- a.py\ndef only_here(): ...\n");
    (0..300).for_each(|n| project.write(&format!("f{n}.c"), "int tally;\n"));
    let client = &mut project.start_with(&[]);
    let [c, ruby, ..] = &notes(client, "search_symbol", json!({"name": "tally"}))[..] else { panic!() };
    assert!(c.starts_with("300 c files that may declare it went unread: clangd is not installed"), "{c}");
    assert!(ruby.starts_with("1 ruby file that may declare it went unread: ruby-lsp is not installed"), "{ruby}");
    assert_eq!(notes(client, "search_symbol", json!({"name": "only_here"})), [""; 0]);
}

#[test]
fn another_language_s_server_is_no_matter_for_this_answer() {
    let project = without_servers("//- a.py\ndef pay(): ...\n//- lib.rs\nfn refund() {}\n");
    project.git("worktree add -q trees/topic");
    let client = &mut project.start_with(&[]);
    assert_eq!(notes(client, "search_symbol", json!({"name": "pay"})), [""; 0]);
    for name in ["refund", "made_by_a_macro"] {
        assert_has(notes(client, "search_symbol", json!({"name": name})).concat(), "--trust");
    }
    let other = Project::new("//- a.py\ndef pay(): ...\n");
    other.git(&format!("worktree add -q {}/trees/foreign", project.root.display()));
    assert_has(
        notes(client, "search_symbol", json!({"name": "pay", "path": "trees/foreign"})).concat(),
        "another worktree",
    );
}

#[test]
fn files_with_one_cause_share_a_note() {
    let project = Project::new("//- a.py\ndef pay(): ...\n");
    ["x.py", "y.py"].iter().for_each(|path| project.write(path, "# filler\n".repeat(1_300_000)));
    let client = &mut project.start();
    for (tool, arguments) in [("find_references", json!({"name": "pay"})), ("search_text", json!({"pattern": "pay"}))] {
        assert_eq!(notes(client, tool, arguments), ["Skipped x.py, y.py: it is larger than the limit of 10 MiB."]);
    }
}
