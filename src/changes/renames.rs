//! Finds the renames that git cannot, because the new file is not tracked yet.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Text;

/// A line that this many deleted files share says nothing of which one a new file was.
const MAX_FILES_PER_LINE: usize = 50;

fn distinct_lines(text: &Text) -> FxHashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn size(lines: &FxHashSet<&str>) -> usize {
    lines.iter().map(|line| line.len()).sum()
}

/// Pairs of an index into `deleted` and one into `created` whose texts are at least half the same, as git has it.
pub fn find_renames(deleted: &[&Text], created: &[&Text]) -> Vec<(usize, usize)> {
    let old: Vec<_> = deleted.iter().map(|text| distinct_lines(text)).collect();
    let old_sizes: Vec<usize> = old.iter().map(size).collect();
    let mut holders: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, lines) in old.iter().enumerate() {
        lines.iter().for_each(|line| holders.entry(line).or_default().push(index));
    }
    let mut candidates = Vec::new();
    for (new, text) in created.iter().enumerate().filter(|_| !old.is_empty()) {
        let lines = distinct_lines(text);
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        for (line, holders) in lines.iter().filter_map(|line| holders.get_key_value(line)) {
            holders.iter().take(MAX_FILES_PER_LINE).for_each(|&old| *shared.entry(old).or_default() += line.len());
        }
        let new_size = size(&lines);
        let percents =
            shared.into_iter().map(|(old, shared)| (Reverse(100 * shared / new_size.max(old_sizes[old])), old, new));
        candidates.extend(percents.filter(|(Reverse(percent), ..)| *percent >= 50));
    }
    candidates.sort_unstable();
    let (mut used_old, mut used_new) = (FxHashSet::default(), FxHashSet::default());
    let is_free =
        |&(old, new): &(usize, usize)| !used_old.contains(&old) && used_new.insert(new) && used_old.insert(old);
    candidates.into_iter().map(|(_, old, new)| (old, new)).filter(is_free).collect()
}
