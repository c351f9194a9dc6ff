//! The program, driven by clients that others wrote. The scripts are in `tests/clients/`.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::http::listen;

const PROGRAM: &str = env!("CARGO_BIN_EXE_symbroker");

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn python(project: &Project) -> Command {
    let mut command = project.command(installed("python/bin/python"));
    command.arg(in_repository("tests/clients/sdk.py"));
    command
}

fn typescript(project: &Project) -> Command {
    let mut command = project.command("node");
    command.arg(in_repository("tests/clients/sdk.cjs")).env("NODE_PATH", installed("node/node_modules"));
    command
}

fn printed(command: Command) -> Value {
    let Output { status, stdout, stderr } = finish(command, "");
    assert_eq!(status, 0, "{stdout}{stderr}");
    serde_json::from_str(&stdout).unwrap_or_else(|_| panic!("{stdout}{stderr}"))
}

#[test]
fn the_official_sdks_list_and_call_every_tool_on_both_transports() {
    let project = served(
        &format!("{GO_MODULE}//- a.go\npackage toy\nimport \"strings\"\nfunc One() {{ strings.TrimSpace(\"\") }}\n"),
        "go",
        "gopls",
        "",
    );
    project.write("b.go", "package toy\nfunc Two() { One() }\n");
    let place = json!({"path": "a.go", "line": 3, "name": "TrimSpace"});
    let external = project.start_with(&[]).call("find_definition", place.clone())["definitions"][0]["symbolKey"].take();
    let calls = [
        ("search_symbol", json!({"name": "One"}), "/results/0/name", json!("One")),
        ("documentSymbols", json!({"path": "a.go"}), "/symbols/0/displayName", json!("One")),
        ("get_source", json!({"name": "Two"}), "/declarations/0/source", json!("func Two() { One() }")),
        ("changed_symbols", json!({}), "/symbols/0/change", json!("added")),
        ("find_definition", place, "/definitions/0/external", json!(true)),
        ("find_references", json!({"name": "One"}), "/references/0/exact", json!(true)),
        ("search_text", json!({"pattern": "One()"}), "/paging/total", json!(2)),
        ("view_external_definition", json!({"symbolKey": external}), "/fullName", json!("TrimSpace()")),
        ("get_symbol_info", json!({"name": "One"}), "/public", json!(true)),
        ("get_diagnostics", json!({}), "/diagnostics", json!([])),
        ("get_overview", json!({}), "/files/0/symbols/0/name", json!("One")),
        ("batch", json!({"operations": [{"tool": "status"}]}), "/summary/succeeded", json!(1)),
        ("status", json!({}), "/repos/0/slug", json!("toy")),
        ("get_source", json!({}), "/errorCode", json!("invalid_arguments")),
    ];
    let requests: Value =
        calls.iter().map(|(name, arguments, ..)| json!({"name": name, "arguments": arguments})).collect();
    let (_running, address) = listen(project.program(&["mcp"]));
    for (sdk, target) in [python, typescript]
        .into_iter()
        .flat_map(|sdk| [(sdk, PROGRAM.to_owned()), (sdk, format!("http://{address}/mcp"))])
    {
        let mut command = sdk(&project);
        command.args([&target, &requests.to_string()]);
        let seen = printed(command);
        assert_eq!(seen["tools"], json!(calls[..13].iter().map(|(name, ..)| name).collect::<Vec<_>>()));
        for (result, (name, _, pointer, expected)) in list(&seen["results"]).iter().zip(&calls) {
            assert_eq!(
                (result["reply"].pointer(pointer), &result["isError"]),
                (Some(expected), &json!(*pointer == "/errorCode")),
                "{name} on {target}"
            );
        }
        assert_eq!(list(&seen["results"]).len(), calls.len());
    }
}

/// Runs a script with the set-up that the manual gives, and returns what it prints.
fn in_neovim(project: &Project, script: &str, mut given: Value) -> Value {
    let documented = std::fs::read_to_string(in_repository("docs/clients.md")).unwrap();
    project.write("../setup.lua", documented.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    (given["setup"], given["program"]) = (json!(project.outside("setup.lua")), PROGRAM.into());
    let mut neovim = project.command(installed("bin/nvim"));
    neovim.args(["--clean", "--headless", "-n", "-l"]).arg(in_repository("tests/clients").join(script));
    neovim.arg(given.to_string()).env("XDG_STATE_HOME", project.outside("state"));
    printed(neovim)
}

#[test]
fn neovim_lists_callers_and_renames_in_its_buffers() {
    let project = Project::new(
        "//- a.ts\nexport function brew() {}\r\n//- b.ts\nimport { brew } from './a';\nfunction menu() { brew(); return { brew }; }\n",
    );
    let seen = in_neovim(&project, "neovim_rename.lua", json!({}));
    assert_eq!(seen["callers"], json!(["unsaved", "menu"]));
    assert_eq!(seen["a"], json!(["/* 🦊 */ function unsaved() { boil(); }", "export function boil() {}"]));
    assert_eq!(seen["b"], json!(["import { boil } from './a';", "function menu() { boil(); return { brew: boil }; }"]));
    assert!(project.is_untouched());
}

#[test]
fn neovim_with_the_documented_set_up_shares_an_unsaved_buffer_with_an_agent() {
    let project =
        served(&format!("{TS_CONFIG}//- a.ts\nexport function saved(): void {{}}\r\n"), "typescript", "tsc", "");
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut agent = python(&project);
    agent.args([
        format!("http://{address}/mcp"),
        json!([{"name": "get_source", "arguments": {"name": "unsaved"}}]).to_string(),
    ]);
    let agent: Vec<_> =
        std::iter::once(agent.get_program()).chain(agent.get_args()).map(|word| word.to_str()).collect();

    let seen = in_neovim(&project, "neovim.lua", json!({"address": address.to_string(), "agent": agent}));
    assert_eq!(seen["symbols"], json!(["saved", "unsaved"]));
    assert_eq!(seen["underDefinition"], "unsaved");
    assert_eq!(seen["lenses"], json!(["0 signature-changed since HEAD", "1 added since HEAD"]));
    assert_eq!(
        seen["agent"]["results"][0]["reply"]["declarations"][0]["source"],
        "function unsaved(): void {\r\n  /* 🦊 */ unsaved(); }"
    );
    assert_eq!(project.git("status --porcelain"), "");
}
