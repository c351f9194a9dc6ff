//! Runs git's plumbing, in a way that executes nothing the repository configures and writes nothing to it.

mod blobs;
mod diff;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use diff::{Comparison, Content, Entry, Mode, Version};

use super::git_top_level;
use crate::model::{Error, ErrorCode, Result};

pub struct Git {
    folder: PathBuf,
    overrides: Vec<(String, &'static str)>,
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
pub fn common_folder(git_folder: &Path) -> PathBuf {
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

fn records(output: &[u8]) -> impl Iterator<Item = String> {
    output
        .split(|&byte| byte == 0)
        .filter(|record| !record.is_empty())
        .map(|record| String::from_utf8_lossy(record).into_owned())
}

impl Git {
    /// `folder` may lie below the repository's top; paths are then relative to it.
    pub fn at(folder: &Path) -> Result<Self> {
        if git_top_level(folder).is_none() {
            let error = failed(format!("{} is not in a git repository", folder.display()));
            return Err(error.suggest("Pass the change as `diff` or `hunks`."));
        }
        Ok(Self { folder: folder.to_owned(), overrides: vec![("core.fsmonitor".to_owned(), "false")] })
    }

    /// To compare a file with the index, git may run its clean filter. This switches every one off.
    fn without_filters(&self) -> Result<Self> {
        let keys = self.run(&["config", "-z", "--name-only", "--list"])?;
        let is_filter = |key: &String| key.starts_with("filter.");
        let silenced = records(&keys).filter(is_filter).map(|key| {
            let value = if key.ends_with(".required") { "false" } else { "" };
            (key, value)
        });
        Ok(Self { folder: self.folder.clone(), overrides: self.overrides.iter().cloned().chain(silenced).collect() })
    }

    fn command(&self, arguments: &[&str]) -> Result<Command> {
        let path = super::program_path();
        let program = which::which_in("git", Some(&path), &self.folder).map_err(|_| failed("git is not installed"))?;
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).stdin(Stdio::null());
        // A hook that calls us has these set, for a repository that need not be this one.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_CONFIG_PARAMETERS"] {
            command.env_remove(variable);
        }
        command.envs([
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_LITERAL_PATHSPECS", "1"),
            ("LC_ALL", "C"),
        ]);
        // Before 2.44 only this keeps a partial clone from running its remote's transport.
        command.env("GIT_ALLOW_PROTOCOL", "");
        let inherited: usize = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
        for (index, (key, value)) in (inherited..).zip(&self.overrides) {
            command.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        command.env("GIT_CONFIG_COUNT", (inherited + self.overrides.len()).to_string());
        Ok(command)
    }

    /// `None` where git exits with 1 and no complaint, which is how its plumbing says that there is no such thing.
    fn look_up(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>> {
        let output = self.command(arguments)?.output().map_err(|error| failed(format!("cannot run git: {error}")))?;
        match output.status.code() {
            Some(0) => Ok(Some(output.stdout)),
            Some(1) if output.stdout.is_empty() => Ok(None),
            _ => {
                Err(failed(format!("git {} failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim())))
            }
        }
    }

    fn run(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        self.look_up(arguments)?.ok_or_else(|| failed(format!("git {} failed", arguments[0])))
    }

    fn line(&self, arguments: &[&str]) -> Result<Option<String>> {
        Ok(self.look_up(arguments)?.map(|output| String::from_utf8_lossy(&output).trim().to_owned()))
    }

    /// `None` before the first commit.
    pub fn short_head(&self) -> Result<Option<String>> {
        self.line(&["rev-parse", "--short", "--verify", "--quiet", "HEAD"])
    }

    fn find_commit(&self, revision: &str) -> Result<Option<String>> {
        if revision.starts_with('-') || revision.contains(['\0', '\n']) {
            return Err(Error::new(ErrorCode::InvalidArguments, format!("{revision:?} is not a revision")));
        }
        // `:/text` reads all that follows it as a pattern, so it is resolved before it is peeled.
        let verify = |name: &str| self.line(&["rev-parse", "--verify", "--quiet", name]);
        let object = if revision.starts_with(':') { verify(revision)? } else { Some(revision.to_owned()) };
        let commit = object.map(|object| verify(&format!("{object}^{{commit}}"))).transpose()?.flatten();
        Ok(commit.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())))
    }

    pub fn commit(&self, revision: &str) -> Result<String> {
        self.find_commit(revision)?.ok_or_else(|| self.missing(format!("there is no commit {revision}")))
    }

    /// Adds the likely cause to the complaint that some history is not there.
    fn missing(&self, complaint: String) -> Error {
        let is_shallow =
            self.line(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.as_deref() == Some("true"));
        let (cause, advice) = match self.short_head() {
            _ if is_shallow => (" in this shallow clone", "Fetch more history with `git fetch --unshallow`."),
            Ok(None) => (": the repository has no commit yet", "Use mode \"worktree\" or \"staged\"."),
            _ => ("", "Check the revision with `git log`."),
        };
        Error::new(ErrorCode::InvalidArguments, complaint + cause).suggest(advice)
    }

    pub(super) fn force_added(&self) -> Result<BTreeSet<String>> {
        Ok(records(&self.run(&["ls-files", "-z", "--cached", "--ignored", "--exclude-standard"])?).collect())
    }

    /// The path and object id of each regular file of `commit` at or below `path`.
    pub fn files_at(&self, commit: &str, path: &str) -> Result<Vec<(String, String)>> {
        let listing = self.run(&["ls-tree", "-r", "-z", commit, "--", if path.is_empty() { "." } else { path }])?;
        let file = |record: String| {
            let (about, path) = record.split_once('\t')?;
            about.starts_with("100").then(|| Some((path.to_owned(), about.rsplit(' ').next()?.to_owned())))?
        };
        Ok(records(&listing).filter_map(file).collect())
    }
}
