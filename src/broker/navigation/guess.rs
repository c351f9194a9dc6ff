//! Definitions by name alone, ranked by scope and imports.

use super::super::{Call, Document, Scope};
use super::Definition;
use super::dialect::{Dialect, code};
use super::imports::{imported_words, original_of};
use crate::index::{Hit, best_first};
use crate::model::{Kind, Result, Span, base_name, is_word_character, word_at};
use crate::workspace::parent_folder;

const MAX_CANDIDATES: usize = 200;

/// Why a namesake may be the one meant, likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likelihood {
    InScope,
    NamedByQualifier,
    SameFile,
    Imported,
    SameFolder,
    Elsewhere,
    /// A member where the use has no receiver, or the reverse.
    OtherShape,
}

/// `a` in `a.word`, `a::word` or `a->word`; empty where the receiver is no name.
pub(super) fn qualifier(source: &str, word: Span) -> Option<&str> {
    let before = source[..word.start()].trim_end();
    let lead = [".", "::", "->"]
        .into_iter()
        .find_map(|separator| before.strip_suffix(separator))
        .filter(|lead| !lead.ends_with('.'))?;
    Some(word_at(lead, lead.len()).map_or("", |receiver| receiver.of(lead)))
}

/// The parameter or local variable that a bare name would mean.
fn local_binding(document: &Document, word: Span) -> Option<Span> {
    let (source, language) = (document.text.as_str(), &document.file.language);
    let dialect = Dialect::of(language);
    document.outline().around(word.start()).filter(|owner| owner.kind.is_callable()).find_map(|function| {
        let tokens = code(source, Span::new(function.name_span.end(), function.span.end()), language);
        let text = |index: usize| tokens.get(index).map_or("", |token| token.span.of(source));
        let binds = |&index: &usize| {
            let (before, after) = (text(index.wrapping_sub(1)), text(index + 1));
            let is_typed_first = dialect == Dialect::TypesFirst;
            if function.header.contains(tokens[index].span) {
                return if is_typed_first {
                    matches!(after, "," | ")" | "=")
                } else {
                    matches!(before, "(" | "," | "mut" | "*" | "|")
                };
            }
            let starts_line = source[..tokens[index].span.start()].trim_end_matches([' ', '\t']).ends_with('\n');
            let is_assigned = after == "=" && text(index + 2) != "=";
            let follows_type = is_typed_first && before.ends_with(is_word_character);
            matches!(before, "let" | "const" | "var" | "mut" | "for")
                || (after, text(index + 2)) == (":", "=")
                || (is_assigned && (follows_type || (starts_line && dialect == Dialect::Python)))
        };
        let earlier = (0..tokens.len()).take_while(|&index| tokens[index].span.start() <= word.start());
        earlier.filter(|&index| text(index) == word.of(source)).find(binds).map(|index| tokens[index].span)
    })
}

fn likelihood(document: &Document, word: Span, imports: &[&str], hit: &Hit) -> Option<Likelihood> {
    let (declaration, is_same_file) = (hit.declaration(), hit.file.path == document.file.path);
    let receiver = qualifier(document.text.as_str(), word);
    if declaration.is_local() {
        let is_visible = is_same_file && declaration.parent().is_none_or(|owner| owner.span.holds(word.start()));
        return is_visible.then_some(if receiver.is_none() { Likelihood::InScope } else { Likelihood::SameFile });
    }
    let path = declaration.name_path();
    let owner = path.iter().nth_back(1).map(|owner| base_name(owner));
    let is_member = matches!(declaration.kind, Kind::Method | Kind::Field | Kind::Property);
    let here = document.outline().named_around(word.start()).map(|here| here.name_path()).unwrap_or_default();
    let is_own_member = is_member && owner.is_some_and(|owner| here.iter().any(|name| base_name(name) == owner));
    let has_implicit_receiver = document.file.language.definition.members.has_implicit_receiver;
    let module = if hit.file.outline.package.is_empty() {
        hit.file.language.definition.files.module_name(&hit.file.path)
    } else {
        &hit.file.outline.package
    };
    Some(match receiver {
        Some("self" | "this" | "Self" | "cls") if is_own_member => Likelihood::InScope,
        None if is_own_member && has_implicit_receiver => Likelihood::InScope,
        Some(receiver) if Some(receiver) == owner || (!is_member && receiver == module) => Likelihood::NamedByQualifier,
        _ if receiver.is_some() != is_member && declaration.kind != Kind::Variant => Likelihood::OtherShape,
        _ if is_same_file => Likelihood::SameFile,
        _ if imports.contains(&module) => Likelihood::Imported,
        _ if parent_folder(&hit.file.path) == parent_folder(&document.file.path) => Likelihood::SameFolder,
        _ => Likelihood::Elsewhere,
    })
}

impl Call<'_> {
    pub(super) fn guesses(&self, document: &Document, word: Span) -> Result<Vec<(Likelihood, Definition)>> {
        let (source, repo) = (document.text.as_str(), &document.repo);
        let name = if qualifier(source, word).is_none() {
            original_of(&document.text, word.of(source))
        } else {
            word.of(source)
        };
        let binding = local_binding(document, word).filter(|binding| {
            qualifier(source, word).is_none() && document.outline().named_at(binding.start()).is_none()
        });
        let mut guesses: Vec<_> = binding
            .map(|binding| (Likelihood::InScope, Definition::local(document, binding, false)))
            .into_iter()
            .collect();

        let scope = Scope::shared_with(repo, &document.file.language);
        let hits = self.named(&scope, name, None)?;
        let imports = imported_words(&document.text, name);
        let ranked = hits.into_iter().filter_map(|hit| Some((likelihood(document, word, &imports, &hit)?, hit)));
        let mut ranked = best_first(ranked.collect(), usize::MAX);
        ranked.sort_by_key(|(likelihood, _)| *likelihood);
        for (likelihood, hit) in ranked.into_iter().take(MAX_CANDIDATES) {
            let Ok(home) = self.document(repo, &hit.file.path) else { continue };
            let parts = home.parts_of(&repo.key_of(&hit.file, hit.declaration()), name);
            guesses.extend(parts.first().map(|part| (likelihood, Definition::declared(part, false))));
        }
        Ok(guesses)
    }

    /// The likeliest, unless they are so many that the name says nothing.
    pub(super) fn best_guesses(&self, document: &Document, word: Span, at_most: usize) -> Result<Vec<Definition>> {
        let guesses = self.guesses(document, word)?;
        let best = guesses.first().map(|(likelihood, _)| *likelihood).filter(|best| *best != Likelihood::OtherShape);
        let tied: Vec<_> = guesses
            .into_iter()
            .take_while(|(likelihood, _)| Some(*likelihood) == best)
            .map(|(_, guess)| guess)
            .collect();
        if tied.len() <= at_most {
            return Ok(tied);
        }
        self.gap(format!(
            "{} could be any of {} declarations, and is left out.",
            document.text.slice(word),
            tied.len()
        ));
        Ok(Vec::new())
    }
}
