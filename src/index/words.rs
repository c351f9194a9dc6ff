//! For each file, a summary of its words, which rules out most files without reading them.
//!
//! It is a Bloom filter of the runs of ASCII letters and digits in a text. Each run has all its bits in one block.

use std::ops::Range;

const WORDS_PER_BLOCK: usize = 3;
const BLOCK_BYTES: usize = size_of::<u64>();
const BITS_PER_WORD: u32 = 5;

pub(super) type Block = [u8; BLOCK_BYTES];

pub(super) const ANY_WORD: Block = [u8::MAX; BLOCK_BYTES];

/// What a filter is asked with. It passes for every text in which the word stands.
#[derive(Clone, Copy)]
pub struct WordHash(u64);

fn runs(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').filter(|run| !run.is_empty())
}

impl WordHash {
    /// `None` for a word that no filter can rule out.
    pub fn of(word: &str) -> Option<Self> {
        runs(word).max_by_key(|run| run.len()).filter(|_| word.is_ascii()).map(Self::of_run)
    }

    fn of_run(run: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(run))
    }

    fn block(self, blocks: usize) -> usize {
        (((self.0 >> 32) * blocks as u64) >> 32) as usize
    }

    /// Its block in a filter of this `length`. One that cannot be read rules nothing out.
    pub(super) fn block_in<'a>(self, length: usize, read: impl FnOnce(Range<usize>) -> Option<&'a [u8]>) -> &'a Block {
        let start = self.block(length / BLOCK_BYTES) * BLOCK_BYTES;
        match length {
            0 => &[0; BLOCK_BYTES],
            _ => read(start..start + BLOCK_BYTES).and_then(<[u8]>::first_chunk).unwrap_or(&ANY_WORD),
        }
    }

    pub(super) fn passes(self, block: &Block) -> bool {
        u64::from_le_bytes(*block) & self.bits() == self.bits()
    }

    fn bits(self) -> u64 {
        (0..BITS_PER_WORD).fold(0, |bits, index| bits | 1 << ((self.0 >> (6 * index)) & 63))
    }
}

pub(super) fn filter_of(text: &str) -> Vec<u8> {
    let hashes: rustc_hash::FxHashSet<u64> = runs(text).map(|run| WordHash::of_run(run).0).collect();
    let mut blocks = vec![0; hashes.len().div_ceil(WORDS_PER_BLOCK)];
    for hash in hashes.into_iter().map(WordHash) {
        let block = hash.block(blocks.len());
        blocks[block] |= hash.bits();
    }
    blocks.into_iter().flat_map(u64::to_le_bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_passes_and_few_others_do() {
        let text: String = (0..3000).map(|number| format!("“word_{number}”.#own{number}(")).collect();
        let (filter, passes) = (filter_of(&text), |filter: &[u8], word: String| {
            let word = WordHash::of(&word).unwrap();
            word.passes(word.block_in(filter.len(), |block| filter.get(block)))
        });
        assert!(
            (0..3000)
                .all(|number| passes(&filter, format!("word_{number}")) && passes(&filter, format!("#own{number}")))
        );
        assert!((3000..6000).filter(|number| passes(&filter, format!("word_{number}"))).count() < 30);
        assert!(!passes(&filter_of(""), "word".to_owned()));
        assert!(WordHash::of("größe").is_none() && WordHash::of("<=").is_none());
    }
}
