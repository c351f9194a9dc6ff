//! From file versions to texts, and from texts to the two sides of a comparison.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::super::{Document, Repo};
use super::from_git::stored_through;
use super::versions::{FileDiff, Hunk, Source, Version};
use super::{ChangeSet, Uncompared};
use crate::broker::outlining::read_with_tokens;
use crate::broker::parallel::in_parallel;
use crate::broker::{Backends, Snapshot};
use crate::changes::{Extent, Hunks, LineRange, Reason, Side, UnmatchedHunk, find_renames, ident_in, with_ident};
use crate::edits::Reading;
use crate::lang::Language;
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Result, Text, guarded, key};
use crate::workspace::{Hidden, RelativePath};

pub struct Readable {
    path: RelativePath,
    language: Arc<Language>,
    text: Arc<Text>,
}

pub struct LoadedFile {
    sides: [Option<Readable>; 2],
    /// The file existed, and its earlier text was not given.
    missing_before: Option<RelativePath>,
    hunks: Vec<Hunk>,
    path: RelativePath,
    pub doubt: Option<String>,
}

#[derive(Default)]
pub struct Loaded {
    pub files: Vec<LoadedFile>,
    pub unsupported: BTreeMap<RelativePath, Uncompared>,
    pub renamed: Vec<(RelativePath, RelativePath)>,
    pub versions: Vec<[Option<Version>; 2]>,
}

fn text_of(version: Option<&Version>) -> Option<&Arc<Text>> {
    if let Source::Text(text) = &version?.source { Some(text) } else { None }
}

pub fn load(repo: &Repo, mut diffs: Vec<FileDiff>) -> Result<Loaded> {
    read_blobs(repo, &mut diffs)?;
    join_renames(&mut diffs);
    let mut loaded = Loaded::default();
    for mut diff in diffs {
        expand_ident(&mut diff);
        set_aside_stored_forms(&mut diff);
        let (is_moved, is_source) = (is_only_moved(repo, &diff), may_have_declarations(repo, &diff));
        let doubt = diff.filter.as_deref().filter(|_| diff.is_unfiltered).map(stored_through);
        let FileDiff { before, after, hunks, .. } = diff;
        loaded.versions.push([before.clone(), after.clone()]);
        let Some(path) = after.as_ref().or(before.as_ref()).map(|version| version.path.clone()) else { continue };
        let is_renamed = before.as_ref().is_some_and(|before| before.path != path);
        loaded.renamed.extend(before.as_ref().filter(|_| is_renamed).map(|before| (before.path.clone(), path.clone())));
        let is_same = text_of(before.as_ref())
            .zip(text_of(after.as_ref()))
            .is_some_and(|(before, after)| before.lines().eq(after.lines()));
        let missing_before =
            before.as_ref().filter(|before| matches!(before.source, Source::Missing)).map(|before| before.path.clone());
        let [before, after] =
            [before, after].map(|version| version.and_then(|version| readable(repo, version).transpose()));
        // A rename can take a file into a language or out of one.
        let changes_language =
            before.as_ref().zip(after.as_ref()).is_some_and(|(before, after)| before.is_ok() != after.is_ok());
        if is_moved || (is_same && hunks.is_empty() && !changes_language) {
            continue;
        }
        let is_lost = |side: &&Result<Readable, Option<String>>| {
            side.as_ref().is_err_and(|why| why.is_some() || !is_renamed || !changes_language)
        };
        if let Some(Err(why)) = after.iter().chain(&before).find(is_lost) {
            let reason = why.as_deref().unwrap_or("it is in no language that servers.toml names");
            loaded.unsupported.insert(path.clone(), Uncompared::new(&path, reason, is_source));
        } else {
            loaded.files.push(LoadedFile {
                sides: [before, after].map(|side| side?.ok()),
                missing_before,
                hunks,
                path,
                doubt,
            });
        }
    }
    loaded.renamed.sort();
    Ok(loaded)
}

/// Whether one blob is both sides, in one language. Then it need not be read, and need not be readable.
fn is_only_moved(repo: &Repo, FileDiff { before, after, .. }: &FileDiff) -> bool {
    let [before, after] = [before, after].map(|version| match version {
        Some(Version { path, source: Source::Blob(id) }) => {
            Some((id, repo.catalog.language_of(path, || None).map(|language| &language.name)))
        }
        _ => None,
    });
    before.is_some() && before == after
}

