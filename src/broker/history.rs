//! Documents as of a git revision.

use std::sync::Arc;

use super::coverage::{Weight, without_path};
use super::{Call, Document, Repo};
use crate::index::Needle;
use crate::lang::Language;
use crate::model::{ErrorCode, Result};

impl Call<'_> {
    /// The source files of `revision` that are `wanted` and hold `needle`.
    pub(super) fn documents_at(
        &self,
        repo: &Arc<Repo>,
        revision: &str,
        needle: Option<&Needle>,
        wanted: impl Fn(&str, Option<&Language>) -> bool,
    ) -> Result<Vec<Document>> {
        let git = repo.root.git().map_err(|error| error.about("ref"))?;
        let mut files = git.files_at(&git.commit(revision).map_err(|error| error.about("ref"))?, "")?;
        files.retain(|(path, _)| wanted(path, repo.catalog.language_of(path, || None).map(Arc::as_ref)));
        let mut texts = Vec::new();
        git.read_blobs(&files.iter().map(|(_, id)| id.as_str()).collect::<Vec<_>>(), |index, bytes| {
            let path = &files[index].0;
            match bytes.and_then(|bytes| repo.root.decode(path, bytes, None)) {
                Ok(text) => {
                    texts.extend(needle.is_none_or(|needle| needle.may_be_in(&text)).then(|| (path, Arc::new(text))))
                }
                Err(error) if error.code == ErrorCode::UnsupportedLanguage => {}
                Err(error) => {
                    self.skipped(Weight::Gap, &format!("{revision}:{path}"), &without_path(&error.message, path))
                }
            }
        })?;
        let mut documents = Vec::new();
        for (path, text) in texts.into_iter().take_while(|_| self.has_time_to_search()) {
            self.check_cancelled()?;
            let Some(language) = repo.catalog.language_of_text(path, &text) else {
                continue;
            };
            match self.outline(repo, path, language, &text) {
                Ok(outline) => {
                    self.credit(&outline);
                    documents.push(Document::new(repo, &path.as_str().into(), language, text, Arc::new(outline)));
                }
                Err(error) if files.len() == 1 => return Err(error),
                Err(error) => {
                    self.gap_because(&format!("Skipped {} files at {revision}", language.name), &error.message)
                }
            }
        }
        Ok(documents)
    }
}
