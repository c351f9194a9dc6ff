//! The conditions that a declaration stands under, such as an `if`, a `#if` or a `cfg_if!`.

use super::Side;
use super::side::Version;

/// Their fingerprints, outermost first, without those that its owner stands under too.
pub fn around(version: Version<'_>) -> impl Iterator<Item = u32> {
    let (declaration, all) = (version.declaration(), &version.side.outline.conditions);
    let from =
        declaration.parent().map_or(0, |owner| all.partition_point(|(span, _)| span.start() <= owner.span.start()));
    let earlier = all[from..].iter().take_while(move |(span, _)| span.start() <= declaration.span.start());
    earlier.filter(move |(span, _)| span.contains(declaration.span)).map(|(_, condition)| *condition)
}

pub fn combined(version: Version<'_>) -> u32 {
    around(version).fold(0, |all, condition| all.rotate_left(5) ^ condition)
}

/// Whether it moved under or out from a condition that is on both sides. One that came or went shows as changed lines.
pub fn has_moved(old: Version<'_>, new: Version<'_>, is_other_file: bool) -> bool {
    let crossed = |one: Version<'_>, other: Version<'_>| {
        let mut lost = around(one).filter(|condition| !around(other).any(|kept| kept == *condition));
        lost.any(|condition| other.side.outline.conditions.iter().any(|(_, there)| *there == condition))
    };
    let is_built_otherwise = || constraints(old.side) != constraints(new.side);
    crossed(old, new) || crossed(new, old) || (is_other_file && is_built_otherwise())
}

fn constraints(side: &Side) -> Vec<&str> {
    (side.definition.files.build_constraints)(&side.path, &side.text)
}
