//! For each file, a summary of its words, which rules out most files without reading them.

use std::sync::Arc;

const WORDS_PER_BLOCK: usize = 3;
const BITS_PER_WORD: u32 = 5;

/// A Bloom filter of the runs of ASCII letters and digits in a text. Each run has all its bits in one block.
#[derive(Clone, Default)]
pub struct WordFilter(Arc<[u64]>);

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

    pub(super) fn block(self, blocks: usize) -> usize {
        (((self.0 >> 32) * blocks as u64) >> 32) as usize
    }

    pub(super) fn may_be_in(self, block: u64) -> bool {
        block & self.bits() == self.bits()
    }

    fn bits(self) -> u64 {
        (0..BITS_PER_WORD).fold(0, |bits, index| bits | 1 << ((self.0 >> (6 * index)) & 63))
    }
}

impl WordFilter {
    pub fn of(text: &str) -> Self {
        let hashes: rustc_hash::FxHashSet<u64> = runs(text).map(|run| WordHash::of_run(run).0).collect();
        let mut blocks = vec![0; hashes.len().div_ceil(WORDS_PER_BLOCK)];
        for hash in hashes.into_iter().map(WordHash) {
            let block = hash.block(blocks.len());
            blocks[block] |= hash.bits();
        }
        Self(blocks.into())
    }

    pub fn may_hold(&self, word: WordHash) -> bool {
        self.0.get(word.block(self.0.len())).is_some_and(|block| word.may_be_in(*block))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|block| block.to_le_bytes()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_passes_and_few_others_do() {
        let text: String = (0..3000).map(|number| format!("“word_{number}”.#own{number}(")).collect();
        let (filter, passes) =
            (WordFilter::of(&text), |filter: &WordFilter, word: String| filter.may_hold(WordHash::of(&word).unwrap()));
        assert!(
            (0..3000)
                .all(|number| passes(&filter, format!("word_{number}")) && passes(&filter, format!("#own{number}")))
        );
        assert!((3000..6000).filter(|number| passes(&filter, format!("word_{number}"))).count() < 30);
        assert!(!passes(&WordFilter::of(""), "word".to_owned()));
        assert!(WordHash::of("größe").is_none() && WordHash::of("<=").is_none());
    }
}
