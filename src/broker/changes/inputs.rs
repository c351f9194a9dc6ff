//! The three ways to describe a change, each turned into pairs of file versions.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::super::Repo;
use super::from_git::{against_head, from_git};
use super::from_patch::from_patch;
use crate::broker::Snapshot;
use crate::changes::LineRange;
use crate::model::{Error, ErrorCode, Result, Text};
use crate::workspace::{RelativePath, git};

pub enum Input<'a> {
    Hunks {
        hunks: &'a [Hunk],
        before_files: &'a [BeforeFile],
    },
    Diff(&'a [u8]),
    Git(git::Comparison),
    /// One file, against HEAD.
    File(RelativePath),
}

#[derive(Clone, Debug, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    #[schemars(extend("as" = "text"))]
    pub before_path: Option<String>,
    pub before_range: Option<LineRange>,
    #[schemars(extend("as" = "text"))]
    pub after_path: Option<String>,
    pub after_range: Option<LineRange>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct BeforeFile {
    #[schemars(extend("as" = "text"))]
    pub path: String,
    #[schemars(extend("as" = "content"))]
    pub content: String,
}

#[derive(Clone)]
pub enum Source {
    Text(Arc<Text>),
    Blob(String),
    /// It could declare nothing, for this reason: it is a link, say.
    NoCode(String),
    Binary(String),
    /// It may be source, and cannot be had for this reason.
    Unreadable(String),
    /// The caller did not give it.
    Missing,
}

impl From<Result<Arc<Text>>> for Source {
    fn from(read: Result<Arc<Text>>) -> Self {
        match read {
            Ok(text) => Self::Text(text),
            Err(error) if error.code == ErrorCode::UnsupportedLanguage => Self::Binary(error.message),
            Err(error) => Self::Unreadable(error.message),
        }
    }
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Text(text) => Text::hash(text).hash(state),
            Self::Blob(string) | Self::NoCode(string) | Self::Binary(string) | Self::Unreadable(string) => {
                string.hash(state)
            }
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
    /// Whether git expands `$Id$` on the after side.
    pub has_ident: bool,
    /// Whether git has converted the earlier side to UTF-8, whatever encoding its text states.
    pub is_stored_as_utf8: bool,
    /// The filter that git stores it through.
    pub filter: Option<String>,
    /// Whether a working file is compared with its blob although that filter may have rewritten it.
    pub is_unfiltered: bool,
}

pub fn version(path: &str, source: Source) -> Version {
    Version { path: path.into(), source }
}

/// Only a file's absence is the caller's mistake; one that cannot be read is reported with the answer.
pub fn in_workspace(snapshot: &Snapshot<'_>, repo: &Repo, path: &str) -> Result<Version> {
    match snapshot.read(repo, path) {
        Err(error) if matches!(error.code, ErrorCode::FileNotFound | ErrorCode::PathOutsideRoot) => Err(error),
        read => Ok(version(path, read.into())),
    }
}

pub fn gather(snapshot: &Snapshot<'_>, repo: &Repo, input: &Input<'_>) -> Result<Vec<FileDiff>> {
    match input {
        Input::Hunks { hunks, before_files } => {
            from_hunks(snapshot, repo, hunks, before_files).map_err(|error| error.about("hunks"))
        }
        Input::Diff(diff) => from_patch(snapshot, repo, diff).map_err(|error| error.about("diff")),
        Input::Git(comparison) => from_git(snapshot, repo, comparison).map_err(|error| error.about("git")),
        Input::File(path) => against_head(snapshot, repo, path),
    }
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

fn from_hunks(
    snapshot: &Snapshot<'_>,
    repo: &Repo,
    hunks: &[Hunk],
    before_files: &[BeforeFile],
) -> Result<Vec<FileDiff>> {
    let mut earlier: BTreeMap<RelativePath, Source> = BTreeMap::new();
    for BeforeFile { path, content } in before_files {
        let source = match content.len() > crate::limits::MAX_FILE_BYTES {
            true => Source::Unreadable("its earlier text is larger than the limit for a file".to_owned()),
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
            after: after.map(|path| in_workspace(snapshot, repo, &path)).transpose()?,
            hunks,
            ..FileDiff::default()
        })
    };
    files.into_iter().map(diff).collect()
}

fn is_moved(files: &BTreeMap<[Option<RelativePath>; 2], Vec<Hunk>>, path: &RelativePath) -> bool {
    let from_path =
        files.range([Some(path.clone()), None]..).take_while(|([before, _], _)| before.as_ref() == Some(path));
    from_path.into_iter().any(|([_, after], _)| after.is_some())
}
