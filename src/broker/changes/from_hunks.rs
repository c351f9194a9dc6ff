//! File versions from hunks and earlier texts that the caller gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::versions::{FileDiff, Hunk, Source, in_workspace, version};
use crate::broker::{Repo, Snapshot};
use crate::model::{Error, Result, Text};
use crate::workspace::RelativePath;

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct BeforeFile {
    #[schemars(extend("as" = "text"))]
    pub path: String,
    #[schemars(extend("as" = "content"))]
    pub content: String,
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

pub fn from_hunks(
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
