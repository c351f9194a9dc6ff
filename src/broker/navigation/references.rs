//! The uses of a symbol: those that a server finds, and then the uses of its name that it ties to nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::super::call::Need;
use super::super::document::trivia_of;
use super::super::{Backend, Call, Document, Part, Scope, TextPlace, count};
use super::calls::{is_call, is_used_by_calling};
use super::guess::is_in_import;
use super::hierarchy::{implemented_by, owner_of};
use super::{Definition, Reference};
use crate::model::{Declaration, Dialect, Kind, Outline, Result, Span, Text, lexer};
use crate::servers::{Location, Lookup};
use crate::workspace::RelativePath;

/// How long a server may spend on ruling out namesakes.
const SIFTING_TIME: Duration = Duration::from_secs(20);
const MAX_PARTS_ASKED: usize = 8;

pub struct Sought<'a> {
    parts: &'a [Part],
    /// False for a declaration that the workspace no longer has, so that no server can be asked about it.
    pub is_present: bool,
    only_calls: bool,
    /// Its name; for a constructor, also its type's.
    spellings: Vec<String>,
    key: String,
    type_key: Option<String>,
}

impl<'a> Sought<'a> {
    pub fn of(parts: &'a [Part], only_calls: bool) -> Self {
        let Part { document, .. } = &parts[0];
        let declaration = parts[0].declaration();
        let constructs = |owner: &Declaration<'_>| {
            owner.kind.is_type()
                && declaration.kind == Kind::Method
                && [owner.name(), "__init__", "__new__", "constructor"].contains(&declaration.name())
        };
        let constructed = declaration.parent().filter(constructs);
        let names =
            std::iter::once(declaration).chain(constructed).map(|one| one.name().trim_start_matches("r#").to_owned());
        let is_field_like = declaration.kind.is_callable() && !is_used_by_calling(declaration, &document.text);
        Self {
            parts,
            is_present: true,
            only_calls: only_calls && !is_field_like,
            spellings: names.collect::<BTreeSet<_>>().into_iter().collect(),
            key: parts[0].key(),
            type_key: constructed.map(|owner| document.key_of(owner)),
        }
    }

    /// Calls where it is called, and otherwise all references.
    pub fn as_callers_see_it(parts: &'a [Part]) -> Self {
        let declaration = parts[0].declaration();
        Self::of(parts, declaration.kind != Kind::Class && is_used_by_calling(declaration, &parts[0].document.text))
    }

    fn admits(&self, text: &Text, word: Span, dialect: Dialect) -> bool {
        let names_the_type = self.type_key.is_some() && !matches!(text.slice(word), "__init__" | "__new__");
        !(self.only_calls || names_the_type) || is_call(text, word, dialect)
    }
}

/// What a server made of one use of the name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    Unrelated,
    Possible,
    Exact,
}

