//! The commands, and the text format that they share with MCP.

use crate::support::*;

const CART: &str = "
//- src/cart.ts
/** Holds items. */
export class Cart {
  items: Item[] = [];
  total(): number {
    return sum(this.items);
  }
  clear(): void {}
}
export function sum(items: Item[]): number { return 0; }
//- src/checkout.ts
import { Cart } from './cart';
export function pay(cart: Cart): number { return cart.total(); }
export function show(cart: Cart): void { log(cart.total()); }
";

#[test]
fn a_doc_comment_keeps_its_indentation() {
    let method = "  /**\n   * Doc.\n   */\n  run() {}\n";
    let project = Project::new(&format!("//- a.ts\nclass A {{\n{method}}}\n"));
    assert_eq!(project.run(&["source", "run"]).stdout, format!("a.ts:5 A.run\n{method}"));
}

fn changed_cart() -> Project {
    let project = Project::new(CART);
    project.replace("src/cart.ts", "total()", "total(tax: `<b>${number}`)");
    project.replace("src/cart.ts", "  clear(): void {}\n", "");
    project.replace("src/checkout.ts", "return cart.total()", "return cart.total(tax) - cart.total(0)");
    project.write_all(
        "//- src/tax.py\nimport os\nclass Tax:\n    rate = 1\n    def apply(self): ...\n//- notes.md\n# Notes\n",
    );
    project
}

fn transcript(project: &Project, commands: &[&str]) -> String {
    let run = |command: &&str| {
        let Output { status, stdout, stderr } =
            project.run(&command.split(' ').chain(["--backend", "syntax"]).collect::<Vec<_>>());
        format!("$ symbroker {command}\n{stdout}{stderr}[{status}]\n\n")
    };
    commands.iter().map(run).collect()
}

#[test]
fn reading() {
    let commands = [
        "search cart",
        "search absent",
        "outline src/cart.ts",
        "outline absent.ts",
        "source Cart",
        "source src/cart.ts:5",
        "source totl",
        "definition src/checkout.ts:2 total",
        "references Cart.total --relation callers",
        "grep items",
        "call search_symbol {",
        "call get_source {}",
    ];
    insta::assert_snapshot!(transcript(&Project::new(CART), &commands));
}

#[test]
fn reviewing() {
    let commands = [
        "changed --callers",
        "changed --callers --markdown",
        "changed --staged --fail-on removed",
        "changed nowhere..HEAD",
    ];
    insta::assert_snapshot!(transcript(&changed_cart(), &commands));
}

#[test]
fn editing() {
    let project = Project::new(
        "//- cart.py\nclass Cart:\n    \'\'\'Holds things.\'\'\'\n\n    def total(self):\n        return 1\n\
         //- shop.py\nfrom cart import Cart\nCart().total()  # The total.\ndef any(thing): thing.total()\n",
    );
    let mut transcript = String::new();
    for (words, code) in [
        ("info Cart", ""),
        ("replace Cart.total --dry-run", "def total(self, tax):\n    return tax\n"),
        ("replace Cart.total", "def total(self:\n"),
        ("insert after Cart.total", "def tax(self):\n    return 0\n"),
        ("insert end shop.py", "done = True\n"),
        ("delete Cart.total", ""),
        ("delete Cart.tax --expect 0", ""),
        ("delete Cart.tax", ""),
        ("rename Cart.total sum", ""),
        ("rename Cart.total sum --unsettled include", ""),
        ("diagnostics", ""),
    ] {
        let arguments: Vec<&str> = words.split(' ').chain(["--backend", "syntax"]).collect();
        let Output { status, stdout, stderr } = finish(project.program(&arguments), code);
        let remarks: String = stderr.lines().map(|line| format!("! {line}\n")).collect();
        transcript += &format!("$ symbroker {words}\n{stdout}{remarks}[{status}]\n\n");
    }
    insta::assert_snapshot!(transcript);
    let mut coloured = project.program(&["delete", "done", "-n", "--backend", "syntax"]);
    coloured.env("CLICOLOR_FORCE", "1");
    assert_has(finish(coloured, "").stdout, "\x1b[31m-done = True\x1b[0m\n");
}

#[test]
fn the_text_format() {
    let project = changed_cart();
    let client = &mut project.start_with(&["--backend", "syntax", "--format", "text"]);
    let operations = json!([
        {"tool": "search_symbol", "args": {"name": "", "max_results": 2}},
        {"tool": "documentSymbols", "args": {"path": "src/cart.ts"}},
        {"tool": "get_source", "args": {"name": "Cart.total", "maxLines": 2}},
        {"tool": "changed_symbols", "args": {"take": 1}},
        {"tool": "search_text", "args": {"pattern": "absent"}, "id": "nothing"},
        {"tool": "get_source", "args": {"symbolKey": "?"}},
    ]);
    insta::assert_snapshot!(client.text("batch", json!({"operations": operations})));
    assert!(client.request("tools/call", json!({"name": "status"}))["result"]["structuredContent"].is_null());
}

