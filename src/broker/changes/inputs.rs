//! The three ways to describe a change, each turned into pairs of file versions.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::Deserialize;

use super::super::Repo;
use crate::changes::LineRange;
use crate::changes::patch::{self, FilePatch};
use crate::model::{Error, ErrorCode, Result, Text};
use crate::workspace::git::{self, Content, Git};
use crate::workspace::{RelativePath, git_top_level};

pub enum Input {
    Hunks {
        hunks: Vec<Hunk>,
        before_files: Vec<BeforeFile>,
    },
    Diff(String),
    Git(git::Comparison),
    /// One file, against HEAD.
    File(RelativePath),
}

#[derive(Clone, Debug, Hash, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    pub before_path: Option<String>,
    pub before_range: Option<LineRange>,
    pub after_path: Option<String>,
    pub after_range: Option<LineRange>,
}

#[derive(Deserialize)]
pub struct BeforeFile {
    pub path: String,
    pub content: String,
}

#[derive(Clone)]
pub enum Source {
    Text(Arc<Text>),
    Blob(String),
    /// It has no text, for this reason.
    Opaque(String),
    /// The caller did not give it.
    Missing,
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Text(text) => Text::hash(text).hash(state),
            Self::Blob(string) | Self::Opaque(string) => string.hash(state),
            Self::Missing => {}
        }
    }
}

#[derive(Clone, Hash)]
pub struct Version {
    pub path: RelativePath,
    pub source: Source,
}

#[derive(Default, Hash)]
pub struct FileDiff {
    pub before: Option<Version>,
    pub after: Option<Version>,
    /// Empty where all of the difference is meant.
    pub hunks: Vec<Hunk>,
    /// Whether it is new or gone in a way that may be half of a rename.
    pub may_be_renamed: bool,
}

fn version(path: &str, source: Source) -> Version {
    Version { path: path.into(), source }
}

/// Only a file's absence is the caller's mistake; one that cannot be read is reported with the answer.
fn in_workspace(repo: &Repo, path: &str) -> Result<Version> {
    match repo.root.read(path) {
        Ok(text) => Ok(version(path, Source::Text(text))),
        Err(error) if matches!(error.code, ErrorCode::FileNotFound | ErrorCode::PathOutsideRoot) => Err(error),
        Err(error) => Ok(version(path, Source::Opaque(error.message))),
    }
}

pub fn gather(repo: &Repo, input: &Input) -> Result<Vec<FileDiff>> {
    match input {
        Input::Hunks { hunks, before_files } => {
            from_hunks(repo, hunks, before_files).map_err(|error| error.about("hunks"))
        }
        Input::Diff(diff) => from_patch(repo, diff).map_err(|error| error.about("diff")),
        Input::Git(comparison) => from_git(repo, comparison).map_err(|error| error.about("git")),
        Input::File(path) => {
            let git = Git::at(&repo.root.path)?;
            let committed = if repo.short_head()?.is_some() { git.files_at("HEAD", path)? } else { Vec::new() };
            let before = committed.into_iter().next().map(|(_, id)| version(path, Source::Blob(id)));
            Ok(vec![FileDiff { before, after: Some(in_workspace(repo, path)?), ..FileDiff::default() }])
        }
    }
}

fn from_git(repo: &Repo, comparison: &git::Comparison) -> Result<Vec<FileDiff>> {
    let unsaved: Vec<String> = repo.root.buffers().iter().map(|(path, _)| path.to_string()).collect();
    let side = |git::Version { path, content }| match content {
        Content::Blob(id) => version(&path, Source::Blob(id)),
        Content::Opaque(why) => version(&path, Source::Opaque(why.to_owned())),
        Content::Workspace => {
            in_workspace(repo, &path).unwrap_or_else(|error| version(&path, Source::Opaque(error.message)))
        }
    };
    let may_be_renamed = matches!(comparison.mode, git::Mode::Worktree | git::Mode::Unstaged);
    let diff = |entry: git::Entry| FileDiff {
        before: entry.before.map(side),
        after: entry.after.map(side),
        hunks: Vec::new(),
        may_be_renamed,
    };
    Ok(Git::at(&repo.root.path)?.changes(comparison, &unsaved)?.into_iter().map(diff).collect())
}

