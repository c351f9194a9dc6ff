//! Writes one file of the store.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::ops::Range;

use super::blocks::BlockWriter;
use super::layout::{Contents, OutlineRow, StoredPosting, Version, name_order};
use crate::index::names::letter_mask;

pub struct SegmentWriter<'a> {
    blocks: BlockWriter<'a>,
    outlines: Vec<OutlineRow>,
    attachments: Vec<[u64; 4]>,
    packages: BTreeMap<String, usize>,
    /// One for each file at most.
    pub versions: Vec<Version>,
    pub postings: Vec<(Cow<'a, str>, StoredPosting)>,
    pub roots: BTreeMap<u64, OsString>,
}

impl<'a> SegmentWriter<'a> {
    pub fn new(file: &'a File) -> Self {
        let (outlines, attachments, packages, versions, postings, roots) = Default::default();
        Self { blocks: BlockWriter::new(file), outlines, attachments, packages, versions, postings, roots }
    }

    /// In the order of their keys. It places the bytes and the package itself, and returns the outline's number.
    pub fn add_outline(&mut self, row: OutlineRow, package: &str, encoded: &[u8]) -> io::Result<usize> {
        let next = self.packages.len();
        let package = *self.packages.entry(package.to_owned()).or_insert(next);
        self.outlines.push(OutlineRow { bytes: self.blocks.append(encoded)?, package, ..row });
        Ok(self.outlines.len() - 1)
    }

    pub fn add_attachment(&mut self, key: u64, text_hash: u64, bytes: &[u8]) -> io::Result<()> {
        let bytes = self.blocks.append(bytes)?;
        self.attachments.push([key, text_hash, bytes.start as u64, bytes.end as u64]);
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        let Self { mut blocks, outlines, mut attachments, packages, mut versions, mut postings, roots } = self;
        versions.sort_unstable_by_key(|version| version.file);
        attachments.sort_unstable();
        postings.sort_unstable();
        let mut names: Vec<_> = postings.chunk_by(|a, b| a.0 == b.0).collect();
        names.sort_by(|a, b| name_order(a[0].0.as_bytes(), b[0].0.as_bytes()));
        let by_name = || names.iter().copied();
        let texts = by_name().map(|same| blocks.append(same[0].0.as_bytes())).collect::<io::Result<Vec<_>>>()?;
        let lists = by_name().map(|same| append_table(&mut blocks, same.iter().map(|(_, posting)| [posting.0])));
        let names = lists.zip(texts).map(|(list, text)| list.map(|list| [text.start, text.end, list.start, list.end]));
        let names: Vec<_> = names.collect::<io::Result<_>>()?;
        let mut packages = Vec::from_iter(packages);
        packages.sort_by_key(|(_, number)| *number);
        let contents = Contents {
            names: append_table(&mut blocks, names.into_iter().map(|row| row.map(|at| at as u64)))?,
            letters: append_table(&mut blocks, by_name().map(|same| [letter_mask(&same[0].0)]))?,
            versions: append_table(&mut blocks, versions.into_iter().map(Version::to_words))?,
            outlines: append_table(&mut blocks, outlines.iter().map(OutlineRow::to_words))?,
            attachments: append_table(&mut blocks, attachments)?,
            packages: packages.into_iter().map(|(package, _)| package).collect(),
            roots: roots.into_iter().collect(),
        };
        let start = blocks.append(&postcard::to_stdvec(&contents).map_err(io::Error::other)?)?.start;
        append_table(&mut blocks, [[start as u64]])?;
        blocks.finish()
    }
}

fn append_table<const WIDTH: usize>(
    blocks: &mut BlockWriter<'_>,
    rows: impl IntoIterator<Item = [u64; WIDTH]>,
) -> io::Result<Range<usize>> {
    let start = blocks.len();
    for row in rows {
        blocks.append(row.map(u64::to_le_bytes).as_flattened())?;
    }
    Ok(start..blocks.len())
}
