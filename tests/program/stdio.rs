//! MCP on the wire. `real/clients.rs` drives it with the SDKs.

use crate::support::*;

#[test]
fn what_is_refused_is_answered_with_its_code_and_cause() {
    let project = Project::new("//- a.py\ndef a(): ...\n");
    let client = &mut project.start();
    let call = |diff: &str| {
        format!(r#""method":"tools/call","params":{{"name":"changed_symbols","arguments":{{"id":9,"diff":"{diff}"}}}}"#)
    };
    let huge = call(&"a".repeat(35 << 20));
    for (line, expected, cause) in [
        (r#"{"jsonrpc":"2.0","id":1,"#.to_owned(), "null -32700", "not JSON"),
        ("[]".to_owned(), "null -32600", "no JSON-RPC request"),
        (r#"{"jsonrpc":"2.0","id":2}"#.to_owned(), "2 -32600", "no JSON-RPC request"),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#.to_owned(), "null -32600", "no JSON-RPC request"),
        (
            r#"{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"\ud83d"}}"#.to_owned(),
            "3 -32602",
            "get_source",
        ),
        (format!(r#"{{"jsonrpc":"2.0","id":"first",{huge}}}"#), "first -32600", "16 MiB"),
        (format!(r#"{{{huge},"jsonrpc":"2.0","id":5}}"#), "5 -32600", "16 MiB"),
        (format!(r#"{{"jsonrpc":"2.0",{huge}}}"#), "null -32600", "16 MiB"),
    ] {
        client.send_line(&line);
        let response = client.receive();
        assert_eq!(fields(&json!([response]), "id error/code"), [expected]);
        assert_has(&response["error"]["message"], cause);
    }
    for unanswered in
        ["", r#"{"jsonrpc":"2.0","method":"made/up"}"#, r#"{"jsonrpc":"2.0","id":null,"error":{"code":1}}"#]
    {
        client.send_line(unanswered);
    }
    assert_eq!((client.exact("a").len(), &client.notifications), (1, &Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_client_that_does_not_read_holds_back_the_work_and_loses_no_reply() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    const CALLS: usize = 1000;
    let project = Project::new(&format!("//- a.py\ndef big():\n{}", "    x = 1\n".repeat(4500)));
    let mut other = project.start();
    let broker = other.call("status", json!({}))["pid"].take();
    let mut command = project.program(&["mcp", "--backend", "syntax"]);
    let mut running = Running(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
    let (mut input, output) = (running.0.stdin.take().unwrap(), running.0.stdout.take().unwrap());
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})).unwrap();
    let params = json!({"name": "get_source", "arguments": {"name": "big", "maxLines": 0, "maxChars": 0}});
    for id in 1..=CALLS {
        writeln!(input, "{}", json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})).unwrap();
    }
    // Each call reads the file anew, so this counts the calls that have run.
    let calls_run = || {
        let counters = std::fs::read_to_string(format!("/proc/{broker}/io")).unwrap();
        counters.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() / 45_000
    };
    eventually(|| {
        let earlier = calls_run();
        std::thread::sleep(std::time::Duration::from_secs(1));
        earlier > 10 && calls_run() == earlier
    });
    assert!(calls_run() < CALLS / 5, "{}", calls_run());
    let replies = BufReader::new(output).lines().skip(1).take(CALLS);
    assert_eq!(replies.filter(|line| line.as_ref().unwrap().contains("def big")).count(), CALLS);
}
