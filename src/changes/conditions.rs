//! The conditions that a declaration stands under, such as an `if`, a `#if` or a `cfg_if!`.

use super::side::Version;
use crate::model::{Dialect, Text};

/// The ends of a file's name that keep it out of some Go builds.
const GO_SUFFIXES: [&str; 12] =
    ["test", "linux", "darwin", "windows", "freebsd", "plan9", "js", "wasm", "amd64", "arm64", "arm", "386"];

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
    crossed(old, new)
        || crossed(new, old)
        || (is_other_file
            && new.side.dialect == Dialect::Go
            && !go_build_constraint(&old.side.path, &old.side.text)
                .eq(go_build_constraint(&new.side.path, &new.side.text)))
}

/// What keeps a Go file out of some builds.
pub fn go_build_constraint<'a>(path: &'a str, text: &'a Text) -> impl Iterator<Item = &'a str> {
    let suffixes = path.trim_end_matches(".go").rsplit('_').take_while(|suffix| GO_SUFFIXES.contains(suffix));
    let opening = text.lines().take_while(|line| !line.starts_with("package "));
    suffixes.chain(opening.filter(|line| line.starts_with("//go:build")))
}
