//! From what a user calls a revision to a commit.

use super::Git;
use crate::model::{Error, ErrorCode, Result};

impl Git {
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

    /// Before the first commit, HEAD stands for no files at all.
    pub(super) fn base_tree(&self, revision: &str) -> Result<String> {
        match self.find_commit(revision)? {
            Some(commit) => Ok(commit),
            None if revision == "HEAD" => self.empty_tree(),
            None => self.commit(revision),
        }
    }

    fn empty_tree(&self) -> Result<String> {
        Ok(self.line(&["hash-object", "-t", "tree", "--stdin"])?.unwrap_or_default())
    }

    /// The parent and the commit that `REV^!`, `REV^-` or `REV^-N` spells.
    pub(super) fn one_commit(&self, written: &str) -> Result<Option<(String, String)>> {
        let numbered =
            || written.rsplit_once("^-").filter(|(_, number)| number.bytes().all(|byte| byte.is_ascii_digit()));
        let Some((revision, number)) = written.strip_suffix("^!").map(|revision| (revision, "")).or_else(numbered)
        else {
            return Ok(None);
        };
        let commit = self.commit(revision)?;
        let parent = match self.find_commit(&format!("{commit}^{number}"))? {
            Some(parent) => parent,
            // The last commit of a shallow clone only seems to have none.
            None if number.is_empty() && !self.names_a_parent(&commit)? => self.empty_tree()?,
            None => return Err(self.missing(format!("there is no commit {revision}^{number}"))),
        };
        Ok(Some((parent, commit)))
    }

    fn names_a_parent(&self, commit: &str) -> Result<bool> {
        let object = self.line(&["cat-file", "commit", commit])?.unwrap_or_default();
        Ok(object.lines().nth(1).is_some_and(|line| line.starts_with("parent ")))
    }

    /// Adds the likely cause to the complaint that some history is not there.
    pub(super) fn missing(&self, complaint: String) -> Error {
        let is_shallow =
            self.line(&["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer.as_deref() == Some("true"));
        let (cause, advice) = match self.short_head() {
            _ if is_shallow => (" in this shallow clone", "Fetch more history with `git fetch --unshallow`."),
            Ok(None) => (": the repository has no commit yet", "Use mode \"worktree\" or \"staged\"."),
            _ => ("", "Check the revision with `git log`."),
        };
        Error::new(ErrorCode::InvalidArguments, complaint + cause).suggest(advice)
    }
}
