//! Text across the workspace, with the declaration around each match.

use std::ops::Range;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::{SearcherBuilder, Sink, SinkMatch};
use regex::Regex;

use super::coverage::Weight;
use super::doubts::{has_time_to_search, note_misread, note_skipped};
use super::outlining::document_of;
use super::parallel::in_parallel;
use super::{Backends, Document, Repo, Scope, Snapshot};
use crate::limits::MAX_COMPILED_PATTERN_BYTES;
use crate::model::{Error, ErrorCode, Excerpt, Outline, Result, Span, Text, guarded};
use crate::workspace::{Hidden, RelativePath};

/// A server can take a second for each file. After the first, which pays for its start, it gets this long in all.
const LABELLING_TIME: Duration = Duration::from_secs(10);

pub struct TextPattern {
    matcher: RegexMatcher,
    /// Whether it asks for characters that are not ASCII, which depend on a file's encoding.
    is_beyond_ascii: bool,
}

/// A place in a file, which need not be source.
#[derive(Clone)]
pub struct TextPlace {
    pub repo: Arc<Repo>,
    pub path: RelativePath,
    pub text: Arc<Text>,
    pub span: Span,
    /// Where the file has an outline.
    pub document: Option<Document>,
}

impl TextPlace {
    pub(super) fn in_document(document: &Document, span: Span) -> Self {
        let Document { repo, file, text, .. } = document;
        Self { repo: repo.clone(), path: file.path.clone(), text: text.clone(), span, document: Some(document.clone()) }
    }

    pub fn is_external(&self) -> bool {
        self.document.as_ref().is_some_and(|document| document.is_external)
    }

    /// Its path is absolute unless it is in `home`.
    pub fn excerpt(&self, home: &Repo) -> Excerpt {
        Excerpt::new(&self.repo.path_from(home, &self.path), &self.text, self.span)
    }

    /// Orders places by root, path and position.
    pub(super) fn identity(&self) -> (String, RelativePath, usize) {
        (self.repo.root.slug.clone(), self.path.clone(), self.span.start())
    }

    /// The key and the qualified name of the declaration around it.
    pub fn enclosing(&self) -> Option<(String, String)> {
        let document = self.document.as_ref()?;
        let declaration = document.outline().named_around(self.span.start())?;
        Some((document.key_of(declaration), declaration.qualified_name()))
    }
}

struct Matches<'a>(&'a RegexMatcher, &'a mut dyn FnMut(Span));

impl Sink for Matches<'_> {
    type Error = std::io::Error;

    fn matched(&mut self, _: &grep_searcher::Searcher, line: &SinkMatch<'_>) -> std::io::Result<bool> {
        let (start, mut is_first) = (line.absolute_byte_offset() as usize, true);
        let bytes = line.bytes().strip_suffix(b"\n").unwrap_or(line.bytes());
        self.0.find_iter(bytes, |found| {
            // A pattern that matches nothing matches everywhere: once a line is enough.
            if std::mem::take(&mut is_first) || !found.is_empty() {
                (self.1)(Span::new(start + found.start(), start + found.end()));
            }
            true
        })?;
        Ok(true)
    }
}

