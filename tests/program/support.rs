use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

pub use serde_json::{Value, json};

pub const PATIENCE: Duration = Duration::from_secs(200);

/// A git repository named `toy`, with a cache and a config folder of its own beside it.
pub struct Project {
    pub scratch: tempfile::TempDir,
    pub root: PathBuf,
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// Commits the files of `fixture`, each of which starts with a line `//- path`.
    pub fn new(fixture: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("toy");
        std::fs::create_dir(&root).unwrap();
        let project = Self { scratch, root };
        project.git("init -q -b main");
        project.commit(fixture);
        project
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn write_all(&self, fixture: &str) {
        fixture
            .split("//- ")
            .skip(1)
            .map(|file| file.split_once('\n').unwrap())
            .for_each(|(path, content)| self.write(path, content));
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn is_untouched(&self) -> bool {
        self.git("status --porcelain --ignored").is_empty()
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let content = self.read(path);
        assert!(content.contains(old), "{path} has no {old}");
        self.write(path, content.replace(old, new));
    }

    pub fn commit(&self, fixture: &str) {
        self.write_all(fixture);
        self.git("add -A");
        self.git("commit -qm change --allow-empty");
    }

    /// The arguments are split at spaces.
    pub fn git(&self, arguments: &str) -> String {
        let mut git = self.command("git");
        let output = git
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(
            output.status.success() || arguments.starts_with("merge"),
            "git {arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.root.with_file_name(name)
    }

    /// Becomes the user's servers.toml.
    pub fn configure(&self, text: &str) {
        self.write("../config/symbroker/servers.toml", text);
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .env("XDG_CACHE_HOME", self.outside("cache"))
            .env("XDG_CONFIG_HOME", self.outside("config"));
        command.env("GIT_CONFIG_GLOBAL", self.outside("no-gitconfig")).env("GIT_CONFIG_NOSYSTEM", "1");
        command.env_remove("SYMBROKER_TOKEN").env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn program(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_symbroker"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        finish(self.program(arguments), "")
    }

    /// With the syntax backend, so that no server on this machine matters.
    pub fn start(&self) -> Client {
        self.start_with(&["--backend", "syntax"])
    }

    pub fn start_writing(&self) -> Client {
        self.start_with(&["--backend", "syntax", "--write"])
    }

    pub fn start_with(&self, options: &[&str]) -> Client {
        Client::new(self.program(&[&["mcp"], options].concat()))
    }
}

pub fn finish(mut command: Command, input: impl AsRef<[u8]>) -> Output {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// Ends the process when a test does, however that ends.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// An MCP client on stdio.
pub struct Client {
    pub process: Running,
    pub notifications: Vec<Value>,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    last_id: u64,
}

impl Client {
    pub fn new(mut command: Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (lines, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        let mut client = Self {
            input: child.stdin.take(),
            process: Running(child),
            notifications: Vec::new(),
            messages,
            last_id: 0,
        };
        client.request("initialize", json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}));
        client.send(json!({"method": "notifications/initialized"}));
        client
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_line(&message.to_string());
    }

    pub fn send_line(&mut self, line: &str) {
        self.input.as_mut().unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    pub fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).expect("every request is answered")
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        loop {
            match self.receive() {
                message if message["id"] == self.last_id => return message,
                other => self.notifications.push(other),
            }
        }
    }

    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}")).to_owned()
    }

    /// The reply or the error object.
    pub fn outcome(&mut self, tool: &str, arguments: Value) -> Value {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments}))["result"].take();
        let reply: Value = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
        assert_eq!((&result["structuredContent"], result["isError"] == true), (&reply, reply["success"] == false));
        reply
    }

    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let reply = self.outcome(tool, arguments);
        assert!(reply["error"].is_null(), "{reply}");
        reply
    }

    /// Returns the message and the suggestions. `expected` is the code, and after a space the parameter.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, expected: &str) -> String {
        let reply = self.outcome(tool, arguments);
        let (code, parameter) =
            expected.split_once(' ').map_or((expected, None), |(code, parameter)| (code, Some(parameter)));
        assert!(
            reply["errorCode"] == code && parameter.is_none_or(|parameter| reply["parameter"] == parameter),
            "{reply}"
        );
        assert!(!list(&reply["suggestions"]).is_empty(), "{reply}");
        format!("{} {}", reply["error"].as_str().unwrap(), reply["suggestions"])
    }

    pub fn pages(&mut self, tool: &str, field: &str, mut arguments: Value) -> Vec<Value> {
        let mut items = Vec::new();
        loop {
            let reply = self.call(tool, arguments.clone());
            items.extend_from_slice(list(&reply[field]));
            let Some(next) = reply["paging"].get("nextSkip") else { return items };
            arguments["skip"] = next.clone();
        }
    }

    pub fn exact(&mut self, name: &str) -> Vec<Value> {
        self.pages("search_symbol", "results", json!({"name": name, "match": "exact"}))
    }

    #[track_caller]
    pub fn key(&mut self, name: &str) -> Value {
        let [only] = &self.exact(name)[..] else { panic!("{name} is not one symbol") };
        only["symbolKey"].clone()
    }

    pub fn outline(&mut self, path: &str) -> Vec<String> {
        fields(&self.pages("documentSymbols", "symbols", json!({"path": path})).into(), "displayName")
    }

    pub fn sources(&mut self, arguments: Value) -> Vec<String> {
        fields(&self.pages("get_source", "declarations", arguments).into(), "source")
    }

    pub fn changes(&mut self, arguments: Value) -> Vec<String> {
        fields(&self.pages("changed_symbols", "symbols", arguments).into(), "name change reason? caveat? cosmetic?")
    }

    /// Closes its input, and returns whether it exits with success.
    pub fn close(mut self) -> bool {
        self.input = None;
        self.process.0.wait().unwrap().success()
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// For each item, the named fields. `a/b` names a field of a field. Only one written `a?` may be absent.
#[track_caller]
pub fn fields(items: &Value, names: &str) -> Vec<String> {
    let mut rows = Vec::new();
    for item in list(items) {
        let mut row = Vec::new();
        for name in names.split(' ') {
            match item.pointer(&format!("/{}", name.trim_end_matches('?'))) {
                Some(value) => row.push(value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
                None => assert!(name.ends_with('?'), "there is no {name} in {item}"),
            }
        }
        rows.push(row.join(" "));
    }
    rows
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < PATIENCE, "it never came to hold");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: impl ToString, wanted: &str) {
    assert!(text.to_string().contains(wanted), "{wanted:?} is not in:\n{}", text.to_string());
}

/// With the first or the second of each `«a¦b»`.
pub fn one_side(fixture: &str, side: usize) -> String {
    let choose = |piece: &str| match piece.split_once('»') {
        Some((both, rest)) => both.split('¦').nth(side).unwrap().to_owned() + rest,
        None => piece.to_owned(),
    };
    fixture.split('«').map(choose).collect()
}
