//! Each distinct name of the outlines in memory, and where it is declared.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lang::Language;
use crate::model::{Declaration, Kind, Outline, base_name};

#[derive(Clone, Copy, Debug)]
pub struct Posting {
    pub file: u32,
    pub declaration: u32,
}

pub struct Name {
    pub text: Arc<str>,
    pub postings: Vec<Posting>,
}

#[derive(Default)]
pub struct Names {
    ids: FxHashMap<Arc<str>, u32>,
    entries: Vec<Name>,
    /// Beside `entries`, and dense, so that a search rules out most names without touching them.
    letters: Vec<u64>,
    free: Vec<u32>,
}

/// One bit for each letter or digit in `text`, in either case. Beyond ASCII, case is not simple enough to count.
pub fn letter_mask(text: &str) -> u64 {
    text.bytes().fold(0, |mask, byte| match byte.to_ascii_lowercase() {
        letter @ b'a'..=b'z' => mask | 1 << (letter - b'a'),
        digit @ b'0'..=b'9' => mask | 1 << (26 + digit - b'0'),
        b'_' => mask | 1 << 36,
        _ => mask,
    })
}

/// Its name; and also `B` for `A.B`, its type's and its trait's for an `impl`, and `type` for `r#type`.
pub fn searchable_names(declaration: Declaration<'_>, language: &Language) -> impl Iterator<Item = String> + use<> {
    let alias = matches!(declaration.kind, Kind::Impl | Kind::Module).then(|| declaration.name_path().pop()).flatten();
    let short = Some(declaration.short_name()).filter(|short| short.len() < declaration.name().len());
    let alias =
        alias.as_deref().map(base_name).or(short).filter(|alias| *alias != declaration.name()).map(str::to_owned);
    let unescaped = language
        .definition
        .members
        .name_escape
        .and_then(|escape| declaration.name().strip_prefix(escape))
        .map(str::to_owned);
    let implemented = (declaration.kind == Kind::Impl).then(|| declaration.implemented()).flatten();
    Some(declaration.name().to_owned())
        .filter(|name| !name.is_empty())
        .into_iter()
        .chain(alias)
        .chain(unescaped.or(implemented))
}

impl Names {
    pub fn insert(&mut self, file: u32, outline: &Outline, language: &Language) {
        for declaration in outline.iter() {
            for name in searchable_names(declaration, language) {
                let id = self.ids.get(name.as_str()).copied().unwrap_or_else(|| self.intern(name.into()));
                let postings = &mut self.entries[id as usize].postings;
                // Most names are declared once, and a vector would start with room for four.
                postings.reserve_exact(usize::from(postings.is_empty()));
                postings.push(Posting { file, declaration: declaration.index as u32 });
            }
        }
    }

    fn intern(&mut self, text: Arc<str>) -> u32 {
        let (letters, name) = (letter_mask(&text), Name { text: text.clone(), postings: Vec::new() });
        let id = self.free.pop().unwrap_or(self.entries.len() as u32);
        if let Some(entry) = self.entries.get_mut(id as usize) {
            (*entry, self.letters[id as usize]) = (name, letters);
        } else {
            self.entries.push(name);
            self.letters.push(letters);
        }
        self.ids.insert(text, id);
        id
    }

    pub fn remove(&mut self, file: u32, outline: &Outline, language: &Language) {
        for name in outline.iter().flat_map(|one| searchable_names(one, language)).collect::<FxHashSet<_>>() {
            let Some(&id) = self.ids.get(name.as_str()) else { continue };
            let postings = &mut self.entries[id as usize].postings;
            postings.retain(|posting| posting.file != file);
            if postings.is_empty() {
                self.ids.remove(name.as_str());
                self.letters[id as usize] = 0;
                self.free.push(id);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&Name> {
        self.ids.get(name).map(|&id| &self.entries[id as usize])
    }

    /// The names that have at least these letters.
    pub fn with_letters(&self, mask: u64) -> impl Iterator<Item = &Name> {
        self.letters.iter().zip(&self.entries).filter(move |(letters, _)| *letters & mask == mask).map(|(_, name)| name)
    }
}
