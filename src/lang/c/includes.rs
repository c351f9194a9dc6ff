//! What a C or C++ file declares can depend on its headers' macros. This dates an outline by them.

use std::collections::BTreeSet;

use crate::model::{Text, is_word_character, words_of};
use crate::workspace::{Root, folders_above};

const MAX_HEADERS: usize = 64;

pub fn is_header(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| matches!(&*extension.to_lowercase(), "h" | "hh" | "hpp" | "hxx" | "inl" | "ipp"))
}

/// The directive and the rest of its line.
fn directives(text: &Text) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| {
        let line = line.trim_start().strip_prefix('#')?.trim_start();
        Some(line.split_at(line.find(|character| !is_word_character(character)).unwrap_or(line.len())))
    })
}

/// A hash of how the root's headers define the macros that the file tests or invokes; 0 if there are none such.
pub fn macro_context(root: &Root, path: &str, text: &Text) -> u64 {
    let tested =
        directives(text).filter(|(directive, _)| directive.contains("if")).flat_map(|(_, rest)| words_of(rest));
    let invoked = text
        .lines()
        .filter_map(|line| Some(line.split_once('(')?.0))
        .filter(|name| name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase));
    let mut macros: BTreeSet<&str> = tested.chain(invoked).collect();
    // Such as its include guard.
    for (_, rest) in directives(text).filter(|(directive, _)| *directive == "define") {
        words_of(rest).take(1).for_each(|own| _ = macros.remove(own));
    }
    if macros.is_empty() {
        return 0;
    }
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let (mut seen, mut pending) = (BTreeSet::new(), included(root, path, text));
    while let Some(header) = pending.pop().filter(|_| seen.len() < MAX_HEADERS) {
        let Some(text) = seen.insert(header.clone()).then(|| root.read(&header).ok()).flatten() else { continue };
        pending.extend(included(root, &header, &text));
        // A definition can depend on any other directive beside it.
        if directives(&text).any(|(_, rest)| words_of(rest).next().is_some_and(|name| macros.contains(name))) {
            directives(&text).for_each(|(directive, rest)| hasher.update([directive, rest, "\n"].concat().as_bytes()));
        }
    }
    hasher.digest() | 1
}

/// The headers that lie beside the file, in a folder above it, or in an `include` folder there.
fn included(root: &Root, path: &str, text: &Text) -> Vec<String> {
    let find = |name: &str| {
        let folders = folders_above(path);
        let mut candidates =
            folders.flat_map(|folder| [format!("./{folder}/{name}"), format!("./{folder}/include/{name}")]);
        root.resolve(&candidates.find(|candidate| root.path.join(candidate).is_file())?)
            .ok()
            .map(|path| path.to_string())
    };
    let names = directives(text)
        .filter(|(directive, _)| *directive == "include")
        .filter_map(|(_, rest)| rest.split(['"', '<', '>']).nth(1));
    names.filter_map(find).collect()
}