#[test]
fn ranges_stdin_and_fail_on() {
    let project = changed_cart();
    let diff = project.git("diff");
    let from_stdin = finish(project.program(&["changed", "-", "--json", "--fail-on", "added,removed"]), &diff);
    assert_eq!(
        (from_stdin.status, serde_json::from_str::<Value>(&from_stdin.stdout).unwrap()["summary"]["total"].take()),
        (1, json!(3))
    );
    project.commit("");
    for range in ["HEAD~1", "HEAD~1..", "HEAD~1...HEAD"] {
        assert_has(project.run(&["changed", range]).stdout, "3 added, 1 removed, 1 signature-changed, 1 body-only");
    }
}

#[test]
fn the_root_is_the_git_top_level_and_paths_start_here() {
    let project = Project::new(CART);
    let mut command = project.program(&["outline", "checkout.ts"]);
    command.current_dir(project.root.join("src"));
    assert_has(finish(command, "").stdout, "src/checkout.ts\n2 function pay");
    assert_eq!(project.git("status --porcelain --ignored"), "");
}

#[test]
fn colour_follows_the_environment() {
    let project = Project::new(CART);
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = project.program(&["search", "Cart"]);
        command.envs(variables.iter().copied());
        finish(command, "").stdout.contains('\x1b')
    };
    assert_eq!(
        [
            has_colour(&[]),
            has_colour(&[("CLICOLOR_FORCE", "1")]),
            has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
        ],
        [false, true, false]
    );
}

#[cfg(unix)]
#[test]
fn no_control_character_reaches_a_terminal() {
    let project = Project::new("");
    project.write("a\x1b]0;x\x07\n.ts", "class A { '\x1b]0;x\x07'(a = '\u{9b}2J\u{202e}') { /* \x1b]0;x\x07 */ } }\n");
    for command in [
        "search  --kind method",
        "source A",
        "grep class",
        "changed",
        "changed --markdown",
        "changed --json",
        "outline \x1b]0;x\x07",
    ] {
        let mut program = project.program(&command.split(' ').collect::<Vec<_>>());
        program.env("CLICOLOR_FORCE", "1");
        let Output { stdout, stderr, .. } = finish(program, "");
        let printed = stdout + &stderr;
        assert!(
            printed.contains("]0;x") && !printed.contains("\x1b]") && !printed.contains(['\x07', '\u{9b}', '\u{202e}']),
            "{command}: {printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_is_a_clean_exit() {
    let project = Project::new(&format!("//- a.py\n{}", "x = 1\n".repeat(30_000)));
    let mut child = project.program(&["outline", "a.py"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn help_completions_and_the_man_page_know_every_option() {
    let project = Project::new("");
    assert_has(project.run(&["changed", "--help"]).stdout, "symbroker changed --staged --fail-on");
    let (completions, manual) = (project.run(&["completions", "bash"]).stdout, project.run(&["man"]).stdout);
    let help = project.run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let mut options = Vec::new();
    for command in commands.filter(|command| *command != "help") {
        let help = project.run(&[command, "-h"]).stdout;
        let defining = help.lines().filter(|line| line.trim_start().starts_with('-'));
        options.extend(
            defining
                .filter_map(|line| line.split(' ').find(|word| word.starts_with("--")))
                .map(|word| word.split('[').next().unwrap().to_owned()),
        );
    }
    assert!(options.len() > 100, "{options:?}");
    for option in options {
        assert_has(&completions, &option);
        assert_has(manual.replace('\\', ""), &option);
    }
    assert_eq!(project.run(&["search"]).status, 2);
}

#[test]
fn a_mistake_in_servers_toml_is_reported_with_its_place() {
    let project = Project::new("");
    project.configure("\u{feff}[servers.ty]\r\ntimeout = 3\r\n");
    let output = project.run(&["search", "a"]);
    assert_eq!(output.status, 2);
    assert_has(output.stderr, "servers.toml:2: servers.ty.timeout: unknown field");
}

#[test]
fn a_comment_fits_a_forge_and_says_what_it_left_out() {
    let project = Project::new(&format!(
        "//- z.py\ndef fee(a): ...\n//- x.py\n{}",
        "fee('a rather long argument')\n".repeat(5000)
    ));
    project.replace("z.py", "(a)", "(a, b)");
    let comment = || {
        let comment = project.run(&["changed", "--callers", "--markdown", "--backend", "syntax"]).stdout;
        assert!((30_000..65_000).contains(&comment.len()), "{}", comment.len());
        assert_has(&comment, "**signature-changed** function `fee`");
        comment
    };
    assert_has(comment(), "- and 4400 more, left out of this comment");
    project.write("a.py", (0..3000).map(|n| format!("def größe_{n}(): ...\n")).collect::<String>());
    let comment = comment();
    assert_has(&comment, &format!("for its length: {} under Additions.", 3000 - comment.matches("**added**").count()));
    let short = project.run(&["changed", "--markdown", "--max-response-chars", "2000"]).stdout;
    assert!(short.len() < 2000 && short.contains("function `fee`"), "{short}");
}
