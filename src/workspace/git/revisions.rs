//! From what a user calls a revision to a commit.

use super::Git;
use crate::model::{Error, ErrorCode, Result};

impl Git {
    /// `None` before the first commit.
    pub fn short_head(&self) -> Result<Option<String>> {
        self.line(&["rev-parse", "--short", "--verify", "--quiet", "HEAD"])
    }

    pub(super) fn find_commit(&self, revision: &str) -> Result<Option<String>> {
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
