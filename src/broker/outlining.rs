//! From a path to its document: by the grammar, or by a server where there is none.

use std::sync::Arc;

use super::backends::{Need, unavailable};
use super::doubts::too_slow_to_parse;
use super::{Backend, Backends, Document, Repo, Snapshot};
use crate::edits::Reading;
use crate::lang::Language;
use crate::model::{Error, ErrorCode, Obstacle, Outline, Result, Text, guarded};
use crate::servers::{Failure, Session, Shown, translate};
use crate::syntax::{self, Code};
use crate::workspace::RelativePath;

pub(super) fn translated(
    session: &Session<'_>,
    shown: Shown,
    text: &Text,
    language: &Language,
) -> Result<Outline, Failure> {
    let symbols = session.symbols(&[shown])?.concat();
    translate::outline(&symbols, text, &language.definition, session.server_name())
}

/// The file as the snapshot has it. This never waits for the index.
pub fn read_document(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    path: &RelativePath,
) -> Result<Document> {
    let text = snapshot.read(repo, path);
    let language = repo.catalog.language_of(path, || Some(text.as_ref().ok()?.lines().next()?.to_owned()));
    match (language, text) {
        (Some(language), Ok(text)) => document_of(snapshot, backends, repo, path, language, text),
        (Some(_), Err(error)) => Err(error),
        (None, Err(error)) if error.code != ErrorCode::FileTooLarge => Err(error),
        (None, _) if !snapshot.is_workspace() => Err(snapshot.no_source_file(path)),
        (None, _) => {
            let error =
                Error::new(ErrorCode::UnsupportedLanguage, format!("{path} is in no language that servers.toml names"));
            Err(Error { suggestions: repo.unread_configuration().into_iter().collect(), ..error })
        }
    }
}

/// The same, by its path as a user writes it.
pub fn locate_document(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: Option<&str>,
    written: &str,
) -> Result<Document> {
    let (repo, path) = backends.broker.locate(repo, written)?;
    read_document(snapshot, backends, &repo, &path)
}

/// The same document, with every syntax error known.
pub fn scrutinised(snapshot: &Snapshot<'_>, backends: &Backends<'_>, document: Document) -> Result<Document> {
    let Document { repo, file, text, .. } = &document;
    if !file.outline.is_skimmed {
        return Ok(document);
    }
    let outline = Arc::new(make_outline(snapshot, backends, repo, &file.path, &file.language, text)?);
    repo.index.remember(&file.path, &outline);
    Ok(Document::new(repo, &file.path, &file.language, text.clone(), outline))
}

/// For a text that the snapshot holds.
pub(super) fn document_of(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    path: &RelativePath,
    language: &Arc<Language>,
    text: Arc<Text>,
) -> Result<Document> {
    if let Some(file) = snapshot.overlay(repo).get(path).and_then(|laid| laid.outlined(repo)) {
        return Ok(Document { repo: repo.clone(), file: file.clone(), text, is_external: false });
    }
    let may_reuse = language.has_grammar || backends.choice != Backend::Syntax;
    let outline = match repo.index.outline_of(path, language, &text).filter(|_| may_reuse) {
        Some(outline) => {
            backends.ledger.count(|effort| &effort.cache_hits);
            outline
        }
        None => {
            let outline = Arc::new(make_outline(snapshot, backends, repo, path, language, &text)?);
            if snapshot.is_workspace() {
                repo.index.remember(path, &outline);
            }
            outline
        }
    };
    backends.ledger.credit(&outline);
    Ok(Document::new(repo, path, language, text, outline))
}

/// Outlines any text as the content of `path`.
pub(super) fn make_outline(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    path: &str,
    language: &Language,
    text: &Arc<Text>,
) -> Result<Outline> {
    backends.ledger.count(|effort| &effort.files_parsed);
    if let Some(grammar) = language.grammar_for(path, text) {
        return guarded(path, || syntax::outline(text, grammar));
    }
    outline_by_server(snapshot, backends, repo, path, language, text)
}

