//! Files' facts, kept by content.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::doubts::too_slow_to_parse;
use super::{Backends, Document, Repo};
use crate::lang::{Language, LanguageDef};
use crate::model::{Drafts, FileFacts, Outline, Result, Span, Text, guarded};
use crate::syntax::{self, Code, Grammar};

/// Of the source that was read. Its facts take about ten times as much.
const BYTES_PER_GENERATION: usize = 2 << 20;

/// By a text's hash and its grammar's name.
type Generation = FxHashMap<(u64, &'static str), Arc<FileFacts>>;

/// What has not been used for a whole generation is dropped.
#[derive(Default)]
pub struct FactsCache {
    young: Generation,
    young_bytes: usize,
    old: Generation,
}

impl FactsCache {
    fn get(&mut self, text: &Text, grammar: &Grammar) -> Option<Arc<FileFacts>> {
        let key = (text.hash(), grammar.parsing.name);
        if let Some(facts) = self.old.remove(&key) {
            self.insert(text, grammar, facts);
        }
        self.young.get(&key).cloned()
    }

    fn insert(&mut self, text: &Text, grammar: &Grammar, facts: Arc<FileFacts>) {
        if self.young_bytes > BYTES_PER_GENERATION {
            (self.old, self.young_bytes) = (std::mem::take(&mut self.young), 0);
        }
        self.young_bytes += text.len() - facts.omitted.iter().map(|body| body.len()).sum::<usize>();
        self.young.insert((text.hash(), grammar.parsing.name), facts);
    }
}

/// They cover at least the functions' bodies that are `wanted`.
pub fn facts_of(backends: &Backends<'_>, document: &Document, wanted: impl Fn(Span) -> bool) -> Result<Arc<FileFacts>> {
    let Document { repo, file, text, .. } = document;
    facts_of_text(backends, repo, &file.language, &file.path, text, Some(&file.outline), wanted)
}

/// Without a grammar, the facts know the declarations only if they are given a server's `outline`.
pub(super) fn facts_of_text(
    backends: &Backends<'_>,
    repo: &Repo,
    language: &Language,
    path: &str,
    text: &Text,
    outline: Option<&Arc<Outline>>,
    wanted: impl Fn(Span) -> bool,
) -> Result<Arc<FileFacts>> {
    let Some(grammar) = language.grammar_for(path, text) else {
        let LanguageDef { spelling, served, .. } = &language.definition;
        let empty = || Arc::new(Code::lexed(text.as_str(), spelling).outline(Drafts::default(), text, Outline::SYNTAX));
        return guarded(path, || {
            Arc::new(syntax::flat_facts(text, outline.cloned().unwrap_or_else(empty), spelling, served.uses))
        });
    };
    let cache = &backends.broker.shared.facts;
    let in_memory = cache.lock().get(text, grammar);
    let known = in_memory.or_else(|| {
        let stored = Arc::new(repo.index.stored_facts(path, language, outline?)?);
        cache.lock().insert(text, grammar, stored.clone());
        Some(stored)
    });
    // The character before what is omitted is not read either.
    let is_unwanted = |gap: &Span| outline.is_some() && !wanted(Span::new(gap.start() - 1, gap.end()));
    if let Some(known) = known.as_ref().filter(|known| known.omitted.iter().all(is_unwanted)) {
        backends.ledger.count(|effort| &effort.cache_hits);
        return Ok(known.clone());
    }
    let mut omitted =
        outline.map(|outline| syntax::omissible_bodies(text, outline, grammar, wanted)).unwrap_or_default();
    if let Some(known) = known {
        // What was wanted once is likely to be wanted again.
        omitted = common_parts(&omitted, &known.omitted);
    }
    backends.ledger.count(|effort| &effort.files_parsed);
    let read = || {
        let excerpt = outline
            .filter(|_| !omitted.is_empty())
            .and_then(|outline| syntax::excerpt_facts(text, outline, grammar, &omitted));
        excerpt.or_else(|| syntax::facts(text, grammar, outline.cloned()))
    };
    let facts = Arc::new(guarded(path, read)?.ok_or_else(|| too_slow_to_parse(path))?);
    cache.lock().insert(text, grammar, facts.clone());
    // Where the parse has met a problem, the facts have an outline of their own.
    if outline.is_some_and(|outline| Arc::ptr_eq(outline, &facts.outline)) {
        repo.index.keep_facts(path, language, &facts);
    }
    Ok(facts)
}

/// Both are in order.
fn common_parts(a: &[Span], b: &[Span]) -> Vec<Span> {
    let shared_with = |&own: &Span| {
        let later = &b[b.partition_point(|other| other.end() <= own.start())..];
        let overlapping = later.iter().take_while(move |other| other.overlaps(own));
        overlapping.map(move |other| Span::new(own.start().max(other.start()), own.end().min(other.end())))
    };
    a.iter().flat_map(shared_with).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::LANGUAGES;

    #[test]
    fn what_is_used_outlives_what_is_not() {
        let grammar = LANGUAGES.iter().find_map(|definition| definition.grammar).unwrap()("", "");
        let facts = Arc::new(syntax::facts(&Text::new(""), grammar, None).unwrap());
        let [used, unused, large, other] =
            [1, 2, BYTES_PER_GENERATION, BYTES_PER_GENERATION + 1].map(|size| Text::new(" ".repeat(size)));
        let mut cache = FactsCache::default();
        [&used, &unused, &large].into_iter().for_each(|text| cache.insert(text, grammar, facts.clone()));
        cache.insert(&other, grammar, facts.clone());
        assert!(cache.get(&Text::new(" "), grammar).is_some());
        assert!(cache.get(&unused, grammar).is_none());
    }
}
