//! The files in which a word stands.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::doubts::{has_time_to_search, note_misread};
use super::parallel::in_parallel;
use super::text_search::read_for_search;
use super::{Backends, Repo, Snapshot};
use crate::index::{ListedFile, WordHash};
use crate::lang::review::is_test_path;
use crate::model::{Text, occurrences, words_of};
use crate::workspace::RelativePath;

/// Those of the `wanted` files that have it as a whole word, by path.
pub(super) fn files_spelling(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    word: &str,
    wanted: impl Fn(&ListedFile) -> bool,
) -> Vec<(Arc<ListedFile>, Arc<Text>)> {
    snapshot.refresh(repo);
    let (hash, overlay) = (WordHash::of(word), snapshot.overlay(repo));
    let files = repo.index.files(hash, |file| wanted(file) && !overlay.covers(&file.path));
    let has_word = |text: &Text| occurrences(text.as_str(), word).next().is_some();
    let search = |file: Arc<ListedFile>| {
        if !has_time_to_search(backends) {
            return None;
        }
        repo.index.summarise(&file);
        if hash.is_some_and(|hash| file.lacks(hash)) {
            return None;
        }
        let text = read_for_search(snapshot, backends, repo, &file.path, has_word)?;
        (has_word(&text) || (text.is_guessed() && !word.is_ascii())).then_some((file, text))
    };
    let (mut found, misread): (Vec<_>, Vec<_>) =
        in_parallel(files, search).into_iter().flatten().partition(|(_, text)| has_word(text));
    note_misread(&backends.ledger, misread.iter().map(|(file, _)| &*file.path));
    for laid in overlay.candidates(hash).filter(|laid| laid.listed.language.is_some() && wanted(&laid.listed)) {
        let text = read_for_search(snapshot, backends, repo, &laid.listed.path, |_| false);
        let at = found.partition_point(|(other, _)| other.path < laid.listed.path);
        found.splice(at..at, text.filter(|text| has_word(text)).map(|text| (laid.listed.clone(), text)));
    }
    found
}

/// For a search that may leave out files, which to keep where a word stands in many.
pub(super) struct Neighbourhood {
    pub home: RelativePath,
    /// Words that a file which is concerned is likely to have too.
    pub clues: Vec<WordHash>,
    pub most_files: usize,
    pub has_left_out: bool,
}

impl Neighbourhood {
    pub fn too_far(
        &mut self,
        repo: &Repo,
        word: &str,
        wanted: impl Fn(&ListedFile) -> bool,
    ) -> FxHashSet<RelativePath> {
        let hash = WordHash::of(word);
        let mut files = repo.index.files(hash, wanted);
        if files.len() <= self.most_files {
            return FxHashSet::default();
        }
        in_parallel(Vec::from_iter(files.iter().filter(|file| !file.is_summarised())), |file| {
            repo.index.summarise(file)
        });
        files.retain(|file| hash.is_none_or(|hash| !file.lacks(hash)));
        let steps: Vec<&str> = words_of(&self.home).collect();
        files.sort_by_cached_key(|file| {
            let clues = self.clues.iter().filter(|&&clue| !file.lacks(clue)).count();
            let shared_steps = words_of(&file.path).filter(|step| steps.iter().any(|own| step.contains(own))).count();
            Reverse((file.path == self.home, clues, is_test_path(&file.path), shared_steps))
        });
        self.has_left_out |= files.len() > self.most_files;
        files.iter().skip(self.most_files).map(|file| file.path.clone()).collect()
    }
}
