//! Finds the removed and the added entry that are one declaration, renamed or moved.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::entry::{Class, Counterpart, Entry, Relation};
use super::likeness::Likeness;
use crate::model::Kind;

/// How alike, in percent, two must be that have the same name, and two that have not.
const LIKE_WHEN_MOVED: usize = 55;
const LIKE_WHEN_RENAMED: usize = 75;
/// Beyond this many pairs, only those with the same name or the same tokens are compared.
const MAX_PAIRS: usize = 1_000_000;

fn sort_of(kind: Kind) -> Kind {
    match kind {
        Kind::Method => Kind::Function,
        Kind::Field | Kind::Property => Kind::Variable,
        other => other,
    }
}

fn lone(entries: &[Entry], class: Class) -> Vec<(usize, &Entry, &Likeness)> {
    let open =
        entries.iter().enumerate().filter(|(_, entry)| entry.verdict.change == class && entry.counterpart.is_none());
    open.filter_map(|(index, entry)| Some((index, entry, entry.likeness.as_ref()?))).collect()
}

pub fn find_counterparts(entries: &mut [Entry]) {
    // The members of a type go with it, whatever else they resemble.
    for are_containers in [true, false] {
        let pairs = best_pairs(entries, are_containers);
        pairs.iter().for_each(|&(removed, added)| link(entries, removed, added));
        pairs.into_iter().filter(|_| are_containers).for_each(|(removed, added)| link_members(entries, removed, added));
    }
    entries.iter_mut().for_each(|entry| entry.likeness = None);
}

fn best_pairs(entries: &[Entry], are_containers: bool) -> Vec<(usize, usize)> {
    let [removed, added] = [Class::Removed, Class::Added].map(|class| {
        let mut all = lone(entries, class);
        all.retain(|(_, entry, likeness)| !likeness.is_trivial && entry.kind.is_container() == are_containers);
        all
    });
    let compares_all = removed.len() * added.len() <= MAX_PAIRS;
    let mut scored = Vec::new();
    for &(from, old, was) in &removed {
        for &(to, new, is) in &added {
            let has_name = old.name == new.name;
            let may_be_alike = was.size() <= 3 * is.size() && is.size() <= 3 * was.size();
            if (compares_all || has_name || was.hash == is.hash)
                && may_be_alike
                && was.family == is.family
                && sort_of(old.kind) == sort_of(new.kind)
            {
                let percent = was.percent_like(is);
                let is_near = (old.place().path == new.place().path, old.container == new.container);
                if percent >= if has_name { LIKE_WHEN_MOVED } else { LIKE_WHEN_RENAMED } {
                    scored.push((Reverse((has_name, was.hash == is.hash, percent, is_near)), from, to));
                }
            }
        }
    }
    scored.sort_unstable();
    let (mut pairs, mut is_taken) = (Vec::new(), vec![false; entries.len()]);
    for equals in scored.chunk_by(|a, b| a.0 == b.0) {
        let open: Vec<(usize, usize)> = equals
            .iter()
            .map(|&(_, from, to)| (from, to))
            .filter(|&(from, to)| !is_taken[from] && !is_taken[to])
            .collect();
        let mut claims: FxHashMap<usize, usize> = FxHashMap::default();
        for index in open.iter().flat_map(|&(from, to)| [from, to]) {
            *claims.entry(index).or_default() += 1;
            is_taken[index] = true;
        }
        // Between two that are as like it, a choice would be a guess.
        pairs.extend(open.into_iter().filter(|(from, to)| claims[from] == 1 && claims[to] == 1));
    }
    pairs
}

fn link_members(entries: &mut [Entry], removed: usize, added: usize) {
    let members = |entries: &[Entry], owner: usize, class: Class| -> Vec<usize> {
        let within = |(_, entry, _): &(usize, &Entry, &Likeness)| entries[owner].place().holds(entry.place());
        lone(entries, class).into_iter().filter(within).map(|(index, ..)| index).collect()
    };
    let mut open = members(entries, added, Class::Added);
    for old in members(entries, removed, Class::Removed) {
        let is_named_as_owner = |member: usize, owner: usize| entries[member].name == entries[owner].name;
        let is_it = |&new: &usize| {
            entries[new].kind == entries[old].kind
                && (entries[new].name == entries[old].name
                    || (is_named_as_owner(old, removed) && is_named_as_owner(new, added)))
        };
        if let Some(at) = open.iter().position(is_it) {
            link(entries, old, open.remove(at));
        }
    }
}

fn link(entries: &mut [Entry], removed: usize, added: usize) {
    let hash = |index: usize| entries[index].likeness.as_ref().map(|likeness| likeness.hash);
    let same = hash(removed) == hash(added);
    let relation = if entries[removed].name == entries[added].name { Relation::Moved } else { Relation::Renamed };
    for (own, index) in [(removed, added), (added, removed)] {
        let (symbol_key, path) =
            (entries[index].symbol_key.clone().unwrap_or_default(), entries[index].place().path.clone());
        let line = entries[index].place().span.start_line;
        entries[own].counterpart = Some(Counterpart { relation, symbol_key, path, line, same, index });
    }
}
