//! What the editor has told us: its folders, its unsaved texts, and how it counts columns.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp::lsp_types::{self as lsp, TextDocumentContentChangeEvent, Url};

use crate::broker::{Backends, Broker, Document, Snapshot, locate_document};
use crate::model::{Encoding, Error, ErrorCode, Form, Position, Result, Span, Text};
use crate::workspace::{Root, uri};

struct Buffer {
    text: Arc<Text>,
    /// As the editor spells it, which may be through a link.
    uri: Url,
    /// Its text when the disk last had that too.
    saved: Option<Arc<Text>>,
}

impl Buffer {
    fn has_unsaved_edits(&self) -> bool {
        self.saved.as_ref().is_none_or(|saved| !is_same(saved, &self.text))
    }
}

/// Editors choose their own line ends, and may add one at the end.
fn lines_of(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end_matches(['\r', '\n']).lines().flat_map(|line| line.split('\r'))
}

fn is_same(one: &Text, other: &Text) -> bool {
    lines_of(one.as_str()).eq(lines_of(other.as_str()))
}

fn is_on_disk(root: &Root, path: &str, in_editor: &Text) -> bool {
    let Ok(on_disk) = root.read_saved(path) else { return false };
    if on_disk.charset() == encoding_rs::UTF_8 && !on_disk.is_guessed() {
        return is_same(&on_disk, in_editor);
    }
    // The editor has made its own choice of encoding, so only what is ASCII can be compared.
    let ascii = |bytes: &[u8]| {
        Text::new(bytes.iter().filter(|byte| byte.is_ascii()).map(|&byte| char::from(byte)).collect::<String>())
    };
    let readings = [ascii(on_disk.as_str().as_bytes()), ascii(&on_disk.to_bytes())];
    readings.iter().any(|reading| is_same(reading, &ascii(in_editor.as_str().as_bytes())))
}

pub struct Editor {
    pub broker: Arc<Broker>,
    pub capabilities: OnceLock<Value>,
    buffers: Mutex<HashMap<PathBuf, Buffer>>,
}

/// Converts between one text's offsets and the editor's positions.
#[derive(Clone, Copy)]
pub struct Positions<'a> {
    text: &'a Text,
    encoding: Encoding,
    first_line_shift: u32,
}

impl Positions<'_> {
    fn shift(self, line: u32) -> u32 {
        if line == 0 { self.first_line_shift } else { 0 }
    }

    pub fn offset(self, lsp::Position { line, character }: lsp::Position) -> usize {
        self.text.offset(Position { line, character: character.saturating_sub(self.shift(line)) }, self.encoding)
    }

    pub fn range(self, span: Span) -> lsp::Range {
        let [start, end] = [span.start(), span.end()].map(|offset| {
            let Position { line, character } = self.text.position(offset, self.encoding);
            lsp::Position { line, character: character + self.shift(line) }
        });
        lsp::Range { start, end }
    }
}

impl Editor {
    pub fn new(broker: Arc<Broker>) -> Self {
        Self { broker, capabilities: OnceLock::new(), buffers: Mutex::default() }
    }

    /// The capability at a path such as `window/workDoneProgress`, or null.
    pub fn capability(&self, path: &str) -> &Value {
        path.split('/').fold(self.capabilities.get().unwrap_or(&Value::Null), |within, name| &within[name])
    }

    /// The first that the editor offers, since it lists them in order of preference.
    pub fn encoding(&self) -> (Encoding, lsp::PositionEncodingKind) {
        let offered = self.capability("general/positionEncodings").as_array().into_iter().flatten();
        let chosen = offered
            .filter_map(Value::as_str)
            .find_map(|name| Some((Encoding::from_lsp(name)?, name.to_owned().into())));
        chosen.unwrap_or((Encoding::Utf16, lsp::PositionEncodingKind::UTF16))
    }

