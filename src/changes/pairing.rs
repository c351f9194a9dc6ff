//! Decides which declaration before is which declaration after.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::side::{Side, Version};
use super::{Extent, FilePair, conditions};
use crate::model::{Kind, Span, fingerprint};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Which {
    Before,
    After,
}

impl Which {
    pub fn of(self, pair: &FilePair) -> Option<&Side> {
        if self == Self::Before { pair.before.as_ref() } else { pair.after.as_ref() }
    }

    pub fn other(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    pub which: Which,
    pub file: usize,
    pub index: usize,
}

/// Two parts of a key are paired if this gives the same for both.
type Likeness = fn(Version<'_>) -> Option<(u64, u32)>;

pub struct Pairing<'a> {
    pub files: &'a [FilePair],
    partners: FxHashMap<Id, Id>,
    /// The keys that each side has.
    keys: FxHashSet<(Which, u64)>,
}

impl<'a> Pairing<'a> {
    pub fn new(files: &'a [FilePair]) -> Self {
        let mut pairing = Self { files, partners: FxHashMap::default(), keys: FxHashSet::default() };
        let mut members = Vec::new();
        // Locals by how many locals they are in, since each is paired only under paired owners.
        let mut locals: Vec<Vec<Id>> = Vec::new();
        for (file, pair) in files.iter().enumerate().filter(|(_, pair)| !matches!(pair.extent, Extent::Unverified(..)))
        {
            for which in [Which::Before, Which::After] {
                for version in
                    which.of(pair).into_iter().flat_map(Side::versions).filter(|version| version.is_listable())
                {
                    let (id, declaration) = (Id { which, file, index: version.index }, version.declaration());
                    if declaration.is_local() {
                        let owners = std::iter::successors(version.owner(), |owner| owner.owner());
                        let depth = owners.take_while(|owner| owner.declaration().is_local()).count();
                        locals.resize(locals.len().max(depth + 1), Vec::new());
                        locals[depth].push(id);
                    } else {
                        pairing.keys.insert((which, declaration.descriptors_hash));
                        members.push(id);
                    }
                }
            }
        }
        pairing.pair_members(members);
        locals.into_iter().for_each(|level| pairing.pair_locals(level));
        pairing
    }

    pub fn version(&self, id: Id) -> Version<'a> {
        id.which.of(&self.files[id.file]).expect("an id is made from a side").version(id.index)
    }

    pub fn partner(&self, id: Id) -> Option<Id> {
        self.partners.get(&id).copied()
    }

    pub fn owner(&self, id: Id) -> Option<Id> {
        self.version(id).owner().map(|owner| Id { index: owner.index, ..id })
    }

    pub fn other_side_has_key_of(&self, id: Id) -> bool {
        self.keys.contains(&(id.which.other(), self.version(id).declaration().descriptors_hash))
    }