fn may_have_declarations(repo: &Repo, FileDiff { before, after, .. }: &FileDiff) -> bool {
    before.iter().chain(after).any(|Version { path, source }| match source {
        Source::Text(text) => repo.catalog.language_of_text(path, text).is_some(),
        Source::Unreadable(_) if !repo.root.holds(path) => repo.root.may_hide(path) == Hidden::Code,
        Source::Unreadable(_) | Source::Missing => repo.index.language_of(path).is_some(),
        Source::Binary(_) => repo.index.language_of(path).is_some_and(|language| {
            !language
                .definition
                .files
                .binary_extensions
                .iter()
                .any(|extension| path.to_lowercase().ends_with(extension))
        }),
        Source::NoCode(_) | Source::Blob(_) => false,
    })
}

/// Gives the earlier side's `$Id$` the value that it has in the working file.
fn expand_ident(diff: &mut FileDiff) {
    let after = text_of(diff.after.as_ref()).filter(|_| diff.has_ident);
    if let Some(expanded) = after.and_then(|after| ident_in(after.as_str()))
        && let Some(Version { source: Source::Text(text), .. }) = &mut diff.before
    {
        let content = with_ident(text.as_str(), expanded).into_owned();
        *text = Arc::new(Text::with_form(content, text.form()));
    }
}

/// What a filter stores need not be the source: it may be encrypted, or only point to it.
fn set_aside_stored_forms(FileDiff { before, after, filter, .. }: &mut FileDiff) {
    for Version { source, .. } in before.iter_mut().chain(after) {
        match (&*source, &*filter) {
            (Source::Text(text), _) if text.as_str().starts_with("version https://git-lfs.github.com/spec/") => {
                *source = Source::Unreadable(stored_through("lfs"));
            }
            (Source::Binary(_), Some(filter)) => *source = Source::Unreadable(stored_through(filter)),
            _ => {}
        }
    }
}

/// Fails with the reason, or with `None` for a file in no language.
fn readable(repo: &Repo, Version { path, source }: Version) -> Result<Option<Readable>, Option<String>> {
    match source {
        Source::Text(text) => {
            let language = repo.catalog.language_of_text(&path, &text).ok_or(None)?;
            Ok(Some(Readable { language: language.clone(), path, text }))
        }
        Source::NoCode(why) | Source::Binary(why) | Source::Unreadable(why) => Err(Some(why)),
        Source::Missing if repo.index.language_of(&path).is_some() => Ok(None),
        Source::Missing | Source::Blob(_) => Err(None),
    }
}

pub(super) fn read_blobs(repo: &Repo, diffs: &mut [FileDiff]) -> Result<()> {
    // Each by its diff, and whether it is the later side. That comes first, so that the earlier is read as it was.
    let (mut wanted, mut ids) = (Vec::new(), Vec::new());
    for (index, diff) in diffs.iter().enumerate().filter(|(_, diff)| !is_only_moved(repo, diff)) {
        // git may only suspect a working file of having changed, so that one is read whatever its language.
        let is_suspected = text_of(diff.after.as_ref()).is_some();
        let [after, before] = [&diff.after, &diff.before].map(|version| match version {
            Some(Version { path, source: Source::Blob(id) }) => Some((path, id)),
            _ => None,
        });
        for (is_after, blob) in [(true, after), (false, before)] {
            let Some((path, id)) = blob else { continue };
            let may_be_source =
                repo.catalog.language_of(path, || None).is_some() || Path::new(&**path).extension().is_none();
            if may_be_source || is_suspected {
                wanted.push((index, is_after));
                ids.push(id.clone());
            }
        }
    }
    if ids.is_empty() {
        return Ok(());
    }
    repo.root.git()?.read_blobs(&ids.iter().map(String::as_str).collect::<Vec<_>>(), |index, bytes| {
        let (FileDiff { before, after, is_stored_as_utf8, .. }, is_after) =
            (&mut diffs[wanted[index].0], wanted[index].1);
        let (version, sibling) = if is_after { (after, None) } else { (before, text_of(after.as_ref())) };
        let Some(Version { path, source }) = version else { return };
        let text = bytes.and_then(|bytes| match str::from_utf8(&bytes) {
            Ok(text) if *is_stored_as_utf8 && text.len() <= MAX_FILE_BYTES => Ok(Text::new(text)),
            _ => repo.root.decode(path, bytes, sibling.map(Arc::as_ref)),
        });
        *source = text.map(Arc::new).into();
    })
}

