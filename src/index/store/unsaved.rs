//! What has been learnt since the last segment was written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{OutlineRow, StoredPosting, Version};
use super::writer::SegmentWriter;
use crate::index::names::searchable_names;
use crate::lang::Language;
use crate::model::Outline;

#[derive(Default)]
pub struct Unsaved {
    /// By file.
    pub versions: FxHashMap<u64, Version>,
    /// By key.
    pub outlines: BTreeMap<u64, (Arc<Outline>, Arc<Language>)>,
    /// By key, each with its text's hash.
    pub attachments: FxHashMap<u64, (u64, Arc<[u8]>)>,
    pub attached_bytes: usize,
    pub roots: BTreeMap<u64, OsString>,
}

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.versions.is_empty() && self.attachments.is_empty()
    }

    /// Leaves out the outlines of texts that have been edited again meanwhile.
    pub fn write(&self, file: &File) -> io::Result<()> {
        let texts: FxHashSet<u64> = self.versions.values().map(|version| version.text_hash).collect();
        let mut writer = SegmentWriter::new(file);
        (writer.versions, writer.roots) = (self.versions.values().copied().collect(), self.roots.clone());
        for (&key, (outline, language)) in self.outlines.iter().filter(|(_, kept)| texts.contains(&kept.0.text_hash)) {
            let row = OutlineRow {
                key,
                text_hash: outline.text_hash,
                macro_context: outline.macro_context,
                declarations: outline.len(),
                is_doubtful: outline.is_doubtful(),
                bytes: 0..0,
                package: 0,
            };
            let encoded = postcard::to_stdvec(outline).map_err(io::Error::other)?;
            let number = writer.add_outline(row, &outline.package, &encoded)?;
            for declaration in outline.iter() {
                let posting = StoredPosting::new(number, declaration.kind, declaration.index);
                writer.postings.extend(searchable_names(declaration, language).map(|name| (Cow::Owned(name), posting)));
            }
        }
        for (&key, (text_hash, bytes)) in &self.attachments {
            writer.add_attachment(key, *text_hash, bytes)?;
        }
        writer.finish()
    }
}
