//! Lenses compare a file with HEAD, and either can change without the editor's asking again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tower_lsp::Client;

use super::editor::Editor;
use crate::workspace::{Stamp, git};

const INTERVAL: Duration = Duration::from_secs(1);

fn states(editor: &Editor) -> HashMap<PathBuf, String> {
    let heads =
        editor.broker.repos().into_iter().map(|repo| (repo.root.path.clone(), git::head_state(&repo.root.path)));
    let files = editor.open_paths().into_iter().map(|path| (format!("{:?}", Stamp::at(&path)), path));
    heads.map(|(path, head)| (path, head.unwrap_or_default())).chain(files.map(|(stamp, path)| (path, stamp))).collect()
}

/// Looks at intervals while any document is open, and whenever one is `opened`.
pub async fn keep_current(client: Client, editor: Arc<Editor>, opened: Arc<Notify>) {
    let mut known = HashMap::new();
    loop {
        let now = states(&editor);
        if now.iter().any(|(path, state)| known.get(path).is_some_and(|earlier| earlier != state)) {
            // tower-lsp panics at a reply that nobody waits for, and an editor may send none.
            let client = client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
        known = now;
        tokio::select! {
            () = tokio::time::sleep(INTERVAL), if !editor.open_paths().is_empty() => {}
            () = opened.notified() => {}
        }
    }
}
