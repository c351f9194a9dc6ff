//! An LSP client on stdio.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdout, Command, Stdio};

use crate::support::*;

pub struct Editor {
    pub process: Running,
    output: BufReader<ChildStdout>,
    pub root: String,
    pub seen: Vec<Value>,
}

impl Editor {
    pub fn start(project: &Project, backend: &str, capabilities: Value) -> (Self, Value) {
        let root = lsp_types::Url::from_file_path(&project.root).unwrap();
        let command = project.program(&["lsp", "--backend", backend]);
        Self::start_with(project, command, json!({"rootUri": root, "capabilities": capabilities}))
    }

    pub fn start_with(project: &Project, mut command: Command, params: Value) -> (Self, Value) {
        let mut child =
            command.current_dir(&project.scratch).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, root) = (
            BufReader::new(child.stdout.take().unwrap()),
            lsp_types::Url::from_file_path(&project.root).unwrap().to_string(),
        );
        let mut editor = Self { process: Running(child), output, root, seen: Vec::new() };
        let offered = editor.request("initialize", params)["capabilities"].take();
        editor.notify("initialized", json!({}));
        (editor, offered)
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_raw(&message.to_string());
    }

    pub fn send_raw(&mut self, body: &str) {
        self.process
            .0
            .stdin
            .as_mut()
            .unwrap()
            .write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let mut header = String::new();
            self.output.read_line(&mut header).unwrap();
            let mut body = vec![0; 2 + header["Content-Length: ".len()..].trim().parse::<usize>().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            match serde_json::from_slice(&body).unwrap() {
                message if is_wanted(&message) => return message,
                other => self.seen.push(other),
            }
        }
    }

    /// The result, or the error.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": "r", "method": method, "params": params}));
        let response = self.until(|message| message["id"] == "r");
        response.get("error").unwrap_or(&response["result"]).clone()
    }

    pub fn document(&self, path: &str) -> Value {
        json!({"uri": format!("{}/{path}", self.root), "version": 1})
    }

    pub fn open(&mut self, path: &str, text: &str) {
        let mut document = self.document(path);
        (document["languageId"], document["text"]) = ("any".into(), text.into());
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn type_in(&mut self, path: &str, text: &str) {
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": self.document(path), "contentChanges": [{"text": text}]}),
        );
    }

    pub fn at(&mut self, method: &str, path: &str, line: u32, character: u32) -> Value {
        let params = json!({"textDocument": self.document(path), "position": {"line": line, "character": character}, "context": {"includeDeclaration": true}});
        self.request(&format!("textDocument/{method}"), params)
    }

    pub fn names(&mut self, query: &str) -> Vec<String> {
        fields(&self.request("workspace/symbol", json!({"query": query})), "name location/range/start/character")
    }
}