impl Call<'_> {
    pub(in crate::broker) fn references(&self, sought: &Sought<'_>) -> Result<Vec<Reference>> {
        let home = &sought.parts[0].document;
        let (mut found, mut has_server) = (Vec::new(), self.backend != Backend::Syntax);
        for part in sought.parts.iter().filter(|_| sought.is_present).take(MAX_PARTS_ASKED) {
            let Some(answer) = self.look_up(
                Lookup::References,
                &part.document,
                &[part.declaration().name_span.start()],
                Need::Answer,
            )?
            else {
                has_server = false;
                break;
            };
            found.extend(self.verified(sought, home, &answer.concat()));
        }
        if self.backend == Backend::Lsp && has_server && sought.is_present {
            return Ok(found);
        }
        let scope = Scope::of_languages(&home.repo, |language| language.shares_symbols_with(&home.file.language));
        let known: BTreeSet<(RelativePath, usize)> =
            found.iter().map(|one| (one.place.path.clone(), one.place.span.start())).collect();
        let mut namesakes = self.uses_by_name(&scope, sought)?;
        namesakes.retain(|place| !known.contains(&(place.path.clone(), place.span.start())));
        let bases = if has_server && !namesakes.is_empty() {
            self.bases_of_owner(&scope, &sought.parts[0])?
        } else {
            BTreeSet::new()
        };

        let (deadline, total, mut done, mut unsifted) = (Instant::now() + SIFTING_TIME, namesakes.len(), 0, 0);
        for in_file in namesakes.chunk_by(|a, b| a.path == b.path) {
            self.report("resolving namesakes", Some((done, total)));
            done += in_file.len();
            let is_in_time = Instant::now() < deadline;
            unsifted += if has_server && !is_in_time { in_file.len() } else { 0 };
            let mut answers = None;
            if let Some(document) = in_file[0].document.as_ref().filter(|_| has_server && is_in_time) {
                let offsets: Vec<usize> = in_file.iter().map(|place| place.span.start()).collect();
                answers = self.look_up(Lookup::Definition, document, &offsets, Need::Answer)?;
                has_server = answers.is_some();
            }
            for (index, place) in in_file.iter().enumerate() {
                let locations = answers.as_ref().map_or(&[][..], |answers| &answers[index]);
                match locations
                    .iter()
                    .map(|location| self.tie(sought, &bases, home, location))
                    .max()
                    .unwrap_or(Tie::Possible)
                {
                    Tie::Unrelated => {}
                    tie => found.push(Reference { place: place.clone(), exact: tie == Tie::Exact }),
                }
            }
        }
        if unsifted > 0 {
            self.note(format!(
                "Time ran out before a server could rule on {} of the name; they are listed as not exact.",
                count(unsifted, "use")
            ));
        }
        Ok(found)
    }

    /// A server's index can lag, so each location must hold the name, or an alias in a file that has the name.
    fn verified(&self, sought: &Sought<'_>, home: &Document, locations: &[Location]) -> Vec<Reference> {
        let mut by_file: BTreeMap<_, Vec<&Location>> = BTreeMap::new();
        locations.iter().for_each(|location| by_file.entry(&location.path).or_default().push(location));
        let mut found = Vec::new();
        for (path, locations) in by_file {
            let listed = home.repo.root.relative(path).filter(|path| home.repo.lists(path) || *path == home.file.path);
            let Some((path, text)) =
                listed.and_then(|path| self.read_for_search(&home.repo, &path).map(|text| (path, text)))
            else {
                continue;
            };
            let (document, source) = (self.enclosing_document(&home.repo, &path, &text), text.as_str());
            let has_name = sought.spellings.iter().any(|name| source.contains(name));
            for span in locations.iter().filter_map(|location| location.span(&text)) {
                let spelled = sought.spellings.iter().find_map(|name| lexer::occurrences(span.of(source), name).next());
                let spelled = spelled.map(|word| Span::new(span.start() + word.start(), span.start() + word.end()));
                let Some(word) = spelled
                    .or(Some(span).filter(|span| has_name && lexer::word_at(source, span.start()) == Some(*span)))
                else {
                    continue;
                };
                let declares = document.as_ref().is_some_and(|document| is_declaration(document, word));
                if !declares && sought.admits(&text, word, home.file.language.dialect) {
                    let place = TextPlace {
                        repo: home.repo.clone(),
                        path: path.clone(),
                        text: text.clone(),
                        span: word,
                        document: document.clone(),
                    };
                    found.push(Reference { place, exact: true });
                }
            }
        }
        found
    }

    /// Each place in code, not in a comment or a string, that spells the name without declaring it. By path.
    fn uses_by_name(&self, scope: &Scope, sought: &Sought<'_>) -> Result<Vec<TextPlace>> {
        let repo = &scope.repo;
        repo.refresh(&self.broker.pool);
        self.answered_by(Outline::SYNTAX);
        let own = &sought.parts[0];
        let outermost =
            own.declaration().ancestors().last().filter(|_| own.declaration().is_local() && sought.is_present);
        let paths = repo.index.paths(|path| !own.declaration().is_local() || *path == *own.document.file.path);
        let in_file = |path: &RelativePath| {
            let language = repo.index.language_of(path).filter(|language| scope.filter.admits_language(language))?;
            let text = self.read_for_search(repo, path)?;
            let mut words: Vec<Span> =
                sought.spellings.iter().flat_map(|name| lexer::occurrences(text.as_str(), name)).collect();
            words.retain(|word| {
                outermost.is_none_or(|owner| owner.span.contains(*word))
                    && sought.admits(&text, *word, language.dialect)
            });
            let trivia = if words.is_empty() { Vec::new() } else { trivia_of(language, path, &text) };
            words.retain(|word| {
                !trivia
                    .get(trivia.partition_point(|token| token.span.end() <= word.start()))
                    .is_some_and(|token| token.span.holds(word.start()))
            });
            // Waiting for a server would tie up a thread that other calls parse with.
            let document =
                (language.has_grammar && !words.is_empty()).then(|| self.enclosing_document(repo, path, &text));
            (!words.is_empty()).then(|| (path.clone(), text, words, document))
        };
        let files: Vec<(RelativePath, Arc<_>, Vec<Span>, _)> = paths.par_iter().filter_map(in_file).collect();
        let mut places = Vec::new();
        for (path, text, words, document) in files {
            self.check_cancelled()?;
            let document = document.unwrap_or_else(|| self.enclosing_document(repo, &path, &text));
            let uses = words
                .into_iter()
                .filter(|word| !document.as_ref().is_some_and(|document| is_declaration(document, *word)));
            places.extend(uses.map(|span| TextPlace {
                repo: repo.clone(),
                path: path.clone(),
                text: text.clone(),
                span,
                document: document.clone(),
            }));
        }
        self.check_cancelled()?;
        self.note_skipped(scope);
        Ok(places)
    }

    /// The types through whose member of the same name a call can reach this one.
    fn bases_of_owner(&self, scope: &Scope, part: &Part) -> Result<BTreeSet<String>> {
        let Some(owner) = owner_of(part.declaration()) else { return Ok(BTreeSet::new()) };
        let mut bases = self.ancestors(scope, &owner)?;
        bases.extend(implemented_by(part.declaration()));
        Ok(bases)
    }

    fn tie(&self, sought: &Sought<'_>, bases: &BTreeSet<String>, home: &Document, location: &Location) -> Tie {
        let Ok(document) = self.aside(self.backend).document_at(home, location) else { return Tie::Possible };
        let target: Definition = self.aside(Backend::Syntax).target(&document, location);
        let Some(declaration) = target.index.map(|index| target.document.outline().get(index)) else {
            // An import that leads nowhere resolves to itself.
            return if target.is_local && is_in_import(&document, target.span.start()) {
                Tie::Possible
            } else {
                Tie::Unrelated
            };
        };
        let is_structural = declaration.parent().is_some_and(|owner| {
            let dialect = document.file.language.dialect;
            (owner.kind == Kind::Interface && (dialect.is_ecmascript() || !sought.is_present))
                || (dialect == Dialect::Python && owner.signature().contains("Protocol"))
        });
        let own = sought.parts[0].declaration();
        // The call that a diff forgot no longer fits the overload that it was written for.
        let is_sibling_overload = !document.is_external
            && document.file.scope == home.file.scope
            && declaration.name_path() == own.name_path()
            && !sought.is_present;
        match owner_of(declaration) {
            _ if target.key == sought.key || Some(&target.key) == sought.type_key.as_ref() => Tie::Exact,
            _ if is_sibling_overload => Tie::Possible,
            Some(owner) if owner_of(own).is_some() && (bases.contains(&owner) || is_structural) => Tie::Possible,
            _ => Tie::Unrelated,
        }
    }
}

/// A Go field that embeds a type both declares its name and uses it.
fn is_declaration(document: &Document, word: Span) -> bool {
    let embeds = |field: Declaration<'_>| {
        document.file.language.dialect == Dialect::Go
            && field.kind == Kind::Field
            && field.name_span.end() == field.span.end()
            && field.statement == field.span
    };
    document.outline().named_at(word.start()).is_some_and(|declaration| !embeds(declaration))
}