fn join_renames(diffs: &mut [FileDiff]) {
    let halves = |side: fn(&FileDiff) -> [&Option<Version>; 2]| -> (Vec<usize>, Vec<Arc<Text>>) {
        let lone = diffs.iter().enumerate().filter(|(_, diff)| diff.may_be_renamed && side(diff)[1].is_none());
        lone.filter_map(|(index, diff)| Some((index, text_of(side(diff)[0].as_ref())?.clone()))).unzip()
    };
    let ((deleted, old), (created, new)) =
        (halves(|diff| [&diff.before, &diff.after]), halves(|diff| [&diff.after, &diff.before]));
    for (from, to) in
        find_renames(&old.iter().map(Arc::as_ref).collect::<Vec<_>>(), &new.iter().map(Arc::as_ref).collect::<Vec<_>>())
    {
        diffs[created[to]].before = diffs[deleted[from]].before.take();
    }
}

impl LoadedFile {
    pub fn path(&self) -> &RelativePath {
        &self.path
    }

    pub fn has_grammar(&self) -> bool {
        self.sides.iter().flatten().all(|side| side.language.has_grammar)
    }

    pub fn hunks(&self) -> Option<Hunks> {
        let ranges = |side: fn(&Hunk) -> Option<LineRange>| self.hunks.iter().filter_map(side).collect();
        let hunks = Hunks::new(ranges(|hunk| hunk.before_range), ranges(|hunk| hunk.after_range));
        (!hunks.before.is_empty() || !hunks.after.is_empty()).then_some(hunks)
    }

    /// Enters in `set` whatever keeps the two texts from being compared.
    pub fn extent(&self, set: &mut ChangeSet) -> Extent {
        set.missing_before.extend(self.missing_before.clone());
        let hunks = self.hunks();
        let empty = Text::new("");
        let [before, after] = self.sides.each_ref().map(|side| side.as_ref().map_or(&empty, |side| &side.text));
        let fits = |range: Option<LineRange>, text: &Text| {
            range.is_none_or(|range| range.end_line <= text.line_count() + usize::from(text.as_str().ends_with('\n')))
        };
        let reason = match hunks {
            _ if self.missing_before.is_some() => Reason::MissingBefore,
            None => return Extent::Whole,
            Some(_)
                if !self.hunks.iter().all(|hunk| fits(hunk.before_range, before) && fits(hunk.after_range, after)) =>
            {
                Reason::RangeOutOfBounds
            }
            Some(hunks) => return if hunks.explain(before, after) { Extent::Whole } else { Extent::Only(hunks) },
        };
        let is_unplaced = |hunk: &&Hunk| {
            hunk.after_range.is_none()
                || !fits(hunk.after_range, after)
                || (reason == Reason::RangeOutOfBounds && !fits(hunk.before_range, before))
        };
        set.unmatched.extend(self.hunks.iter().filter(is_unplaced).map(|hunk| UnmatchedHunk {
            path: self.path.clone(),
            before_path: self.missing_before.clone().or(self.sides[0].as_ref().map(|side| side.path.clone())),
            before_range: hunk.before_range,
            after_path: self.sides[1].as_ref().map(|side| side.path.clone()),
            after_range: hunk.after_range,
            reason,
            before_text: None,
            after_text: None,
        }));
        Extent::Unverified(hunks.unwrap_or_default(), reason)
    }
}

pub(super) fn outline_sides(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    file: &LoadedFile,
) -> Result<[Option<(Document, Side)>; 2]> {
    let side = |side: &Option<Readable>| {
        side.as_ref().map(|side| guarded(&side.path, || outline_side(snapshot, backends, repo, side))?).transpose()
    };
    let mut sides =
        if file.has_grammar() { in_parallel(&file.sides, side) } else { file.sides.iter().map(side).collect() };
    Ok([sides.remove(0)?, sides.remove(0)?])
}

fn outline_side(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    Readable { path, language, text }: &Readable,
) -> Result<(Document, Side)> {
    let Reading { outline, tokens } = read_with_tokens(snapshot, backends, repo, path, language, text)?;
    let document = Document::new(repo, path, language, text.clone(), outline);
    let key_prefix = key::in_root(&repo.root.slug, &document.file.scope, "");
    let side =
        Side::new(path.clone(), text.clone(), document.file.outline.clone(), tokens, language.definition, key_prefix);
    Ok((document, side))
}
