//! The editor's open documents. They are kept in its own process, so that they outlive a broker.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::SystemTime;

use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp::lsp_types::{self as lsp, TextDocumentContentChangeEvent, Url};

use crate::config::Layer;
use crate::frontends::host::editor::positions::{Positions, encoding};
use crate::frontends::link::Link;
use crate::frontends::socket::wire::{Notice, OpenText};
use crate::lang::{Catalog, LanguageDef};
use crate::model::{Form, Span, Text};
use crate::workspace::{read_external, uri};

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

fn is_on_disk(path: &Path, in_editor: &Text) -> bool {
    static CATALOG: LazyLock<Catalog> =
        LazyLock::new(|| Catalog::merge(&[&Layer::built_in()]).expect("the built-in file is valid"));
    let language = CATALOG.language_of_text(&path.file_name().unwrap_or_default().to_string_lossy(), in_editor);
    let rule = language.map_or(LanguageDef::PLAIN.files, |language| language.definition.files).stated_encoding;
    let Ok(on_disk) = read_external(path, rule) else { return false };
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

pub struct Documents {
    pub link: Link,
    pub capabilities: OnceLock<Value>,
    buffers: Mutex<HashMap<PathBuf, Buffer>>,
}

impl Documents {
    pub fn new(link: Link) -> Self {
        Self { link, capabilities: OnceLock::new(), buffers: Mutex::default() }
    }

    pub fn open_paths(&self) -> Vec<PathBuf> {
        self.buffers.lock().keys().cloned().collect()
    }

    /// A buffer stands over the disk only while it has unsaved edits. Otherwise it would hide what others write.
    fn publish(&self, path: &Path, buffer: Option<&mut Buffer>) {
        let text = buffer.map(|buffer| {
            if buffer.has_unsaved_edits() && is_on_disk(path, &buffer.text) {
                buffer.saved = Some(buffer.text.clone());
            }
            OpenText {
                uri: buffer.uri.to_string(),
                content: buffer.text.as_str().to_owned(),
                has_mark: buffer.text.form().has_mark,
                is_unsaved: buffer.has_unsaved_edits(),
                typed_at: SystemTime::now(),
            }
        });
        self.link.tell(Notice::Document { path: path.into(), text });
    }

    /// Opens the document, or edits it. A change with no range is the whole text.
    pub fn edit(&self, uri: Url, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(path) = uri::to_path(uri.as_str()) else { return };
        let mut buffers = self.buffers.lock();
        for change in changes {
            let (content, has_mark) = match (change.range, buffers.get(&path)) {
                (None, _) => (change.text, false),
                (Some(range), Some(buffer)) => {
                    let positions =
                        Positions::new(&buffer.text, encoding(self.capabilities.get()).0, buffer.text.form().has_mark);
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
