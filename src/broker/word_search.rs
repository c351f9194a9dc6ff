//! The files in which a word stands.

use std::sync::Arc;

use super::doubts::{has_time_to_search, note_misread};
use super::parallel::in_parallel;
use super::text_search::read_for_search;
use super::{Backends, Repo, Snapshot};
use crate::index::{ListedFile, WordHash};
use crate::model::{Text, occurrences};

/// Those of the `wanted` files that have it as a whole word, by path.
pub(super) fn files_spelling(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    word: &str,
    wanted: impl Fn(&ListedFile) -> bool,
) -> Vec<(Arc<ListedFile>, Arc<Text>)> {
    snapshot.refresh(repo);
    let hash = WordHash::of(word);
    let files = repo.index.files(hash, |file| wanted(file) && snapshot.edited(repo, &file.path).is_none());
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
    for (file, text) in snapshot.edited_in(repo).filter(|(_, text)| has_word(text)) {
        let listed = ListedFile::new(file.path.clone(), Some(file.language.clone()), None);
        let at = found.partition_point(|(other, _)| other.path < listed.path);
        found.splice(at..at, wanted(&listed).then(|| (listed, text.clone())));
    }
    found
}
