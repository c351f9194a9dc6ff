//! Definitions in the standard library and in dependencies. Only what a server named is ever read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use serde::{Deserialize, Serialize};

use super::super::{Document, Part, Repo, Symbol};
use super::Definition;
use crate::broker::Backends;
use crate::broker::backends::{Need, unavailable};
use crate::broker::outlining::translated;
use crate::config::{cache_folder, write_cache_file};
use crate::lang::Language;
use crate::model::key::Key;
use crate::model::{Draft, Drafts, Error, ErrorCode, Kind, Outline, Result, Span, guarded, word_at};
use crate::syntax::{self, Code};
use crate::workspace::read_external;

const MAX_OUTLINES_KEPT: usize = 64;

/// A server's word that a key is defined in a file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Permit {
    key: String,
    path: PathBuf,
    language: String,
    name: String,
    name_offset: usize,
}

#[derive(Default)]
pub struct Externals {
    /// Also on disk, for other processes.
    permits: DashMap<String, Permit>,
    outlines: DashMap<PathBuf, Arc<Outline>>,
}

fn permit_file(key: &str) -> Option<PathBuf> {
    Some(cache_folder()?.join("external").join(format!("{:016x}", xxhash_rust::xxh3::xxh3_64(key.as_bytes()))))
}

impl Externals {
    pub(super) fn remember(&self, target: &Definition) {
        let (path, language) = (target.document.absolute_path(), target.document.file.language.name.clone());
        let permit = Permit {
            key: target.key.clone(),
            path,
            language,
            name: target.name.clone(),
            name_offset: target.name_span.start(),
        };
        if self.permits.insert(permit.key.clone(), permit.clone()).as_ref() == Some(&permit) {
            return;
        }
        let write = |file: &Path| write_cache_file(file, &[&serde_json::to_vec(&permit)?]);
        if let Some(Err(error)) = permit_file(&permit.key).as_deref().map(write) {
            tracing::info!("only this process can read {}: {error}", permit.key);
        }
    }

    fn permit(&self, key: &str) -> Option<Permit> {
        let stored = || serde_json::from_slice(&std::fs::read(permit_file(key)?).ok()?).ok();
        self.permits.get(key).map(|permit| permit.clone()).or_else(stored).filter(|permit: &Permit| permit.key == key)
    }
}

/// For what no outline shows, such as a `#define`: its line, as a declaration.
pub(super) fn line_as_declaration(document: &Document, word: Span) -> Part {
    let line = document.text.line_span(document.text.line_of(word.start()));
    let name = Some(document.text.slice(word)).filter(|name| !name.is_empty()).unwrap_or("?");
    only_declaration(document, Draft::new(name, Kind::Variable, word, line.cover(word)), &document.outline().origin)
}

/// The document, seen as declaring nothing else.
fn only_declaration(document: &Document, draft: Draft, origin: &str) -> Part {
    let code = Code::lexed(document.text.as_str(), &document.file.language.definition.spelling);
    let outline = code.outline(Drafts { declarations: vec![draft], ..Drafts::default() }, &document.text, origin);
    Part { document: document.with_outline(outline), index: 0 }
}

/// `sample` is a file of the project that uses it, and `language` that project's.
pub(super) fn external_document(
    backends: &Backends<'_>,
    repo: &Arc<Repo>,
    language: &Arc<Language>,
    sample: &str,
    path: &Path,
) -> Result<Document> {
    let (name, text) =
        (path.to_string_lossy(), Arc::new(read_external(path, language.definition.files.stated_encoding)?));
    let language =
        repo.catalog.language_of(&name, || None).filter(|own| own.shares_symbols_with(language)).unwrap_or(language);
    let outlines = &backends.broker.shared.externals.outlines;
    let known = outlines.get(path).map(|outline| outline.clone()).filter(|outline| outline.text_hash == text.hash());
    let outline = match (known, language.definition.grammar.map(|choose| choose(&name, text.as_str()))) {
        (Some(outline), _) => outline,
        (None, Some(grammar)) => Arc::new(guarded(&name, || syntax::outline(&text, grammar))?),
        (None, None) => {
            let outlined = backends.ask(repo.project(language, sample), Need::Answer, |session| {
                let shown = session.show(path, language.id_for(&name), &text);
                translated(session, shown, &text, language)
            });
            Arc::new(outlined.map_err(|failure| unavailable(&failure))?)
        }
    };
    if outlines.len() >= MAX_OUTLINES_KEPT {
        outlines.clear();
    }
    outlines.insert(path.to_owned(), outline.clone());
    backends.ledger.credit(&outline);
    Ok(Document { is_external: true, ..Document::new(repo, &name.as_ref().into(), language, text, outline) })
}

pub fn external_symbol(backends: &Backends<'_>, key: &str) -> Result<Symbol> {
    match Key::parse(key)? {
        Key::External => {}
        _ => {
            return Err(Error::new(ErrorCode::UnsupportedSymbol, "this key is not an external one")
                .suggest("Read it with get_source."));
        }
    }
    let unknown = |why: &str| {
        Error::new(ErrorCode::SymbolNotFound, why)
            .suggest("Call find_definition on a use of it, and pass the key that it gives.")
    };
    let permit = backends
        .broker
        .shared
        .externals
        .permit(key)
        .ok_or_else(|| unknown("no server has named this as a definition"))?;
    let repos = backends.broker.repos_named(None)?;
    let served = repos.iter().find_map(|repo| Some((repo, repo.catalog.languages.get(&permit.language)?)));
    let (repo, language) = served.ok_or_else(|| unknown("its language is no longer configured"))?;
    // The path had no link in it when the server named it.
    if dunce::canonicalize(&permit.path).is_ok_and(|real| real != permit.path) {
        return Err(unknown("its file has been replaced by a link"));
    }
    let document = external_document(backends, repo, language, "", &permit.path)?;
    let mut parts = document.parts_of(key, "");
    if document.key_with("") == key {
        let whole = Draft::new(&permit.name, Kind::Module, Span::at(0), Span::new(0, document.text.len()));
        parts.push(only_declaration(&document, whole, Outline::SYNTAX));
    }
    let word =
        word_at(document.text.as_str(), permit.name_offset).filter(|word| document.text.slice(*word) == permit.name);
    parts.extend(word.filter(|_| parts.is_empty()).map(|word| line_as_declaration(&document, word)));
    if parts.is_empty() {
        Err(unknown("its file no longer declares it"))
    } else {
        Ok(Symbol { key: key.to_owned(), parts })
    }
}