fn check(number: usize, hunk: &Hunk) -> Result<()> {
    let sides = [("before", &hunk.before_path, hunk.before_range), ("after", &hunk.after_path, hunk.after_range)];
    let fault = sides.into_iter().find_map(|(side, path, range)| match (path, range?) {
        (None, _) => Some(format!("has {side}Range but no {side}Path")),
        (_, range) => (range.end_line < range.start_line)
            .then(|| format!("has a {side}Range that ends before it starts; leave out a side with no lines")),
    });
    let is_empty = hunk.before_path.is_none() && hunk.after_path.is_none();
    fault
        .or(is_empty.then(|| "names no file".to_owned()))
        .map_or(Ok(()), |fault| Err(Error::invalid("hunks", format!("hunks[{number}] {fault}"))))
}

fn from_hunks(repo: &Repo, hunks: &[Hunk], before_files: &[BeforeFile]) -> Result<Vec<FileDiff>> {
    let mut earlier: BTreeMap<RelativePath, Source> = BTreeMap::new();
    for BeforeFile { path, content } in before_files {
        let source = match content.len() > crate::limits::MAX_FILE_BYTES {
            true => Source::Opaque("its earlier text is larger than the limit for a file".to_owned()),
            false => Source::Text(Arc::new(Text::new(content.as_str()))),
        };
        earlier.insert(repo.root.resolve(path).map_err(|error| error.about("beforeFiles"))?, source);
    }
    let mut resolved: BTreeMap<&str, RelativePath> = BTreeMap::new();
    let mut files: BTreeMap<[Option<RelativePath>; 2], Vec<Hunk>> = BTreeMap::new();
    for (number, hunk) in hunks.iter().enumerate() {
        check(number, hunk)?;
        let written = [&hunk.before_path, &hunk.after_path].map(Option::as_deref);
        for path in written.into_iter().flatten() {
            if !resolved.contains_key(path) {
                resolved.insert(path, repo.root.resolve(path)?);
            }
        }
        files.entry(written.map(|path| Some(resolved[path?].clone()))).or_default().push(hunk.clone());
    }
    // Callers leave out the path of an empty side even where the file is neither new nor deleted.
    for half in files.keys().filter(|paths| paths.contains(&None)).cloned().collect::<Vec<_>>() {
        let path = half[0].clone().or(half[1].clone());
        let whole = [path.clone(), path.clone()];
        let is_one_file = files.contains_key(&whole)
            || path
                .is_some_and(|path| earlier.contains_key(&path) && repo.root.holds(&path) && !is_moved(&files, &path));
        if let Some(hunks) = is_one_file.then(|| files.remove(&half)).flatten() {
            files.entry(whole).or_default().extend(hunks);
        }
    }
    let diff = |([before, after], hunks): ([Option<RelativePath>; 2], Vec<Hunk>)| {
        let before = before.map(|path| version(&path, earlier.get(&path).cloned().unwrap_or(Source::Missing)));
        Ok(FileDiff {
            before,
            after: after.map(|path| in_workspace(repo, &path)).transpose()?,
            hunks,
            may_be_renamed: false,
        })
    };
    files.into_iter().map(diff).collect()
}

fn is_moved(files: &BTreeMap<[Option<RelativePath>; 2], Vec<Hunk>>, path: &RelativePath) -> bool {
    let from_path =
        files.range([Some(path.clone()), None]..).take_while(|([before, _], _)| before.as_ref() == Some(path));
    from_path.into_iter().any(|([_, after], _)| after.is_some())
}

fn from_patch(repo: &Repo, diff: &str) -> Result<Vec<FileDiff>> {
    let patches =
        patch::parse(diff).map_err(|why| Error::invalid("diff", format!("the diff cannot be read: {why}")))?;
    let top = git_top_level(&repo.root.path).and_then(|top| repo.root.path.strip_prefix(top).ok());
    let prefix = top
        .map(|below| below.to_string_lossy().replace('\\', "/") + "/")
        .filter(|prefix| prefix != "/")
        .unwrap_or_default();
    // git writes paths from the repository's top unless it is told `--relative`.
    let names =
        || patches.iter().filter(|patch| patch.is_from_git).flat_map(|patch| patch.after.iter().chain(&patch.before));
    let prefix =
        if names().any(|name| name.starts_with(&prefix) && !repo.root.holds(name)) { prefix.as_str() } else { "" };

    // A series of commits patches one file several times, so it is undone from the end.
    let mut diffs: Vec<FileDiff> = Vec::new();
    let mut by_earliest_path: BTreeMap<RelativePath, usize> = BTreeMap::new();
    for patch in patches.iter().rev() {
        let [before, after] = match paths_of(repo, patch, prefix)? {
            Ok(paths) => paths,
            Err(outside) => {
                diffs.push(FileDiff {
                    after: Some(version(outside, Source::Opaque("it lies outside the root".to_owned()))),
                    ..FileDiff::default()
                });
                continue;
            }
        };
        let later = after.as_ref().and_then(|path| by_earliest_path.remove(path));
        let present = match (later, &after) {
            (Some(index), _) => diffs[index].before.clone(),
            (None, Some(path)) => Some(match patch.opaque {
                Some(why) => version(path, Source::Opaque(why.to_owned())),
                None => in_workspace(repo, path).map_err(|error| {
                    if error.code == ErrorCode::FileNotFound { mismatch(path, "it does not exist") } else { error }
                })?,
            }),
            (None, None) => None,
        };
        let earlier = undo(repo, patch, before.as_ref(), present.as_ref())?;
        let earlier = before.filter(|_| !patch.is_copy).map(|path| version(&path, earlier));
        let index = later.unwrap_or_else(|| {
            diffs.push(FileDiff { after: present, may_be_renamed: !patch.is_from_git, ..FileDiff::default() });
            diffs.len() - 1
        });
        by_earliest_path.extend(earlier.as_ref().map(|earlier| (earlier.path.clone(), index)));
        diffs[index].before = earlier;
    }
    Ok(diffs)
}