impl TextPattern {
    pub fn new(pattern: &str, is_regex: bool) -> Result<Self> {
        let mut builder = RegexMatcherBuilder::new();
        builder.fixed_strings(!is_regex).multi_line(true).crlf(true).size_limit(MAX_COMPILED_PATTERN_BYTES);
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[pPuU]|\\x[{89a-fA-F]").expect("it is valid"));
        let escapes = is_regex && ESCAPE.is_match(pattern);
        let is_beyond_ascii = escapes || !pattern.is_ascii();
        builder.build(pattern).map(|matcher| Self { matcher, is_beyond_ascii }).map_err(|error| {
            let error = Error::invalid("pattern", format!("the pattern cannot be used: {error}"));
            error.suggest(
                "A match lies within one line. With regex true, the syntax is that of the regex crate, as in ripgrep.",
            )
        })
    }

    fn find(&self, text: &Text, mut take: impl FnMut(Span)) {
        let mut searcher = SearcherBuilder::new();
        searcher.line_number(false).bom_sniffing(false).line_terminator(grep_matcher::LineTerminator::crlf());
        let searched = searcher.build().search_slice(
            &self.matcher,
            text.for_parsing().as_bytes(),
            Matches(&self.matcher, &mut take),
        );
        searched.expect("the searcher and the matcher agree on line ends, and memory does not fail to be read");
    }
}

/// The matches whose numbers are in `page`, and how many there are in all. Only the page's texts are kept.
pub fn search_text(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    scopes: &[Scope],
    pattern: &TextPattern,
    page: Range<usize>,
) -> Result<(Vec<TextPlace>, usize)> {
    let (mut places, mut total, mut labelling_until) = (Vec::new(), 0, None);
    backends.ledger.answered_by(Outline::SYNTAX);
    for scope @ Scope { repo, filter } in scopes {
        let mut paths = snapshot.paths(repo, |path| filter.path.admits(path))?;
        if !filter.languages.is_empty() {
            paths.retain(|path| repo.index.language_of(path).is_some_and(|language| filter.admits_language(language)));
        }
        let count = |path: &RelativePath| {
            let (text, mut count) = (
                has_time_to_search(backends)
                    .then(|| read_for_search(snapshot, backends, repo, path, |_| false))
                    .flatten(),
                0,
            );
            let searched = guarded(path, || text.iter().for_each(|text| pattern.find(text, |_| count += 1)));
            backends.ledger.or_skipped(path, searched);
            (count, count == 0 && pattern.is_beyond_ascii && text.is_some_and(|text| text.is_guessed()))
        };
        let (counts, misread): (Vec<usize>, Vec<bool>) = in_parallel(&paths, count).into_iter().unzip();
        note_misread(
            &backends.ledger,
            paths.iter().zip(misread).filter(|(_, is_misread)| *is_misread).map(|(path, _)| &**path),
        );
        backends.caller.check_cancelled()?;
        for (path, count) in paths.iter().zip(counts) {
            if total < page.end && total + count > page.start && count > 0 {
                places.extend(places_in(
                    snapshot,
                    backends,
                    repo,
                    path,
                    pattern,
                    page.start.saturating_sub(total)..page.end - total,
                    &mut labelling_until,
                ));
            }
            total += count;
        }
        note_skipped(&backends.ledger, scope, if filter.languages.is_empty() { Hidden::Text } else { Hidden::Code });
    }
    Ok((places, total))
}

/// `None` for a file with no text to search.
pub(super) fn read_for_search(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    path: &str,
    is_kept: impl Fn(&Text) -> bool,
) -> Option<Arc<Text>> {
    if backends.caller.is_cancelled() {
        return None;
    }
    let hides_text = |error: &Error| match error.code {
        ErrorCode::FileTooLarge => repo.root.read_opening(path).is_none_or(|opening| !opening.contains('\0')),
        code => code == ErrorCode::FileUnreadable,
    };
    let text = snapshot.read_and_keep_if(repo, path, is_kept);
    if let Some(error) = text.as_ref().err().filter(|error| hides_text(error)) {
        backends.ledger.skipped(Weight::Gap, path, &error.message);
    }
    text.ok()
}

fn places_in(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    path: &RelativePath,
    pattern: &TextPattern,
    wanted: Range<usize>,
    labelling_until: &mut Option<Instant>,
) -> Vec<TextPlace> {
    let Some(text) = read_for_search(snapshot, backends, repo, path, |_| true) else { return Vec::new() };
    let served = repo.index.language_of(path).filter(|language| !language.has_grammar);
    let is_late = labelling_until.is_some_and(|until| until < Instant::now());
    let document = if served.is_some_and(|language| is_late && repo.index.outline_of(path, language, &text).is_none()) {
        backends.ledger.note(
            "Later matches have no symbol, since their server takes too long to outline so many files.".to_owned(),
        );
        None
    } else {
        enclosing_document(snapshot, backends, repo, path, &text)
    };
    if served.is_some() && document.is_some() {
        labelling_until.get_or_insert(Instant::now() + LABELLING_TIME);
    }
    let (mut places, mut number) = (Vec::new(), 0);
    pattern.find(&text, |span| {
        if wanted.contains(&number) {
            let span = Span::new(
                text.as_str().floor_char_boundary(span.start()),
                text.as_str().ceil_char_boundary(span.end()),
            );
            places.push(TextPlace {
                repo: repo.clone(),
                path: path.clone(),
                text: text.clone(),
                span,
                document: document.clone(),
            });
        }
        number += 1;
    });
    places
}

/// Without it, matches in the file still count, but have no symbol.
pub(super) fn enclosing_document(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    path: &RelativePath,
    text: &Arc<Text>,
) -> Option<Document> {
    let language = repo.index.language_of(path)?;
    let document = document_of(snapshot, backends, repo, path, language, text.clone());
    let admit = |error: Error| {
        backends.ledger.gap_because(&format!("Places in {} files have no symbol", language.name), &error.message)
    };
    document.map_err(admit).ok()
}
