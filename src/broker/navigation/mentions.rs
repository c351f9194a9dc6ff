//! Where a symbol's name stands in what is not code.

use std::collections::BTreeSet;

use super::Reference;
use crate::broker::parallel::in_parallel;
use crate::broker::word_search::files_spelling;
use crate::broker::{Backend, Backends, Part, Snapshot, TextPlace};
use crate::model::{Span, TokenKind, occurrences, tokens_within};
use crate::syntax::Code;

const MAX_PLACES: usize = 10;

#[derive(Default)]
pub struct Mentions {
    pub total: usize,
    /// The first few lines, of as many files as may be.
    pub places: Vec<TextPlace>,
}

/// In strings, comments and files of no language. What is among the `uses`, as a quoted annotation is, is no mention.
pub fn mentions_of(snapshot: &Snapshot<'_>, backends: &Backends<'_>, part: &Part, uses: &[Reference]) -> Mentions {
    let home = &part.document;
    let name = home.file.language.definition.members.unescaped(part.declaration().short_name());
    let used: BTreeSet<_> = uses.iter().map(|reference| reference.place.identity()).collect();
    // A file that cannot be read for them takes nothing away from the uses.
    let aside = backends.aside(Backend::Syntax);
    let mut by_file = Vec::new();
    for repo in backends.broker.repos_with(&home.repo) {
        let files = files_spelling(snapshot, &aside, &repo, name, |file| {
            !part.declaration().is_local() || file.path == home.file.path
        });
        by_file.extend(in_parallel(files, |(file, text)| {
            let mut words: Vec<Span> = occurrences(text.as_str(), name).collect();
            words.retain(|word| !used.contains(&(repo.root.slug.clone(), file.path.clone(), word.start())));
            if let Some((language, last)) = file.language.as_ref().zip(words.last()) {
                let tokens = Code::lexed(text.as_str(), &language.definition.spelling).tokens(Span::new(0, last.end()));
                words.retain(|&word| {
                    tokens_within(&tokens, word)
                        .iter()
                        .any(|token| matches!(token.kind, TokenKind::Literal | TokenKind::Comment))
                });
            }
            (repo.clone(), file.path.clone(), text, words)
        }));
    }
    let ranked = by_file.iter().flat_map(|(repo, path, text, words)| {
        let place = move |span: Span| TextPlace {
            repo: repo.clone(),
            path: path.clone(),
            text: text.clone(),
            span,
            document: None,
        };
        let lines = words.chunk_by(|a, b| !text.slice(a.cover(*b)).contains(['\n', '\r']));
        lines.take(MAX_PLACES).enumerate().map(move |(rank, in_line)| (rank, place(in_line[0])))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut places: Vec<TextPlace> = ranked.into_iter().take(MAX_PLACES).map(|(_, place)| place).collect();
    places.sort_by_key(TextPlace::identity);
    if !aside.ledger.coverage().complete && backends.ledger.coverage().complete {
        backends.ledger.note("Some files could not be searched for mentions; search_text names them.".to_owned());
    }
    Mentions { total: by_file.iter().map(|(.., words)| words.len()).sum(), places }
}
