//! A file that is mapped and not read. Each block is compared with its checksum when it is first used.
//!
//! It holds its content, then a checksum for each block, then the content's length. The checksums are seeded with the
//! identity of the program, so another build takes the file for damaged, and no format needs a version.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::config::build_identity;

const BLOCK_BYTES: usize = 4096;
pub const WORD_BYTES: usize = size_of::<u64>();

fn checksum(number: usize, block: &[u8]) -> [u8; WORD_BYTES] {
    xxh3_64_with_seed(block, build_identity() ^ number as u64).to_le_bytes()
}

pub struct BlockWriter<'a> {
    file: BufWriter<&'a File>,
    unfinished: Vec<u8>,
    checksums: Vec<[u8; WORD_BYTES]>,
    length: usize,
}

impl<'a> BlockWriter<'a> {
    pub fn new(file: &'a File) -> Self {
        let file = BufWriter::with_capacity(16 * BLOCK_BYTES, file);
        Self { file, unfinished: Vec::new(), checksums: Vec::new(), length: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Returns where the bytes stand.
    pub fn append(&mut self, bytes: &[u8]) -> io::Result<Range<usize>> {
        self.file.write_all(bytes)?;
        self.unfinished.extend(bytes);
        let (blocks, rest) = self.unfinished.as_chunks::<BLOCK_BYTES>();
        blocks.iter().for_each(|block| self.checksums.push(checksum(self.checksums.len(), block)));
        self.unfinished.drain(..self.unfinished.len() - rest.len());
        self.length += bytes.len();
        Ok(self.length - bytes.len()..self.length)
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.unfinished.is_empty() {
            self.checksums.push(checksum(self.checksums.len(), &self.unfinished));
        }
        self.file.write_all(self.checksums.as_flattened())?;
        self.file.write_all(&(self.length as u64).to_le_bytes())?;
        self.file.flush()
    }
}

pub struct Blocks {
    map: Mmap,
    length: usize,
    checked: Box<[AtomicBool]>,
    is_damaged: AtomicBool,
}

impl Blocks {
    /// `None` for a file that is not as long as it says.
    pub fn open(file: &File) -> Option<Self> {
        // SAFETY: the file is complete before it gets its name, and is then only ever removed.
        let map = unsafe { Mmap::map(file) }.ok()?;
        let length =
            usize::try_from(u64::from_le_bytes(*map.last_chunk()?)).ok().filter(|length| *length < map.len())?;
        let count = length.div_ceil(BLOCK_BYTES);
        let checked = (0..count).map(|_| AtomicBool::new(false)).collect();
        let is_whole = map.len() == length + (count + 1) * WORD_BYTES;
        is_whole.then(|| Self { map, length, checked, is_damaged: AtomicBool::new(false) })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// Whether a block that was asked for has failed its check.
    pub fn is_damaged(&self) -> bool {
        self.is_damaged.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn get(&self, range: Range<usize>) -> Option<&[u8]> {
        let bytes = self.map[..self.length].get(range.clone())?;
        let mut numbers = range.start / BLOCK_BYTES..range.end.div_ceil(BLOCK_BYTES);
        numbers.all(|number| self.checked[number].load(Ordering::Relaxed) || self.check(number)).then_some(bytes)
    }

    #[cold]
    fn check(&self, number: usize) -> bool {
        let (content, checksums) = self.map.split_at(self.length);
        let block = &content[number * BLOCK_BYTES..self.length.min((number + 1) * BLOCK_BYTES)];
        let is_intact = checksum(number, block) == checksums.as_chunks().0[number];
        if is_intact { &self.checked[number] } else { &self.is_damaged }.store(true, Ordering::Relaxed);
        is_intact
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opened(bytes: &[u8]) -> Option<Blocks> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        Blocks::open(&file)
    }

    #[test]
    fn damage_anywhere_is_noticed_and_costs_only_its_block() {
        let (file, content) = (tempfile::NamedTempFile::new().unwrap(), b"0123456789".repeat(500));
        let mut writer = BlockWriter::new(file.as_file());
        content.chunks(700).for_each(|piece| _ = writer.append(piece).unwrap());
        writer.finish().unwrap();
        let intact = std::fs::read(file.path()).unwrap();
        assert_eq!(opened(&intact).unwrap().get(0..content.len()), Some(&content[..]));
        for at in (0..content.len()).step_by(97).chain(content.len()..intact.len()) {
            let mut damaged = intact.clone();
            damaged[at] ^= 1;
            assert!(opened(&intact[..at]).is_none(), "{at}");
            let Some(blocks) = opened(&damaged) else { continue };
            let readable = [0, BLOCK_BYTES].into_iter().filter(|&start| blocks.get(start..start + 1).is_some());
            assert_eq!((readable.count(), blocks.is_damaged()), (1, true), "{at}");
        }
    }
}
