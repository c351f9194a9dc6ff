//! The files in which a word stands.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::doubts::{has_time_to_search, note_misread};
use super::parallel::in_parallel;
use super::text_search::read_for_search;
use super::{Backends, Repo, Snapshot};
use crate::index::{ListedFile, WordFilter, WordHash};
use crate::model::{ErrorCode, Text, occurrences};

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
    let is_ruled_out =
        |file: &ListedFile| file.words.get().zip(hash).is_some_and(|(words, hash)| !words.may_hold(hash));
    let files = repo.index.files(|file| !is_ruled_out(file) && wanted(file));
    // A command that looks for one word is quicker without.
    let makes_filters = repo.word_searches.fetch_add(1, Ordering::Relaxed) > 1 || backends.broker.options.is_resident;
    let has_word = |text: &Text| occurrences(text.as_str(), word).next().is_some();
    let search = |file: Arc<ListedFile>| {
        if !has_time_to_search(backends)
            || (makes_filters && {
                summarise(repo, &file);
                is_ruled_out(&file)
            })
        {
            return None;
        }
        let text = read_for_search(snapshot, backends, repo, &file.path, has_word)?;
        (has_word(&text) || (text.is_guessed() && !word.is_ascii())).then_some((file, text))
    };
    let (found, misread): (Vec<_>, Vec<_>) =
        in_parallel(files, search).into_iter().flatten().partition(|(_, text)| has_word(text));
    note_misread(&backends.ledger, misread.iter().map(|(file, _)| &*file.path));
    found
}

/// It reads past the snapshot, whose text may be older than this entry of the file.
fn summarise(repo: &Repo, file: &ListedFile) {
    if file.words.get().is_some() {
        return;
    }
    let words = match repo.root.read(&file.path) {
        Ok(text) => WordFilter::of(text.as_str()),
        Err(error) if error.code == ErrorCode::UnsupportedLanguage => WordFilter::default(),
        Err(_) => return,
    };
    file.words.get_or_init(|| words);
}
