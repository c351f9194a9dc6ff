//! Keeps the segments few, and drops what no file has any more.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::layout::Version;
use super::segment::Segment;
use super::writer::SegmentWriter;

/// How many of the newest to merge, so that each is larger than all newer ones together. There are then only
/// logarithmically many, and a byte is rewritten only as often.
pub fn due(sizes: impl Iterator<Item = usize>, at_most_bytes: usize) -> usize {
    let (mut newer, mut count) = (0, 0);
    for (number, size) in sizes.enumerate() {
        if newer + size > at_most_bytes {
            break;
        }
        count = if size <= newer { number + 1 } else { count };
        newer += size;
    }
    count
}

/// `segments` come newest first. Only where they are all that there are can it be told what is unused, and then
/// `is_listed` says whether a version's file may still be there.
pub fn merge(segments: &[Arc<Segment>], is_listed: Option<&dyn Fn(&Version) -> bool>, file: &File) -> io::Result<()> {
    let mut writer = SegmentWriter::new(file);
    let roots = segments.iter().flat_map(|segment| &segment.contents.roots);
    writer.roots.extend(roots.filter(|(_, folder)| is_listed.is_none() || Path::new(folder).is_dir()).cloned());
    let mut files = FxHashSet::default();
    let newest = segments.iter().flat_map(|segment| segment.versions()).filter(|version| files.insert(version.file));
    let is_kept =
        |version: &Version| writer.roots.contains_key(&version.root) && is_listed.is_none_or(|is| is(version));
    writer.versions = newest.filter(is_kept).collect();
    let texts: FxHashSet<u64> = writer.versions.iter().map(|version| version.text_hash).collect();
    let is_used = |text_hash: u64| is_listed.is_none() || texts.contains(&text_hash);

    let mut outlines = BTreeMap::new();
    for (source, segment) in segments.iter().enumerate() {
        for (number, row) in segment.outlines().enumerate().filter(|(_, row)| is_used(row.text_hash)) {
            outlines.entry(row.key).or_insert((source, number, row));
        }
    }
    let mut new_numbers = vec![rustc_hash::FxHashMap::default(); segments.len()];
    for (source, number, row) in outlines.into_values() {
        let Segment { blocks, contents, .. } = &*segments[source];
        let (package, encoded) = (&contents.packages[row.package], blocks.get(row.bytes.clone()).unwrap_or_default());
        new_numbers[source].insert(number, writer.add_outline(row, package, encoded)?);
    }
    let mut attached = FxHashSet::default();
    for (segment, new_numbers) in segments.iter().zip(&new_numbers) {
        for (key, text_hash, bytes) in
            segment.attachments().filter(|(key, text, _)| is_used(*text) && attached.insert(*key))
        {
            writer.add_attachment(key, text_hash, bytes)?;
        }
        for name in segment.names_with_letters(0) {
            let renumbered =
                name.postings().filter_map(|old| Some(old.with_outline(*new_numbers.get(&old.outline())?)));
            writer.postings.extend(std::iter::repeat(Cow::Borrowed(name.text())).zip(renumbered));
        }
    }
    if segments.iter().any(|segment| segment.is_damaged()) {
        return Err(io::Error::other("a segment is damaged"));
    }
    writer.finish()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_change_leaves_a_large_segment_alone() {
        let due = |sizes: &[usize]| super::due(sizes.iter().copied(), 1000);
        assert_eq!([due(&[9]), due(&[1, 900]), due(&[1, 1, 900]), due(&[8, 9, 10]), due(&[600, 500])], [0, 0, 2, 3, 0]);
    }
}