    /// A mark that the editor sent counts in its columns, and not in ours.
    fn positions_in<'a>(&self, text: &'a Text, has_mark: bool) -> Positions<'a> {
        let encoding = self.encoding().0;
        Positions { text, encoding, first_line_shift: if has_mark { encoding.mark_width() } else { 0 } }
    }

    pub fn positions<'a>(&self, document: &'a Document) -> Positions<'a> {
        let has_mark =
            self.buffers.lock().get(&document.absolute_path()).is_some_and(|buffer| buffer.text.form().has_mark);
        self.positions_in(&document.text, has_mark)
    }

    pub fn location(&self, path: &Path, text: &Text, span: Span) -> Option<lsp::Location> {
        let open = self.buffers.lock().get(path).map(|buffer| (buffer.uri.clone(), buffer.text.form().has_mark));
        let (uri, has_mark) = open.or_else(|| Some((Url::parse(&uri::from_path(path)).ok()?, false)))?;
        Some(lsp::Location { uri, range: self.positions_in(text, has_mark).range(span) })
    }

    pub fn document(&self, snapshot: &Snapshot<'_>, backends: &Backends<'_>, uri: &Url) -> Result<Document> {
        let path = uri::to_path(uri.as_str())
            .ok_or_else(|| Error::new(ErrorCode::PathOutsideRoot, format!("{uri} is not a file")))?;
        locate_document(snapshot, backends, None, &path.to_string_lossy())
    }

    /// Refuses a position on a line that the editor has not reloaded since it changed on disk.
    pub fn offset_in(&self, document: &Document, position: lsp::Position) -> Result<usize> {
        let line = |text: &Text| {
            let mut line = text.slice(text.line_span(position.line as usize)).to_owned();
            line.retain(|character| character.is_ascii());
            line
        };
        let is_outdated = |buffer: &Buffer| !buffer.has_unsaved_edits() && line(&document.text) != line(&buffer.text);
        if self.buffers.lock().get(&document.absolute_path()).is_some_and(is_outdated) {
            let message = format!("{} has changed on disk since the editor loaded it: reload it", document.file.path);
            return Err(Error::invalid("position", message));
        }
        Ok(self.positions(document).offset(position))
    }

    pub fn open_paths(&self) -> Vec<PathBuf> {
        self.buffers.lock().keys().cloned().collect()
    }

    /// A folder whose slug is taken gets a number after it.
    pub fn add_folder(&self, folder: &Path) -> Result<()> {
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
        })?;
        self.buffers.lock().iter_mut().for_each(|(path, buffer)| self.publish(path, Some(buffer)));
        Ok(())
    }

    /// A buffer stands over the disk only while it has unsaved edits. Otherwise it would hide what others write.
    fn publish(&self, path: &Path, mut buffer: Option<&mut Buffer>) {
        for repo in self.broker.repos() {
            let Some(path) = repo.root.relative(path) else { continue };
            if let Some(buffer) = buffer.as_mut().filter(|buffer| buffer.has_unsaved_edits())
                && is_on_disk(&repo.root, &path, &buffer.text)
            {
                buffer.saved = Some(buffer.text.clone());
            }
            let unsaved = buffer.as_ref().filter(|buffer| buffer.has_unsaved_edits());
            repo.root.set_buffer(path, unsaved.map(|buffer| buffer.text.clone()));
        }
    }

    /// Opens the document, or edits it. A change with no range is the whole text.
    pub fn edit(&self, uri: Url, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(path) = uri::to_path(uri.as_str()) else { return };
        let mut buffers = self.buffers.lock();
        for change in changes {
            let (content, has_mark) = match (change.range, buffers.get(&path)) {
                (None, _) => (change.text, false),
                (Some(range), Some(buffer)) => {
                    let positions = self.positions_in(&buffer.text, buffer.text.form().has_mark);
                    let (span, old) =
                        (Span::new(positions.offset(range.start), positions.offset(range.end)), buffer.text.as_str());
                    let takes_mark = range.start == lsp::Position::default() && range.end != range.start;
                    (
                        [&old[..span.start()], &change.text, &old[span.end()..]].concat(),
                        buffer.text.form().has_mark && !takes_mark,
                    )
                }
                (Some(_), None) => {
                    return tracing::warn!("{uri} was edited without being opened, so the edit is ignored");
                }
            };
            let text = Arc::new(Text::with_form(content, Form { has_mark, ..Form::PLAIN }));
            let saved = buffers.remove(&path).and_then(|earlier| earlier.saved);
            buffers.insert(path.clone(), Buffer { text, uri: uri.clone(), saved });
        }
        self.publish(&path, buffers.get_mut(&path));
    }

    pub fn save(&self, uri: &Url) {
        for (path, buffer) in self.buffers.lock().iter_mut().filter(|(_, buffer)| buffer.uri == *uri) {
            buffer.saved = Some(buffer.text.clone());
            self.publish(path, Some(buffer));
        }
    }

    pub fn close(&self, uri: &Url) {
        let mut buffers = self.buffers.lock();
        buffers.extract_if(|_, buffer| buffer.uri == *uri).for_each(|(path, _)| self.publish(&path, None));
    }
}