/// The same, with the text's tokens.
pub(super) fn read_with_tokens(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    path: &str,
    language: &Language,
    text: &Arc<Text>,
) -> Result<Reading> {
    let (outline, tokens) = match language.grammar_for(path, text) {
        Some(grammar) => {
            backends.ledger.count(|effort| &effort.files_parsed);
            guarded(path, || syntax::outline_and_tokens(text, grammar))?
        }
        None => (
            make_outline(snapshot, backends, repo, path, language, text)?,
            Code::lexed(text.as_str(), &language.definition.spelling).all_tokens(),
        ),
    };
    if outline.obstacle == Obstacle::Time {
        return Err(too_slow_to_parse(path));
    }
    backends.ledger.credit(&outline);
    Ok(Reading { outline: Arc::new(outline), tokens })
}

/// The document as its server has it, with what macros declare. Users hold keys from there.
pub(super) fn preprocessed(snapshot: &Snapshot<'_>, backends: &Backends<'_>, document: &Document) -> Option<Document> {
    let Document { repo, file, text, .. } = document;
    let has_macros = file.language.has_grammar && file.language.definition.files.headers.is_some();
    if !has_macros || backends.choice == Backend::Syntax {
        return None;
    }
    let outline = outline_by_server(snapshot, backends, repo, &file.path, &file.language, text).ok()?;
    Some(document.with_outline(outline))
}

fn outline_by_server(
    snapshot: &Snapshot<'_>,
    backends: &Backends<'_>,
    repo: &Repo,
    path: &str,
    language: &Language,
    text: &Arc<Text>,
) -> Result<Outline> {
    // It takes reading many headers, which is wasted where no server will answer.
    let may_answer = backends.choice != Backend::Syntax && backends.broker.pool.could_start(&repo.root, language);
    let macro_context = if may_answer { repo.index.macro_context(path, language, text) } else { 0 };
    if macro_context != 0 && backends.broker.shared.is_resident {
        snapshot.refresh(repo);
    }
    let outlined = backends.ask(repo.project(language, path), Need::Answer, |session| {
        let shown = session.show(&repo.root.absolute(path), language.id_for(path), text);
        translated(session, shown, text, language)
    });
    let mut outline = outlined.map_err(|failure| unavailable(&failure))?;
    outline.macro_context = macro_context;
    Ok(outline)
}

/// Under `lsp`, has the server look at the document too. Under `auto`, starts it for later.
pub fn involve_server(backends: &Backends<'_>, document: &Document) -> Result<()> {
    if backends.choice == Backend::Lsp {
        return compare_with_server(backends, document);
    }
    backends.warm_up(document.project());
    Ok(())
}

/// Matches a server's symbols onto the outline. It may see past a syntax error that the grammar could not.
pub fn compare_with_server(backends: &Backends<'_>, document: &Document) -> Result<()> {
    let (outline, language) = (document.outline(), &document.file.language);
    if !backends.may_use_extras() || !language.has_grammar {
        return Ok(());
    }
    let asked = backends.ask(document.project(), Need::GLANCE, |session| {
        let shown = document.show(session);
        Ok((session.server_name().to_owned(), session.symbols(&[shown])?.concat()))
    });
    let (server, symbols) = match asked {
        Ok(answer) => answer,
        Err(failure) => return backends.fall_back(&failure, false),
    };
    let lost = translate::unmatched(&symbols, outline, &language.definition)
        .filter(|symbol| outline.has_problem_in(symbol.span));
    let lost: Vec<String> = lost
        .take(10)
        .map(|symbol| format!("{} (line {})", symbol.name, document.text.line_of(symbol.span.start()) + 1))
        .collect();
    if !lost.is_empty() {
        backends.ledger.gap(format!("{server} also sees {} in {}.", lost.join(", "), document.file.path));
    }
    Ok(())
}
