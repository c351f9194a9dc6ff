//! Lenses compare a file with HEAD, and either can change without the editor's asking again.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Notify;
use tower_lsp::Client;

use super::documents::Documents;
use crate::workspace::{Stamp, git};

const INTERVAL: Duration = Duration::from_secs(1);

fn states(documents: &Documents) -> HashMap<PathBuf, (Option<Stamp>, Option<String>)> {
    documents.open_paths().into_iter().map(|path| (path.clone(), (Stamp::at(&path), git::head_state(&path)))).collect()
}

/// Looks at intervals while any document is open, and whenever one is `opened`.
pub async fn keep_current(client: Client, documents: Arc<Documents>, opened: Arc<Notify>) {
    let mut known = HashMap::new();
    loop {
        let now = states(&documents);
        if now.iter().any(|(path, state)| known.get(path).is_some_and(|earlier| earlier != state)) {
            // tower-lsp panics at a reply that nobody waits for, and an editor may send none.
            let client = client.clone();
            tokio::spawn(async move { client.code_lens_refresh().await });
        }
        known = now;
        tokio::select! {
            () = tokio::time::sleep(INTERVAL), if !documents.open_paths().is_empty() => {}
            () = opened.notified() => {}
        }
    }
}
