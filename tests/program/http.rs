use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use crate::support::*;

/// Starts the program on a free port of loopback, and returns the address.
pub fn listen(mut command: Command) -> (Running, String) {
    let mut child =
        command.args(["--http", "127.0.0.1:0"]).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let address = lines.next().unwrap().unwrap().split('/').nth(2).unwrap().to_owned();
    std::thread::spawn(move || lines.count());
    (Running(child), address)
}

fn post(address: &str, headers: &str, padding: usize) -> String {
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_source", "arguments": {"name": "a"}}});
    post_body(address, headers, &(call.to_string() + &" ".repeat(padding)))
}

fn post_body(address: &str, headers: &str, body: &str) -> String {
    let host = if headers.contains("Host:") { String::new() } else { format!("Host: {address}\r\n") };
    let fixed =
        "Connection: close\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n";
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    // A refusal can close the connection before all is sent, or reset it after the answer.
    drop(stream.write_all(
        format!("POST /mcp HTTP/1.1\r\n{host}{fixed}{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
    ));
    drop(stream.read_to_string(&mut response));
    response
}

#[test]
fn foreign_hosts_and_origins_and_large_bodies_are_refused() {
    let project = Project::new("//- a.py\ndef a(): ...\n");
    let (_running, address) = listen(project.program(&["mcp", "--backend", "syntax", "--allow-host", "devbox"]));
    for allowed in ["", "Host: devbox\r\n", &format!("Origin: http://{address}\r\n")] {
        assert_has(post(&address, allowed, 0), "def a(): ...");
    }
    for foreign in [
        "Host: example.com\r\n",
        "Origin: https://example.com\r\n",
        "Origin: http://localhost:1\r\n",
        "Origin: null\r\n",
    ] {
        assert_has(post(&address, foreign, 0), "403 Forbidden");
    }
    for expected in ["413 Payload Too Large", "larger than the limit of 16 MiB"] {
        assert_has(post(&address, "", 16 << 20), expected);
    }
    assert_has(post_body(&address, "", "{"), "-32700");
    assert_has(post_body(&address, "", "7"), "-32600");
    assert_has(
        post_body(&address, "", r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"\ud83d"}}"#),
        "-32602",
    );
}

#[test]
fn the_token_is_checked_and_needed_off_loopback() {
    let project = Project::new("//- a.py\ndef a(): ...\n");
    let refused = project.run(&["mcp", "--http", "0.0.0.0:0"]);
    assert!(refused.status == 2 && refused.stderr.contains("SYMBROKER_TOKEN"), "{}", refused.stderr);
    let mut command = project.program(&["mcp", "--backend", "syntax"]);
    command.env("SYMBROKER_TOKEN", "secret");
    let (_running, address) = listen(command);
    for wrong in ["", "Authorization: Bearer secre\r\n", "Authorization: Basic secret\r\n"] {
        assert_has(post(&address, wrong, 0), "401 Unauthorized");
    }
    assert_has(post(&address, "Authorization: bearer secret\r\n", 0), "def a(): ...");
}

#[test]
fn connections_are_bounded() {
    let project = Project::new("//- a.py\ndef a(): ...\n");
    let (_running, address) = listen(project.program(&["mcp", "--backend", "syntax"]));
    let held: Vec<TcpStream> = (0..128).map(|_| TcpStream::connect(&address).unwrap()).collect();
    let mut refusal = String::new();
    TcpStream::connect(&address).unwrap().read_to_string(&mut refusal).unwrap();
    assert_has(refusal, "503 Service Unavailable");
    drop(held);
    eventually(|| post(&address, "", 0).contains("def a(): ..."));
}

#[cfg(unix)]
#[test]
fn a_client_cancels_its_own_call_and_no_other_s() {
    use crate::faults::{logged, with_fault};
    let project = with_fault("never-answers", "timeout_seconds = 100");
    let (_running, address) = listen(project.program(&["mcp"]));
    let send = |headers: &str, method: &str, id: Option<u8>, params: Value| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        id.into_iter().for_each(|id| message["id"] = id.into());
        post_body(&address, headers, &message.to_string())
    };
    let hello =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let label = || {
        let response = send("", "initialize", Some(0), hello.clone());
        format!("{}\r\n", response.lines().find(|line| line.starts_with("mcp-session-id:")).unwrap())
    };
    let cancel = |headers: &str| send(headers, "notifications/cancelled", None, json!({"requestId": 1}));
    for (asked, own) in (1..).zip([label(), String::new()]) {
        std::thread::scope(|scope| {
            let call = scope.spawn(|| {
                send(&own, "tools/call", Some(1), json!({"name": "documentSymbols", "arguments": {"path": "a.fake"}}))
            });
            eventually(|| logged(&project, "textDocument/documentSymbol") == asked);
            assert_has(cancel(&label()), "202 Accepted");
            assert_has(cancel(&format!("{own}Origin: https://example.com\r\n")), "403 Forbidden");
            std::thread::sleep(std::time::Duration::from_millis(300));
            assert!(!call.is_finished());
            cancel(&own);
            assert_has(call.join().unwrap(), "the call was cancelled");
        });
        eventually(|| logged(&project, "$/cancelRequest") == asked);
    }
}