fn undo(repo: &Repo, patch: &FilePatch, before: Option<&RelativePath>, after: Option<&Version>) -> Result<Source> {
    let (path, text) = match (after, before) {
        (_, _) if patch.opaque.is_some() => return Ok(Source::Opaque(patch.opaque.unwrap_or_default().to_owned())),
        (Some(Version { path, source: Source::Text(text) }), _) => (path, text.as_str()),
        (Some(other), _) => return Ok(other.source.clone()),
        (None, Some(path))
            if repo.root.read(path).is_ok_and(|text| patch.undo("").is_ok_and(|was| was == text.as_str())) =>
        {
            return Err(mismatch(path, "it has not been deleted"));
        }
        (None, Some(path)) => (path, ""),
        (None, None) => return Ok(Source::Missing),
    };
    let earlier = patch.undo(text).map_err(|line| mismatch(path, &format!("line {line} differs")))?;
    Ok(Source::Text(Arc::new(Text::new(earlier))))
}

fn mismatch(path: &str, why: &str) -> Error {
    let error = Error::invalid("diff", format!("the diff does not match {path} in the workspace: {why}"));
    error.suggest("Apply the diff first, or pass `git` to compare revisions that are not checked out.")
}

/// The two paths in the root; or the path as written, for a file of the repository outside the root.
fn paths_of<'p>(repo: &Repo, patch: &'p FilePatch, prefix: &str) -> Result<Result<[Option<RelativePath>; 2], &'p str>> {
    let (before, after) = (patch.before.as_deref(), patch.after.as_deref());
    let written = if patch.is_from_git {
        match [before, after].map(|path| path.and_then(|path| path.strip_prefix(prefix))) {
            [None, None] => return Ok(Err(after.or(before).unwrap_or_default())),
            [Some(_), None] | [None, Some(_)] if before.is_some() && after.is_some() => {
                return Ok(Err(after.unwrap_or_default()));
            }
            paths => paths,
        }
    } else {
        // `diff -u` names two copies of one file, each under any folder.
        let newest = after.or(before).unwrap_or_default();
        let tails = std::iter::successors(Some(newest), |path| path.split_once('/').map(|(_, tail)| tail));
        let is_present =
            |path: &&str| repo.root.resolve(path).is_ok_and(|path| !path.is_empty() && repo.root.holds(&path));
        let is_climbing = newest.split('/').any(|part| part == "..");
        let present = tails.take(if is_climbing { 1 } else { 8 }).find(is_present).filter(|_| after.is_some());
        let has_own_top = |other: &str| other.split('/').next() != newest.split('/').next();
        let has_prefix = !is_climbing
            && !newest.starts_with('/')
            && (newest.starts_with("a/") || newest.starts_with("b/") || before.is_some_and(has_own_top));
        let path = present.or(newest.split_once('/').map(|(_, tail)| tail).filter(|_| has_prefix)).unwrap_or(newest);
        let is_gone = present.is_none() && patch.empties_file();
        [before.map(|_| path), after.filter(|_| !is_gone).map(|_| path)]
    };
    // A link that a diff changes is not followed.
    let resolve = |path: &str| if patch.opaque.is_some() { Ok(path.into()) } else { repo.root.resolve(path) };
    Ok(Ok([written[0].map(resolve).transpose()?, written[1].map(resolve).transpose()?]))
}
