//! How soon a reviewer should read each entry.

use crate::broker::review::{BrokenCallers, Purpose, Reviewer};
use crate::changes::{Class, Entry};
use crate::lang::review::Breaks;
use crate::model::Kind;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
pub enum Section {
    #[default]
    Breaks,
    Signatures,
    Moves,
    Bodies,
    Additions,
    Tests,
}

/// Whether it came or went with the other. A namespace is only where things stand.
pub fn goes_with(entry: &Entry, owner: &Entry) -> bool {
    matches!(entry.verdict.change, Class::Added | Class::Removed)
        && owner.verdict.change == entry.verdict.change
        && owner.kind != Kind::Module
        && owner.place().holds(entry.place())
}

/// One for each entry. What belongs together shares one: a type and its members, overloads, the halves of a move.
pub fn sections_of(reviewer: &Reviewer<'_>, broken: Option<&BrokenCallers>) -> Vec<Section> {
    let (entries, standings) = (&reviewer.set.entries, reviewer.standings());
    let own = |(index, entry): (usize, &Entry)| match entry.verdict.change {
        _ if standings[index].is_breaking() || broken.is_some_and(|all| all.entries.contains(&index)) => {
            Section::Breaks
        }
        _ if standings[index].purpose != Purpose::Product => Section::Tests,
        _ if entry.counterpart.is_some() => Section::Moves,
        Class::Added if standings[index].breaks == Breaks::No => Section::Additions,
        Class::Added | Class::Removed | Class::SignatureChanged => Section::Signatures,
        Class::BodyOnly | Class::Unknown => Section::Bodies,
    };
    let mut sections: Vec<Section> = entries.iter().enumerate().map(own).collect();
    let (mut ties, mut owners) = (Vec::new(), [None::<usize>; 2]);
    for (index, entry) in entries.iter().enumerate() {
        let owner = &mut owners[usize::from(entry.after.is_some())];
        match owner.filter(|&owner| goes_with(entry, &entries[owner])) {
            Some(owner) => ties.push((owner, index)),
            None if entry.before.is_none() || entry.after.is_none() => *owner = Some(index),
            None => {}
        }
        let is_whole = owners.contains(&Some(index));
        ties.extend(entry.counterpart.as_ref().filter(|_| is_whole).map(|other| (index, other.index)));
        let is_overload = index > 0 && entry.symbol_key.is_some() && entries[index - 1].symbol_key == entry.symbol_key;
        ties.extend(is_overload.then(|| (index - 1, index)));
    }
    for &(a, b) in ties.iter().rev().chain(&ties).chain(&ties) {
        let first = sections[a].min(sections[b]);
        (sections[a], sections[b]) = (first, first);
    }
    sections
}
