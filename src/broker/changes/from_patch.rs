//! File versions from a patch that the workspace has had applied.

use std::collections::BTreeMap;
use std::sync::Arc;

use encoding_rs::UTF_8;

use super::super::Repo;
use super::versions::{FileDiff, Source, Version, in_workspace, version};
use crate::broker::Snapshot;
use crate::changes::patch::{self, FilePatch, Misfit, Opaque, Reading, Undone};
use crate::model::{Charset, Error, ErrorCode, Result, Text};
use crate::workspace::{RelativePath, git_top_level, guess};

const GARBLED: &str =
    "the diff has lost or garbled its characters beyond ASCII; pass `git`, or save the diff with `git diff --output`";

pub fn from_patch(snapshot: &Snapshot<'_>, repo: &Repo, diff: &[u8]) -> Result<Vec<FileDiff>> {
    // A mark means that a program such as PowerShell has saved all of it in one encoding.
    let converted = Charset::for_bom(diff).map(|(charset, _)| charset.decode(diff).0);
    let patches = patch::parse(converted.as_deref().map_or(diff, str::as_bytes))
        .map_err(|why| Error::invalid("diff", format!("the diff cannot be read: {why}")))?;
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

    // Nothing in a series says for certain which end is the newest. The workspace fits only that one.
    undo_all(snapshot, repo, patches.iter().rev(), prefix)
        .or_else(|error| undo_all(snapshot, repo, patches.iter(), prefix).or(Err(error)))
}

/// A series of commits patches one file several times, so `patches` come newest first.
fn undo_all<'p>(
    snapshot: &Snapshot<'_>,
    repo: &Repo,
    patches: impl Iterator<Item = &'p FilePatch>,
    prefix: &str,
) -> Result<Vec<FileDiff>> {
    let mut diffs: Vec<FileDiff> = Vec::new();
    let mut by_earliest_path: BTreeMap<RelativePath, usize> = BTreeMap::new();
    let mut created: BTreeMap<RelativePath, usize> = BTreeMap::new();
    for patch in patches {
        let [before, after] = match paths_of(repo, patch, prefix)? {
            Ok(paths) => paths,
            Err(outside) => {
                diffs.push(FileDiff {
                    after: Some(version(outside, Source::NoCode("it lies outside the root".to_owned()))),
                    ..FileDiff::default()
                });
                continue;
            }
        };
        let later = after.as_ref().and_then(|path| by_earliest_path.remove(path));
        let present = match (later, &after) {
            (Some(index), _) => diffs[index].before.clone(),
            (None, Some(path)) => Some(match patch.opaque {
                Some(opaque) => version(path, unshown(snapshot, repo, path, opaque)),
                None => in_workspace(snapshot, repo, path).map_err(|error| {
                    if error.code == ErrorCode::FileNotFound { mismatch(path, "it does not exist") } else { error }
                })?,
            }),
            (None, None) => None,
        };
        let made_again = before.as_ref().filter(|_| after.is_none()).and_then(|path| created.remove(path));
        let earlier = undo(snapshot, repo, patch, before.as_ref(), present.as_ref())?;
        if let (Some(path), None, None, Source::Text(was)) = (&before, &after, made_again, &earlier)
            && snapshot.read(repo, path).is_ok_and(|text| text.lines().eq(was.lines()))
        {
            return Err(mismatch(path, "it has not been deleted"));
        }
        let earlier = before.filter(|_| !patch.is_copy).map(|path| version(&path, earlier));
        let index = later.or(made_again).unwrap_or_else(|| {
            diffs.push(FileDiff { after: present, may_be_renamed: !patch.is_from_git, ..FileDiff::default() });
            diffs.len() - 1
        });
        by_earliest_path.extend(earlier.as_ref().map(|earlier| (earlier.path.clone(), index)));
        created.extend(after.filter(|_| earlier.is_none()).map(|path| (path, index)));
        diffs[index].has_ident |= memchr::memmem::find(&patch.bytes_marked(b"+"), b"$Id$").is_some();
        diffs[index].before = earlier;
    }
    Ok(diffs)
}

fn unshown(snapshot: &Snapshot<'_>, repo: &Repo, path: &str, opaque: Opaque) -> Source {
    match opaque {
        Opaque::Link => Source::NoCode("a link".to_owned()),
        Opaque::Submodule => Source::NoCode("a submodule whose pointer moved".to_owned()),
        // To git, UTF-16 and whatever is marked `-diff` are binary too.
        Opaque::Binary if repo.root.resolve(path).and_then(|path| snapshot.read(repo, &path)).is_ok() => {
            Source::Unreadable("the diff calls it binary, and does not show its text; pass `git`".to_owned())
        }
        Opaque::Binary if repo.root.holds(path) => Source::Binary("a binary file".to_owned()),
        Opaque::Binary => Source::Unreadable("a binary file".to_owned()),
        Opaque::OnlyNamed => Source::Unreadable("the diff only names it; make it with -N".to_owned()),
        Opaque::TextLeftOut => Source::Unreadable("the diff does not show its text".to_owned()),
    }
}

fn undo(
    snapshot: &Snapshot<'_>,
    repo: &Repo,
    patch: &FilePatch,
    before: Option<&RelativePath>,
    after: Option<&Version>,
) -> Result<Source> {
    match (after, before, patch.opaque) {
        (_, None, Some(_)) | (None, None, None) => Ok(Source::Missing),
        (_, Some(path), Some(opaque)) => Ok(unshown(snapshot, repo, after.map_or(path, |after| &after.path), opaque)),
        (Some(Version { path, source: Source::Text(text) }), _, None) => earlier_text(patch, text).map_err(|misfit| {
            let error = mismatch(path, &misfit.to_string());
            let advice = vec!["Pass the diff exactly as git wrote it, or pass `git`.".to_owned()];
            if let Misfit::Differs(_) = misfit { error } else { Error { suggestions: advice, ..error } }
        }),
        (Some(other), _, None) => Ok(other.source.clone()),
        (None, Some(path), None) => Ok(repo.root.decode(path, patch.bytes_marked(b"-"), None).map(Arc::new).into()),
    }
}

/// A patch has its file's own bytes, unless it has come through something that takes only Unicode.
fn earlier_text(patch: &FilePatch, after: &Text) -> Result<Source, Misfit> {
    let (own, removed) = (after.charset().output_encoding(), patch.bytes_marked(b"-"));
    let mut readings = vec![Reading { removed: guess(&removed), others: UTF_8 }];
    if own != UTF_8 {
        let is_unicode = str::from_utf8(&patch.bytes_marked(b" +-")).is_ok();
        readings.insert(usize::from(is_unicode), Reading { removed: own, others: own });
    }
    let outcomes = readings.into_iter().map(|reading| patch.undo(after.as_str(), reading));
    let best = outcomes.min_by_key(|outcome| outcome.as_ref().map_or(2, |undone| u8::from(undone.is_garbled)));
    Ok(match best.expect("there is a reading")? {
        Undone { is_garbled: true, .. } => Source::Unreadable(GARBLED.to_owned()),
        Undone { text, .. } => Source::Text(Arc::new(Text::with_form(text, after.form()))),
    })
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