    /// Pairs, in order, those of `open` that agree on `mark`, and leaves the rest in `open`.
    fn pair_by<M: Hash + Eq>(&mut self, open: &mut Vec<Id>, mark: impl Fn(&Self, Id, Version<'a>) -> Option<M>) {
        let marked: Vec<(Id, M)> =
            open.iter().filter_map(|&id| Some((id, mark(self, id, self.version(id))?))).collect();
        let mut waiting: FxHashMap<&M, VecDeque<Id>> = FxHashMap::default();
        for (id, mark) in marked.iter().filter(|(id, _)| id.which == Which::Before) {
            waiting.entry(mark).or_default().push_back(*id);
        }
        for (later, mark) in marked.iter().filter(|(id, _)| id.which == Which::After) {
            if let Some(earlier) = waiting.get_mut(mark).and_then(VecDeque::pop_front) {
                self.partners.extend([(earlier, *later), (*later, earlier)]);
            }
        }
        open.retain(|id| !self.partners.contains_key(id));
    }

    /// Among the parts of a key: the same text or header in the same surroundings, then the same condition, then anywhere.
    fn pair_members(&mut self, mut open: Vec<Id>) {
        let likenesses: [Likeness; 7] = [
            |version| Some((text_hash(version, version.declaration().span), surroundings(version))),
            |version| Some((text_hash(version, version.declaration().header), surroundings(version))),
            |version| Some((0, conditions::combined(version))).filter(|(_, condition)| *condition != 0),
            |version| Some((text_hash(version, version.declaration().span), 0)),
            |version| Some((text_hash(version, version.declaration().header), 0)),
            |version| Some((u64::from(version.declaration().body.is_some()), 0)),
            |_| Some((0, 0)),
        ];
        for likeness in likenesses {
            for within_file in [true, false].into_iter().take(self.files.len()) {
                self.pair_by(&mut open, |_, id, version| {
                    let declaration = version.declaration();
                    let file = (within_file || declaration.kind == Kind::Module).then_some(id.file);
                    Some((file, declaration.descriptors_hash, likeness(version)?))
                });
            }
        }
        // A key changes with an overload's parameters, with `static`, or when a function becomes a variable.
        for by_body in [true, false] {
            self.pair_by(&mut open, |_, _, version| {
                let declaration = version.declaration();
                let body = declaration.body.filter(|_| by_body).map(|body| text_hash(version, body));
                let is_candidate = version.side.definition.changes.outlives_its_key && declaration.kind != Kind::Module;
                is_candidate
                    .then(|| (full_name(version), declaration.kind.is_callable(), declaration.kind.is_type(), body))
            });
        }
        // Where functions, classes and variables share their names, callers of a function that became a class still find it.
        self.pair_by(&mut open, |_, _, version| {
            let declaration = version.declaration();
            (version.side.definition.changes.is_in_shared_namespace)(declaration.kind).then(|| declaration.name_path())
        });
    }

    fn pair_locals(&mut self, mut open: Vec<Id>) {
        // Both sides name an owner by its id on the after side.
        let scope = |pairing: &Self, id: Id, version: Version<'a>| {
            let owner = match pairing.owner(id) {
                Some(owner) => {
                    Ok(pairing.partner(owner).map(|partner| if id.which == Which::After { owner } else { partner })?)
                }
                None => Err(id.file),
            };
            Some((owner, version.declaration().name()))
        };
        let whole = |version: Version<'_>| text_hash(version, version.declaration().span);
        self.pair_by(&mut open, |pairing, id, version| {
            Some((scope(pairing, id, version)?, opening_line(version), whole(version)))
        });
        self.pair_by(&mut open, |pairing, id, version| Some((scope(pairing, id, version)?, opening_line(version))));
        self.pair_by(&mut open, |pairing, id, version| Some((scope(pairing, id, version)?, whole(version))));
        let mut counts: FxHashMap<_, isize> = FxHashMap::default();
        for &id in &open {
            *counts.entry(scope(self, id, self.version(id))).or_default() +=
                if id.which == Which::After { 1 } else { -1 };
        }
        // With nothing else to go by, position says which callback is which only if none came or went.
        self.pair_by(&mut open, |pairing, id, version| {
            scope(pairing, id, version).filter(|scope| !scope.1.is_empty() || counts.get(&Some(*scope)) == Some(&0))
        });
    }
}

/// The same whether a namespace has it in its braces, or only stands before it.
fn full_name(version: Version<'_>) -> Vec<String> {
    let declaration = version.declaration();
    let outermost = declaration.ancestors().last().unwrap_or(declaration);
    let namespace =
        (version.side.definition.resolution.namespace_of)(outermost).filter(|_| outermost.owners().is_empty());
    let steps = namespace.into_iter().chain(declaration.name_path()).collect::<Vec<_>>();
    steps.iter().flat_map(|step| step.split(['.', '\\'])).filter(|step| !step.is_empty()).map(str::to_owned).collect()
}

fn text_hash(version: Version<'_>, span: Span) -> u64 {
    xxhash_rust::xxh3::xxh3_64(super::tokens::with_plain_line_ends(version.slice(span).trim_end()).as_bytes())
}

/// Tells apart twins under different conditions, and the twin methods of twin `impl` blocks.
fn surroundings(version: Version<'_>) -> u32 {
    let owner = version.declaration().parent().filter(|owner| owner.kind == Kind::Impl);
    fingerprint(owner.map(|owner| version.slice(owner.header))) ^ conditions::combined(version)
}

/// What stands before a callback on its line, such as `it("adds", `.
fn opening_line(version: Version<'_>) -> u32 {
    const LONGEST: usize = 200;
    let (text, start) = (&version.side.text, version.declaration().span.start());
    let from =
        text.line_start(text.line_of(start)).max(text.as_str().floor_char_boundary(start.saturating_sub(LONGEST)));
    fingerprint([version.slice(Span::new(from, start))])
}
