//! Which files differ between two states of a repository.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::super::is_version_control;
use super::files::SUBMODULE_MODE;
use super::{Git, Tracked, records};
use crate::model::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Worktree,
    Staged,
    Unstaged,
    Direct,
    Branch,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Comparison {
    pub mode: Mode,
    pub base_ref: Option<String>,
    pub head_ref: Option<String>,
    pub include_untracked: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    Blob(String),
    /// Whatever the workspace holds now, with the blob that git knows to stand for it, if there is one.
    Workspace(Option<String>),
    /// It is no file with a text, for this reason.
    Opaque(&'static str),
    Conflicted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Version {
    pub path: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl Entry {
    fn created(path: String, content: Content) -> Self {
        Self { before: None, after: Some(Version { path, content }) }
    }
}

const RAW: [&str; 6] = ["--raw", "-z", "--no-abbrev", "--relative", "--no-ext-diff", "--ignore-submodules=dirty"];

impl Git {
    /// `unsaved` names the files that an editor holds, which git cannot know to have changed.
    pub fn changes(&self, comparison: &Comparison, unsaved: &[String], runs_filters: bool) -> Result<Vec<Entry>> {
        let Comparison { mode, base_ref, head_ref, include_untracked } = comparison;
        let [base, head] = [base_ref, head_ref].map(|revision| revision.as_deref().unwrap_or("HEAD"));
        if let Some((parent, commit)) = self.one_commit(base)? {
            if head != "HEAD" || matches!(mode, Mode::Staged | Mode::Unstaged) {
                let message =
                    format!("{base} names both sides, so it goes with no other revision and not with the index");
                return Err(Error::new(ErrorCode::InvalidArguments, message));
            }
            return self.raw(&["diff-tree", "-r"], &[&parent, &commit], false);
        }
        let reads_files = matches!(mode, Mode::Worktree | Mode::Unstaged);
        if (head != "HEAD" && !matches!(mode, Mode::Direct | Mode::Branch))
            || (base != "HEAD" && *mode == Mode::Unstaged)
        {
            let message = "headRef needs mode \"direct\" or \"branch\", and mode \"unstaged\" takes no revision";
            return Err(Error::new(ErrorCode::InvalidArguments, message));
        }
        let git = if reads_files && !runs_filters { &self.without_filters()? } else { self };
        let raw = |command: &[&str], revisions: &[&str]| git.raw(command, revisions, reads_files);
        let mut base_tree = None;
        let mut entries = match mode {
            Mode::Worktree => raw(&["diff-index"], &[base_tree.insert(self.base_tree(base)?)])?,
            Mode::Staged => raw(&["diff-index", "--cached"], &[&self.base_tree(base)?])?,
            Mode::Unstaged => raw(&["diff-files", "-0"], &[])?,
            Mode::Direct => raw(&["diff-tree", "-r"], &[&self.commit(base)?, &self.commit(head)?])?,
            Mode::Branch => {
                let head_commit = self.commit(head)?;
                let fork = self.line(&["merge-base", &self.commit(base)?, &head_commit])?;
                let fork = fork.ok_or_else(|| self.missing(format!("{base} and {head} have no merge base")))?;
                raw(&["diff-tree", "-r"], &[&fork, &head_commit])?
            }
        };
        if reads_files {
            git.drop_touched(&mut entries, base_tree.as_deref())?;
        }
        if include_untracked.unwrap_or(reads_files) {
            self.add_untracked(&mut entries)?;
        }
        if reads_files {
            self.add_unsaved(&mut entries, unsaved, base_tree.as_deref(), include_untracked.unwrap_or(true))?;
            self.add_edited_submodules(&mut entries)?;
        }
        Ok(entries)
    }

    /// From a comparison's later side to the workspace. `None` where that is the workspace.
    pub fn way_to_workspace(&self, comparison: &Comparison) -> Result<Option<Comparison>> {
        let from = |commit: String| Comparison { base_ref: Some(commit), ..Comparison::default() };
        if let Some((_, commit)) = self.one_commit(comparison.base_ref.as_deref().unwrap_or("HEAD"))? {
            return Ok(Some(from(commit)));
        }
        Ok(match comparison.mode {
            Mode::Worktree | Mode::Unstaged => None,
            Mode::Staged => Some(Comparison { mode: Mode::Unstaged, ..Comparison::default() }),
            Mode::Direct | Mode::Branch => Some(from(self.commit(comparison.head_ref.as_deref().unwrap_or("HEAD"))?)),
        })
    }

    fn raw(&self, command: &[&str], revisions: &[&str], after_is_workspace: bool) -> Result<Vec<Entry>> {
        let with = |renames: &str| self.run(&[command, &RAW, &[renames], revisions, &["--"]].concat());
        // Telling how alike two files are takes their content, which a partial clone may lack.
        Ok(parse_raw(&with("-M").or_else(|_| with("-M100%"))?, after_is_workspace))
    }

    /// Plumbing lists a file whose times alone differ from the index's. Only git knows what it would make of its bytes.
    fn drop_touched(&self, entries: &mut Vec<Entry>, base: Option<&str>) -> Result<()> {
        fn suspect(entry: &Entry) -> Option<&String> {
            let (before, after) = entry.before.as_ref().zip(entry.after.as_ref())?;
            Some(&after.path).filter(|path| **path == before.path)
        }
        if !entries.iter().any(|entry| suspect(entry).is_some()) {
            return Ok(());
        }
        let mut differing: HashSet<String> = records(&self.run(&["ls-files", "-z", "--modified"])?).collect();
        if let Some(base) = base {
            differing.extend(records(&self.run(&[
                "diff-index",
                "--cached",
                "-z",
                "--name-only",
                "--relative",
                base,
                "--",
            ])?));
        }
        entries.retain(|entry| suspect(entry).is_none_or(|path| differing.contains(path)));
        Ok(())
    }

    fn add_untracked(&self, entries: &mut Vec<Entry>) -> Result<()> {
        let deleted = entries.iter().enumerate().filter(|(_, entry)| entry.after.is_none());
        let deleted: HashMap<String, usize> =
            deleted.filter_map(|(index, entry)| Some((entry.before.as_ref()?.path.clone(), index))).collect();
        let untracked = self.run(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        for path in records(&untracked).filter(|path| !path.split('/').any(is_version_control)) {
            match (path.strip_suffix('/'), deleted.get(&path)) {
                (Some(folder), _) => {
                    entries.push(Entry::created(folder.to_owned(), Content::Opaque("a nested repository")))
                }
                // After `git rm --cached`, git lists one file as both.
                (_, Some(&index)) => entries[index].after = Some(Version { path, content: Content::Workspace(None) }),
                _ if self.folder.join(&path).is_symlink() => entries.push(Entry::created(path, Content::Opaque(LINK))),
                _ => entries.push(Entry::created(path, Content::Workspace(None))),
            }
        }
        Ok(())
    }

    fn add_unsaved(
        &self,
        entries: &mut Vec<Entry>,
        unsaved: &[String],
        base: Option<&str>,
        untracked: bool,
    ) -> Result<()> {
        for path in unsaved {
            if entries.iter().any(|entry| entry.after.iter().chain(&entry.before).any(|side| side.path == *path)) {
                continue;
            }
            let blob =
                self.line(&["rev-parse", "--verify", "--quiet", &format!("{}:./{path}", base.unwrap_or(":0"))])?;
            if blob.is_some() || (untracked && !self.folder.join(path).exists()) {
                let before = blob.map(|id| Version { path: path.clone(), content: Content::Blob(id) });
                entries.push(Entry { before, ..Entry::created(path.clone(), Content::Workspace(None)) });
            }
        }
        Ok(())
    }

    /// git's own check for these would run each submodule's filters.
    fn add_edited_submodules(&self, entries: &mut Vec<Entry>) -> Result<()> {
        if !self.top.join(".gitmodules").exists() {
            return Ok(());
        }
        for (path, _) in self.tracked("")?.into_iter().filter(|(_, kind)| *kind == Tracked::Submodule) {
            let folder = self.folder.join(&*path);
            if folder.join(".git").exists() && !folder.is_symlink() {
                let inner = Self::run_by(self.program.clone(), &folder)?.without_filters()?;
                if !inner.run(&["status", "--porcelain", "--ignore-submodules=dirty"])?.is_empty() {
                    entries.push(Entry::created(
                        path.to_string(),
                        Content::Opaque("a submodule with uncommitted changes"),
                    ));
                }
            }
        }
        Ok(())
    }
}

const LINK: &str = "a link";

/// Reads `:mode mode id id status NUL path NUL`, with a second path for a rename or copy.
fn parse_raw(output: &[u8], after_is_workspace: bool) -> Vec<Entry> {
    let mut records = records(output);
    let mut entries = Vec::new();
    while let Some((about, path)) = records.next().zip(records.next()) {
        let fields: Vec<&str> = about.trim_start_matches(':').split(' ').collect();
        let [old_mode, new_mode, old_id, new_id, status] = fields[..] else { continue };
        if status == "U" {
            entries.push(Entry::created(path, Content::Conflicted));
            continue;
        }
        let new_path = if status.starts_with(['R', 'C']) { records.next().unwrap_or_default() } else { path.clone() };
        let version = |path: String, mode: &str, content: Content| match mode {
            "000000" => None,
            "120000" => Some(Version { path, content: Content::Opaque(LINK) }),
            SUBMODULE_MODE => Some(Version { path, content: Content::Opaque("a submodule whose pointer moved") }),
            _ => Some(Version { path, content }),
        };
        let new_content = match after_is_workspace {
            true => Content::Workspace(Some(new_id.to_owned()).filter(|id| id.bytes().any(|digit| digit != b'0'))),
            false => Content::Blob(new_id.to_owned()),
        };
        let before = version(path, old_mode, Content::Blob(old_id.to_owned()));
        entries.push(Entry { before, after: version(new_path, new_mode, new_content) });
    }
    entries
}
