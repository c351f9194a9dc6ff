//! Runs git's plumbing, in a way that writes nothing to the repository and, unless asked to, executes nothing it configures.

mod blobs;
mod conversions;
mod diff;
mod environment;
mod files;
mod revisions;
mod worktrees;

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use conversions::{Conversion, Filter};
pub use diff::{Comparison, Content, Entry, Mode, Version};
pub use environment::circumstances;
pub use files::Tracked;
pub use worktrees::{Worktree, repository_of};

use super::{Trust, git_top_level};
use crate::model::{Error, ErrorCode, Result};

#[derive(Clone)]
pub struct Git {
    program: PathBuf,
    top: PathBuf,
    folder: PathBuf,
    overrides: Vec<(String, &'static str)>,
    /// In place of the repository's own.
    objects: Option<PathBuf>,
}

/// The `.git` folder of a work tree, which for a submodule or a linked worktree is elsewhere.
pub fn git_folder(top: &Path) -> Option<PathBuf> {
    let dot_git = top.join(".git");
    if !dot_git.is_file() {
        return Some(dot_git);
    }
    Some(top.join(std::fs::read_to_string(dot_git).ok()?.strip_prefix("gitdir:")?.trim()))
}

/// The folder that a linked worktree shares with the main one.
fn common_folder(git_folder: &Path) -> PathBuf {
    let pointer = git_folder.join("commondir");
    let common = pointer.is_file().then(|| std::fs::read_to_string(pointer).ok()).flatten();
    common.map_or_else(|| git_folder.to_owned(), |common| git_folder.join(common.trim()))
}

/// Changes whenever HEAD may have, and costs no process. `None` outside git.
pub fn head_state(folder: &Path) -> Option<String> {
    let own = git_folder(git_top_level(folder)?)?;
    let common = common_folder(&own);
    let read = |path: PathBuf| path.is_file().then(|| std::fs::read_to_string(path).ok()).flatten().unwrap_or_default();
    let head = read(own.join("HEAD"));
    let branch = head.strip_prefix("ref:").map(|name| read(common.join(name.trim())));
    let tables = [&own, &common].map(|folder| read(folder.join("reftable/tables.list")));
    Some(format!("{head} {branch:?} {tables:?} {:?}", super::Stamp::at(&common.join("packed-refs"))))
}

fn failed(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::GitFailed, message)
}

fn top_of(folder: &Path) -> Result<&Path> {
    git_top_level(folder).ok_or_else(|| {
        failed(format!("{} is not in a git repository", folder.display()))
            .suggest("Pass the change as `diff` or `hunks`.")
    })
}

fn cannot_run(error: std::io::Error) -> Error {
    failed(format!("cannot run git: {error}"))
}

fn complaint(command: &str, stderr: &[u8]) -> Error {
    failed(format!("git {command} failed: {}", String::from_utf8_lossy(stderr).trim()))
}

fn records(output: &[u8]) -> impl Iterator<Item = String> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
        .map(|record| String::from_utf8_lossy(record).into_owned())
}

impl Git {
    /// `folder` may lie below the repository's top; paths are then relative to it.
    pub(super) fn at(folder: &Path, trust: &Trust) -> Result<Self> {
        top_of(folder)?;
        let path = trust.program_path(&std::env::var_os("PATH").unwrap_or_default());
        let program = which::which_in("git", Some(path), folder);
        Self::run_by(program.map_err(|_| failed("git is not installed"))?, folder)
    }

    fn run_by(program: PathBuf, folder: &Path) -> Result<Self> {
        // Before 2.36 `false` would name a program to run.
        let overrides = vec![("core.fsmonitor".to_owned(), "")];
        Ok(Self { program, top: top_of(folder)?.to_owned(), folder: folder.to_owned(), overrides, objects: None })
    }

    fn setting_names(&self) -> Result<Vec<String>> {
        Ok(records(&self.run(&["config", "-z", "--name-only", "--list"])?).collect())
    }

    /// To compare a file with the index, git may run its clean filter. This switches every one off.
    fn without_filters(&self) -> Result<Self> {
        let mut silenced = self.clone();
        for name in self.setting_names()?.into_iter().filter(|name| name.starts_with("filter.")) {
            if name.contains(char::REPLACEMENT_CHARACTER) {
                return Err(failed(format!("the setting {name} cannot be switched off, since its name is not UTF-8")));
            }
            let value = if name.ends_with(".required") { "false" } else { "" };
            silenced.overrides.push((name, value));
        }
        Ok(silenced)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        environment::prepare(&mut command, &self.top, &self.overrides);
        command.envs(self.objects.iter().map(|folder| ("GIT_OBJECT_DIRECTORY", folder)));
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    /// `None` where git exits with 1 and no output, which is how its plumbing says that there is no such thing.
    fn look_up(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
        let output = self.command(arguments).output().map_err(cannot_run)?;
        match output.status.code() {
            Some(0) => Ok(Some(output.stdout)),
            Some(1) if output.stdout.is_empty() => Ok(None),
            _ => Err(complaint(arguments[0], &output.stderr)),
        }
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.look_up(arguments)?.ok_or_else(|| failed(format!("git {} failed", arguments[0])))
    }

    /// For a long output, which is read as it comes and never held whole.
    fn read_records<T>(&self, arguments: &[&str], read: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
        let mut command = self.command(arguments);
        let mut git = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(cannot_run)?;
        let records = BufReader::new(git.stdout.take().expect("it is piped")).split(0);
        let text = |record: Vec<u8>| read(&encoding_rs::UTF_8.decode_without_bom_handling(&record).0);
        let (items, output) = std::thread::scope(|scope| {
            let ending = scope.spawn(|| git.wait_with_output());
            let items: std::io::Result<_> = records.filter_map(|record| record.map(text).transpose()).collect();
            (items, ending.join().expect("waiting does not panic"))
        });
        let output = output.map_err(cannot_run)?;
        if output.status.success() { items.map_err(cannot_run) } else { Err(complaint(arguments[0], &output.stderr)) }
    }

    fn line(&self, arguments: &[&str]) -> Result<Option<String>> {
        Ok(self.look_up(arguments)?.map(|output| String::from_utf8_lossy(&output).trim().to_owned()))
    }

    /// Puts `paths` to a command that reads them from stdin. Returns the fields of its answer, empty ones too.
    fn ask_about<'p>(&self, arguments: &[&str], paths: impl Iterator<Item = &'p str>) -> Result<Vec<String>> {
        // With `./` in front, a colon starts no magic.
        let input: String = paths.flat_map(|path| ["./", path, "\0"]).collect();
        let mut command = self.command(&[arguments, &["-z", "--stdin"]].concat());
        command.env_remove(environment::LITERAL_PATHS).env("GIT_FLUSH", "0");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut git = command.spawn().map_err(cannot_run)?;
        let mut stdin = git.stdin.take().expect("it is piped");
        let output = std::thread::scope(|scope| {
            // A failure to write shows in the exit status.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            git.wait_with_output().map_err(cannot_run)
        })?;
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(complaint(arguments[0], &output.stderr));
        }
        Ok(String::from_utf8_lossy(&output.stdout).split_terminator('\0').map(str::to_owned).collect())
    }
}
