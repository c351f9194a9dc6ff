//! What the broker knows of an editor: its folders, its open texts, and what it can do.

mod calls;
pub mod navigation;
pub mod positions;
pub mod questions;
mod renaming;
pub mod symbols;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp::lsp_types::{self as lsp, Url};

use crate::broker::{Backends, Broker, Document, Snapshot, Unsaved, read_document};
use crate::frontends::socket::wire::{Notice, OpenText};
use crate::limits::MAX_FILE_BYTES;
use crate::model::{Error, ErrorCode, Form, Result, Span, Text};
use crate::workspace::uri;
use positions::{Positions, capability, encoding};

struct Buffer {
    text: Arc<Text>,
    uri: String,
    is_unsaved: bool,
}

pub struct Editor {
    pub broker: Arc<Broker>,
    capabilities: OnceLock<Value>,
    buffers: Mutex<HashMap<PathBuf, Buffer>>,
}

impl Editor {
    pub fn new(broker: Arc<Broker>) -> Self {
        Self { broker, capabilities: OnceLock::new(), buffers: Mutex::default() }
    }

    pub fn hear(&self, notice: Notice) -> Result<()> {
        match notice {
            Notice::Capabilities(capabilities) => drop(self.capabilities.set(capabilities)),
            Notice::Folder { path, is_open: true } => return self.add_folder(Path::new(&path)),
            Notice::Folder { path, is_open: false } => self.broker.remove_root(Path::new(&path)),
            Notice::Worktree { slug, folder } => self.broker.recall_named(slug, folder.into()),
            Notice::Document { path, text: None } => {
                self.broker.set_buffer(Path::new(&path), None);
                self.buffers.lock().remove(Path::new(&path));
            }
            Notice::Document { path, text: Some(OpenText { uri, content, has_mark, is_unsaved, typed_at }) } => {
                let text = Arc::new(Text::with_form(content, Form { has_mark, ..Form::PLAIN }));
                self.broker.set_buffer(Path::new(&path), is_unsaved.then(|| Unsaved { text: text.clone(), typed_at }));
                self.buffers.lock().insert(path.into(), Buffer { text, uri, is_unsaved });
            }
        }
        Ok(())
    }

    /// A folder whose slug is taken gets a number after it.
    fn add_folder(&self, folder: &Path) -> Result<()> {
        let repos = self.broker.repos();
        if repos.iter().any(|repo| repo.root.path == folder) {
            return Ok(());
        }
        self.broker.add_root(folder, None).or_else(|_| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            let free = (2..)
                .map(|number| format!("{name}-{number}"))
                .find(|slug| !repos.iter().any(|repo| repo.root.slug.eq_ignore_ascii_case(slug)));
            self.broker.add_root(folder, free.as_deref())
        })
    }

    pub fn capability(&self, path: &str) -> &Value {
        capability(self.capabilities.get(), path)
    }

    fn positions_in<'a>(&self, text: &'a Text, has_mark: bool) -> Positions<'a> {
        Positions::new(text, encoding(self.capabilities.get()).0, has_mark)
    }

    pub fn positions<'a>(&self, document: &'a Document) -> Positions<'a> {
        let has_mark =
            self.buffers.lock().get(&document.absolute_path()).is_some_and(|buffer| buffer.text.form().has_mark);
        self.positions_in(&document.text, has_mark)
    }

    pub fn location(&self, path: &Path, text: &Text, span: Span) -> Option<lsp::Location> {
        let open = self.buffers.lock().get(path).map(|buffer| (buffer.uri.clone(), buffer.text.form().has_mark));
        let (uri, has_mark) = open.unwrap_or_else(|| (uri::from_path(path), false));
        Some(lsp::Location { uri: Url::parse(&uri).ok()?, range: self.positions_in(text, has_mark).range(span) })
    }

    pub fn document(&self, snapshot: &Snapshot<'_>, backends: &Backends<'_>, uri: &Url) -> Result<Document> {
        let path = uri::to_path(uri.as_str())
            .ok_or_else(|| Error::new(ErrorCode::PathOutsideRoot, format!("{uri} is not a file")))?;
        let own = self.buffers.lock().get(&path).filter(|own| own.is_unsaved).map(|own| own.text.clone());
        let (repo, path) = self.broker.locate(None, &path.to_string_lossy())?;
        // What stands over the file may be another editor's.
        if repo.root.has_buffer(&path) && own.as_ref().is_none_or(|own| own.len() <= MAX_FILE_BYTES) {
            let text = own.map_or_else(|| repo.root.read_saved(&path).map(Arc::new), Ok)?;
            snapshot.pin(&repo, path.clone(), text);
        }
        read_document(snapshot, backends, &repo, &path)
    }

    /// Fails unless the editor has this very text of the file, or does not have the file open.
    fn check_has(&self, document: &Document) -> Result<()> {
        let (path, buffers) = (&document.file.path, self.buffers.lock());
        let why = match buffers.get(&document.absolute_path()) {
            Some(own) if own.text.lines().eq(document.text.lines()) => return Ok(()),
            None if !document.repo.root.has_buffer(path) => return Ok(()),
            Some(own) if !own.is_unsaved && !document.repo.root.has_buffer(path) => {
                "has changed on disk since the editor loaded it: reload it"
            }
            _ => "has unsaved changes in another editor",
        };
        Err(Error::new(ErrorCode::EditConflict, format!("{path} {why}")))
    }

    /// Refuses a position on a line that the editor has not reloaded since it changed on disk.
    pub fn offset_in(&self, document: &Document, position: lsp::Position) -> Result<usize> {
        let line = |text: &Text| {
            let mut line = text.slice(text.line_span(position.line as usize)).to_owned();
            line.retain(|character| character.is_ascii());
            line
        };
        let is_outdated = |buffer: &Buffer| !buffer.is_unsaved && line(&document.text) != line(&buffer.text);
        if self.buffers.lock().get(&document.absolute_path()).is_some_and(is_outdated) {
            let message = format!("{} has changed on disk since the editor loaded it: reload it", document.file.path);
            return Err(Error::invalid("position", message));
        }
        Ok(self.positions(document).offset(position))
    }
}
